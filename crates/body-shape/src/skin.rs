//! The vertices of the body in the T-pose, each with the bone that mainly carries it.

use std::fmt;

use anim_math::{Side, Transform, Vec3};
use anim_scene::{Influence, Mesh};
use muscle_space::{Bone, PerBone, Rig};

use crate::carriers::{self, Carrier, Load};
use crate::vertex::Share;
use crate::vertex::Vertex;
use crate::{outliers, stock};

/// A denser skin is thinned to about this many vertices.
const MOST_VERTICES: usize = 40_000;
/// A longer edge gets points along it, as a share of the head joint's height. A coarse mesh has no vertices between its joints.
const LONGEST_EDGE: f32 = 0.04;
/// In the same unit, no part is further than this from its own joint, and none is thinner than that.
const FURTHEST: f32 = 2.5;
const THINNEST: f32 = 0.002;

/// Why meshes can't give a shape, or not all of one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinFault {
    /// Most of the bones carry nothing with a volume.
    Unweighted,
    /// It reaches far beyond its skeleton.
    Huge,
    /// These bones carry nothing with a volume.
    Lacks(Vec<Bone>),
}

impl fmt::Display for SkinFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unweighted => out.write_str("its mesh is flat or is not weighted to its bones"),
            Self::Huge => out.write_str("its mesh is far larger than its skeleton"),
            Self::Lacks(bones) => {
                let names: Vec<&str> = bones.iter().map(|bone| bone.name()).collect();
                write!(out, "its mesh has no {}", names.join(", "))
            }
        }
    }
}

pub(crate) struct Skin {
    pub vertices: Vec<Vertex>,
    pub carriers: Vec<Option<Carrier>>,
    pub is_stock: PerBone<bool>,
}

impl Skin {
    pub(crate) fn of(rig: &Rig, meshes: &[Mesh]) -> (Self, Option<SkinFault>) {
        let carriers = carriers::of(rig);
        let mut vertices = Reader::new(rig, &carriers).read(meshes);
        let fault = fault_of(rig, &vertices);
        outliers::remove(rig, &mut vertices);
        let is_stock = PerBone::from_fn(|bone| match &fault {
            Some(SkinFault::Lacks(bones)) => bones.contains(&bone),
            fault => fault.is_some(),
        });
        vertices.retain(|vertex| !is_stock[carriers::in_body(vertex.bone)]);
        vertices.extend(Bone::ALL.into_iter().filter(|&bone| is_stock[bone]).flat_map(|bone| stock::part(rig, bone)));
        (Self { vertices, carriers, is_stock }, fault.filter(|_| !meshes.is_empty()))
    }

    pub(crate) fn height_m(&self) -> f32 {
        let heights = self.vertices.iter().map(|vertex| vertex.position.y);
        heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
    }
}

/// The measure of a skeleton that short legs don't mislead.
fn head_height_m(rig: &Rig) -> f32 {
    rig.stance().position(Bone::Head).y.max(rig.leg_length_m())
}

fn fault_of(rig: &Rig, vertices: &[Vertex]) -> Option<SkinFault> {
    let (unit_m, mut boxes) = (head_height_m(rig), PerBone::repeat((Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN))));
    for vertex in vertices {
        if (vertex.position - rig.stance().position(vertex.bone)).norm() > FURTHEST * unit_m {
            return Some(SkinFault::Huge);
        }
        let (low, high) = &mut boxes[carriers::in_body(vertex.bone)];
        *low = low.inf(&vertex.position);
        *high = high.sup(&vertex.position);
    }
    let has_volume = |&bone: &Bone| (boxes[bone].1 - boxes[bone].0).min() > THINNEST * unit_m;
    let of_limbs = [Bone::LeftLowerLeg, Bone::LeftLowerArm, Bone::LeftHand];
    let needed: Vec<Bone> =
        of_limbs.into_iter().flat_map(|bone| Side::BOTH.map(|side| bone.on(side))).chain([Bone::Head]).collect();
    let mut lacking: Vec<Bone> = needed.iter().copied().filter(|bone| !has_volume(bone)).collect();
    if lacking.len() + 1 >= needed.len() {
        return Some(SkinFault::Unweighted);
    }
    let trunk = &Bone::SPINE[..4];
    if !trunk.iter().any(has_volume) {
        lacking.extend(trunk.iter().filter(|&&bone| rig.has(bone)));
    }
    (!lacking.is_empty()).then_some(SkinFault::Lacks(lacking))
}

