//! A track for each joint of the body, with what a layout lacks made from what it has.

use std::ops::Index;

use anim_math::{Side, Vec3, rotation};
use muscle_space::{Bone, Limb, PerBone};

use crate::markers::Marker;
use crate::{Markers, MendError, When};

pub(super) struct Joints {
    tracks: Box<PerBone<Vec<Vec3>>>,
    /// The take with its gaps bridged.
    pub markers: Markers,
}

impl Index<Bone> for Joints {
    type Output = [Vec3];

    /// It is empty for a bone that the body lacks.
    fn index(&self, bone: Bone) -> &[Vec3] {
        &self.tracks[bone]
    }
}

/// `share` of the way from one track to another.
pub(super) fn between(from: &[Vec3], to: &[Vec3], share: f32) -> Vec<Vec3> {
    from.iter().zip(to).map(|(from, to)| from.lerp(to, share)).collect()
}

impl Joints {
    pub(super) fn of(take: &Markers) -> Result<Self, MendError> {
        use Bone::*;
        let mut markers = take.clone();
        markers.steady(When::Never);
        let given = |bone| markers.track(Marker::Joint(bone));
        let mut tracks = Box::new(PerBone::from_fn(|bone| given(bone).unwrap_or_default().to_vec()));
        for side in Side::BOTH.into_iter().filter(|&side| given(LeftUpperLeg.on(side)).is_none()) {
            tracks[LeftUpperLeg.on(side)] = hip_under_skin(&markers, side).unwrap_or_default();
        }
        let needed = Limb::ALL.into_iter().flat_map(Limb::bones);
        let missing: Vec<&str> = needed.filter(|&bone| tracks[bone].is_empty()).map(name_of_joint).collect();
        if !missing.is_empty() {
            return Err(MendError::Missing(missing));
        }
        let [hips, shoulders] =
            [LeftUpperLeg, LeftUpperArm].map(|left| between(&tracks[left], &tracks[left.mirrored()], 0.5));
        let mut or_else = |bone: Bone, make: &dyn Fn(&PerBone<Vec<Vec3>>) -> Vec<Vec3>| {
            if tracks[bone].is_empty() {
                tracks[bone] = make(&tracks);
            }
        };
        or_else(Hips, &|_| hips.clone());
        or_else(Neck, &|_| between(&hips, &shoulders, 1.1));
        or_else(Chest, &|tracks| between(&hips, &tracks[Neck], 0.5));
        or_else(Spine, &|tracks| between(&tracks[Hips], &tracks[Chest], 0.45));
        or_else(UpperChest, &|tracks| between(&tracks[Chest], &tracks[Neck], 0.35));
        or_else(Head, &|tracks| match markers.track(Marker::HeadTop).or(markers.track(Marker::Nose)) {
            Some(top) => between(&tracks[Neck], top, 0.5),
            None => between(&hips, &tracks[Neck], 1.15),
        });
        for side in Side::BOTH {
            let [big, small] = [Marker::BigToe(side), Marker::SmallToe(side)].map(|toe| markers.track(toe));
            or_else(LeftToes.on(side), &|_| big.map(|big| between(big, small.unwrap_or(big), 0.5)).unwrap_or_default());
        }
        // A body is the same on both sides.
        for left in [LeftToes, LeftShoulder] {
            if tracks[left].is_empty() || tracks[left.mirrored()].is_empty() {
                (tracks[left], tracks[left.mirrored()]) = Default::default();
            }
        }
        Ok(Self { tracks, markers })
    }

    pub(super) fn bones(&self) -> impl Iterator<Item = Bone> {
        Bone::ALL.into_iter().filter(|&bone| !self[bone].is_empty())
    }

    pub(super) fn parent(&self, bone: Bone) -> Option<Bone> {
        std::iter::successors(bone.parent(), |bone| bone.parent()).find(|&above| !self[above].is_empty())
    }
}

/// A hip joint from the markers on the pelvis, by the proportions of Bell, Pedersen and Brand (1990).
fn hip_under_skin(markers: &Markers, side: Side) -> Option<Vec<Vec3>> {
    /// From between the front markers, in their distance apart: outwards, up and ahead.
    const TO_HIP: Vec3 = Vec3::new(0.36, -0.30, -0.19);
    let [left, right] = Side::BOTH.map(|side| markers.track(Marker::Asis(side)));
    let (left, right) = (left?, right?);
    let backs = match Side::BOTH.map(|side| markers.track(Marker::Psis(side))) {
        [Some(left), Some(right)] => between(left, right, 0.5),
        _ => markers.track(Marker::Sacrum)?.to_vec(),
    };
    let hip = |frame: usize| {
        let (across, front) = (left[frame] - right[frame], (left[frame] + right[frame]) / 2.0);
        let pelvis = rotation::from_x_and_y(across, (front - backs[frame]).cross(&across));
        front + pelvis * Vec3::new(TO_HIP.x * side.sign(), TO_HIP.y, TO_HIP.z) * across.norm()
    };
    Some((0..backs.len()).map(hip).collect())
}

fn name_of_joint(bone: Bone) -> &'static str {
    let names = match bone.on(Side::Left) {
        Bone::LeftUpperLeg => ["the left hip", "the right hip"],
        Bone::LeftLowerLeg => ["the left knee", "the right knee"],
        Bone::LeftFoot => ["the left ankle", "the right ankle"],
        Bone::LeftUpperArm => ["the left shoulder", "the right shoulder"],
        Bone::LeftLowerArm => ["the left elbow", "the right elbow"],
        _ => ["the left wrist", "the right wrist"],
    };
    names[bone.side().map_or(0, Side::index)]
}
