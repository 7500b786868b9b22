//! A performer's stream as a `.vmc` file. It is only ever added to, so a crash costs no more than its end.
//!
//! docs/reference/file-formats.md has its layout, and a golden file pins it.

use rosc::OscType;

use crate::vmc::{self, Message};
use crate::{Control, Pose};

/// What a file begins with. Its last byte is the version.
pub const HEADER: &[u8] = b"\0\0\0\x14/surefoot\0\0\0,i\0\0\0\0\0\x01";
const CUT: &str = "/surefoot/cut";

/// One pose of a recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recorded {
    /// When it shows.
    pub time_s: f64,
    /// Whether a stream begins with it.
    pub is_cut: bool,
    /// As it was received.
    pub pose: Pose,
}

/// Why a recording can't be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum RecordingError {
    #[error("is not a performer's stream, as this release of `surefoot live` records it")]
    NotARecording,
    #[error("is damaged at its pose {0}")]
    Damaged(usize),
}

impl Recorded {
    /// Adds it to the bytes of a file.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let time = vmc::message("/VMC/Ext/T", vec![OscType::Double(self.time_s)]);
        let cut = self.is_cut.then(|| vmc::message(CUT, Vec::new()));
        let bundle = vmc::bundle([time].into_iter().chain(cut).chain(vmc::messages_of(&self.pose)));
        bytes.extend((bundle.len() as u32).to_be_bytes());
        bytes.extend(bundle);
    }
}

/// The poses of a file, in order of time. One that a crash has cut short is left out.
pub fn read(bytes: &[u8]) -> Result<Vec<Recorded>, RecordingError> {
    let mut rest = bytes.strip_prefix(HEADER).ok_or(RecordingError::NotARecording)?;
    let mut poses: Vec<Recorded> = Vec::new();
    while let Some((size, after)) = rest.split_first_chunk()
        && let Some((bundle, after)) = after.split_at_checked(u32::from_be_bytes(*size) as usize)
    {
        let mut own = Recorded { time_s: -1.0, is_cut: poses.is_empty(), ..Recorded::default() };
        for message in vmc::read(bundle) {
            match message {
                Message::Time(time_s) => own.time_s = time_s,
                Message::Root(root) => own.pose.root = root,
                Message::Bone(bone, place) => own.pose.bones[bone] = Some(place),
                Message::Signal(signal) => own.is_cut |= signal.control == Control::Osc(CUT.into()),
                Message::Expression(_) => {}
            }
        }
        if own.time_s < poses.last().map_or(0.0, |last| last.time_s) {
            return Err(RecordingError::Damaged(poses.len() + 1));
        }
        poses.push(own);
        rest = after;
    }
    Ok(poses)
}
