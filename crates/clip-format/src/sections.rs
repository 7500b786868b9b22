//! The optional parts of a file, which a reader that doesn't know them skips.

use anim_math::{Side, Vec3};
use anim_scene::{Profile, SourceKind, When};
use muscle_space::Bone;

use crate::{Channel, ClipError, ClipInfo, InPose, JointPart, Touch, Track, Value};

const TRUNK_AXES: u32 = 100;
const IN_POSE: u32 = 101;
const STANCE: u32 = 102;
const TOUCHES: u32 = 103;
/// It is only read: the profile has taken its place.
const PLANTING: u32 = 104;
const PROFILE: u32 = 105;
/// It is of the file, and no part of the clip.
pub(crate) const SOURCE_MARK: u32 = 106;
/// There is one for each track.
const TRACK: u32 = 107;

pub(crate) type Section = (u32, Vec<u8>);

fn bytes_of<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> impl Iterator<Item = u8> {
    numbers.into_iter().flat_map(|number| number.to_le_bytes())
}

fn numbers<const N: usize>(bytes: &[u8]) -> [f32; N] {
    std::array::from_fn(|index| f32::from_le_bytes(bytes.as_chunks().0[index]))
}

/// The sections that hold parts of `info`, and `tracks`.
pub(crate) fn of(info: &ClipInfo, tracks: &[Track]) -> Vec<Section> {
    let axes = info.trunk_axes.as_ref().map(|axes| (TRUNK_AXES, bytes_of(axes.iter().flatten()).collect()));
    let InPose { height, travel, heading } = info.in_pose;
    let in_pose =
        (info.in_pose != InPose::default()).then(|| (IN_POSE, [height, travel, heading].map(u8::from).into()));
    let bones = info.stance.iter().flat_map(|(bone, position)| [*bone as u8].into_iter().chain(bytes_of(position)));
    let stance = (!info.stance.is_empty()).then(|| (STANCE, bones.collect()));
    let touches = info.touches.as_ref().map(|touches| {
        let records = touches.iter().flat_map(|touch| {
            [touch.kind().unwrap_or_default() as u8].into_iter().chain(bytes_of([&touch.start_s, &touch.end_s]))
        });
        (TOUCHES, records.collect())
    });
    let Profile { kind, mending, .. } = info.profile;
    let profile = (info.profile != Profile::default())
        .then(|| (PROFILE, vec![kind as u8, mending.steady as u8, mending.lift as u8]));
    [axes, in_pose, stance, touches, profile].into_iter().flatten().chain(tracks.iter().map(of_track)).collect()
}

/// Takes those back, and returns the rest.
pub(crate) fn read(
    sections: Vec<(u32, &[u8])>,
    info: &mut ClipInfo,
    tracks: &mut Vec<Track>,
) -> Result<Vec<Section>, ClipError> {
    let mut unknown = Vec::new();
    for (tag, bytes) in sections {
        match (tag, bytes) {
            (TRUNK_AXES, _) => {
                let axes = records(bytes, |axis: &[u8; 12]| Some(Vec3::from(numbers(axis))));
                let axes = axes.and_then(|axes| axes.try_into().ok());
                info.trunk_axes = Some(axes.ok_or(ClipError::Info("list of trunk axes"))?);
            }
            (IN_POSE, &[height, travel, heading]) => {
                info.in_pose = InPose { height: height != 0, travel: travel != 0, heading: heading != 0 };
            }
            (STANCE, _) => {
                let bone = |[bone, position @ ..]: &[u8; 13]| {
                    Some((*Bone::ALL.get(usize::from(*bone))?, Vec3::from(numbers(position))))
                };
                info.stance = records(bytes, bone).ok_or(ClipError::Info("stance"))?;
            }
            (TOUCHES, _) => {
                let touch = |[kind, times @ ..]: &[u8; 9]| {
                    let [start_s, end_s] = numbers(times);
                    Some(Touch::new(Touch::kinds().nth(usize::from(*kind))?, start_s, end_s))
                };
                info.touches = Some(records(bytes, touch).ok_or(ClipError::Info("list of touches"))?);
            }
            (PLANTING, &[lifts_steps, smooths_knees]) => {
                info.profile.kind = if smooths_knees != 0 { SourceKind::Estimated } else { SourceKind::Captured };
                info.profile.mending.lift = Some(lifts_steps != 0).into();
            }
            (PROFILE, &[kind, steady, lift]) => {
                let unknown = || ClipError::Info("profile");
                let when = |code: u8| When::ALL.get(usize::from(code)).copied().ok_or_else(unknown);
                info.profile.kind = *SourceKind::ALL.get(usize::from(kind)).ok_or_else(unknown)?;
                info.profile.mending.steady = when(steady)?;
                info.profile.mending.lift = when(lift)?;
            }
            (TRACK, &[kind, which, length, ref rest @ ..]) if kind < CHANNEL_KINDS => {
                tracks.push(track(kind, which, length, rest).ok_or(ClipError::Info("list of tracks"))?);
            }
            (SOURCE_MARK, _) => {}
            _ => unknown.push((tag, bytes.to_vec())),
        }
    }
    Ok(unknown)
}

/// `None` unless `bytes` are whole records, of which `read` takes each.
fn records<const N: usize, T>(bytes: &[u8], read: impl Fn(&[u8; N]) -> Option<T>) -> Option<Vec<T>> {
    let (records, []) = bytes.as_chunks() else { return None };
    records.iter().map(read).collect()
}

/// A track of a later kind is an unknown section.
const CHANNEL_KINDS: u8 = 10;

fn of_track(track: &Track) -> Section {
    let (kind, which) = match track.channel {
        Channel::Joint(_, part) => (0, part as usize),
        Channel::Morph(_) => (1, 0),
        Channel::StillRoot => (2, 0),
        Channel::RootPlace => (3, 0),
        Channel::RootTurn => (4, 0),
        Channel::Foot(side) => (5, side.index()),
        Channel::Gap(part, on) => (6, Touch::new((part, on), 0.0, 0.0).kind().unwrap_or_default()),
        Channel::Depths => (7, 0),
        Channel::Sunk => (8, 0),
        Channel::Ground => (9, 0),
    };
    let name = track.channel.name().unwrap_or_default();
    let head = [kind, which as u8, name.len() as u8].into_iter().chain(name.bytes());
    (TRACK, head.chain(bytes_of(track.values().iter().flatten())).collect())
}

fn track(kind: u8, which: u8, name_length: u8, bytes: &[u8]) -> Option<Track> {
    let (name, values) = bytes.split_at_checked(name_length.into())?;
    let name = std::str::from_utf8(name).ok()?.to_owned();
    let which = usize::from(which);
    let channel = match kind {
        0 => Channel::Joint(name, *JointPart::ALL.get(which)?),
        1 => Channel::Morph(name),
        2 => Channel::StillRoot,
        3 => Channel::RootPlace,
        4 => Channel::RootTurn,
        5 => Channel::Foot(*Side::BOTH.get(which)?),
        6 => Touch::kinds().nth(which).map(|(part, on)| Channel::Gap(part, on))?,
        7 => Channel::Depths,
        8 => Channel::Sunk,
        _ => Channel::Ground,
    };
    Some(Track::new(channel, records(values, |value: &[u8; 16]| Some(Value::from(numbers::<4>(value))))?))
}
