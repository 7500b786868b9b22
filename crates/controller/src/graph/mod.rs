//! A state graph on a humanoid.

mod assets;
mod clearances;
mod packed;
mod player;
mod plays;
mod state;

pub use assets::Asset;
pub use packed::{GraphText, PackError, PackedGraph};
pub(crate) use player::GraphPlayer;
pub use plays::Plays;
