//! One vertex of a skin, and the joints that move it.

use anim_math::Vec3;
use muscle_space::Bone;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// The bone that mainly carries it, which may be a finger.
    pub bone: Bone,
    /// The largest first.
    pub shares: [Share; 4],
    /// Whether it only lies on an edge. It moves as the nearer end does, which is wrong across a bent joint.
    pub is_between: bool,
}

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    pub joint: usize,
    pub weight: f32,
    /// From that joint, in the T-stance.
    pub offset: Vec3,
}
