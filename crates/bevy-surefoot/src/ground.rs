use bevy_math::Vec3;

/// The ground at one place, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// Its height there.
    pub height: f32,
    /// Its unit normal.
    pub normal: Vec3,
    /// How fast that spot moves, on a platform.
    pub velocity: Vec3,
}

impl Surface {
    /// Level ground that stays still.
    pub fn level(height: f32) -> Self {
        Self { height, normal: Vec3::Y, velocity: Vec3::ZERO }
    }
}

/// The game's terrain. Implement it on a `SystemParam`, such as one that holds a physics engine's ray caster.
pub trait GroundQuery {
    /// The surface that a foot at `point` would stand on, which may be a little above it. With `None`, the foot keeps
    /// to a level floor at its character's height.
    fn under(&self, point: Vec3) -> Option<Surface>;

    /// Whether [`under`](Self::under) finds nothing anywhere. Then it is not asked, and no steps are planned.
    fn is_empty(&self) -> bool {
        false
    }
}

impl GroundQuery for () {
    fn under(&self, _point: Vec3) -> Option<Surface> {
        None
    }

    fn is_empty(&self) -> bool {
        true
    }
}
