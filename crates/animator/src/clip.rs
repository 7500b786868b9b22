//! A muscle clip, made ready to play: its root motion, its footfalls and its seam.

use std::sync::Arc;

use anim_math::lanes::{self, V3};
use anim_math::{Rigid, Side, Vec3};
use clip_format::{Frame, MuscleClip, Row};
use muscle_space::{Muscle, Rig};
use skill_layers::Value;

use crate::AnimatorError;
use crate::landings::Landings;
use crate::root::RootPath;
use crate::sample::{Body, FootState, Goal, Goals, Sample, Trunk};

/// A loop whose ends don't meet is led into its start over this long.
const SEAM_S: f64 = 0.25;
/// Muscles that differ by less than this at the two ends do meet.
const MEETING: f32 = 0.02;

/// The stretch of a clip that is played in one tick. A loop's times count on past its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub from_s: f64,
    pub to_s: f64,
    pub looping: bool,
    pub mirror: bool,
    pub speed: f64,
}

/// A clip that any number of animators share. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Clip(Arc<Prepared>);

#[derive(Debug)]
struct Prepared {
    clip: MuscleClip,
    /// It shows which parts every frame has.
    first: Frame,
    duration_s: f64,
    roots: RootPath,
    /// The place and time of each event that is not a footstep.
    named_events: Vec<(usize, f32)>,
    landings: Landings,
    /// Left and right in turn, from a left one, over one cycle.
    footfalls: Vec<f64>,
    footsteps: Vec<(Side, f64)>,
    /// The first two frames and the last two, without goals and with them.
    ends: [[Sample; 4]; 2],
    ends_meet: bool,
}

