//! Two skinned figures of very different build.

use anim_math::{Side, Vec3, rotation};
use anim_scene::{Influence, Mesh, Scene};
use anyhow::Result;
use muscle_space::Bone::{self, *};
use muscle_space::Rig;

use super::performance::sine;

pub(super) struct Mannequin {
    pub rig: Rig,
    /// Factors on the thickness of trunk and limbs, and on the size of the head.
    trunk: f32,
    limbs: f32,
    head: f32,
    colour: [f32; 4],
}

const JOINTS: [Bone; 14] = [
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    LeftUpperLeg,
    LeftLowerLeg,
    LeftFoot,
    LeftToes,
    LeftShoulder,
    LeftUpperArm,
    LeftLowerArm,
    LeftHand,
];

fn rig(positions: [[f32; 3]; JOINTS.len()]) -> Result<Rig> {
    Ok(Rig::from_positions(&JOINTS.into_iter().zip(positions.map(Vec3::from)).collect::<Vec<_>>())?)
}

#[rustfmt::skip]
pub(super) fn slim() -> Result<Mannequin> {
    let rig = rig([
        [0.0, 1.03, 0.0], [0.0, 1.12, 0.0], [0.0, 1.24, 0.0], [0.0, 1.37, 0.0], [0.0, 1.55, 0.0], [0.0, 1.64, 0.0],
        [0.09, 0.98, 0.0], [0.09, 0.53, 0.0], [0.09, 0.08, 0.0], [0.09, 0.02, 0.14],
        [0.04, 1.5, 0.0], [0.19, 1.5, 0.0], [0.49, 1.5, 0.0], [0.76, 1.5, 0.0],
    ])?;
    Ok(Mannequin { rig, trunk: 1.0, limbs: 1.0, head: 1.0, colour: [0.16, 0.36, 0.62, 1.0] })
}

#[rustfmt::skip]
pub(super) fn stout() -> Result<Mannequin> {
    let rig = rig([
        [0.0, 0.64, 0.0], [0.0, 0.73, 0.0], [0.0, 0.85, 0.0], [0.0, 0.97, 0.0], [0.0, 1.13, 0.0], [0.0, 1.18, 0.0],
        [0.13, 0.59, 0.0], [0.13, 0.31, 0.0], [0.13, 0.09, 0.0], [0.13, 0.025, 0.13],
        [0.06, 1.07, 0.0], [0.28, 1.07, 0.0], [0.52, 1.07, 0.0], [0.74, 1.07, 0.0],
    ])?;
    Ok(Mannequin { rig, trunk: 1.55, limbs: 1.35, head: 1.35, colour: [0.8, 0.33, 0.1, 1.0] })
}

impl Mannequin {
    pub(super) fn scene(&self) -> Scene {
        let at = |bone| self.rig.stance().position(bone);
        let (mut body, mut trim) = (Mesh::new("body"), Mesh::new("shoes and visor"));
        body.material = anim_scene::Material::new(&body.name, self.colour).into();
        trim.material = anim_scene::Material::new(&trim.name, [0.04, 0.045, 0.06, 1.0]).into();

        let trunk = [(Hips, 0.15), (Spine, 0.125), (Chest, 0.135), (UpperChest, 0.165)]
            .map(|(bone, radius)| (at(bone), radius * self.trunk, bone));
        let collar = (at(LeftShoulder).component_mul(&Vec3::y()), 0.15 * self.trunk, UpperChest);
        self.tube(&mut body, &[&trunk[..], &[collar]].concat(), 0.68);
        self.tube(&mut body, &[(at(Neck), 0.045 * self.limbs, Neck), (at(Head), 0.045 * self.limbs, Head)], 1.0);
        let skull = |up: f32, radius: f32| (at(Head) + Vec3::new(0.0, up, 0.015) * self.head, radius * self.head, Head);
        self.tube(&mut body, &[skull(0.03, 0.07), skull(0.12, 0.09)], 1.12);
        let eyes = skull(0.1, 0.0).0;
        self.block(
            &mut trim,
            eyes + Vec3::new(-0.06, -0.018, 0.04) * self.head,
            eyes + Vec3::new(0.06, 0.018, 0.105) * self.head,
            Head,
        );

        for side in Side::BOTH {
            let ([thigh, shin, foot, toes], [_, arm, forearm, hand]) = (Bone::leg(side), Bone::arm(side));
            let limb = |bones: [(Bone, f32); 3]| bones.map(|(bone, radius)| (at(bone), radius * self.limbs, bone));
            self.tube(&mut body, &limb([(thigh, 0.08), (shin, 0.056), (foot, 0.038)]), 1.0);
            self.tube(&mut body, &limb([(arm, 0.052), (forearm, 0.04), (hand, 0.028)]), 1.0);
            let along = |outward: f32, ahead: f32, radius: f32| {
                (at(hand) + Vec3::new(outward * side.sign(), 0.0, ahead) * self.limbs, radius * self.limbs, hand)
            };
            self.tube(&mut body, &[along(0.04, 0.0, 0.02), along(0.13, 0.0, 0.015)], 2.3);
            self.tube(&mut body, &[along(0.03, 0.03, 0.014), along(0.07, 0.075, 0.012)], 1.0);

            let (ankle, ball, half_width) = (at(foot), at(toes), 0.042 * self.limbs);
            let corner = |across: f32, y: f32, z: f32| Vec3::new(ankle.x + across * half_width, y, z);
            self.block(&mut trim, corner(-1.0, 0.0, -0.05 * self.limbs), corner(1.0, 0.8 * ankle.y, ball.z), foot);
            self.block(
                &mut trim,
                corner(-1.0, 0.0, ball.z),
                corner(1.0, 2.0 * ball.y, ball.z + 0.06 * self.limbs),
                toes,
            );
        }
        let mut scene = Scene::new(self.rig.skeleton().clone());
        scene.meshes = vec![body, trim];
        scene
    }

