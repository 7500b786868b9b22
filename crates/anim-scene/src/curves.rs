//! A motion as cubic curves with few keys, which an animator can edit.
//!
//! Keys are taken out one by one, those that matter least first. Each stays out only if no joint then strays too far
//! in the world, so errors that cancel along a limb cost nothing.

use anim_math::nalgebra::{Matrix2, Vector2, Vector4};
use anim_math::{Quat, Transform, Vec3, curve, rotation};

use crate::{Motion, Skeleton};

/// The numbers of one key. A translation, a scale and Euler angles leave the last at zero.
pub type Values = Vector4<f32>;

/// A point this far from each joint stands in for the skin, at human size.
const SKIN_M: f32 = 0.03;
/// So many frames are fitted at a time, which keeps time and memory linear.
const WINDOW: usize = 256;
/// What one curve alone may be off by in each round, as a share of the tolerance.
const SHARES: [f32; 9] = [0.03, 0.08, 0.15, 0.25, 0.35, 0.5, 0.7, 1.0, 2.0];
/// A track that moves less than this share of the tolerance holds still.
const STILL: f32 = 0.01;

/// One of the three curves of a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Channel {
    Translation,
    Rotation,
    Scale,
}

/// A key with a tangent on each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Its frame.
    pub frame: usize,
    /// The motion's own values there.
    pub values: Values,
    /// The change in a frame, as the curve arrives and as it leaves.
    pub slopes: [Values; 2],
}

/// How a file spells its curves. As it stands, every rotation is a quaternion.
pub trait Notation {
    /// Whether the file holds this channel as the skeleton does. If not, it keeps every frame.
    fn is_plain(&self, _joint: usize, _channel: Channel) -> bool {
        true
    }

    /// A joint's rotation in each frame, without jumps.
    fn values(&self, _joint: usize, turns: &[Quat]) -> Vec<Values> {
        let steady = turns.iter().scan(Quat::identity(), |last, &turn| {
            *last = rotation::nearest_sign(turn, *last);
            Some(last.coords)
        });
        steady.collect()
    }

    /// The way back.
    fn rotation(&self, _joint: usize, values: Values) -> Quat {
        Quat::new_normalize(values.into())
    }
}

/// The notation of glTF.
#[derive(Clone, Copy, Debug)]
pub struct Quaternions;

impl Notation for Quaternions {}

/// The curves of a motion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curves {
    keys: Vec<[Vec<Key>; 3]>,
    /// The keys of the tracks that move, with one on each frame and as they are now.
    pub key_counts: [usize; 2],
    /// The furthest that anything strays.
    pub error_m: f32,
}

impl Curves {
    /// Few keys with which no joint, and no point 3 cm from one, strays by more than `tolerance_m` in any frame.
    /// `to_metres` takes the skeleton to the size at which that is meant.
    pub fn fit(
        skeleton: &Skeleton,
        motion: &Motion,
        to_metres: Transform,
        tolerance_m: f32,
        notation: &dyn Notation,
    ) -> Self {
        let (count, last) = (skeleton.joints().len(), motion.frame_count() - 1);
        let mut curves = Self { keys: vec![Default::default(); count], key_counts: [0; 2], error_m: 0.0 };
        let mut moving = Vec::new();
        for track in tracks(skeleton, motion, to_metres, notation) {
            let is_still = (0..=last).all(|frame| track.error_m(frame, track.values[0]) <= STILL * tolerance_m);
            if !notation.is_plain(track.joint, track.channel) {
                curves.key_counts = curves.key_counts.map(|keys| keys + if is_still { 0 } else { last + 1 });
                continue;
            }
            curves.keys[track.joint][track.channel as usize].push(track.key(0));
            curves.key_counts[0] += if is_still { 0 } else { last + 1 };
            moving.push((track, is_still));
        }
        for first in (0..last).step_by(WINDOW) {
            let mut window = Window::new(skeleton, motion, to_metres, first..=last.min(first + WINDOW));
            for (track, _) in moving.iter().filter(|(_, is_still)| *is_still) {
                window.play(track, first..window.end(), &|_| track.values[0]);
            }
            let moving = Vec::from_iter(moving.iter().filter(|(_, is_still)| !is_still).map(|(track, _)| track));
            let mut frames = vec![Vec::from_iter(first..window.end()); moving.len()];
            for share in SHARES {
                // An ankle's error moves little else, so the ends of the limbs go first.
                for (track, frames) in moving.iter().zip(&mut frames).rev() {
                    while window.prune(track, frames, share * tolerance_m, tolerance_m) {}
                }
            }
            curves.error_m = curves.error_m.max(window.error_m());
            for (track, frames) in moving.iter().zip(frames) {
                let keys = &mut curves.keys[track.joint][track.channel as usize];
                for pair in frames.windows(2) {
                    let [from, to] = track.segment(pair[0], pair[1]);
                    keys.last_mut().into_iter().for_each(|last| last.slopes[1] = from.slopes[1]);
                    keys.push(to);
                }
            }
        }
        curves.key_counts[1] += curves.keys.iter().flatten().map(Vec::len).filter(|&keys| keys > 1).sum::<usize>();
        curves
    }