/// Takes vertices from the file's rest pose to the rig's T-pose.
struct Reader<'a> {
    carriers: &'a [Option<Carrier>],
    rest: Vec<Transform>,
    stance: Vec<Transform>,
    longest_edge_m: f32,
}

impl<'a> Reader<'a> {
    fn new(rig: &Rig, carriers: &'a [Option<Carrier>]) -> Self {
        let rest = rig.skeleton().world_pose(rig.skeleton().rest_pose());
        Self {
            carriers,
            rest,
            stance: crate::posed::stance_of_joints(rig),
            longest_edge_m: LONGEST_EDGE * head_height_m(rig),
        }
    }

    fn read(&self, meshes: &[Mesh]) -> Vec<Vertex> {
        let stride = meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>() / MOST_VERTICES + 1;
        let (mut flesh, mut rigid) = (Vec::new(), Vec::new());
        for mesh in meshes {
            let own: Vec<_> =
                mesh.vertices().step_by(stride).map(|(at, influences)| self.vertex(at, influences)).collect();
            let between = if stride == 1 { self.along_edges(mesh, &own) } else { Vec::new() };
            for (vertex, load) in own.into_iter().flatten().chain(between) {
                if load == Load::Flesh { &mut flesh } else { &mut rigid }.push(vertex);
            }
        }
        // A rigid piece is the body where there is no other, and on the head, where a hand can only touch the helmet.
        let mut has_flesh = PerBone::repeat(false);
        flesh.iter().for_each(|vertex| has_flesh[carriers::in_body(vertex.bone)] = true);
        has_flesh[Bone::Head] = false;
        flesh.extend(rigid.into_iter().filter(|vertex| !has_flesh[carriers::in_body(vertex.bone)]));
        flesh
    }

    /// `None` if it is no part of the body.
    fn vertex(&self, at_rest: Vec3, influences: &[Influence; 4]) -> Option<(Vertex, Load)> {
        let mut shares = [Share::default(); 4];
        let (mut position, mut of_body) = (Vec3::zeros(), 0.0);
        for (share, influence) in shares.iter_mut().zip(influences).filter(|(_, influence)| influence.weight > 0.0) {
            let (joint, weight) = (usize::from(influence.joint), influence.weight);
            let in_stance = self.stance.get(joint)?.point(self.rest[joint].inverse_point(at_rest));
            *share = Share { joint, weight, offset: in_stance - self.stance[joint].translation };
            position += in_stance * weight;
            of_body += self.carriers[joint].filter(|carrier| carrier.load != Load::Accessory).map_or(0.0, |_| weight);
        }
        shares.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut carriers = shares.iter().filter_map(|share| self.carriers[share.joint]);
        let Carrier { bone, load } = carriers.find(|carrier| carrier.load != Load::Accessory)?;
        (of_body > 0.5 && anim_math::is_finite(&position))
            .then_some((Vertex { position, bone, shares, is_between: false }, load))
    }

    fn along_edges(&self, mesh: &Mesh, vertices: &[Option<(Vertex, Load)>]) -> Vec<(Vertex, Load)> {
        const MOST_STEPS: usize = 8;
        let mut points = Vec::new();
        // Nearly every edge belongs to two triangles, which run along it in opposite ways.
        let edges =
            mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from < to);
        for ends in edges.map(|edge| edge.map(|corner| vertices.get(corner as usize).and_then(Option::as_ref))) {
            let [Some(from), Some(to)] = ends else { continue };
            let span = to.0.position - from.0.position;
            // An edge between two bones is always cut, so that their colliders meet.
            let least_steps = if from.0.bone == to.0.bone || from.0.bone.is_finger() { 1 } else { 2 };
            let steps = ((span.norm() / self.longest_edge_m).ceil() as usize).clamp(least_steps, MOST_STEPS);
            for step in 1..steps {
                let position = from.0.position + span * (step as f32 / steps as f32);
                let nearer = [
                    (from, 2 * step <= steps),
                    (to, 2 * step >= steps && from.0.bone != to.0.bone || 2 * step > steps),
                ];
                for (&(end, load), _) in nearer.into_iter().filter(|(_, is_nearer)| *is_nearer) {
                    let shares =
                        end.shares.map(|share| Share { offset: share.offset + position - end.position, ..share });
                    points.push((Vertex { position, shares, is_between: true, ..end }, load));
                }
            }
            if points.len() > MOST_VERTICES {
                break;
            }
        }
        points
    }
}
