//! Skin that stands far out from its bone, as a stiff tail or a coat does. It is no body, whatever joint carries it.

use anim_math::{Side, Vec3, filter};
use muscle_space::{Bone, Rig};

use crate::vertex::Vertex;

/// A belly or a backside stays within this many times the usual radius of its part.
const MOST_RADII: f32 = 2.2;
/// The radius is measured in so many directions around the bone, so that a finely meshed tail has no more say.
const SECTORS: usize = 12;

/// Leaves such vertices out of the trunk and the thighs. A head keeps its ears and its helmet.
pub(crate) fn remove(rig: &Rig, vertices: &mut Vec<Vertex>) {
    let at = |bone: Bone| rig.stance().position(bone);
    let between_hips = (at(Bone::LeftUpperLeg) + at(Bone::RightUpperLeg)) / 2.0;
    remove_around(vertices, |bone| bone <= Bone::UpperChest, between_hips, at(Bone::Head));
    for [thigh, shin, ..] in Side::BOTH.map(Bone::leg) {
        remove_around(vertices, |bone| bone == thigh, at(thigh), at(shin));
    }
}

/// For a part that is upright in the T-pose, around the line between two points.
fn remove_around(vertices: &mut Vec<Vertex>, is_of_part: impl Fn(Bone) -> bool, from: Vec3, to: Vec3) {
    let offset = |vertex: &Vertex| {
        let along = (vertex.position - from).dot(&(to - from)) / (to - from).norm_squared();
        vertex.position - from.lerp(&to, along.clamp(0.0, 1.0))
    };
    let mut radii_m = [0.0f32; SECTORS];
    for offset in vertices.iter().filter(|vertex| is_of_part(vertex.bone)).map(offset) {
        let turns = libm::atan2f(offset.x, offset.z) / std::f32::consts::TAU + 1.0;
        let radius_m = &mut radii_m[(turns * SECTORS as f32) as usize % SECTORS];
        *radius_m = radius_m.max(offset.norm());
    }
    let Some(usual_m) = filter::median(radii_m.into_iter().filter(|&radius_m| radius_m > 0.0)) else { return };
    vertices.retain(|vertex| !is_of_part(vertex.bone) || offset(vertex).norm() < MOST_RADII * usual_m);
}
