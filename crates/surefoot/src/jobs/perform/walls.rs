//! A take has no game to stop its character at a step that is too high, so it does that itself.

use anim_math::Vec3;
use animator::{Ground, Profile};

/// Lengths are for a person with 0.85 m legs. Ground that rises by more than the first within the second is a wall.
const HIGHEST_STEP_M: f32 = 0.5;
const PROBE_M: f32 = 0.1;
/// A body comes no nearer to a wall than this.
const CLEARANCE_M: f32 = 0.35;
/// One that is steered needs about this long to stop.
const BRAKING_S: f32 = 0.6;

pub(super) struct Walls<'a> {
    pub ground: Option<&'a Profile>,
    /// The character's.
    pub size: f32,
}

impl Walls<'_> {
    /// `velocity` without its part towards a wall that is near enough to brake for.
    pub(super) fn steer_clear(&self, place: Vec3, velocity: Vec3) -> Vec3 {
        let is_blocked = self.has_wall(place, velocity.z, velocity.z.abs() * BRAKING_S);
        Vec3::new(velocity.x, 0.0, if is_blocked { 0.0 } else { velocity.z })
    }

    /// Whether a move of the root goes on towards a wall that the body is at.
    pub(super) fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        self.has_wall(from, to.z - from.z, (to.z - from.z).abs())
    }

    /// Whether there is one within `reach_m` of the body, in the direction of `along_z`.
    fn has_wall(&self, place: Vec3, along_z: f32, reach_m: f32) -> bool {
        let Some(ground) = self.ground.filter(|_| along_z != 0.0) else { return false };
        let probe_m = PROBE_M * self.size;
        let height_m = |step: usize| {
            let point = place + Vec3::z() * probe_m.copysign(along_z) * step as f32;
            ground.under(point).map_or(0.0, |surface| surface.height_m)
        };
        let steps = ((reach_m + CLEARANCE_M * self.size) / probe_m).ceil().min(1000.0) as usize;
        (0..steps).any(|step| height_m(step + 1) - height_m(step) > HIGHEST_STEP_M * self.size)
    }
}
