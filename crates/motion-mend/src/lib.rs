//! Mends motion from cameras, suits and generators. Each stage measures first, and can be called alone.
//!
//! [`find_up`] tells which way is up from how a body moves, whatever its rest pose or its file says.
//!
//! ```
//! use motion_mend::anim_math::{FrameRate, Transform, Vec3, rotation};
//! use motion_mend::anim_scene::Motion;
//! use motion_mend::muscle_space::Rig;
//! use motion_mend::{UpSettings, find_up};
//!
//! let rig = Rig::standard();
//! let world = Transform { rotation: rotation::arc(Vec3::y(), Vec3::x()), ..Transform::default() };
//! let stand = |_, pose: &mut [Transform]| pose[0] = world * rig.skeleton().rest_pose()[0];
//! let motion = Motion::record("on its side", FrameRate::THIRTY, 30, rig.skeleton(), stand)?;
//! assert_eq!(find_up(rig.skeleton(), rig.bones(), &motion, &UpSettings::default()).axis, Vec3::x());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod upright;

pub use upright::{Up, UpSettings, find_up};

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use muscle_space;