    /// A channel's keys, from the first frame to the last, or one if it holds still. `None` if it stays as it is.
    pub fn of(&self, joint: usize, channel: Channel) -> Option<&[Key]> {
        Some(&self.keys.get(joint)?[channel as usize][..]).filter(|keys| !keys.is_empty())
    }
}

/// One channel with a value in every frame.
struct Track<'a> {
    joint: usize,
    channel: Channel,
    values: Vec<Values>,
    notation: &'a dyn Notation,
    /// How far a change of one moves anything.
    lever_m: f32,
    /// The joint, and all that hang from it.
    family: Vec<usize>,
}

fn tracks<'a>(
    skeleton: &Skeleton,
    motion: &Motion,
    to_metres: Transform,
    notation: &'a dyn Notation,
) -> Vec<Track<'a>> {
    let mut world = skeleton.rest_pose().to_vec();
    skeleton.local_to_world(to_metres, &mut world);
    let mut tracks = Vec::new();
    for (joint, own) in motion.tracks().iter().take(world.len()).enumerate() {
        let family = Vec::from_iter((joint..world.len()).filter(|&other| skeleton.is_within(other, joint)));
        let distances = family.iter().map(|&other| (world[other].translation - world[joint].translation).norm());
        let reach_m = SKIN_M + distances.fold(0.0, f32::max);
        let unit_m = skeleton.parent(joint).map_or(to_metres, |parent| world[parent]).scale.amax();
        let padded = |vectors: &[Vec3]| Vec::from_iter(vectors.iter().map(|vector| vector.push(0.0)));
        let channels = [
            (Channel::Translation, padded(&own.translations), unit_m),
            (
                Channel::Rotation,
                if own.rotations.len() > 1 { notation.values(joint, &own.rotations) } else { Vec::new() },
                reach_m,
            ),
            (Channel::Scale, padded(&own.scales), reach_m / skeleton.rest_pose()[joint].scale.amax()),
        ];
        for (channel, values, lever_m) in channels.into_iter().filter(|(_, values, _)| values.len() > 1) {
            tracks.push(Track { joint, channel, values, notation, lever_m, family: family.clone() });
        }
    }
    tracks
}

fn angle(a: Quat, b: Quat) -> f32 {
    2.0 * (a.inverse() * b).imag().norm()
}

fn along([from, to]: &[Key; 2], frame: f32) -> Values {
    let span = (to.frame - from.frame) as f32;
    curve::hermite(
        from.values,
        from.slopes[1] * span,
        to.values,
        to.slopes[0] * span,
        (frame - from.frame as f32) / span,
    )
}

impl Track<'_> {
    fn key(&self, frame: usize) -> Key {
        Key { frame, values: self.values[frame], slopes: [Values::zeros(); 2] }
    }

    fn set(&self, local: &mut Transform, values: Values) {
        match self.channel {
            Channel::Translation => local.translation = values.xyz(),
            Channel::Rotation => local.rotation = self.notation.rotation(self.joint, values),
            Channel::Scale => local.scale = values.xyz(),
        }
    }

    fn distance_m(&self, a: Values, b: Values) -> f32 {
        let turn = |values| self.notation.rotation(self.joint, values);
        self.lever_m * if self.channel == Channel::Rotation { angle(turn(a), turn(b)) } else { (a - b).norm() }
    }

    fn error_m(&self, frame: usize, values: Values) -> f32 {
        self.distance_m(self.values[frame], values)
    }

    /// Two keys whose slopes bring the curve nearest to the frames between them, by least squares.
    fn segment(&self, from: usize, to: usize) -> [Key; 2] {
        /// What the frames leave open is settled by the motion's own slopes.
        const PRIOR: f32 = 1e-4;
        let (values, span, flat) = (&self.values, (to - from) as f32, [self.key(from), self.key(to)]);
        let mut normal = Matrix2::identity() * PRIOR;
        let mut sums = [values[from + 1] - values[from], values[to] - values[to - 1]].map(|own| own * span * PRIOR);
        for (frame, wanted) in values.iter().enumerate().take(to).skip(from + 1) {
            let (u, lacking) = ((frame - from) as f32 / span, wanted - along(&flat, frame as f32));
            let basis = Vector2::new(u * (1.0 - u) * (1.0 - u), -u * u * (1.0 - u));
            normal += basis * basis.transpose();
            sums = [sums[0] + lacking * basis.x, sums[1] + lacking * basis.y];
        }
        let inverse = normal.try_inverse().unwrap_or_default() / span;
        [0, 1].map(|end| Key { slopes: [sums[0] * inverse[(end, 0)] + sums[1] * inverse[(end, 1)]; 2], ..flat[end] })
    }

    /// Whether it is near the motion in each frame, and doesn't swing out between them, as Euler angles may.
    fn is_near(&self, segment: &[Key; 2], allowed_m: f32) -> bool {
        let frames = segment[0].frame..segment[1].frame;
        let keeps_between = |frame: usize| {
            let step_m = self.distance_m(self.values[frame], self.values[frame + 1]);
            let halfway = along(segment, frame as f32 + 0.5);
            self.error_m(frame, halfway) + self.error_m(frame + 1, halfway) <= 1.2 * step_m + 2.0 * allowed_m
        };
        frames.clone().skip(1).all(|frame| self.error_m(frame, along(segment, frame as f32)) <= allowed_m)
            && frames.into_iter().all(keeps_between)
    }
}