impl Clip {
    /// Loads a `.muscle` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, AnimatorError> {
        Self::new(MuscleClip::from_bytes(bytes)?)
    }

    /// A clip that lacks a pelvis or contacts, as Unity's do, is given those that it shows on a plain adult.
    pub fn new(clip: MuscleClip) -> Result<Self, AnimatorError> {
        Self::prepared(clip, false)
    }

    /// With a root that goes smoothly, and leaves the body's sway in the pose. It is for steering.
    #[doc(hidden)]
    pub fn with_smooth_root(clip: MuscleClip) -> Result<Self, AnimatorError> {
        Self::prepared(clip, true)
    }

    /// Where the root is in the clip's own space, in leg lengths.
    #[doc(hidden)]
    pub fn root_at(&self, time_s: f64) -> Rigid {
        self.0.roots.at(time_s)
    }

    /// The root's step and turn over `span_s`, in leg lengths and in its heading at `from_s`.
    #[doc(hidden)]
    pub fn travel(&self, from_s: f64, span_s: f64, looping: bool) -> (Vec3, f32) {
        let span = Span { from_s, to_s: from_s + span_s, looping, mirror: false, speed: 1.0 };
        let (velocity, turn_rate) = self.velocity(&span, span_s);
        (velocity * span_s as f32, turn_rate * span_s as f32)
    }

    fn prepared(clip: MuscleClip, smooths_root: bool) -> Result<Self, AnimatorError> {
        let clip = completed(clip)?;
        let planted: Vec<[bool; 4]> = clip
            .frames()
            .map(|frame| frame.grounding.unwrap_or_default().contacts.map(|weight| weight > 0.5))
            .collect();
        let edges = |is_down: &dyn Fn([bool; 4]) -> bool| -> Vec<f64> {
            let rising = (1..planted.len()).filter(|&frame| is_down(planted[frame]) && !is_down(planted[frame - 1]));
            rising.map(|frame| (frame as f64 - 0.5) / clip.info().rate.hertz()).collect()
        };

        let touches = [0, 1].map(|side| edges(&|flags| flags[side] || flags[2 + side]));
        let mut footsteps: Vec<(Side, f64)> = Side::BOTH
            .into_iter()
            .flat_map(|side| touches[side.index()].iter().map(move |&time_s| (side, time_s)))
            .collect();
        footsteps.sort_by(|a, b| a.1.total_cmp(&b.1));
        let footfalls = footfalls(touches, clip.duration_s());

        let named = clip.info().events.iter().enumerate().filter(|(_, event)| event.footstep().is_none());

        let roots = RootPath::new(&clip, smooths_root);
        let mut prepared = Prepared {
            first: clip.frame(0),
            duration_s: clip.duration_s(),
            landings: Landings::new(&clip, &planted, &roots),
            roots,
            named_events: named.map(|(index, event)| (index, event.time_s)).collect(),
            footfalls,
            footsteps,
            ends: Default::default(),
            ends_meet: true,
            clip,
        };
        let (step_s, end_s) = (prepared.clip.info().rate.time_s(1), prepared.duration_s);
        prepared.ends = [false, true].map(|with_goals| {
            [0.0, step_s, end_s - step_s, end_s].map(|time_s| {
                let mut sample = Sample::default();
                prepared.sample(time_s, with_goals, &mut sample);
                sample
            })
        });
        let [first, .., last] = &prepared.ends[0];
        prepared.ends_meet = Muscle::all()
            .all(|muscle| (first.muscles.values[muscle.index()] - last.muscles.values[muscle.index()]).abs() < MEETING);
        Ok(Self(prepared.into()))
    }

    /// The muscle clip inside.
    pub fn muscle_clip(&self) -> &MuscleClip {
        &self.0.clip
    }

    /// The time from its first frame to its last.
    pub fn duration_s(&self) -> f64 {
        self.0.duration_s
    }

    /// Its mean speed over the ground when `rig` plays it. Longer legs go faster.
    pub fn speed_m_s(&self, rig: &Rig) -> f32 {
        self.speed() * rig.leg_length_m()
    }

    /// The same in leg lengths a second.
    pub(crate) fn speed(&self) -> f32 {
        self.0.roots.mean_velocity.norm()
    }

    /// Its mean velocity when `rig` plays it, in the character's own heading: +Z is ahead, and +X is to its left.
    pub fn velocity_m_s(&self, rig: &Rig) -> Vec3 {
        self.0.roots.mean_velocity * rig.leg_length_m()
    }

    /// Its mean rate of turn, in radians a second to its left.
    pub fn turn_rate(&self) -> f32 {
        self.0.roots.mean_turn_rate
    }

    /// Which foot comes down when, in order of time.
    pub fn footsteps(&self) -> &[(Side, f64)] {
        &self.0.footsteps
    }

    pub(crate) fn named_events(&self) -> &[(usize, f32)] {
        &self.0.named_events
    }

    /// How many whole loops lie before `time_s`, and the time in the clip.
    #[inline(always)]
    fn locate(&self, time_s: f64, looping: bool) -> (f64, f64) {
        let duration_s = self.duration_s();
        let loops = if looping && duration_s > 0.0 { floor(time_s / duration_s) } else { 0.0 };
        (loops, (time_s - loops * duration_s).max(0.0).min(duration_s))
    }

    /// The pose at the end of `span`, relative to its root. It has no velocity.
    #[inline(always)]
    pub(crate) fn sample(&self, span: &Span, with_goals: bool, sample: &mut Sample) {
        let (own, duration_s) = (self.locate(span.to_s, span.looping).1, self.duration_s());
        self.0.sample(own, with_goals, sample);
        let seam_s = SEAM_S.min(duration_s / 2.0);
        if span.looping && duration_s - own < seam_s {
            self.0.close_seam((duration_s - own) as f32, seam_s as f32, sample);
            // The seam is closed from samples that always have goals.
            sample.goals.0.take_if(|_| !with_goals);
        }
        self.0.landings.foretell(own, span, &mut sample.feet);
        if span.mirror {
            sample.mirror();
        }
    }

    /// The root's velocity and rate of turn over a span that took `dt_s`, in its own heading at the start.
    #[inline(always)]
    pub(crate) fn velocity(&self, span: &Span, dt_s: f64) -> (Vec3, f32) {
        // An inertialized start runs for no time, and must see the velocity that is to come.
        const MOMENT_S: f64 = 1.0 / 60.0;
        let moment = Span { to_s: span.from_s + span.speed * MOMENT_S, ..*span };
        let (span, dt_s) = if dt_s > 0.0 { (span, dt_s) } else { (&moment, MOMENT_S) };
        let ((from_loop, from_s), (to_loop, to_s)) =
            (self.locate(span.from_s, span.looping), self.locate(span.to_s, span.looping));
        let (step, turn) = self.0.roots.travel(from_s, to_s, to_loop - from_loop);
        let (per_second, sign) = (dt_s.max(1e-9).recip() as f32, if span.mirror { -1.0 } else { 1.0 });
        (Vec3::new(step.x * sign, 0.0, step.z) * per_second, turn * sign * per_second)
    }

    /// The mean time between footfalls, if it has any.
    pub(crate) fn step_s(&self) -> Option<f64> {
        (!self.0.footfalls.is_empty()).then(|| self.duration_s() / self.0.footfalls.len() as f64)
    }

    /// The time, looping, at which it has taken `steps` steps from a left footfall.
    pub(crate) fn time_at_step(&self, steps: f64) -> Option<f64> {
        let (falls, whole) = (&self.0.footfalls, floor(steps));
        let (&first, count) = (falls.first()?, falls.len() as f64);
        let loops = floor(whole / count);
        let index = ((whole - loops * count) as usize).min(falls.len() - 1);
        let next = falls.get(index + 1).copied().unwrap_or(first + self.duration_s());
        Some(loops * self.duration_s() + falls[index] + (next - falls[index]) * (steps - whole))
    }
}

