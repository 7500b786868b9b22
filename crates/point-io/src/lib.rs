//! Reads motion as researchers save it: `.npy` and `.npz` arrays of joints or of SMPL poses, and `.trc` markers.
//!
//! A pickle is never run, and no size in a file is trusted before its bytes are there. `motion-mend` gives bare points
//! a skeleton.
//!
//! ```
//! use point_io::{Content, read};
//!
//! let trc = "PathFileType\t4\nDataRate\tUnits\n60\tmm\nFrame#\tTime\tNeck\n\t\tX1\tY1\tZ1\n1\t0\t0\t1500\t0\n";
//! let Content::Points(points) = read(trc.as_bytes())? else { unreachable!() };
//! assert_eq!((&*points.names[0], points.takes[0][0].y, points.metres_per_unit), ("Neck", 1500.0, Some(0.001)));
//! # Ok::<(), point_io::PointError>(())
//! ```

mod archive;
mod array;
mod humanml;
mod layouts;
mod smpl;
mod trc;

use anim_math::{FrameRate, Vec3};
use anim_scene::Scene;
use anim_scene::{Note, NoteCode};

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;

/// What a file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// Bare positions.
    Points(Points),
    /// SMPL poses, as the one motion of a skeleton of ordinary proportions. A lost frame has no rotation on any joint.
    Poses(Box<Scene>),
}

/// Named points over time, in the file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Points {
    /// One for each point. Those of an array come from its shape.
    pub names: Vec<String>,
    /// For each take, every point, frame after frame. A gap is NaN.
    pub takes: Vec<Vec<Vec3>>,
    /// The file's own, or else the usual one for its layout.
    pub rate: FrameRate,
    /// The length of the file's unit, if it says.
    pub metres_per_unit: Option<f32>,
    /// What was guessed or odd. Each ends in its code, in brackets.
    pub notes: Vec<Note>,
}

/// Why a file can't be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PointError {
    #[error(
        "it is a pickle, which could run any code and so is never opened; if you trust it, save its array alone, as by \
         np.save(\"motion.npy\", np.load(FILE, allow_pickle=True).item()[\"motion\"])"
    )]
    Pickle,
    #[error(
        "it is a PyTorch file, which could run any code and so is never opened; save its tensors as arrays, as by \
         np.savez(\"motion.npz\", **{{k: v.cpu().numpy() for k, v in torch.load(FILE)[\"smpl_params_global\"].items()}}) \
         for GVHMR's, or with the key under which yours holds SMPL's parameters"
    )]
    Torch,
    #[error("its array has the shape {found:?}; {}", layouts::TAKEN)]
    Shape { found: Vec<usize> },
    #[error("its array holds {0}, where numbers are needed")]
    NotNumbers(String),
    #[error("its header claims {claimed} bytes of values, and it holds {found}; it was cut off, so copy it again")]
    CutOff { claimed: u128, found: usize },
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("its entry {0:?} would unpack to more than a motion needs, and is not read")]
    TooLarge(String),
    #[error("the archive has no `poses` and no array of points, but only {0:?}; {taken}", taken = layouts::TAKEN)]
    NoMotion(Vec<String>),
    #[error("its entry {name:?} has the shape {found:?}, where {wanted} is needed")]
    Entry { name: &'static str, found: Vec<usize>, wanted: String },
    #[error("expected a positive, finite fps, found {0}")]
    Rate(f32),
    #[error(
        "its 263 values make no human, whose bones keep their lengths; they are most likely still normalised, so save \
         features * std + mean"
    )]
    Normalised,
    #[error("line {line}: {cause}")]
    Trc { line: usize, cause: String },
    #[error(transparent)]
    Scene(#[from] anim_scene::SceneError),
}

/// Whether `bytes` begin as one of these files does, or as a pickle.
pub fn recognizes(bytes: &[u8]) -> bool {
    array::recognizes(bytes) || archive::recognizes(bytes) || trc::recognizes(bytes) || is_pickle(bytes)
}

fn is_pickle(bytes: &[u8]) -> bool {
    matches!(bytes, [0x80, 2..=5, ..])
}

/// Reads any of these files.
pub fn read(bytes: &[u8]) -> Result<Content, PointError> {
    /// How PyTorch began its files before it zipped them.
    const TORCH_MAGIC: &[u8] = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46";
    if bytes.starts_with(TORCH_MAGIC) {
        Err(PointError::Torch)
    } else if is_pickle(bytes) {
        Err(PointError::Pickle)
    } else if array::recognizes(bytes) {
        layouts::points(&array::Array::read(bytes)?, None, None, None).map(Content::Points)
    } else if archive::recognizes(bytes) {
        archive::read(bytes)
    } else {
        trc::read(bytes).map(Content::Points)
    }
}

/// The rate that a file states, or else `usual` with a note.
fn rate_or(stated: Option<FrameRate>, usual_hertz: f64, notes: &mut Vec<Note>) -> FrameRate {
    stated.unwrap_or_else(|| {
        let text = format!("it states no rate, so {usual_hertz} frames a second are taken");
        notes.push(Note::new(NoteCode::RateGuessed, text));
        FrameRate::new(usual_hertz).unwrap_or(FrameRate::THIRTY)
    })
}
