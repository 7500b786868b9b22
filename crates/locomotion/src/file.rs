//! The `.moves` file. docs/reference/file-formats.md has its layout to the byte, and a golden file pins it.
//!
//! It holds only clips. Features are found as it loads, so a later release can match better with the same file.

use clip_format::envelope::Envelope;
use clip_format::{ClipError, MuscleClip};

use crate::footage::SLOWEST_HERTZ;
use crate::{Moves, MovesError};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MOVES\r\n", version: 1 };

impl Moves {
    /// Whether `bytes` begin as a `.moves` file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(ENVELOPE.magic)
    }

    /// The set as a `.moves` file. Its weights are not stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal_parts(self.clips().iter().map(|clip| clip.muscle_clip().to_bytes()))
    }

    /// Loads a `.moves` file. Whatever the bytes, it never panics, and allocates in proportion to their number.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MovesError> {
        let parts = ENVELOPE.open_parts(bytes).map_err(|error| match error {
            ClipError::NotAClip => MovesError::NotASet,
            ClipError::NewerVersion { found, supported } => MovesError::NewerVersion { found, supported },
            ClipError::CutOff { found, expected } => MovesError::CutOff { found, expected },
            ClipError::Damaged(cause) => MovesError::Damaged(cause),
            _ => MovesError::Damaged("its checksum does not match its bytes".into()),
        })?;
        let mut clips = Vec::new();
        for own in parts {
            let damaged =
                |cause: &dyn std::fmt::Display| MovesError::Damaged(format!("clip {}: {cause}", clips.len() + 1));
            let clip = MuscleClip::from_bytes(own).map_err(|error| damaged(&error))?;
            if clip.info().rate.hertz() < SLOWEST_HERTZ {
                return Err(damaged(&"its rate is too slow"));
            }
            clips.push(clip);
        }
        Self::of_clips(clips)
    }
}
