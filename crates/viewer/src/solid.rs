//! A body of capsules, for a skeleton that has no skin.

use std::f32::consts::{FRAC_PI_2, TAU};

use anim_math::{Side, Transform, Vec3, rotation};
use anim_scene::{Influence, JointKind, Material, Mesh};
use muscle_space::{Bone, Rig};
use surefoot::stage::Figure;

const AROUND: u32 = 14;
/// The rings of each cap, from its pole to its rim.
const RINGS: u32 = 6;

/// `world` is the pose that it is built in, which for a humanoid is its T-pose.
pub(crate) fn figure(Figure { skeleton, rig, .. }: &Figure, world: &[Transform]) -> Mesh {
    let mut mesh = Mesh::new("solid");
    mesh.material = Material::new("solid", [0.42, 0.46, 0.52, 1.0]).into();
    if let Some(rig) = rig {
        humanoid(&mut mesh, rig);
        return mesh;
    }
    for (joint, own) in
        world.iter().enumerate().filter(|&(joint, _)| skeleton.joints()[joint].kind != JointKind::Holder)
    {
        if let Some(parent) = skeleton.parent(joint) {
            let (from, to) = (world[parent].translation, own.translation);
            capsule(&mut mesh, parent, [(from, 0.1 * (to - from).norm()), (to, 0.04 * (to - from).norm())]);
        }
    }
    mesh
}

fn humanoid(mesh: &mut Mesh, rig: &Rig) {
    use Bone::*;
    let (to_model, size, at) = (rig.description().to_model, rig.size(), |bone| rig.stance().position(bone));
    // Radii are in metres at human size.
    let mut add = |bone: Bone, ends: [(Vec3, f32); 2]| {
        let ends = ends.map(|(point, radius)| (to_model.inverse_point(point), radius * size / to_model.scale.amax()));
        capsule(mesh, rig.bones()[bone].unwrap_or(0), ends);
    };
    for (bone, _) in rig.bones().mapped() {
        let (from, next, side) = (at(bone), rig.bones().next_after(bone).map(at), bone.side().unwrap_or(Side::Left));
        let (sole, ankle, outward) = (rig.sole(side), at(LeftFoot.on(side)), Vec3::x() * side.sign() * size);
        let on_sole = |point: Vec3, radius: f32| (ankle + point + Vec3::y() * radius * size, radius);
        let ball = Vec3::new(sole.toe.x, sole.heel().y, sole.toe.z);
        let mut limb = |start: f32, end: f32| add(bone, [(from, start), (next.unwrap_or(from + outward * 0.02), end)]);
        match bone.on(Side::Left) {
            Hips => add(bone, [(at(LeftUpperLeg), 0.075), (at(RightUpperLeg), 0.075)]),
            Spine | Chest | UpperChest if rig.bones().parent_of(LeftUpperArm).is_some() => {
                let is_top = rig.bones().next_after(bone).is_none_or(|next| next >= Neck);
                let shoulders = (at(LeftUpperArm) + at(RightUpperArm)) / 2.0 - Vec3::y() * 0.06 * size;
                add(
                    bone,
                    [
                        (from, 0.095),
                        (if is_top { shoulders } else { next.unwrap_or(from) }, if is_top { 0.105 } else { 0.095 }),
                    ],
                );
                if is_top {
                    add(bone, [(at(LeftUpperArm), 0.05), (at(RightUpperArm), 0.05)]);
                    add(bone, [(shoulders, 0.04), (next.unwrap_or(from), 0.04)]);
                }
            }
            Neck => limb(0.04, 0.04),
            Head => {
                add(
                    bone,
                    [
                        (from + Vec3::new(0.0, 0.04, 0.025) * size, 0.065),
                        (from + Vec3::new(0.0, 0.1, 0.01) * size, 0.085),
                    ],
                );
                add(
                    bone,
                    [
                        (from + Vec3::new(0.0, 0.075, 0.085) * size, 0.012),
                        (from + Vec3::new(0.0, 0.05, 0.095) * size, 0.015),
                    ],
                );
            }
            LeftUpperLeg => limb(0.072, 0.05),
            LeftLowerLeg => limb(0.05, 0.032),
            LeftFoot => {
                add(bone, [on_sole(sole.heel(), 0.03), on_sole(if next.is_some() { ball } else { sole.tip() }, 0.027)]);
                add(bone, [(from, 0.032), on_sole(ball, 0.027)]);
            }
            LeftToes => add(bone, [on_sole(ball, 0.027), on_sole(sole.tip(), 0.02)]),
            LeftUpperArm => limb(0.045, 0.034),
            LeftLowerArm => limb(0.034, 0.024),
            LeftHand => {
                let knuckle = Bone::fingers(side)[2][0];
                add(
                    bone,
                    [
                        (from, 0.024),
                        if rig.has(knuckle) { (at(knuckle), 0.022) } else { (from + outward * 0.11, 0.03) },
                    ],
                );
            }
            _ if bone.is_finger() => limb(0.009, 0.008),
            _ => {}
        }
    }
}

/// Two spheres, each a centre and a radius, and the cone between them.
fn capsule(mesh: &mut Mesh, joint: usize, ends: [(Vec3, f32); 2]) {
    let (turn, first) = (rotation::arc(Vec3::y(), ends[1].0 - ends[0].0), mesh.positions.len() as u32);
    for ring in 0..2 * RINGS {
        let (centre, radius) = ends[(ring / RINGS) as usize];
        let latitude = FRAC_PI_2 * ((ring - ring / RINGS) as f32 / (RINGS - 1) as f32 - 1.0);
        for step in 0..AROUND {
            let normal = turn
                * rotation::about(Vec3::y(), TAU * step as f32 / AROUND as f32)
                * rotation::about(Vec3::z(), latitude)
                * Vec3::x();
            mesh.positions.push(centre + normal * radius);
            mesh.normals.push(normal);
            mesh.influences.push([
                Influence { joint: joint as u16, weight: 1.0 },
                Influence::default(),
                Influence::default(),
                Influence::default(),
            ]);
            if ring > 0 {
                let [a, b] = [step, (step + 1) % AROUND].map(|step| first + ring * AROUND + step);
                mesh.triangles.extend([[a - AROUND, b - AROUND, b], [a - AROUND, b, a]]);
            }
        }
    }
}
