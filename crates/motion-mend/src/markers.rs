//! Bare points, and which part of the body each one is.

use anim_math::{FrameRate, Side, Vec3, filter};
use muscle_space::Bone;

use crate::MendError;

/// What a point stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Joint(Bone),
    Nose,
    HeadTop,
    Heel(Side),
    BigToe(Side),
    SmallToe(Side),
    Palm(Side),
    /// On the skin, at the front of the pelvis and at its back.
    Asis(Side),
    Psis(Side),
    Sacrum,
}

impl Marker {
    /// Names are SMPL's, Human3.6M's, Pose2Sim's, COCO's, OpenSim's, Vicon's or our bones' own, in any case and with any punctuation.
    fn named(name: &str, has_ankles: bool) -> Option<Self> {
        use Bone::*;
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).flat_map(char::to_lowercase).collect();
        let on_midline = match &*name {
            "pelvis" | "hips" | "hip" | "chip" | "midhip" | "root" => Some(Self::Joint(Hips)),
            "spine" | "spine1" => Some(Self::Joint(Spine)),
            "spine2" | "chest" => Some(Self::Joint(Chest)),
            "spine3" | "upperchest" => Some(Self::Joint(UpperChest)),
            "neck" | "thorax" | "c7" => Some(Self::Joint(Neck)),
            "head" => Some(Self::Joint(Head)),
            "sacr" | "sacrum" | "vsacral" => Some(Self::Sacrum),
            "headtop" | "tophead" => Some(Self::HeadTop),
            "nose" => Some(Self::Nose),
            _ => None,
        };
        let of_side = |(prefix, side): (&str, Side)| {
            let joint = |bone: Bone| Self::Joint(bone.on(side));
            Some(match name.strip_prefix(prefix)? {
                "hip" | "upperleg" | "hjc" => joint(LeftUpperLeg),
                "knee" | "lowerleg" | "kne" | "kneelat" | "kjc" => joint(LeftLowerLeg),
                "toes" | "toe" | "footindex" | "toetip" => joint(LeftToes),
                // Where the ankle goes by that name, the names are those of joints. Otherwise they are those of bones.
                "foot" if has_ankles => joint(LeftToes),
                "hand" if has_ankles => Self::Palm(side),
                "shoulder" if has_ankles => joint(LeftUpperArm),
                "ankle" | "foot" | "ank" | "anklelat" | "ajc" => joint(LeftFoot),
                "collar" | "shoulder" => joint(LeftShoulder),
                "upperarm" | "sho" | "acromium" | "acromion" => joint(LeftUpperArm),
                "elbow" | "lowerarm" | "elb" => joint(LeftLowerArm),
                "wrist" | "hand" | "wra" | "wri" | "wristlat" => joint(LeftHand),
                "palm" | "fin" => Self::Palm(side),
                "asis" | "asi" => Self::Asis(side),
                "psis" | "psi" => Self::Psis(side),
                "heel" | "hee" => Self::Heel(side),
                "bigtoe" => Self::BigToe(side),
                "smalltoe" => Self::SmallToe(side),
                _ => return None,
            })
        };
        on_midline.or([("left", Side::Left), ("right", Side::Right), ("l", Side::Left), ("r", Side::Right)]
            .into_iter()
            .find_map(of_side))
    }

    fn all(names: &[String]) -> Vec<Option<Self>> {
        let has_ankles = names.iter().any(|name| name.to_lowercase().contains("ankle"));
        names.iter().map(|name| Self::named(name, has_ankles)).collect()
    }

    /// The bone that carries it.
    pub(crate) fn bone(self) -> Bone {
        match self {
            Self::Joint(bone) => bone,
            Self::Nose | Self::HeadTop => Bone::Head,
            Self::Asis(_) | Self::Psis(_) | Self::Sacrum => Bone::Hips,
            Self::Heel(side) => Bone::LeftFoot.on(side),
            Self::BigToe(side) | Self::SmallToe(side) => Bone::LeftToes.on(side),
            Self::Palm(side) => Bone::LeftHand.on(side),
        }
    }

    /// The same on the other side, if it is on the left.
    pub(crate) fn right_twin(self) -> Option<Self> {
        match self {
            Self::Joint(bone) if bone.side() == Some(Side::Left) => Some(Self::Joint(bone.mirrored())),
            Self::Heel(Side::Left) => Some(Self::Heel(Side::Right)),
            Self::BigToe(Side::Left) => Some(Self::BigToe(Side::Right)),
            Self::SmallToe(Side::Left) => Some(Self::SmallToe(Side::Right)),
            Self::Palm(Side::Left) => Some(Self::Palm(Side::Right)),
            _ => None,
        }
    }
}

