//! A controller as data, which serde reads from any format.

use std::collections::HashMap;
use std::sync::Arc;

use animator::{BlendSpace, Clip, ClipPlayer, Rig};
use locomotion::Moves;
use serde::Deserialize;

use crate::options::SkillOptions;
use crate::skills::{Command, Controller, ControllerError, Skill};

/// A character's skills.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Description {
    /// The skill that plays from the start.
    pub start: Option<String>,
    /// Later ones lie over earlier ones of the same layer.
    #[serde(rename = "skill")]
    pub skills: Vec<SkillDescription>,
}

/// One skill of a [`Description`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct SkillDescription {
    /// What it is found by.
    pub name: String,
    /// What it plays.
    #[serde(flatten)]
    pub plays: Plays,
    /// How it plays that.
    #[serde(default)]
    pub options: SkillOptions,
}

/// A [`Skill`], with its clips and sets by their names among the [`Assets`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Plays {
    /// One clip.
    Clip(String),
    /// Loops, each placed by the speed that it has on the character.
    Gaits(Vec<String>),
    /// A set of moves.
    Moves(String),
    /// A gaze at this point.
    Gaze([f32; 3]),
}

/// What descriptions name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assets {
    /// By name.
    pub clips: HashMap<String, Clip>,
    /// By name.
    pub moves: HashMap<String, Moves>,
}

fn named<'a, T>(all: &'a HashMap<String, T>, kind: &'static str, name: &str) -> Result<&'a T, ControllerError> {
    all.get(name).ok_or_else(|| ControllerError::NoSuchName { kind, name: name.into() })
}

impl Description {
    /// The controller that it describes, on `rig`.
    pub fn build(&self, rig: impl Into<Arc<Rig>>, assets: &Assets) -> Result<Controller, ControllerError> {
        let mut controller = Controller::new(rig);
        let clip = |name: &String| named(&assets.clips, "clip", name);
        for SkillDescription { name, plays, options } in &self.skills {
            let skill = match plays {
                Plays::Clip(name) => Skill::Clip(ClipPlayer::once(clip(name)?)),
                Plays::Gaits(names) => {
                    let clips = names.iter().map(clip).collect::<Result<Vec<_>, _>>()?;
                    Skill::Blend(BlendSpace::by_speed(&clips, controller.animator.rig())?)
                }
                Plays::Moves(name) => Skill::Moves(named(&assets.moves, "set of moves", name)?.clone()),
                Plays::Gaze(target) => Skill::Gaze((*target).into()),
            };
            controller.add(name, skill, options)?;
        }
        if let Some(start) = &self.start {
            controller.send(controller.find(start)?, Command::Play)?;
        }
        Ok(controller)
    }
}
