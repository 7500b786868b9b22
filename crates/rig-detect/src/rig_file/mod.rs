//! A rig as TOML that a person can read, correct and pass back. Any part of it may be left out.

mod read;
mod write;

pub use read::read;
pub use write::write;

/// The version of the format that this release writes, and the newest that it reads.
const VERSION: u32 = 1;

const TWIST_KEYS: [&str; 4] = ["upper_leg", "lower_leg", "upper_arm", "lower_arm"];

/// Why a rig file can't be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct RigFileError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there, and what would be right.
    pub cause: String,
}