/// For each of a layout's names, the bone that carries that point, if the name is known.
pub fn bone_of_marker(names: &[String]) -> Vec<Option<Bone>> {
    Marker::all(names).into_iter().map(|marker| marker.map(Marker::bone)).collect()
}

/// One take of named points, in any unit and with any axis up.
#[derive(Clone, Debug, PartialEq)]
pub struct Markers {
    pub(crate) kinds: Vec<Option<Marker>>,
    /// One for each point. A gap is NaN.
    pub(crate) tracks: Vec<Vec<Vec3>>,
    pub(crate) rate: FrameRate,
}

impl Markers {
    /// `frames` holds every point, frame after frame. One that is not finite is a gap, and so is one that jumps to
    /// exactly zero. A name that is not known, even an empty one, gives a point that can be denoised but moves no bone.
    pub fn new(names: &[String], frames: &[Vec3], rate: FrameRate) -> Result<Self, MendError> {
        if frames.is_empty() || !frames.len().is_multiple_of(names.len()) {
            return Err(MendError::Count { names: names.len(), found: frames.len() });
        }
        let kinds = Marker::all(names);
        let track = |point: usize| {
            let mut track: Vec<Vec3> = frames[point..].iter().step_by(names.len()).copied().collect();
            // A root is at zero by right, if it always is or if it only starts there.
            let is_root = point == 0 && kinds[0].is_none() || kinds[point] == Some(Marker::Joint(Bone::Hips));
            let is_alone_at_zero = |frame: usize| {
                frames[frame * names.len()..][..names.len()].iter().filter(|at| **at == Vec3::zeros()).count() == 1
            };
            let is_held = is_root && track.iter().all(|at| *at == Vec3::zeros() || !anim_math::is_finite(at));
            for (frame, at) in track.iter_mut().enumerate() {
                let is_zeroed = *at == Vec3::zeros() && !is_held && !(is_root && frame == 0 && is_alone_at_zero(frame));
                if is_zeroed || !at.norm_squared().is_finite() {
                    *at = Vec3::repeat(f32::NAN);
                }
            }
            track
        };
        Ok(Self { tracks: (0..names.len()).map(track).collect(), kinds, rate })
    }

    /// Every point, frame after frame.
    pub fn frames(&self) -> Vec<Vec3> {
        (0..self.frame_count()).flat_map(|frame| self.tracks.iter().map(move |track| track[frame])).collect()
    }

    /// How many frames lack a point that others have.
    pub fn lost_frames(&self) -> usize {
        let seen: Vec<&Vec<Vec3>> = self.tracks.iter().filter(|track| track.iter().any(anim_math::is_finite)).collect();
        (0..self.frame_count()).filter(|&frame| seen.iter().any(|track| track[frame].x.is_nan())).count()
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.tracks[0].len()
    }

    /// `None` if there is no such point, or it is never seen.
    pub(crate) fn track(&self, marker: Marker) -> Option<&[Vec3]> {
        let index = self.kinds.iter().position(|&kind| kind == Some(marker))?;
        Some(&self.tracks[index][..]).filter(|track| track.iter().any(anim_math::is_finite))
    }

    /// The length of its unit at human size, from the legs or else from how far its points are spread.
    pub(crate) fn metres_per_unit(&self) -> f32 {
        /// From a person's first point to the furthest, where the first is the pelvis.
        const USUAL_SPREAD_M: f32 = 0.95;
        let apart = |from: &[Vec3], to: &[Vec3]| {
            let lengths = from.iter().zip(to).step_by(from.len() / 256 + 1).map(|(from, to)| (to - from).norm());
            filter::median(lengths.filter(|length| length.is_finite())).unwrap_or(0.0)
        };
        let [hip, knee, ankle] =
            [Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot].map(|bone| self.track(Marker::Joint(bone)));
        match (hip.or(self.track(Marker::Asis(Side::Left))), knee, ankle) {
            (Some(hip), Some(knee), Some(ankle)) => anim_math::HUMAN_LEG_M / (apart(hip, knee) + apart(knee, ankle)),
            _ => USUAL_SPREAD_M / self.tracks.iter().map(|track| apart(&self.tracks[0], track)).fold(0.0, f32::max),
        }
    }
}
