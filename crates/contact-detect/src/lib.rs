//! Finds when feet are planted, and where the floor is, from nothing but the tracks of toes and heels.
//!
//! The default method copes with feet that already slide, clips played in place, running at 30 Hz, tilted floors and
//! stairs. Daniel Holden's published heuristic, from "Inverse Kinematics and Foot Locking", is there too. Tracks are
//! in metres with +Y up.
//!
//! ```
#![doc = include_str!("../examples/footsteps.rs")]
//! ```

mod adaptive;
mod contacts;
mod footholds;
mod ground_motion;
mod keyed;
mod measure;
mod pinned;
mod published;
mod signal;
mod terrain;
mod tracks;

pub use anim_math::{Floor, FrameRate, Side, Vec3};
pub use contacts::{Contact, Contacts, Footstep, Part};
pub use footholds::Footholds;
pub use measure::{Footing, measure, skating_ratio};
pub use published::Thresholds;
pub use terrain::{Terrain, survey};
pub use tracks::{Feet, Foot, Heights};

// The crates whose types show here.
pub use anim_math;

/// How contacts are found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ContactMethod {
    /// A planted foot is the low one that moves with the ground, whatever speed the ground seems to have.
    #[default]
    Adaptive,
    /// A planted foot is slow, and near y = 0.
    Published(Thresholds),
}

/// How to detect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactSettings {
    /// The method.
    pub method: ContactMethod,
    /// The noise that was filtered out of the tracks, at human size. It leaves a planted foot swaying, which the
    /// adaptive method then allows for.
    pub noise_m: f32,
    /// Whether an animator keyed the clip. With a [stated floor](Feet::on_floor), the adaptive method then finds no
    /// contacts in the air or in water, and finds those of a cycle in place by their height.
    pub is_keyed: bool,
}

/// Why contacts can't be found or built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ContactError {
    #[error("the track of {}{} has {found} frames, and that of LeftToes has {expected}", side.name(), part.name())]
    UnequalTracks { side: Side, part: Part, found: usize, expected: usize },
    #[error("the track of {}{} is not finite at frame {frame}", side.name(), part.name())]
    NotFinite { side: Side, part: Part, frame: usize },

    #[error("the leg length must be positive and finite, not {0}")]
    LegLength(f32),
    #[error("a contact must end no earlier than it starts, and {start_s} s to {end_s} s does not")]
    Interval { start_s: f64, end_s: f64 },
}

/// Labels the toes and heels of both feet. A single frame has no speed, and so no contacts.
pub fn detect(feet: &Feet, settings: &ContactSettings) -> Contacts {
    if feet.frame_count() < 2 {
        return Contacts::default();
    }
    let signals = signal::Signals::new(feet);
    let flags = match settings.method {
        ContactMethod::Adaptive => {
            let floor_m = feet.known_floor_m.map(|height| height / feet.size());
            let flags = adaptive::label(&signals, floor_m, settings.noise_m);
            match floor_m.filter(|_| settings.is_keyed) {
                Some(floor_m) => keyed::confirm(&signals, floor_m, flags),
                None => flags,
            }
        }
        ContactMethod::Published(thresholds) => published::label(&signals, thresholds),
    };
    Contacts::from_flags(signals.rate, &flags)
}
