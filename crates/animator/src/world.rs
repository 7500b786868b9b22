//! What all characters share in one tick.

use anim_math::Vec3;
use body_shape::ArmGuard;
use foot_lock::{Ground, LockSettings, Surface};
use foot_shape::Shoe;
use muscle_space::Rig;

/// A ground of any size, as one that can be a trait object.
pub(crate) struct Borrowed<'a, G: ?Sized>(pub &'a G);

impl<G: Ground + ?Sized> Ground for Borrowed<'_, G> {
    fn under(&self, point: Vec3) -> Option<Surface> {
        self.0.under(point)
    }

    fn level_height_m(&self) -> Option<f32> {
        self.0.level_height_m()
    }
}

/// Its stages are in `tick.rs`.
pub(crate) struct Tick<'a> {
    pub rig: &'a Rig,
    pub direction: &'a muscle_space::ArtDirection,
    pub shoes: &'a [Shoe; 2],
    pub guard: Option<&'a ArmGuard>,
    pub ground: &'a dyn Ground,
    /// The ground's height, if it is one level floor.
    pub level_m: Option<f32>,
    pub dt_s: f64,
    pub moves_itself: bool,
    /// At human size.
    pub lock: Option<LockSettings>,
    pub stretch: f32,
}
