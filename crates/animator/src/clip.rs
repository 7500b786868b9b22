//! A muscle clip, made ready to play: its root motion, its footfalls and its seam.

use std::sync::Arc;

use anim_math::lanes::{self, V3};
use anim_math::{Rigid, Side, Vec3, rotation};
use clip_format::{Frame, Grounding, MuscleClip, Row, Unpacked};
use fearless_simd::Simd;
use muscle_space::{Muscle, Rig};
use skill_layers::Value;

use crate::AnimatorError;
use crate::landings::Landings;
use crate::root::{RootPath, RootStep};
use crate::sample::{FootState, Goal, Goals, Sample, Trunk};
use crate::span::Playhead;
use crate::span::Span;

/// A loop whose ends don't meet is led into its start over this long.
const SEAM_S: f64 = 0.25;
/// A foot that is down again sooner than this has only scuffed the floor, and taken no step.
const SHORTEST_SWING_S: f32 = 0.1;
/// Muscles that differ by less than this at the two ends do meet.
const MEETING: f32 = 0.02;

/// Unpacked, so many frames take up to 3.6 MB.
const MOST_UNPACKED_FRAMES: usize = 8000;

struct Keeping {
    unpacks: bool,
    smooths_root: bool,
}

/// A clip that any number of animators share. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Clip(Arc<Prepared>);

#[derive(Debug)]
struct Prepared {
    clip: MuscleClip,
    unpacked: Option<Unpacked>,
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
    /// How far each cycle goes up its own stairs, in leg lengths.
    climb: f32,
}

