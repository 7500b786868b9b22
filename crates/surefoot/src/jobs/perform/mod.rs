mod cast;
mod showing;
mod walls;

use std::path::PathBuf;

use anim_math::{Side, Vec3};
use anim_scene::{Motion, NoteCode};
use animator::skill_layers::Cue;
use animator::{ArmGuard, Event, Ground, Surface};
use cast::{Cast, Order};
use controller::{Controller, Steer};
use muscle_space::Bone;
use showing::on_its_ground;
use walls::Walls;

use crate::error::Blame;
use crate::export::Animation;
use crate::report::{EventReport, Report};
use crate::view::View;
use crate::{Cause, Character, Error, Format, Output, Source, take};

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
    let take = take::parse(&source.file.bytes).map_err(|error| Cause::Take { line: error.line, cause: error.cause });
    let take = take.blame(path)?;
    let rig = character.rig();
    let mut report = Report::default();
    let Cast { mut controller, mut sequencer, paths } = Cast::new(&take, source, character, &mut report)?;
    if take.guards_arms {
        controller.animator.set_arm_guard(Some(ArmGuard::new(rig, character.shape()).into()));
    }
    if format.holds_one_motion() {
        controller.animator.settings.goals.stretch = 0.0;
    }

    let walls = Walls { ground: take.ground.as_ref(), size: rig.size() };
    let mut log = Log::default();
    let mut steer = Steer::default();
    let frames = (take.duration_s * take.rate.hertz()).round() as usize + 1;
    let motion = Motion::record(source.file.stem(), take.rate, frames, rig.skeleton(), |frame, joints| {
        let time_s = take.rate.time_s(frame);
        sequencer.advance(time_s - sequencer.time_s(), |cue| match cue {
            Cue::Call(_, Order::Steer(next)) => steer = next,
            // The cast has checked every name.
            Cue::Call(name, Order::Skill(command)) => {
                drop(controller.find(name).and_then(|id| controller.send(id, command)))
            }
            Cue::Call(name, Order::Set(value)) => drop(controller.set(name, value)),
            Cue::Advance(dt_s) => {
                let is_blocked = tick(&mut controller, dt_s, steer, &walls);
                log.follow(&controller, time_s, is_blocked);
            }
        });
        let animator = &controller.animator;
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

/// Whether a wall held the character back.
fn tick(controller: &mut Controller, dt_s: f64, steer: Steer, walls: &Walls) -> bool {
    let before = controller.animator.place().position;
    let velocity = walls.steer_clear(before, steer.velocity);
    controller.steer(Steer { velocity, ..steer });
    controller.update(dt_s, walls.ground.map_or(&Surface::level(0.0) as &dyn Ground, |profile| profile));
    let animator = &mut controller.animator;
    let after = animator.place().position;
    let is_at_wall = walls.blocks(before, after);
    if is_at_wall {
        animator.set_place(Vec3::new(after.x, after.y, before.z), animator.heading());
    }
    is_at_wall || velocity != steer.velocity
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
