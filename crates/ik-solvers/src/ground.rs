use anim_math::Vec3;

/// The ground at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// Its height there.
    pub height_m: f32,
    /// Its unit normal.
    pub normal: Vec3,
    /// How fast that spot moves, on a platform.
    pub velocity: Vec3,
}

impl Surface {
    /// Level ground that stays still.
    #[inline]
    pub fn level(height_m: f32) -> Self {
        Self { height_m, normal: Vec3::y(), velocity: Vec3::zeros() }
    }
}

/// The caller's terrain. A closure from a point to an `Option<Surface>` is one, and a level [`Surface`] is a floor.
pub trait Ground {
    /// The surface that a foot at `point` would stand on, which may be a little above it. `None` over a void.
    fn under(&self, point: Vec3) -> Option<Surface>;

    /// Its height, if it is one still and level floor everywhere. Nothing need then be asked or planned.
    fn level_height_m(&self) -> Option<f32> {
        None
    }
}

impl<F: Fn(Vec3) -> Option<Surface>> Ground for F {
    #[inline]
    fn under(&self, point: Vec3) -> Option<Surface> {
        self(point)
    }
}

impl Ground for Surface {
    #[inline]
    fn under(&self, _point: Vec3) -> Option<Surface> {
        Some(*self)
    }

    #[inline]
    fn level_height_m(&self) -> Option<f32> {
        (self.height_m.is_finite() && *self == Self::level(self.height_m)).then_some(self.height_m)
    }
}
