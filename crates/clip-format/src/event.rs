//! Named moments of a clip.

use anim_math::Side;

/// Something that happens at a moment of a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happens. Baking adds "LeftFootstep" and "RightFootstep".
    pub name: String,
    /// When, counted from the first frame.
    pub time_s: f32,
}

impl Event {
    /// The most bytes in a name. Many events share one name in a file, so its length bounds their memory.
    pub const LONGEST_NAME: usize = 255;

    /// An event of this name.
    pub fn new(name: impl Into<String>, time_s: f32) -> Self {
        Self { name: name.into(), time_s }
    }

    /// The name of the event that baking adds where a foot comes down.
    pub const fn footstep_name(side: Side) -> &'static str {
        ["LeftFootstep", "RightFootstep"][side.index()]
    }

    /// The foot that comes down, if it is a footstep.
    pub fn footstep(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.name == Self::footstep_name(side))
    }
}
