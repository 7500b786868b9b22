//! Where a skill lies, how it fades, and how its clip is played.

use animator::{ClipPlayer, Ending, Fade, Mask, SkillSettings};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// The options of one skill. Those from `looping` on are for a clip.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SkillOptions {
    /// A higher layer lies over a lower one. On a layer, the newest skill wins.
    pub layer: u16,
    /// The parts of the body that it moves. It is read from a list of names, such as "upper-body".
    #[serde(deserialize_with = "mask_by_names")]
    pub mask: Mask,
    /// In seconds.
    #[serde(alias = "fadeIn")]
    pub fade_in: f32,
    /// In seconds.
    #[serde(alias = "fadeOut")]
    pub fade_out: f32,
    /// In place of a fade, the difference from the pose before dies away.
    pub inertialize: bool,
    /// It goes on playing as it fades out, and doesn't freeze.
    #[serde(alias = "playOn")]
    pub play_on: bool,
    /// A skill of a higher priority runs later, and so sees what the others wrote.
    pub priority: i32,
    /// It goes round again at its end.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Whether it holds its last pose, or fades out. By default only the lowest layer holds, having nothing under it.
    pub hold: Option<bool>,
    /// A negative speed plays in reverse.
    pub speed: f32,
    /// Where in the clip it starts, in seconds.
    pub start: f64,
    /// Exchange left and right.
    pub mirror: bool,
    /// Its change from its first frame is added to what lies beneath.
    pub additive: bool,
}

impl Default for SkillOptions {
    fn default() -> Self {
        Self {
            layer: 0,
            mask: Mask::WHOLE_BODY,
            fade_in: 0.2,
            fade_out: 0.2,
            inertialize: false,
            play_on: false,
            priority: 0,
            looping: false,
            hold: None,
            speed: 1.0,
            start: 0.0,
            mirror: false,
            additive: false,
        }
    }
}

impl SkillOptions {
    pub(crate) fn settings(&self, dofs: &animator::BodyDofs) -> SkillSettings {
        let mut settings = SkillSettings::fading(Fade::eased(self.fade_in), Fade::eased(self.fade_out));
        settings.mask = (self.mask != Mask::WHOLE_BODY).then(|| dofs.mask(self.mask));
        settings.inertialize = self.inertialize;
        settings.plays_on = self.play_on;
        settings.priority = self.priority;
        settings
    }

    pub(crate) fn apply_to(&self, player: &mut ClipPlayer) {
        player.ending = match (self.looping, self.hold.unwrap_or(self.layer == 0)) {
            (true, _) => Ending::Loop,
            (false, true) => Ending::Hold,
            (false, false) => Ending::Stop,
        };
        player.speed = self.speed;
        player.start_s = self.start;
        player.mirror = self.mirror;
        player.additive = self.additive;
    }
}

fn mask_by_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mask, D::Error> {
    let mask = |name: String| {
        let known = || Vec::from_iter(Mask::NAMED.iter().map(|&(known, _)| known));
        let unknown = || D::Error::custom(format!("expected each to be one of {:?}, found {name:?}", known()));
        Mask::from_name(&name).ok_or_else(unknown)
    };
    Vec::<String>::deserialize(deserializer)?.into_iter().map(mask).collect()
}
