use anim_math::{Quat, Vec3, normalize_or, rotation};

/// A turn towards a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The turn to apply.
    pub turn: Quat,
    /// The angle that is left, in radians.
    pub short_by: f32,
}

impl Aim {
    /// Whether it points at the target, to a tenth of a degree.
    pub fn reached(&self) -> bool {
        self.short_by < 0.1f32.to_radians()
    }
}

/// Turns `forward` towards `to_target` by the shortest arc, and by no more than `limit` radians. A direction of no
/// length gives no turn.
pub fn aim(forward: Vec3, to_target: Vec3, limit: f32) -> Aim {
    let whole = rotation::to_vector(rotation::arc(forward, to_target));
    let angle = whole.norm().min(limit.max(0.0));
    Aim { turn: rotation::about(normalize_or(whole, Vec3::x()), angle), short_by: whole.norm() - angle }
}

/// One joint of a chain that shares a gaze, such as the spine, neck and head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GazeJoint {
    /// Where it is.
    pub position: Vec3,
    /// The share, from 0 to 1, that it takes of the turn that is left when its time comes.
    pub weight: f32,
    /// The most that it may turn, in radians.
    pub limit: f32,
}

/// Turns a chain, from its root up, so that the line from `eye` along `gaze` points at `target`.
///
/// `turns` gets each joint's turn, with those before it included, for as far as it goes. The result is the last one.
pub fn look_at(chain: &[GazeJoint], eye: Vec3, gaze: Vec3, target: Vec3, turns: &mut [Quat]) -> Aim {
    let mut turn = Quat::identity();
    let mut pivot = chain.first().map_or(eye, |joint| joint.position);
    let mut previous = pivot;
    for (index, joint) in chain.iter().enumerate() {
        pivot += turn * (joint.position - std::mem::replace(&mut previous, joint.position));
        // The eye is off the pivot, so aim the point of the line of sight that is as far away as the target.
        let (to_eye, sight, to_target) =
            (turn * (eye - joint.position), turn * normalize_or(gaze, Vec3::z()), target - pivot);
        let along = to_eye.dot(&sight);
        let range = (along * along + to_target.norm_squared() - to_eye.norm_squared()).max(0.0).sqrt() - along;
        let seen = to_eye + sight * range.max(to_eye.norm());
        let share = joint.weight.clamp(0.0, 1.0) * rotation::angle_between_directions(seen, to_target);
        turn = aim(seen, to_target, share.min(joint.limit)).turn * turn;
        if let Some(out) = turns.get_mut(index) {
            *out = turn;
        }
    }
    Aim { turn, short_by: rotation::angle_between_directions(turn * gaze, target - pivot - turn * (eye - previous)) }
}
