use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anim_scene::Motion;
use animator::skill_layers::{Cue, Sequencer, SkillId, Trigger, TriggerTrack};
use animator::{Animator, ArmGuard, Call, Clip, ClipPlayer, Ending, Event, Fade, Ground, SkillSettings, Surface};
use muscle_space::{Bone, Rig};
use rig_detect::Detected;

use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::notes::Notes;
use crate::report::Report;
use crate::stages::body::shape_of;
use crate::stages::clip::Recipe;
use crate::stages::rigging::open_character;
use crate::take::{self, ClipName, Take};
use crate::{Cause, Error, File, Format, Output, Source};

/// How a take is written. The take itself says all the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PerformSettings {
    /// Thin a glTF result's keys, so that nothing strays by more than this at human size.
    pub reduce_mm: Option<f32>,
}

/// A played take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Performance {
    /// The character with the take as its animation.
    pub output: Output,
    /// The files that the take named.
    pub clips: Vec<PathBuf>,
}

/// [`perform_take`] with its clips read from disk, relative to the take's path.
pub fn perform(
    file: &File,
    character: &Source,
    format: Format,
    settings: &PerformSettings,
) -> Result<Performance, Error> {
    let mut take = Source::new(file.clone());
    take.allow_outside_files = character.allow_outside_files;
    perform_take(&take, character, format, settings)
}

/// Plays a take through the animator, on its ground or else on a level floor. Its clips are files that `source` links to.
pub fn perform_take(
    source: &Source,
    character: &Source,
    format: Format,
    settings: &PerformSettings,
) -> Result<Performance, Error> {
    let file = &source.file;
    let take = take::parse(&file.bytes)
        .map_err(|error| Cause::Take { line: error.line, cause: error.cause })
        .blame(&file.path)?;
    let mut report = Report::default();
    let (document, detected) = open_character(character, &mut report)?;
    let rig = &detected.rig;

    let (mut clips, mut paths) = (BTreeMap::new(), Vec::new());
    for trigger in take.tracks.iter().flat_map(|track| &track.triggers) {
        for name in [Some(trigger.clip_name()), trigger.reference_name()].into_iter().flatten() {
            if let Entry::Vacant(place) = clips.entry(name) {
                let (clip, path) = load(source, name, &detected, &mut report)
                    .map_err(|error| Cause::Take { line: trigger.line, cause: error.to_string() })
                    .blame(&file.path)?;
                place.insert(clip);
                paths.push(path);
            }
        }
    }
    for trigger in take.tracks.iter().flat_map(|track| &track.triggers) {
        note_if_idle(trigger, &clips[&trigger.clip_name()], &take, &mut report.about(&file.path));
    }
    let (mut animator, mut sequencer, skills) = stage(&take, rig, &clips);
    if take.guards_arms {
        let shape = shape_of(&detected, &document.scene.meshes, &mut report.about(character.path()));
        animator.set_arm_guard(Some(ArmGuard::new(rig, &shape).into()));
    }
    if format.holds_one_motion() {
        animator.settings.goals.stretch = 0.0;
    }

    let frames = (take.duration_s * take.rate.hertz()).round() as usize + 1;
    let (mut steps, mut airborne_s, floor) = (Vec::new(), None, Surface::level(0.0));
    let ground = take.ground.as_ref().map_or(&floor as &dyn Ground, |profile| profile);
    let motion = Motion::record(file.stem(), take.rate, frames, rig.skeleton(), |frame, joints| {
        sequencer.advance(take.rate.time_s(frame) - sequencer.time_s(), |cue| match cue {
            Cue::Call(name, call) => animator.character_mut().call(skills[name], call),
            Cue::Advance(dt_s) => {
                animator.update(dt_s, ground);
                airborne_s = airborne_s.or(animator.is_airborne().then(|| take.rate.time_s(frame)));
                for event in animator.events() {
                    if let Event::Footstep { side, .. } = event {
                        steps.push((*side, take.rate.time_s(frame)));
                    }
                }
            }
        });
        let (mut posture, place) = (animator.posture().clone(), animator.place());
        let (position, turn) = (place.point(posture.position(Bone::Hips)), place.rotation * posture.turn(Bone::Hips));
        rig.move_bone(&mut posture, Bone::Hips, position, turn);
        rig.write_local_pose(&posture, joints);
    });
    if let Some(time_s) = airborne_s {
        let text = format!(
            "at {time_s:.2} s the ground falls out of reach, and the character goes on in the air; give the profile lower steps"
        );
        report.about(&file.path).add("airborne", text);
    }
    let animation = Animation::new(motion.blame(&file.path)?).with_footsteps(steps);
    let export = Export { reduce_mm: settings.reduce_mm, ..Export::new(&document, rig, format) };
    let output = export.write(vec![animation], report).blame(character.path())?;
    Ok(Performance { output, clips: paths })
}

