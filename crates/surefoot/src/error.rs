use std::path::{Path, PathBuf};

use rig_detect::DetectError;

/// What went wrong, and with which file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file at fault.
    pub path: PathBuf,
    /// The place in it, the cause, and what to do.
    pub cause: Box<Cause>,
}

/// Why a file can't be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Cause {
    #[error("can't be read: {0}")]
    Read(std::io::Error),
    #[error("was not finished, since the job was cancelled")]
    Cancelled,
    #[error(transparent)]
    Options(#[from] crate::options::OptionError),
    #[error("can't be written: {0}")]
    Write(std::io::Error),
    #[error("is also an input, and would be overwritten; choose another name for the result")]
    OverwritesInput,
    #[error("the scene has {motions} figures and {characters} characters; give one character for each, or one for all")]
    Casting { motions: usize, characters: usize },
    #[error("is the only figure of its scene; a scene is several motions, or a file with several figures")]
    Alone,
    #[error("is in a scene, whose figures can't be looped, centred, played in place, or put at speeds of their own")]
    NotInScene,
    #[error("is no VRM, so its result can't be one; write a .glb")]
    NoVrm,
    #[error("is in a scene, and a file of that format holds one character; write a folder, a .glb or an .fbx")]
    SceneInOneFile,
    #[error("can't sit down on a seat of {height_m} m with legs of {leg_m:.2} m; the height is in metres")]
    SeatTooHigh { height_m: f32, leg_m: f32 },
    #[error("exists, and a recording never takes the place of a file; choose another name")]
    EarlierTake,
    #[error("is as long as a take can be, so the recording has stopped")]
    TakeFull,
    #[error("is {found}, and would be replaced by {result}; choose another name for the result")]
    OtherKind { found: String, result: String },
    #[error("is not an earlier result of {}, and would be replaced; --replace allows that", .0.display())]
    OfAnotherSource(PathBuf),
    #[error("is {found}, where {wanted} is needed")]
    WrongKind { found: &'static str, wanted: &'static str },
    #[error("has no motion; give it as the character, and a capture or an animated file as the motion")]
    NoMotion,
    #[error("has no animation {wanted:?}; it has {}", list(names))]
    NoSuchAnimation { wanted: String, names: Vec<String> },
    #[error("has {} animations, and only one fits the result; choose with --animation among {}, or for each file in a manifest", names.len(), list(names))]
    SeveralAnimations { names: Vec<String> },
    #[error("{name:?}: {cause}")]
    InClip { name: String, cause: Box<Cause> },
    #[error("is one motion too many, since a BVH or VRMA file holds only one; write a GLB instead")]
    SeveralMotions,
    #[error("is over {} GB, which is the most that is read; split it", crate::File::MAX_BYTES / 1_000_000_000)]
    TooLarge,
    #[error("lasts {duration_s:.3} s, so it has no frame from {start_s} s on; times are in seconds")]
    Span { start_s: f64, duration_s: f64 },
    #[error("the event {name:?} is at {time_s:.2} s, and its clip lasts from {start_s:.2} s to {end_s:.2} s")]
    EventOutside { name: String, time_s: f64, start_s: f64, end_s: f64 },
    #[cfg(feature = "fbx")]
    #[error(transparent)]
    Fbx(#[from] fbx_io::FbxError),
    #[error(transparent)]
    Scene(#[from] anim_scene::SceneError),
    #[error("line {line}: {cause}")]
    Label { line: usize, cause: String },
    #[error("line {line}: {cause}")]
    Take { line: usize, cause: String },
    #[error(transparent)]
    FbxWrite(#[from] fbx_write::WriteError),
    #[error(transparent)]
    Edit(#[from] clip_edit::EditError),
    #[error(transparent)]
    Controller(#[from] controller::ControllerError),
    #[error(transparent)]
    Animator(#[from] animator::AnimatorError),
    #[error("{}{}", .0, if matches!(.0, DetectError::NotHumanoid { .. }) { "; if it is one, name its bones in a rig file" } else { "" })]
    Detect(#[from] DetectError),
    #[error(transparent)]
    RigFile(#[from] rig_detect::rig_file::RigFileError),
    #[error(transparent)]
    Bvh(#[from] bvh_io::BvhError),
    #[error(transparent)]
    Gltf(#[from] gltf_io::GltfError),
    #[error(transparent)]
    Clip(#[from] clip_format::ClipError),
    #[error(transparent)]
    Unity(#[from] unity_anim::UnityError),
    #[error(transparent)]
    Contacts(#[from] contact_detect::ContactError),
    #[error(transparent)]
    Retarget(#[from] retarget::RetargetError),
    #[error(transparent)]
    Clean(#[from] foot_clean::CleanError),
    #[error(transparent)]
    Points(#[from] point_io::PointError),
    #[error(transparent)]
    Mend(#[from] motion_mend::MendError),
    #[error(transparent)]
    Fit(#[from] body_fit::FitError),
    #[error("line {line}: {cause}")]
    Manifest { line: usize, cause: String },
    #[error(transparent)]
    Moves(#[from] locomotion::MovesError),
    #[error(transparent)]
    Graph(#[from] controller::GraphError),
    #[error(transparent)]
    PackedGraph(#[from] controller::PackError),
    #[error("is not made, since no motion can be used; {0}")]
    NoMoves(String),
}

fn list(names: &[String]) -> String {
    crate::notes::listed(names).unwrap_or("none".into())
}

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: Box::new(cause.into()) }
    }
}

/// Names the file at fault.
pub(crate) trait Blame<T> {
    fn blame(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Cause>> Blame<T> for Result<T, E> {
    fn blame(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::new(path, cause))
    }
}
