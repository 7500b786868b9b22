//! A live performer on any humanoid, with planted feet.
//!
//! A [`Receiver`] turns datagrams of VMC and OSC into poses and [`Signal`]s. A [`Performer`] is the skill that plays
//! those poses, and a [`Sender`] turns a character back into VMC. The crate opens no socket and reads no clock.
//!
//! ```
#![doc = include_str!("../examples/relay.rs")]
//! ```

mod body;
mod footing;
mod performer;
mod pose;
mod receiver;
pub mod recording;
mod sender;
mod signal;
mod vmc;

pub use performer::Performer;
pub use pose::Pose;
pub use receiver::{Arrival, MOST_A_SECOND, Receiver};
pub use sender::Sender;
pub use signal::{Control, MidiError, Signal};
// The crates whose types show here.
pub use animator;