/// A trigger's clip, and where it was found.
fn load(take: &Source, name: ClipName, character: &Detected, report: &mut Report) -> Result<(Clip, PathBuf), Error> {
    let mut source = take.beside(Path::new(&name.file.replace('\\', "/")))?;
    source.animation = name.animation.map(str::to_owned);
    let baked = Recipe { character: Some(character), ..Recipe::default() }.only_clip(&source, report)?;
    Ok((Clip::new(baked.clip).blame(source.path())?, source.file.path))
}

/// A trigger that shows nothing, or only a held pose, is most likely a slip.
fn note_if_idle(trigger: &take::Trigger, clip: &Clip, take: &Take, notes: &mut Notes) {
    let take::Trigger { line, clip: name, at_s, start_s, .. } = trigger;
    if *at_s > take.duration_s {
        let text =
            format!("line {line}: {name:?} is triggered at {at_s} s, after the take ends at {} s", take.duration_s);
        notes.add("trigger-idle", text);
    } else if *start_s > clip.duration_s() {
        let text = format!("line {line}: {name:?} starts {start_s} s into a clip of {:.2} s", clip.duration_s());
        notes.add("trigger-idle", text);
    }
}

/// One layer for each track, and one skill for each trigger, which the sequencer calls by the name that it has here.
fn stage(take: &Take, rig: &Rig, clips: &BTreeMap<ClipName, Clip>) -> (Animator, Sequencer, HashMap<String, SkillId>) {
    let (mut animator, mut calls, mut skills) = (Animator::new(rig.clone()), TriggerTrack::default(), HashMap::new());
    for (index, track) in take.tracks.iter().enumerate() {
        let layer = if index == 0 { animator.base_layer() } else { animator.add_layer() };
        for trigger in &track.triggers {
            let reference = &clips[&trigger.reference_name().unwrap_or(trigger.clip_name())];
            let mut player = ClipPlayer::once(&clips[&trigger.clip_name()]).added_from(reference, trigger.reference_s);
            // Under the first track there is only the rest pose, so a clip there holds its last one.
            let holds = index == 0 || trigger.until_s.is_some();
            player.ending = match (trigger.looping, holds) {
                (true, _) => Ending::Loop,
                (false, true) => Ending::Hold,
                (false, false) => Ending::Stop,
            };
            (player.speed, player.mirror, player.additive, player.start_s) =
                (trigger.speed, trigger.mirror, trigger.additive, trigger.start_s);
            let mut settings = SkillSettings::fading(Fade::eased(trigger.fade_in_s), Fade::eased(trigger.fade_out_s));
            (settings.mask, settings.inertialize) = (Some(animator.dofs().mask(track.mask)), trigger.inertialize);
            settings.plays_on = trigger.plays_on;

            let name = calls.triggers.len().to_string();
            skills.insert(name.clone(), animator.add_skill(layer, &name, player, settings).into());
            let times = [(Some(trigger.at_s), Call::Activate), (trigger.until_s, Call::Stop)];
            calls.triggers.extend(times.into_iter().filter_map(|(at_s, call)| Some(Trigger::new(at_s?, &name, call))));
        }
    }
    (animator, Sequencer::new(&[calls]), skills)
}
