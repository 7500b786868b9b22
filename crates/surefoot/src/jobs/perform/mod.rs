mod cast;
mod showing;
mod walls;

use std::path::PathBuf;

use anim_math::{Side, Vec3};
use anim_scene::Motion;
use animator::skill_layers::{Cue, Sequencer, Trigger, TriggerTrack};
use animator::{ArmGuard, Call, Event, Ground, Surface};
use cast::Cast;
use muscle_space::Bone;
use showing::on_its_ground;
use walls::Walls;

use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::Report;
use crate::stages::body::shape_of;
use crate::stages::rigging::open_character;
use crate::take::{self, Take, Wish};
use crate::view::{Figure, View};
use crate::{Cause, Error, File, Format, Output, Source};

/// How a take is written. The take itself says all the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PerformSettings {
    /// Thin a glTF result's keys, so that nothing strays by more than this at human size.
    pub reduce_mm: Option<f32>,
    /// Give a [view](Performance::view) of it too.
    pub with_view: bool,
}

/// A played take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Performance {
    /// The character with the take as its animation.
    pub output: Output,
    /// The files that the take named.
    pub clips: Vec<PathBuf>,
    /// It on its ground, if the settings ask for that.
    pub view: Option<View>,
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

    let Cast { mut animator, skills, steerings, paths } = Cast::new(&take, source, &detected, &mut report)?;
    let mut sequencer = sequencer(&take);
    if take.guards_arms {
        let shape = shape_of(&detected, &document.scene.meshes, &mut report.about(character.path()));
        animator.set_arm_guard(Some(ArmGuard::new(rig, &shape).into()));
    }
    if format.holds_one_motion() {
        animator.settings.goals.stretch = 0.0;
    }

    let frames = (take.duration_s * take.rate.hertz()).round() as usize + 1;
    let (mut steps, mut airborne_s, floor) = (Vec::new(), None, Surface::level(0.0));
    let mut planted = [Vec::new(), Vec::new()];
    let walls = Walls { ground: take.ground.as_ref(), size: rig.size() };
    let (mut wish, mut blocked_s) = (None, None);
    let ground = take.ground.as_ref().map_or(&floor as &dyn Ground, |profile| profile);
    let motion = Motion::record(file.stem(), take.rate, frames, rig.skeleton(), |frame, joints| {
        sequencer.advance(take.rate.time_s(frame) - sequencer.time_s(), |cue| match cue {
            Cue::Call(name, call) => match name.parse::<usize>() {
                Ok(index) if index < skills.len() => animator.character_mut().call(skills[index], call),
                index => wish = take.wishes.get(index.unwrap_or_default() - skills.len()),
            },
            Cue::Advance(dt_s) => {
                let before = animator.place().position;
                let mut is_blocked = false;
                if let Some(&Wish { velocity, facing, .. }) = wish {
                    let clear = walls.steer_clear(before, velocity);
                    is_blocked = clear != velocity;
                    for &handle in &steerings {
                        if let Some(steering) = animator.skill_mut(handle) {
                            (steering.velocity, steering.facing) = (clear, facing);
                        }
                    }
                }
                animator.update(dt_s, ground);
                let after = animator.place().position;
                if walls.blocks(before, after) {
                    is_blocked = true;
                    animator.set_place(Vec3::new(after.x, after.y, before.z), animator.heading());
                }
                blocked_s = blocked_s.or(is_blocked.then(|| take.rate.time_s(frame)));
                airborne_s = airborne_s.or(animator.is_airborne().then(|| take.rate.time_s(frame)));
                for event in animator.events() {
                    if let Event::Footstep { side, .. } = event {
                        steps.push((*side, take.rate.time_s(frame)));
                    }
                }
            }
        });
        Side::BOTH.into_iter().for_each(|side| planted[side.index()].push(animator.contact(side) > 0.5));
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
    if let Some(time_s) = blocked_s {
        let text = format!(
            "at {time_s:.2} s the character comes to a step that is too high for it, and stops there; give the profile lower steps"
        );
        report.about(&file.path).add("blocked", text);
    }
    let animation = Animation::new(motion.blame(&file.path)?).with_footsteps(steps);
    let view = settings.with_view.then(|| {
        let figure = Figure::with_shape(character.path(), &document.scene, &detected);
        let mut view = on_its_ground(&file.path, figure, rig, animation.clone(), planted, take.ground.as_ref())?;
        view.notes.clone_from(&report.notes);
        Ok::<_, Cause>(view)
    });
    let view = view.transpose().blame(&file.path)?;
    let export = Export { reduce_mm: settings.reduce_mm, ..Export::new(&document, rig, format) };
    let output = export.write(vec![animation], report, character.path())?;
    Ok(Performance { output, clips: paths, view })
}

/// Calls each trigger by its number, and then each wish, so that a tick is split at those too.
fn sequencer(take: &Take) -> Sequencer {
    let triggers = take.tracks.iter().flat_map(|track| &track.triggers).map(|trigger| (trigger.at_s, trigger.until_s));
    let mut calls = TriggerTrack::default();
    for (index, (at_s, until_s)) in triggers.chain(take.wishes.iter().map(|wish| (wish.at_s, None))).enumerate() {
        calls.triggers.push(Trigger::new(at_s, index.to_string(), Call::Activate));
        calls.triggers.extend(until_s.map(|until_s| Trigger::new(until_s, index.to_string(), Call::Stop)));
    }
    Sequencer::new(&[calls])
}
