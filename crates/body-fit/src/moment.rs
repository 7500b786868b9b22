//! One frame as the solve sees it.

use crate::performer::Performance;
use anim_math::Vec3;
use body_shape::surface::Posed;

/// One frame as it was played, beside its source.
pub(crate) struct Moment<'a> {
    pub frame: usize,
    pub posed: Posed<'a>,
    pub source: Performance,
    /// Where the toes were once the feet were planted. It is only known where the whole body is solved.
    pub footholds: [Vec3; 2],
    /// The axis of each hinge, in the world.
    pub axes: Vec<Vec3>,
    /// How far each knee and elbow is bent.
    pub bends: [f32; 4],
}
