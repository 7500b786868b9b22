//! Layers of skills that blend any values without a jump.
//!
//! A [`Character`] has typed properties, its [`Dof`]s. A [`Skill`] is any code that writes them, and lives on a layer.
//! Each tick starts from the DOFs' base values and runs the layers in order; afterwards, read each DOF once and commit
//! it to whatever it drives. It knows nothing of skeletons, and only adding a DOF, a layer or a skill allocates.
//!
//! The design is that of a puppeteering application, described on the GDAlgorithms mailing list in 2002.
//!
//! ```
#![doc = include_str!("../examples/camera.rs")]
//! ```
//!
//! # The blending layer
//!
//! 1. Activation is queued, and takes effect at the start of the layer's next update.
//! 2. An activated skill moves to the end of the layer, so the newest wins.
//! 3. After each skill runs, the DOFs are blended from their values before it ran towards those that it wrote.
//! 4. Each skill has its own fade-in and fade-out.
//! 5. The first skill to start in an idle layer is exempt from its fade-in, unless the layer turns that off.
//! 6. A skill that was not fading doesn't begin to because others were moved behind it.
//! 7. If a skill stops while another is fading in over it, it holds its last values until that fade is done.
//! 8. Otherwise a stopped skill fades out from the values that it last wrote, unless it is set to
//!    [play on](SkillSettings::plays_on).
//!
//! A skill that is activated while it still shows fades in from what was showing, so any sequence of calls is continuous.

mod calls;
mod character;
mod column;
mod context;
mod dof;
mod fade;
mod layer;
mod seat;
mod skill;
mod triggers;
mod value;

pub use calls::{Call, SkillId};
pub use character::{Character, CloneError};
pub use context::Context;
pub use dof::{Dof, DofId};
pub use fade::{Fade, FadeCurve};
pub use layer::{LayerId, LayerSettings};
pub use skill::{Handle, Skill, SkillSettings, State};
pub use triggers::{Cue, Sequencer, Trigger, TriggerTrack};
pub use value::Value;

// The crates whose types show here.
pub use anim_math;