    /// Follows `bone`, and for `share` its parent.
    fn influences(&self, bone: Bone, share: f32) -> [Influence; 4] {
        let on = |bone: Option<Bone>, weight| Influence {
            joint: bone.and_then(|bone| self.rig.bones()[bone]).unwrap_or(0) as u16,
            weight,
        };
        [
            on(Some(bone), 1.0 - share),
            on(bone.parent().filter(|_| share > 0.0), share),
            Influence::default(),
            Influence::default(),
        ]
    }

    /// A tube with round ends through (centre, radius, bone) knots. `depth` widens it from front to back.
    fn tube(&self, mesh: &mut Mesh, knots: &[(Vec3, f32, Bone)], depth: f32) {
        const SIDES: u32 = 10;
        let (first, last) = (knots[0], knots[knots.len() - 1]);
        let axis = (last.0 - first.0).normalize();
        let cap = |(centre, radius, bone): (Vec3, f32, Bone), out: f32, width: f32| {
            (centre + axis * radius * out * depth.min(1.0), radius * width, bone, 0.0)
        };
        let mut rings = vec![cap(first, -1.0, 0.05), cap(first, -0.7, 0.72)];
        for (index, &(centre, radius, bone)) in knots.iter().enumerate() {
            // A ring at a joint follows both bones, and one to either side keeps the bend short.
            match index.checked_sub(1).map(|before| knots[before]).filter(|before| before.2 != bone) {
                Some(before) => rings.extend([
                    (centre.lerp(&before.0, 0.2), 0.8 * radius + 0.2 * before.1, before.2, 0.0),
                    (centre, radius, bone, 0.5),
                ]),
                None => rings.push((centre, radius, bone, 0.0)),
            }
            rings.extend(
                knots
                    .get(index + 1)
                    .filter(|next| next.2 != bone)
                    .map(|next| (centre.lerp(&next.0, 0.2), 0.8 * radius + 0.2 * next.1, bone, 0.0)),
            );
        }
        rings.extend([cap(last, 0.7, 0.72), cap(last, 1.0, 0.05)]);

        let (frame, start) = (rotation::from_x_and_y(axis, Vec3::z()), mesh.positions.len() as u32);
        for &(centre, radius, bone, share) in &rings {
            for turn in (0..SIDES).map(|side| side as f32 / SIDES as f32) {
                mesh.positions.push(centre + frame * Vec3::new(0.0, depth * sine(turn + 0.25), sine(turn)) * radius);
                mesh.influences.push(self.influences(bone, share));
            }
        }
        for (ring, side) in (0..rings.len() as u32 - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| start + ring * SIDES + side);
            mesh.triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
        }
    }

    fn block(&self, mesh: &mut Mesh, low: Vec3, high: Vec3, bone: Bone) {
        let start = mesh.positions.len() as u32;
        mesh.positions.extend(
            (0..8).map(|corner| Vec3::from_fn(|axis, _| if corner >> axis & 1 == 1 { high[axis] } else { low[axis] })),
        );
        mesh.influences.extend([self.influences(bone, 0.0); 8]);
        for [a, b, c, d] in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
            mesh.triangles.extend([[a, b, c], [a, c, d]].map(|corners| corners.map(|corner| start + corner)));
        }
    }
}
