//! What an animation file holds, whatever its format: a skeleton, sampled motions, skinned meshes and bone hints.
//!
//! A scene stays in its file's own units and axes.
//!
//! ```
//! use anim_math::{Transform, Vec3};
//! use anim_scene::{Joint, Skeleton};
//!
//! let up = Transform::from_translation(Vec3::y());
//! let skeleton = Skeleton::new(vec![Joint::new("hips", None, up), Joint::new("spine", Some(0), up)])?;
//! assert_eq!(skeleton.world_pose(skeleton.rest_pose())[1].translation.y, 2.0);
//! # Ok::<(), anim_scene::SceneError>(())
//! ```

pub mod curves;
mod material;
mod mesh;
mod motion;
mod note;
mod profile;
pub mod reading;
mod skeleton;

use anim_math::Vec3;
pub use material::{Alpha, Image, Material, Shared, Texture};
pub use mesh::{BlendShape, Influence, Mesh};
pub use motion::{Morphs, Motion, Track};
pub use note::{Note, NoteCode, Remedy, Spelling};
pub use profile::{Mending, Profile, Repair, SourceKind, When};
pub use skeleton::{Joint, JointKind, Skeleton};

// The crates whose types show here.
pub use anim_math;

/// The content of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// Every node of the file, parents first.
    pub skeleton: Skeleton,
    /// The motions that were read.
    pub motions: Vec<Motion>,
    /// The surfaces that the skeleton moves.
    pub meshes: Vec<Mesh>,
    /// Those that the file hides. They are no part of the body, and are only written back.
    pub hidden_meshes: Vec<Mesh>,
    /// The file's own word on which joint is which human bone, such as `("LeftUpperLeg", 12)`.
    pub bone_hints: Vec<(String, usize)>,
    /// The roots that a viewer would not show, such as those outside a glTF's default scene.
    pub hidden_roots: Vec<usize>,
    /// Whether the rest pose is known to be as its maker modelled it. A skin or a bone map says so anyway.
    pub rest_is_modelled: bool,
    /// The length of the file's unit, if its format says.
    pub metres_per_unit: Option<f32>,
    /// The file's up axis, if its format says.
    pub up: Option<Vec3>,
    /// What was odd about the file, without stopping it from being read.
    pub notes: Vec<Note>,
}

impl Scene {
    /// A scene with nothing but a skeleton.
    pub fn new(skeleton: Skeleton) -> Self {
        Self {
            skeleton,
            motions: Vec::new(),
            meshes: Vec::new(),
            hidden_meshes: Vec::new(),
            bone_hints: Vec::new(),
            hidden_roots: Vec::new(),
            rest_is_modelled: false,
            metres_per_unit: None,
            up: None,
            notes: Vec::new(),
        }
    }
}

/// Why a skeleton, a motion or a mesh can't be built, or doesn't fit another.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SceneError {
    #[error("there are {count} joints, and a skeleton has from 1 to {}", Skeleton::MAX_JOINTS)]
    JointCount { count: usize },
    #[error("joint {joint:?} is nested more than {} deep", Skeleton::MAX_DEPTH)]
    TooDeep { joint: String },
    #[error("joint {joint:?} comes before its parent")]
    ParentOrder { joint: String },
    #[error("the rest transform of joint {joint:?} is not finite")]
    RestNotFinite { joint: String },
    #[error("there are {count} frames, and a motion has from 1 to {}", Motion::MAX_FRAMES)]
    FrameCount { count: usize },
    #[error(
        "{tracks} tracks of {frames} frames are more than the {most} values that a motion may have; split the file"
    )]
    TooLarge { tracks: usize, frames: usize, most: usize },
    #[error(
        "it lasts {duration_s:.0} s, which would make {frames} frames of only {keys}; look for a stray key or a wrong frame time"
    )]
    TooSparse { duration_s: f64, frames: usize, keys: usize },
    #[error("the track of joint {joint} has {found} values, in a motion of {frames} frames")]
    TrackLength { joint: usize, found: usize, frames: usize },
    #[error("the track of joint {joint} is not finite at frame {frame}")]
    TrackNotFinite { joint: usize, frame: usize },
    #[error("the motion has {tracks} tracks, so it is not one of this skeleton, which has {joints} joints")]
    WrongSkeleton { tracks: usize, joints: usize },
    #[error("the mesh {name:?} needs {what}")]
    Mesh { name: String, what: &'static str },
}
