//! The skin as patches of points, which move with their own weights.

use std::collections::BTreeMap;

use anim_math::{Side, Vec3};
use muscle_space::{Bone, Rig};

use crate::carriers;
use crate::hull::{self, AXIS_COUNT, COARSE_AXIS_COUNT};
use crate::skin::Skin;
use crate::vertex::Vertex;
use anim_math::Quat;
use anim_math::Transform;

/// A patch keeps about so many of its vertices for the last look at the floor.
const MOST_FINE_POINTS: usize = 600;
/// A smaller share of a vertex moves it too little to matter.
const LEAST_WEIGHT: f32 = 0.02;

/// One anchor's share in moving a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pull {
    pub anchor: usize,
    pub weight: f32,
    pub offset: Vec3,
}

/// A vertex of the skin.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pulls: [Pull; 4],
    count: usize,
}

/// The skin of one bone, or of one stretch of it.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The bone that mainly carries it.
    pub bone: Bone,
    /// How far along its bone it lies, from 0 to 1.
    pub along: f32,
    /// Its outermost vertices.
    pub points: Vec<Point>,
    /// Nearly all its vertices.
    pub fine_points: Vec<Point>,
    /// A sphere that holds it however its neighbours bend, from its bone's joint.
    pub(crate) centre: Vec3,
    pub(crate) radius_m: f32,
}

impl Point {
    #[inline]
    pub(crate) fn pulls(&self) -> &[Pull] {
        &self.pulls[..self.count]
    }

    fn new(rig: &Rig, skin: &Skin, vertex: &Vertex, anchors: &mut Vec<Anchor>) -> Self {
        let shares = vertex.shares.iter().take_while(|share| share.weight >= LEAST_WEIGHT);
        let total: f32 = shares.clone().map(|share| share.weight).sum();
        let mut pulls = [Pull::default(); 4];
        for (pull, share) in pulls.iter_mut().zip(shares.clone()) {
            let bone = skin.carriers[share.joint].map_or(Bone::Hips, |carrier| carriers::in_body(carrier.bone));
            let anchor = Anchor::index_of(rig, share.joint, bone, anchors);
            *pull = Pull { anchor, weight: share.weight / total, offset: share.offset };
        }
        Self { pulls, count: shares.count() }
    }
}

/// A limb is cut into stretches, since the outermost vertices of a whole one would all lie at its ends.
fn stretches(bone: Bone) -> usize {
    match bone.on(Side::Left) {
        Bone::LeftLowerArm => 3,
        Bone::LeftUpperLeg | Bone::LeftLowerLeg | Bone::LeftUpperArm | Bone::LeftHand => 2,
        _ => 1,
    }
}

pub(crate) fn of(rig: &Rig, skin: &Skin, anchors: &mut Vec<Anchor>) -> Vec<Patch> {
    let mut of_bones: BTreeMap<Bone, Vec<&Vertex>> = BTreeMap::new();
    let is_forearm = |vertex: &Vertex| vertex.bone.on(Side::Left) == Bone::LeftLowerArm;
    for vertex in skin.vertices.iter().filter(|vertex| !vertex.is_between || is_forearm(vertex)) {
        of_bones.entry(carriers::in_body(vertex.bone)).or_default().push(vertex);
    }
    let mut patches = Vec::new();
    for (bone, vertices) in of_bones {
        let (origin, count) = (rig.stance().position(bone), stretches(bone));
        let is_arm = bone >= Bone::LeftShoulder;
        let direction = if is_arm { Vec3::x() * bone.side().map_or(1.0, Side::sign) } else { -Vec3::y() };
        let reach = |vertex: &Vertex| (vertex.position - origin).dot(&direction);
        let length = vertices.iter().map(|vertex| reach(vertex)).fold(1e-6, f32::max);
        let stretch_of = |vertex: &Vertex| ((reach(vertex) / length * count as f32) as usize).min(count - 1);
        for stretch in 0..count {
            let own: Vec<&Vertex> = vertices.iter().copied().filter(|vertex| stretch_of(vertex) == stretch).collect();
            let outermost = outermost(&own);
            let thinned = own.iter().step_by(own.len() / MOST_FINE_POINTS + 1).filter(|vertex| !vertex.is_between);
            let mut point = |vertex: &&Vertex| Point::new(rig, skin, vertex, anchors);
            let (centre, radius_m) = bounding_sphere(&outermost, origin);
            patches.extend((!own.is_empty()).then(|| Patch {
                bone,
                along: (stretch as f32 + 0.5) / count as f32,
                points: outermost.iter().map(&mut point).collect(),
                fine_points: outermost.iter().chain(thinned).map(&mut point).collect(),
                centre,
                radius_m,
            }));
        }
    }
    patches
}