impl Clip {
    /// Loads a `.muscle` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, AnimatorError> {
        Self::new(MuscleClip::from_bytes(bytes)?)
    }

    /// A clip that lacks a pelvis or contacts, as Unity's do, is given those that it shows on a plain adult.
    ///
    /// It is unpacked once for all who play it, unless it is very long.
    pub fn new(clip: MuscleClip) -> Result<Self, AnimatorError> {
        let unpacks = clip.frame_count() <= MOST_UNPACKED_FRAMES;
        Self::prepared(clip, Keeping { unpacks, smooths_root: false })
    }

    /// For a clip that is seldom played. It takes a fraction of the memory, and somewhat more time in each tick.
    pub fn packed(clip: MuscleClip) -> Result<Self, AnimatorError> {
        Self::prepared(clip, Keeping { unpacks: false, smooths_root: false })
    }

    /// The memory that its poses take.
    pub fn size_in_memory(&self) -> usize {
        self.0.clip.size_in_memory() + self.0.unpacked.as_ref().map_or(0, Unpacked::size_in_memory)
    }

    /// With a root that goes smoothly, and leaves the body's sway in the pose. It is for steering, whose sets are
    /// large, and so stays packed.
    pub fn with_smooth_root(clip: MuscleClip) -> Result<Self, AnimatorError> {
        Self::prepared(clip, Keeping { unpacks: false, smooths_root: true })
    }

    /// Where the root is in the clip's own space, in leg lengths.
    pub fn root_at(&self, time_s: f64) -> Rigid {
        self.0.roots.at(Row::locate(&self.0.clip, time_s))
    }

    /// The root's step and turn over `span_s`, in leg lengths and in its heading at `from_s`.
    pub fn travel(&self, from_s: f64, span_s: f64, looping: bool) -> (Vec3, f32) {
        self.0.roots.travel(self.moment(from_s, looping), self.moment(from_s + span_s, looping))
    }

    fn prepared(clip: MuscleClip, Keeping { unpacks, smooths_root }: Keeping) -> Result<Self, AnimatorError> {
        let clip = completed(clip)?;
        let planted: Vec<[bool; 4]> = clip
            .frames()
            .map(|frame| frame.grounding.unwrap_or_default().contacts.map(|weight| weight > 0.5))
            .collect();
        let edges = |is_down: &dyn Fn([bool; 4]) -> bool| -> Vec<f64> {
            let swing = clip.info().rate.whole_frames(SHORTEST_SWING_S).max(1);
            let was_up =
                |frame: usize| !planted[frame.saturating_sub(swing)..frame].iter().any(|&flags| is_down(flags));
            let rising = (1..planted.len()).filter(|&frame| is_down(planted[frame]) && was_up(frame));
            // A loop's first frame follows its last.
            let on_seam = (is_down(planted[0]) && was_up(planted.len())).then_some(0.0);
            on_seam.into_iter().chain(rising.map(|frame| (frame as f64 - 0.5) / clip.info().rate.hertz())).collect()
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
        let prepared = Prepared {
            unpacked: unpacks.then(|| Unpacked::new(&clip)),
            first: clip.frame(0),
            duration_s: clip.duration_s(),
            landings: Landings::new(&clip, &planted, &roots),
            roots,
            named_events: named.map(|(index, event)| (index, event.time_s)).collect(),
            footfalls,
            footsteps,
            ends: Default::default(),
            ends_meet: true,
            climb: clip_edit::climb_of(&clip),
            clip,
        };
        let mut clip = Self(prepared.into());
        let (step_s, end_s) = (clip.0.clip.info().rate.time_s(1), clip.duration_s());
        let still = |time_s| Span { from_s: time_s, to_s: time_s, looping: false, mirror: false, speed: 0.0 };
        let ends = [false, true].map(|with_goals| {
            [0.0, step_s, end_s - step_s, end_s].map(|time_s| clip.played(&still(time_s), 0.0, with_goals))
        });
        let [first, .., last] = ends[0].each_ref().map(|sample| &sample.muscles.values);
        let ends_meet = Muscle::all().all(|muscle| (first[muscle.index()] - last[muscle.index()]).abs() < MEETING);
        if let Some(prepared) = Arc::get_mut(&mut clip.0) {
            prepared.ends = ends;
            prepared.ends_meet = ends_meet;
        }
        Ok(clip)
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
        self.velocity().norm()
    }

    /// The same with its direction.
    pub(crate) fn velocity(&self) -> Vec3 {
        self.0.roots.mean_velocity
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.0.clip.info().name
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

    pub(crate) fn roots(&self) -> &RootPath {
        &self.0.roots
    }

    pub(crate) fn hip_width(&self) -> f32 {
        self.0.first.pose.proportions.hip_width
    }

    #[inline(always)]
    pub(crate) fn moment(&self, time_s: f64, looping: bool) -> Playhead {
        let duration_s = self.duration_s();
        let loops = if looping && duration_s > 0.0 { (time_s / duration_s).floor() } else { 0.0 };
        let own_s = time_s - loops * duration_s;
        Playhead { loops, own_s, at: Row::locate(&self.0.clip, own_s) }
    }

    /// Writes a moment's muscles and contacts, and returns its pelvis as it is stored.
    #[inline(always)]
    pub(crate) fn decode(&self, simd: impl Simd, moment: Playhead, sample: &mut Sample) -> Rigid {
        let row = sample.muscles.decode(simd, &self.0.clip, self.0.unpacked.as_ref(), moment.at);
        let Grounding { contacts, supports } = row.grounding();
        for (side, foot) in sample.feet.iter_mut().enumerate() {
            let (toes, heel, support) = (contacts[side], contacts[2 + side], supports[side]);
            *foot = FootState { toes, heel, support, ..FootState::default() };
        }
        row.raw_pelvis()
    }

    /// Gives a sample that has its muscles, contacts and pelvis all else that the clip knows of the end of `span`.
    #[inline(always)]
    pub(crate) fn complete(&self, end: Playhead, span: &Span, with_goals: bool, sample: &mut Sample) {
        sample.translations.0 = None;
        sample.goals.0 = None;
        if with_goals || self.0.first.pose.translations.is_some() {
            self.0.add_rare_parts(end, with_goals, sample);
        }
        let (left_s, seam_s) = (self.duration_s() - end.own_s, SEAM_S.min(self.duration_s() / 2.0));
        if span.looping && left_s < seam_s {
            self.0.close_seam(left_s as f32, seam_s as f32, sample);
        }
        if self.0.climb != 0.0 && span.looping {
            sample.raise(self.0.climb * end.loops as f32);
        }
        self.0.landings.foretell(end.at, span, &mut sample.feet);
    }

    /// The mean time between footfalls, if it has any.
    pub(crate) fn step_s(&self) -> Option<f64> {
        (!self.0.footfalls.is_empty()).then(|| self.duration_s() / self.0.footfalls.len() as f64)
    }

    /// The time, looping, at which it has taken `steps` steps from a left footfall.
    #[inline(always)]
    pub(crate) fn time_at_step(&self, steps: f64) -> Option<f64> {
        let (falls, whole) = (&self.0.footfalls, steps.floor());
        let (&first, count) = (falls.first()?, falls.len() as f64);
        let loops = (whole / count).floor();
        let index = ((whole - loops * count) as usize).min(falls.len() - 1);
        let next = falls.get(index + 1).copied().unwrap_or(first + self.duration_s());
        Some(loops * self.duration_s() + falls[index] + (next - falls[index]) * (steps - whole))
    }
}

impl Prepared {
    fn add_rare_parts(&self, moment: Playhead, with_goals: bool, sample: &mut Sample) {
        let (row, pose) = (Row::of(&self.clip, moment.at), &self.first.pose);
        sample.translations.0 = pose.translations.map(|_| row.translations());
        sample.goals.0 = with_goals.then(|| {
            let (RootStep { position, heading, .. }, scale) =
                (self.roots.step(moment, moment), pose.proportions.mass_height);
            let root = Rigid { position: position / scale, rotation: rotation::about(Vec3::y(), heading) };
            let (body, undo) = (row.body(), root.rotation.inverse());
            let place = Rigid { position: undo * (body.position - root.position), rotation: undo * body.rotation };
            Goals {
                trunk: Trunk { place, scale },
                ends: row.goals().map(|place| Goal { place, weight: pose.goals.is_some().into() }),
            }
        });
    }

    /// Inertialization run backwards from the seam needs no state, and so holds in reverse and after a seek.
    fn close_seam(&self, left_s: f32, seam_s: f32, sample: &mut Sample) {
        let [first, second, last_but_one, last] = &self.ends[usize::from(sample.goals.0.is_some())];
        let left = lanes::decay(V3::new(1.0, 0.0, 0.0), V3::new(0.0, 1.0, 0.0), left_s, seam_s).0;
        sample.add_change(last, first, left.x);
        sample.raise(self.climb * left.x);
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
        clip = clip_edit::with_pelvis(&clip, &Rig::standard())?;
    }
    Ok(if first.grounding.is_none() { clip_edit::with_contacts(&clip, &Rig::standard(), None)? } else { clip })
}
