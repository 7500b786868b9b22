//! Asking the game about its ground.

use anim_math::{Vec3, horizontal, is_finite};
use foot_lock::{Ground, Surface};

/// Ground whose normal points up by less than this is a riser or a wall, to which no foot is tilted.
const STEEPEST_NORMAL_Y: f32 = 0.6;
/// How far apart a platform's velocity is taken to find its turning.
const SPIN_BASE_M: f32 = 0.02;
/// A faster turn, in radians a second, is the edge between two things that move differently.
const FASTEST_SPIN: f32 = 8.0;

/// The game's ground in the space of a character's locks, with every answer made safe to use.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub ground: &'a dyn Ground,
    /// Where that space is in the world.
    pub origin: Vec3,
}

impl Probe<'_> {
    #[inline]
    pub(crate) fn under(&self, point: Vec3) -> Option<Surface> {
        let Surface { height_m, normal, velocity } = self.ground.under(point + self.origin)?;
        let normal = normal / normal.norm();
        height_m.is_finite().then(|| Surface {
            height_m: height_m - self.origin.y,
            normal: if normal.y > STEEPEST_NORMAL_Y && is_finite(&normal) { normal } else { Vec3::y() },
            velocity: if velocity.norm_squared().is_finite() { velocity } else { Vec3::zeros() },
        })
    }

    /// How fast the ground turns about +Y at `point`, where it has this `velocity`.
    pub(crate) fn spin(&self, point: Vec3, velocity: Vec3) -> f32 {
        let beside = self.under(point + Vec3::z() * SPIN_BASE_M);
        let spin = beside.map_or(0.0, |beside| (beside.velocity.x - velocity.x) / SPIN_BASE_M);
        if spin.abs() < FASTEST_SPIN { spin } else { 0.0 }
    }
}

/// The level vector whose product with a step is the rise of a plane with this `normal`.
#[inline]
pub(super) fn gradient(normal: Vec3) -> Vec3 {
    horizontal(normal) / -normal.y
}
