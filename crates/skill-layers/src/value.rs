use anim_math::{Quat, Rigid, Transform, Vec3, rotation};

/// What a DOF can hold. Cloning one should not allocate, or ticks will.
pub trait Value: Clone + Send + Sync + 'static {
    /// Moves `weight` of the way to `other`.
    fn blend(&mut self, other: &Self, weight: f32);

    /// Adds `factor` times the change that leads from `from` to `to`. Additive and inertialized skills use it.
    fn add_change(&mut self, from: &Self, to: &Self, factor: f32);

    /// Carries on the change from `before` to `now` for `steps` more of its steps, as an inertialized start does.
    /// A value leaves out the parts of itself that have no momentum, such as flags and velocities.
    fn add_momentum(&mut self, before: &Self, now: &Self, steps: f32) {
        self.add_change(before, now, steps);
    }
}

macro_rules! linear {
    ($($kind:ty),*) => {$(
        impl Value for $kind {
            #[inline]
            fn blend(&mut self, other: &Self, weight: f32) {
                *self = *self * (1.0 - weight) + *other * weight;
            }

            #[inline]
            fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
                *self += (*to - *from) * factor;
            }
        }
    )*};
}

linear!(f32, Vec3);

/// By the shorter arc.
impl Value for Quat {
    #[inline]
    fn blend(&mut self, other: &Self, weight: f32) {
        *self = if weight == 1.0 { *other } else { rotation::nlerp(*self, *other, weight) };
    }

    #[inline]
    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        *self = rotation::from_vector(rotation::to_vector(to * from.inverse()) * factor) * *self;
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    #[inline]
    fn blend(&mut self, other: &Self, weight: f32) {
        self.iter_mut().zip(other).for_each(|(own, other)| own.blend(other, weight));
    }

    #[inline]
    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        self.iter_mut().zip(from.iter().zip(to)).for_each(|(own, (from, to))| own.add_change(from, to, factor));
    }
}

/// Makes a struct a [`Value`], field by field: `impl_value!(Lens { zoom, focus });`
///
/// If only some fields have [momentum](Value::add_momentum), list them: `impl_value!(Lens { zoom, focus } momentum { zoom });`
#[macro_export]
macro_rules! impl_value {
    ($kind:ty { $($field:ident),* $(,)? }) => {
        $crate::impl_value!($kind { $($field),* } momentum { $($field),* });
    };
    ($kind:ty { $($field:ident),* $(,)? } momentum { $($moving:ident),* $(,)? }) => {
        impl $crate::Value for $kind {
            #[inline(always)]
            fn blend(&mut self, other: &Self, weight: f32) {
                $($crate::Value::blend(&mut self.$field, &other.$field, weight);)*
            }

            #[inline]
            fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
                $($crate::Value::add_change(&mut self.$field, &from.$field, &to.$field, factor);)*
            }

            #[inline]
            fn add_momentum(&mut self, before: &Self, now: &Self, steps: f32) {
                $($crate::Value::add_momentum(&mut self.$moving, &before.$moving, &now.$moving, steps);)*
            }
        }
    };
}

impl_value!(Rigid { position, rotation });
impl_value!(Transform { translation, rotation, scale });
