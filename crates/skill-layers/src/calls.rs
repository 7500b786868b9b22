//! What is asked of skills.

/// A change in a skill's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Call {
    /// Start it, or start it again.
    Activate,
    /// Hold its last values, and stop its clock and its fade.
    Suspend,
    /// Go on from a suspension.
    Resume,
    /// Fade it out.
    Stop,
}

/// A skill of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SkillId {
    /// How many skills were added before it.
    pub(crate) serial: usize,
    /// A removed skill's seat goes to a later one.
    pub(crate) seat: usize,
}

/// Calls that are yet to take effect. Each list holds a skill, or a skill's call, once at most.
#[derive(Clone, Default)]
pub(crate) struct Calls {
    pub deferred: Vec<(SkillId, Call)>,
    pub activations: Vec<usize>,
    /// The skills that have run in this update.
    pub ran: Vec<SkillId>,
}

impl Calls {
    pub(crate) fn defer(&mut self, skill: SkillId, call: Call) {
        self.deferred.retain(|earlier| *earlier != (skill, call));
        self.deferred.push((skill, call));
    }
}
