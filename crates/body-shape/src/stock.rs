//! The parts of a plain adult, for a character that has none of its own.

use std::f32::consts::TAU;

use anim_math::{Side, Vec3, rotation};
use muscle_space::{Bone, Rig};

use crate::vertex::{Share, Vertex};

/// The height of a plain adult's shoulder joints.
const SHOULDER_HEIGHT_M: f32 = 1.44;
const AROUND: usize = 12;

/// A cross-section: how far along its part it is, from 0 to 1, and its half width and half depth on a plain adult.
type Ring = (f32, [f32; 2]);

fn rings(bone: Bone) -> &'static [Ring] {
    match bone.on(Side::Left) {
        Bone::Hips => &[(0.0, [0.11, 0.07]), (0.4, [0.15, 0.1]), (1.0, [0.14, 0.095])],
        Bone::Spine | Bone::Chest => &[(0.0, [0.135, 0.09]), (1.0, [0.135, 0.095])],
        Bone::UpperChest => &[(0.0, [0.135, 0.095]), (0.7, [0.135, 0.085]), (1.0, [0.06, 0.05])],
        Bone::Neck => &[(0.0, [0.05, 0.05]), (1.0, [0.05, 0.05])],
        Bone::Head => &[(0.0, [0.04, 0.05]), (0.3, [0.07, 0.09]), (0.7, [0.07, 0.09]), (1.0, [0.03, 0.04])],
        Bone::LeftUpperLeg => &[(0.0, [0.07, 0.075]), (0.5, [0.065, 0.07]), (1.0, [0.05, 0.05])],
        Bone::LeftLowerLeg => &[(0.0, [0.05, 0.05]), (0.4, [0.05, 0.05]), (1.0, [0.03, 0.03])],
        Bone::LeftUpperArm => &[(0.0, [0.045, 0.045]), (0.5, [0.04, 0.04]), (1.0, [0.035, 0.035])],
        Bone::LeftLowerArm => {
            &[(0.0, [0.035, 0.035]), (0.4, [0.035, 0.035]), (0.6, [0.03, 0.03]), (1.0, [0.02, 0.025])]
        }
        Bone::LeftHand => &[(0.0, [0.02, 0.025]), (0.3, [0.018, 0.04]), (0.6, [0.014, 0.04]), (1.0, [0.008, 0.025])],
        _ => &[],
    }
}

/// The vertices of one bone, if the rig has that.
pub(crate) fn part(rig: &Rig, bone: Bone) -> Vec<Vertex> {
    let Some(joint) = rig.bones()[bone] else { return Vec::new() };
    let origin = rig.stance().position(bone);
    let vertex = |position: Vec3| {
        let mut shares = [Share::default(); 4];
        shares[0] = Share { joint, weight: 1.0, offset: position - origin };
        Vertex { position, bone, shares, is_between: false }
    };
    let points = match (bone.side(), bone.on(Side::Left)) {
        (Some(side), Bone::LeftFoot | Bone::LeftToes) => shoe(rig, side, bone),
        _ => tube(rig, bone),
    };
    points.into_iter().map(vertex).collect()
}

fn tube(rig: &Rig, bone: Bone) -> Vec<Vec3> {
    let at = |bone| rig.stance().position(bone);
    let size = at(Bone::LeftUpperArm).y.max(rig.leg_length_m()) / SHOULDER_HEIGHT_M;
    let next = rig.bones().next_after(bone).map_or(at(bone), at);
    let (start, end) = match (bone.side(), bone.on(Side::Left)) {
        (_, Bone::Hips) => ((at(Bone::LeftUpperLeg) + at(Bone::RightUpperLeg)) / 2.0 - Vec3::y() * 0.08 * size, next),
        (_, Bone::Head) => (at(bone) - Vec3::y() * 0.04 * size, at(bone) + Vec3::y() * 0.17 * size),
        (Some(side), Bone::LeftHand) => (at(bone), at(bone) + Vec3::x() * side.sign() * 0.17 * size),
        _ => (at(bone), next),
    };
    let is_top_of_trunk = Bone::SPINE[1..4].contains(&bone) && rig.bones().next_after(bone) >= Some(Bone::Neck);
    let is_arm = bone >= Bone::LeftShoulder;
    let (wide, deep) = (if is_arm { Vec3::y() } else { Vec3::x() }, Vec3::z());
    let ring = |&(along, [half_width, half_depth]): &Ring| {
        (0..AROUND).map(move |step| {
            let circle = rotation::about(Vec3::z(), TAU * step as f32 / AROUND as f32) * Vec3::x();
            start.lerp(&end, along) + (wide * half_width * circle.x + deep * half_depth * circle.y) * size
        })
    };
    rings(if is_top_of_trunk { Bone::UpperChest } else { bone }).iter().flat_map(ring).collect()
}

/// The rig's own sole, so that a planted foot is neither under the floor nor over it.
fn shoe(rig: &Rig, side: Side, bone: Bone) -> Vec<Vec3> {
    let ([_, _, foot, toes], sole) = (Bone::leg(side), rig.sole(side));
    let of_foot = sole.foot_corners.into_iter().filter(|_| bone == foot);
    let of_toes = sole.toe_corners.into_iter().filter(|_| bone == toes || !rig.has(toes));
    of_foot.chain(of_toes).map(|corner| rig.stance().position(foot) + corner).collect()
}
