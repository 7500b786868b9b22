//! The shape of a humanoid: the convex colliders that its hands must stay out of, and points that stand for its skin.
//!
//! Both come from the character's own meshes, or from stock proportions where it has none.
//!
//! ```
//! use body_shape::Shape;
//! use body_shape::muscle_space::{Bone, Rig};
//!
//! let shape = Shape::stock(&Rig::standard());
//! let head = shape.solids().find(|solid| solid.bone() == Bone::Head).unwrap();
//! assert!(head.distance_m([0.0, 0.05, 0.0].into()) < 0.0 && head.distance_m([0.0, 0.05, 0.3].into()) > 0.15);
//! ```

mod carriers;
mod guard;
mod hull;
mod outliers;
mod patches;
mod posed;
mod skin;
mod solid;
mod stock;
mod vertex;

use anim_scene::Mesh;
pub use carriers::accessories;
pub use guard::ArmGuard;
use muscle_space::{Bone, Rig};
use patches::Anchor;
use patches::Patch;
use skin::Skin;
pub use skin::SkinFault;
pub use solid::Solid;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use muscle_space;

/// A shape in a pose, as `body-fit` needs it.
pub mod surface {
    pub use crate::hull::Face;
    pub use crate::patches::{BODY_BONES, Patch, Point};
    pub use crate::posed::Posed;
}

/// The height of the person for whom the body's lengths are stated.
const HUMAN_HEIGHT_M: f32 = 1.75;

/// The colliders and the surface of one rig.
#[derive(Clone, Debug)]
pub struct Shape {
    solids: Vec<Solid>,
    patches: Vec<Patch>,
    anchors: Vec<Anchor>,
    joint_count: usize,
    height_m: f32,
    fault: Option<SkinFault>,
}

impl Shape {
    /// The shape that `meshes` give a rig of their skeleton. Whatever they lack is stock.
    ///
    /// Hair, skirts, capes, tails and held props are left out. They are told by the joints that carry them.
    pub fn of(rig: &Rig, meshes: &[Mesh]) -> Self {
        let (skin, fault) = Skin::of(rig, meshes);
        let mut anchors = Anchor::of_bones(rig);
        let patches = patches::of(rig, &skin, &mut anchors);
        Self {
            solids: solid::of(rig, &skin),
            patches,
            anchors,
            joint_count: rig.skeleton().joints().len(),
            height_m: skin.height_m(),
            fault,
        }
    }

    /// A plain adult's shape, sized from the rig's bones.
    pub fn stock(rig: &Rig) -> Self {
        Self::of(rig, &[])
    }

    /// Why some or all of it is stock, although it was given meshes.
    pub fn fault(&self) -> Option<&SkinFault> {
        self.fault.as_ref()
    }

    /// Its height in the T-pose, over that of a person 1.75 m tall.
    pub fn size(&self) -> f32 {
        self.height_m / HUMAN_HEIGHT_M
    }

    /// How many joints the skeleton has that it was made for.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// Its colliders, in the order of their bones.
    pub fn solids(&self) -> std::slice::Iter<'_, Solid> {
        self.solids.iter()
    }

    /// Makes the collider of `bone` `factor` times as large, about its centre. A factor that is not above zero drops it.
    pub fn scale_solid(&mut self, bone: Bone, factor: f32) {
        self.solids.retain(|solid| solid.bone() != bone || factor > 0.0 && factor.is_finite());
        self.solids.iter_mut().filter(|solid| solid.bone() == bone).for_each(|solid| solid.scale(factor));
    }
}