/// Some frames, as the motion has them and as the curves do so far.
struct Window<'a> {
    skeleton: &'a Skeleton,
    to_metres: Transform,
    first: usize,
    exact: Vec<Vec<Transform>>,
    local: Vec<Vec<Transform>>,
    world: Vec<Vec<Transform>>,
}

impl<'a> Window<'a> {
    fn new(
        skeleton: &'a Skeleton,
        motion: &Motion,
        to_metres: Transform,
        frames: std::ops::RangeInclusive<usize>,
    ) -> Self {
        let local = Vec::from_iter(frames.clone().map(|frame| motion.local_pose(skeleton, frame)));
        let mut exact = local.clone();
        exact.iter_mut().for_each(|pose| skeleton.local_to_world(to_metres, pose));
        Self { skeleton, to_metres, first: *frames.start(), world: exact.clone(), exact, local }
    }

    fn end(&self) -> usize {
        self.first + self.exact.len()
    }

    fn stray_m(&self, index: usize, joint: usize) -> f32 {
        let (own, exact) = (self.world[index][joint], self.exact[index][joint]);
        (own.translation - exact.translation).norm() + angle(own.rotation, exact.rotation) * SKIN_M
    }

    fn error_m(&self) -> f32 {
        let joints = 0..self.skeleton.joints().len();
        (0..self.exact.len())
            .flat_map(|index| joints.clone().map(move |joint| self.stray_m(index, joint)))
            .fold(0.0, f32::max)
    }

    /// Gives a track these values in some frames, and tells how far its family then strays.
    fn play(&mut self, track: &Track, frames: std::ops::Range<usize>, values: &dyn Fn(usize) -> Values) -> f32 {
        let mut worst_m = 0.0f32;
        for frame in frames {
            let index = frame - self.first;
            track.set(&mut self.local[index][track.joint], values(frame));
            for &joint in &track.family {
                let parent = self.skeleton.parent(joint).map_or(self.to_metres, |parent| self.world[index][parent]);
                self.world[index][joint] = parent * self.local[index][joint];
                worst_m = worst_m.max(self.stray_m(index, joint));
            }
        }
        worst_m
    }

    /// Plays the curve that has keys on `frames`.
    fn play_keys(&mut self, track: &Track, frames: &[usize]) -> f32 {
        let play = |pair: &[usize]| {
            let segment = track.segment(pair[0], pair[1]);
            self.play(track, pair[0]..pair[1], &|frame| along(&segment, frame as f32))
        };
        frames.windows(2).map(play).fold(0.0, f32::max)
    }

    /// Takes out the keys that can go, or two for one between them. It passes over the neighbour of one that went, so
    /// that gaps grow evenly. True if any went.
    fn prune(&mut self, track: &Track, frames: &mut Vec<usize>, allowed_m: f32, tolerance_m: f32) -> bool {
        let mut holds = |new: &[usize], old: &[usize]| {
            if !new.windows(2).all(|pair| track.is_near(&track.segment(pair[0], pair[1]), allowed_m)) {
                return false;
            }
            let holds = self.play_keys(track, new) <= tolerance_m;
            if !holds {
                self.play_keys(track, old);
            }
            holds
        };
        let (mut kept, mut rest) = (Vec::new(), &frames[..]);
        while let [from, ..] = *rest {
            kept.push(from);
            rest = match *rest {
                [_, _, to, ..] if holds(&[from, to], &rest[..3]) => &rest[2..],
                [_, first, second, to, ..]
                    if second > first + 1 && holds(&[from, first.midpoint(second), to], &rest[..4]) =>
                {
                    kept.push(first.midpoint(second));
                    &rest[3..]
                }
                _ => &rest[1..],
            };
        }
        std::mem::replace(frames, kept).len() > frames.len()
    }
}