/// The furthest vertices along each axis, for each joint apart, since fingers and toes bend within a patch.
fn outermost<'a>(vertices: &[&'a Vertex]) -> Vec<&'a Vertex> {
    type Furthest = [(f32, usize); 2];
    let mut of_joints: BTreeMap<usize, Vec<Furthest>> = BTreeMap::new();
    for (index, vertex) in vertices.iter().enumerate() {
        let axes = match vertex.bone {
            bone if bone.is_finger() => 3,
            bone if stretches(bone) > 1 => COARSE_AXIS_COUNT,
            _ => AXIS_COUNT,
        };
        let furthest = of_joints.entry(vertex.shares[0].joint).or_insert_with(|| vec![[(f32::MIN, index); 2]; axes]);
        for (ends, along) in furthest.iter_mut().zip(hull::projections(vertex.position)) {
            for (end, along) in ends.iter_mut().zip([along, -along]).filter(|(end, along)| *along > end.0) {
                *end = (along, index);
            }
        }
    }
    let mut indices: Vec<usize> = of_joints.values().flatten().flatten().map(|&(_, index)| index).collect();
    indices.sort_unstable();
    indices.dedup();
    indices.into_iter().map(|index| vertices[index]).collect()
}

fn bounding_sphere(vertices: &[&Vertex], origin: Vec3) -> (Vec3, f32) {
    /// Room for the pull of the neighbouring bones, and for fingers that curl.
    const SLACK: f32 = 1.3;
    let offsets = vertices.iter().map(|vertex| vertex.position - origin);
    let centre = offsets.clone().sum::<Vec3>() / vertices.len().max(1) as f32;
    (centre, SLACK * offsets.map(|offset| (offset - centre).norm()).fold(0.0, f32::max))
}

/// A joint that moves some of the skin. A shape's first anchors are the body's bones, in their order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub joint: usize,
    /// The bone of the body that moves it.
    pub bone: Bone,
    /// Undoes its rotation in the T-pose.
    pub from_stance: Quat,
}

impl Anchor {
    fn new(rig: &Rig, joint: usize, bone: Bone) -> Self {
        let description = rig.description();
        let under = |below: Transform, above: usize| description.stance[above] * below;
        let stance = description.to_model * rig.skeleton().ancestors(joint).fold(description.stance[joint], under);
        Self { joint, bone, from_stance: stance.rotation.inverse() }
    }

    /// A bone that the rig lacks stands where the one above it does.
    pub(crate) fn of_bones(rig: &Rig) -> Vec<Self> {
        let anchor = |&bone: &Bone| {
            let bone = if rig.has(bone) { bone } else { rig.bones().parent_of(bone).unwrap_or(Bone::Hips) };
            Self::new(rig, rig.bones()[bone].unwrap_or_default(), carriers::in_body(bone))
        };
        Bone::ALL[..BODY_BONES].iter().map(anchor).collect()
    }

    /// The place of a joint among `anchors`, to which it is added if it is new.
    pub(crate) fn index_of(rig: &Rig, joint: usize, bone: Bone, anchors: &mut Vec<Self>) -> usize {
        anchors.iter().position(|anchor| anchor.joint == joint).unwrap_or_else(|| {
            anchors.push(Self::new(rig, joint, bone));
            anchors.len() - 1
        })
    }
}

/// The bones before the eyes, the jaw and the fingers.
pub const BODY_BONES: usize = Bone::RightHand as usize + 1;
