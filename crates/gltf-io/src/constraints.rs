//! VRM's node constraints, worked into a motion. Only a VRM player runs them, and any other needs their keys.

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::Motion;
use serde_json::Value;

use crate::{Gltf, GltfError};

enum Kind {
    /// It copies the source's turn from rest.
    Rotation,
    /// It copies that turn about one of its own axes.
    Roll(Vec3),
    /// It points one of its own axes at the source.
    Aim(Vec3),
}

struct Constraint {
    joint: usize,
    source: usize,
    kind: Kind,
    weight: f32,
}

/// From "X" or "NegativeY".
fn axis(name: &Value) -> Option<Vec3> {
    let name = name.as_str()?;
    let index = ["X", "Y", "Z"].iter().position(|axis| name.ends_with(axis))?;
    Some(Vec3::ith(index, if name.starts_with("Negative") { -1.0 } else { 1.0 }))
}

impl Gltf {
    /// `motion` with each joint that has a `VRMC_node_constraint` turned as that says. `None` if the file has none.
    pub fn constrained(&self, motion: &Motion) -> Result<Option<Motion>, GltfError> {
        let (skeleton, constraints) = (&self.skeleton, self.constraints());
        if constraints.is_empty() {
            return Ok(None);
        }
        motion.check_skeleton(skeleton)?;
        let constrain = |frame, pose: &mut [Transform]| {
            motion.write_local_pose(skeleton, frame, pose);
            for constraint in &constraints {
                pose[constraint.joint].rotation = self.turned(constraint, pose);
            }
        };
        Ok(Some(Motion::record(&motion.name, motion.rate(), motion.frame_count(), skeleton, constrain)?))
    }

    /// Each comes after those that it depends on.
    fn constraints(&self) -> Vec<Constraint> {
        let of_joint = |joint: usize| {
            let node = &self.json["nodes"][self.node_of_joint[joint]];
            let (name, fields) = node["extensions"]["VRMC_node_constraint"]["constraint"]
                .as_object()?
                .iter()
                .find(|(_, fields)| fields["source"].is_u64())?;
            let kind = match name.as_str() {
                "rotation" => Kind::Rotation,
                "roll" => Kind::Roll(axis(&fields["rollAxis"])?),
                "aim" => Kind::Aim(axis(&fields["aimAxis"])?),
                _ => return None,
            };
            let weight = fields["weight"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32;
            Some(Constraint { joint, source: self.joint_of(fields["source"].as_u64()? as usize)?, kind, weight })
        };
        let mut constraints: Vec<Constraint> = (0..self.node_of_joint.len()).filter_map(of_joint).collect();
        let mut sources = vec![None; self.node_of_joint.len()];
        constraints.iter().for_each(|constraint| sources[constraint.joint] = Some(constraint.source));
        // A loop of them is not allowed, and must not hang.
        let depth = |joint| std::iter::successors(sources[joint], |&source| sources[source]).take(16).count();
        constraints.sort_by_key(|constraint| depth(constraint.joint));
        constraints
    }

    /// The local rotation that a constraint gives its joint in `pose`.
    fn turned(&self, &Constraint { joint, source, ref kind, weight }: &Constraint, pose: &[Transform]) -> Quat {
        let [own_rest, source_rest] = [joint, source].map(|joint| self.saved_pose[joint].rotation);
        let above = |joint| self.skeleton.ancestors(joint).fold(Transform::default(), |below, up| pose[up] * below);
        let wanted = match *kind {
            Kind::Rotation => own_rest * source_rest.inverse() * pose[source].rotation,
            Kind::Roll(axis) => {
                let turn = own_rest.inverse() * pose[source].rotation * source_rest.inverse() * own_rest;
                own_rest * rotation::arc(axis, turn * axis).inverse() * turn
            }
            Kind::Aim(axis) => {
                let target = above(joint).inverse_point(above(source).point(pose[source].translation));
                rotation::arc(own_rest * axis, target - pose[joint].translation) * own_rest
            }
        };
        rotation::slerp(own_rest, wanted, weight)
    }
}
