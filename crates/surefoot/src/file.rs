use std::path::{Component, Path, PathBuf};

/// A file in memory. Its format is told by its content, whatever its ending.
#[derive(Clone, Debug)]
pub struct File {
    /// What messages call it, and where its outside buffers are looked for.
    pub path: PathBuf,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl File {
    /// The most that is read: ten hours of a usual capture at 120 Hz.
    pub const MAX_BYTES: u64 = 4_000_000_000;

    /// Its name without folder or ending.
    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether `path` names it, once `.` and `..` are worked out.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        steps(&self.path) == steps(path)
    }
}

fn steps(path: &Path) -> Vec<Component<'_>> {
    let mut steps = Vec::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        match (step, steps.last()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps
}
