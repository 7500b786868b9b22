mod cast;
mod library;
pub(crate) mod live;
mod pass;
mod player;
mod showing;
pub(crate) mod status;
mod walls;

use std::path::PathBuf;

use anim_math::Side;
use anim_scene::{Motion, NoteCode};
use animator::Event;
use cast::Cast;
use controller::Controller;
use muscle_space::Bone;
use showing::on_its_ground;

use crate::error::Blame;
use crate::export::Animation;
use crate::report::{EventReport, Report};
use crate::view::View;
use crate::{Character, Error, Format, Output, Source};

/// A played take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Performance {
    /// The character with the take as its animation.
    pub output: Output,
    /// The files that the take named.
    pub clips: Vec<PathBuf>,
    /// It on its ground, if that was asked for.
    pub view: Option<View>,
}

/// Plays a take through the run time, on its ground or else on a level floor. Its clips are files that `source` links to.
pub fn perform(source: &Source, character: &Character, format: Format, with_view: bool) -> Result<Performance, Error> {
    let path = source.path();
    let rig = character.rig();
    let mut report = Report::default();
    let Cast { mut player, paths, .. } = Cast::new(source, character, false, &mut report)?;
    let score = player.puppet.score.clone();
    let take = &score.take;
    if format.holds_one_motion() {
        player.puppet.controller.animator.settings.goals.stretch = 0.0;
    }

    let mut log = Log::default();
    let frames = (take.duration_s.unwrap_or(0.0) * take.rate.hertz()).round() as usize + 1;
    let motion = Motion::record(source.file.stem(), take.rate, frames, rig.skeleton(), |frame, joints| {
        let time_s = take.rate.time_s(frame);
        player.play_until(time_s, |controller, is_blocked| log.follow(controller, time_s, is_blocked));
        let animator = &player.puppet.controller.animator;
        Side::BOTH.into_iter().for_each(|side| log.planted[side.index()].push(animator.contact(side) > 0.5));
        let mut posture = animator.posture().clone();
        let position = animator.place().point(posture.position(Bone::Hips));
        let rotation = animator.place().rotation * posture.turn(Bone::Hips);
        rig.move_bone(&mut posture, Bone::Hips, position, rotation);
        rig.write_local_pose(&posture, joints);
    });
    let troubles = [
        (log.airborne_s, NoteCode::Airborne, "the ground falls out of reach, and the character goes on in the air"),
        (log.blocked_s, NoteCode::Blocked, "the character comes to a step that is too high for it, and stops there"),
    ];
    for (time_s, code, what) in troubles {
        if let Some(time_s) = time_s {
            report.about(path).add_at(time_s, code, format!("at {time_s:.2} s {what}; give the profile lower steps"));
        }
    }
    let mut animation = Animation::new(motion.blame(path)?).with_footsteps(log.footsteps);
    animation.report.events = log.events;
    animation.reduce = source.options.reduce;
    let show = || on_its_ground(path, character.figure(), rig, animation.clone(), log.planted, take.ground.as_ref());
    let mut view = with_view.then(show).transpose().blame(path)?;
    animation.is_bare = source.options.no_mesh;
    let mut output = character.write(vec![animation], format)?;
    output.report.absorb(report);
    if let Some(view) = &mut view {
        view.notes.clone_from(&output.report.notes);
        view.staging.states = log.states;
    }
    Ok(Performance { output, clips: paths, view })
}

/// What happened as a take played.
#[derive(Default)]
struct Log {
    footsteps: Vec<(Side, f64)>,
    events: Vec<EventReport>,
    planted: [Vec<bool>; 2],
    /// What a graph said of itself, each time that changed.
    states: Vec<(f64, String)>,
    /// When each first happened.
    airborne_s: Option<f64>,
    blocked_s: Option<f64>,
}

impl Log {
    fn follow(&mut self, controller: &Controller, time_s: f64, is_blocked: bool) {
        let (animator, state) =
            (&controller.animator, controller.machine().map(ToString::to_string).unwrap_or_default());
        if self.states.last().map_or("", |(_, last)| last) != state {
            self.states.push((time_s, state));
        }
        self.blocked_s = self.blocked_s.or(is_blocked.then_some(time_s));
        self.airborne_s = self.airborne_s.or(animator.is_airborne().then_some(time_s));
        for event in animator.events() {
            match event {
                Event::Footstep { side, .. } => self.footsteps.push((*side, time_s)),
                Event::Clip { .. } => self.events.push(EventReport { name: event.name().into(), time_s: time_s as _ }),
                _ => {}
            }
        }
    }
}
