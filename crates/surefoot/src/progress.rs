//! The one hook by which a job tells how far it is, and is cancelled.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

/// A stage that takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading an animation, finding its rig, repairing it and finding its contacts.
    Prepare,
    /// Baking it into a muscle clip.
    Bake,
    /// Playing it on the character, and planting its feet.
    Play,
    /// Fitting it to the body.
    Fit,
}

/// What a job is about to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub struct Progress<'a> {
    pub file: &'a Path,
    pub clip: &'a str,
    pub stage: Stage,
}

/// A function that a job calls before each stage. If it breaks, the job ends with [`Cancelled`](crate::Cause::Cancelled).
#[derive(Clone)]
pub struct Watcher(pub(crate) Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>);

impl Watcher {
    /// It is called on the job's own thread.
    pub fn new(watch: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(watch))
    }
}

impl std::fmt::Debug for Watcher {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Watcher")
    }
}