/// `f64::floor` is a library call on a default x86 build.
#[inline(always)]
fn floor(value: f64) -> f64 {
    let whole = value as i64 as f64;
    if whole > value { whole - 1.0 } else { whole }
}

impl Prepared {
    #[inline(always)]
    fn sample(&self, time_s: f64, with_goals: bool, sample: &mut Sample) {
        let (row, mut root, proportions) =
            (sample.muscles.decode(&self.clip, time_s), self.roots.at(time_s), self.first.pose.proportions);
        root.position.y = self.clip.info().floor.height_under(root.position);
        let undo = root.rotation.inverse();
        let relative = |place: Rigid, unit: f32| Rigid {
            position: undo * (place.position - root.position / unit),
            rotation: undo * place.rotation,
        };

        sample.body = Body { pelvis: relative(row.pelvis(), 1.0), hip_width: proportions.hip_width, ..Body::default() };
        let feet = row.grounding();
        sample.feet = [0, 1].map(|side| FootState {
            toes: feet.contacts[side],
            heel: feet.contacts[2 + side],
            support: feet.supports[side],
            ..FootState::default()
        });
        (sample.translations.0, sample.goals.0) = (None, None);
        if with_goals || self.first.pose.translations.is_some() {
            let row = Row::of(&self.clip, time_s);
            sample.translations.0 = self.first.pose.translations.map(|_| row.translations());
            sample.goals.0 = with_goals.then(|| Goals {
                trunk: Trunk { place: relative(row.body(), proportions.mass_height), scale: proportions.mass_height },
                ends: row.goals().map(|place| Goal { place, weight: self.first.pose.goals.is_some().into() }),
            });
        }
    }

    /// Inertialization run backwards from the seam needs no state, and so holds in reverse and after a seek.
    fn close_seam(&self, left_s: f32, seam_s: f32, sample: &mut Sample) {
        let [first, second, last_but_one, last] = &self.ends[usize::from(sample.goals.0.is_some())];
        let left = lanes::decay(V3::new(1.0, 0.0, 0.0), V3::new(0.0, 1.0, 0.0), left_s, seam_s).0;
        sample.add_change(last, first, left.x);
        if !self.ends_meet {
            // Contacts are flags at heart, and have no velocity to keep.
            let (feet, per_step) = (sample.feet, left.y * self.clip.info().rate.hertz() as f32);
            sample.add_change(second, first, per_step);
            sample.add_change(last_but_one, last, per_step);
            sample.feet = feet;
        }
    }
}

/// Each left footfall and the right one after it, or the time half-way to the next left one if there is none.
fn footfalls([left, right]: [Vec<f64>; 2], duration_s: f64) -> Vec<f64> {
    let stride = |(index, &start): (usize, &f64)| {
        let end = left.get(index + 1).copied().unwrap_or(left[0] + duration_s);
        let rights = right.iter().copied().chain(right.first().map(|first| first + duration_s));
        [start, rights.into_iter().find(|&time| time > start).filter(|&time| time < end).unwrap_or((start + end) / 2.0)]
    };
    left.iter().enumerate().flat_map(stride).collect()
}

fn completed(mut clip: MuscleClip) -> Result<MuscleClip, AnimatorError> {
    let first = clip.frame(0);
    if first.pose.pelvis.is_none() {
        clip = retarget::with_pelvis(&clip, &Rig::standard())?;
    }
    Ok(if first.grounding.is_none() { retarget::with_contacts(&clip, &Rig::standard(), None)? } else { clip })
}
