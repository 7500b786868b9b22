//! A muscle clip, made ready to play: its root motion, its footfalls and its seam.

use std::sync::Arc;

use anim_math::lanes::{self, V3};
use anim_math::nalgebra::{Complex, Vector2};
use anim_math::{Rigid, Vec3, rotation};
use clip_format::{ClipBuilder, Frame, MuscleClip};
use muscle_space::{Placement, Posture, Rig};
use retarget::RootParts;
use skill_layers::Value;

use crate::AnimatorError;
use crate::sample::{FAR_CONTACT_S, Sample};

/// A loop whose ends don't meet is led into its start over this long.
const SEAM_S: f64 = 0.25;
/// Muscles that differ by less than this at the two ends do meet.
const MEETING: f32 = 0.02;

/// A place on the ground in leg lengths, with a heading that is not wrapped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Root {
    /// z + ix, so that a heading is a multiplication.
    place: Complex<f64>,
    pub heading: f64,
}

fn facing(heading: f64) -> Complex<f64> {
    Complex::new(libm::cos(heading), libm::sin(heading))
}

impl Root {
    pub(crate) fn position(self) -> Vec3 {
        Vec3::new(self.place.im as f32, 0.0, self.place.re as f32)
    }

    fn then(self, step: Self) -> Self {
        Self { place: self.place + facing(self.heading) * step.place, heading: self.heading + step.heading }
    }

    fn inverse(self) -> Self {
        Self { place: -facing(-self.heading) * self.place, heading: -self.heading }
    }

    /// The step taken `times` times, which is a geometric series.
    fn repeated(self, times: f64) -> Self {
        let half = self.heading / 2.0;
        let sum = if facing(half).im.abs() < 1e-9 {
            times.into()
        } else {
            facing(half * (times - 1.0)) * facing(half * times).im / facing(half).im
        };
        Self { place: self.place * sum, heading: self.heading * times }
    }
}

/// A clip that any number of animators share. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Clip(Arc<Prepared>);

#[derive(Debug)]
struct Prepared {
    clip: MuscleClip,
    roots: Vec<(Vector2<f32>, f32)>,
    /// When each foot's toes come down.
    landings: [Vec<f64>; 2],
    /// Left and right in turn, from a left one, over one cycle.
    footfalls: Vec<f64>,
    /// The first two frames and the last two, plain and mirrored.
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
        let clip = completed(clip)?;
        let (mut roots, mut planted) = (Vec::<(Vector2<f32>, f32)>::new(), Vec::new());
        for frame in clip.frames() {
            let previous = roots.last().map(|root| root.1);
            let root = retarget::root_of(&frame.pose, RootParts::default(), previous);
            roots.push((
                root.position.xz(),
                rotation::unwrap(rotation::heading(root.rotation), previous.unwrap_or(0.0)),
            ));
            planted.push(frame.grounding.unwrap_or_default().contacts.map(|weight| weight > 0.5));
        }
        let edges = |is_down: &dyn Fn([bool; 4]) -> bool| -> Vec<f64> {
            let rising = (1..planted.len()).filter(|&frame| is_down(planted[frame]) && !is_down(planted[frame - 1]));
            rising.map(|frame| (frame as f64 - 0.5) / clip.info().rate.hertz()).collect()
        };
        let landings = [0, 1].map(|side| edges(&|flags| flags[side]));
        let footfalls = footfalls([0, 1].map(|side| edges(&|flags| flags[side] || flags[2 + side])), clip.duration_s());

        let mut prepared = Prepared { clip, roots, landings, footfalls, ends: Default::default(), ends_meet: true };
        let (step_s, end_s) = (prepared.clip.info().rate.time_s(1), prepared.clip.duration_s());
        prepared.ends = [false, true]
            .map(|mirror| [0.0, step_s, end_s - step_s, end_s].map(|time_s| prepared.sample(time_s, mirror)));
        let [first, .., last] = prepared.ends[0];
        let pairs = first
            .muscles
            .into_iter()
            .zip(last.muscles)
            .flat_map(|(first, last)| first.values.into_iter().zip(last.values));
        prepared.ends_meet = pairs.into_iter().all(|(first, last)| (first - last).abs() < MEETING);
        Ok(Self(prepared.into()))
    }

    /// The muscle clip inside.
    pub fn muscle_clip(&self) -> &MuscleClip {
        &self.0.clip
    }

    /// The time from its first frame to its last.
    pub fn duration_s(&self) -> f64 {
        self.0.clip.duration_s()
    }

    /// How many whole loops lie before `time_s`, and the time in the clip.
    fn locate(&self, time_s: f64, looping: bool) -> (f64, f64) {
        let duration_s = self.duration_s();
        if looping && duration_s > 0.0 {
            (time_s.div_euclid(duration_s), time_s.rem_euclid(duration_s))
        } else {
            (0.0, time_s.clamp(0.0, duration_s))
        }
    }

    /// The pose at `time_s`, relative to its root, for playing at `speed`.
    pub(crate) fn sample(&self, time_s: f64, looping: bool, mirror: bool, speed: f64) -> Sample {
        let (own, duration_s) = (self.locate(time_s, looping).1, self.duration_s());
        let mut sample = self.0.sample(own, mirror);
        let (left_s, seam_s) = (duration_s - own, SEAM_S.min(duration_s / 2.0));
        if looping && left_s < seam_s {
            // Inertialization run backwards from the seam needs no state, and so holds in reverse and after a seek.
            let [first, second, last_but_one, last] = &self.0.ends[usize::from(mirror)];
            let left = lanes::decay(V3::new(1.0, 0.0, 0.0), V3::new(0.0, 1.0, 0.0), left_s as f32, seam_s as f32).0;
            let (per_step, ends) =
                (left.y * self.0.clip.info().rate.hertz() as f32 * f32::from(!self.0.ends_meet), sample.ends);
            sample.add_change(last, first, left.x);
            sample.add_change(second, first, per_step);
            sample.add_change(last_but_one, last, per_step);
            // Contacts are flags at heart, and have no velocity to keep.
            for (limb, (end, mut plain)) in sample.ends.iter_mut().zip(ends).enumerate() {
                plain.add_change(&last.ends[limb], &first.ends[limb], left.x);
                *end = crate::sample::End { goal: end.goal, ..plain };
            }
        }
        for side in 0..2 {
            let landings = &self.0.landings[side ^ usize::from(mirror)];
            let next = landings.get(landings.partition_point(|&landing| landing < own)).copied();
            let next = next.or_else(|| landings.first().filter(|_| looping).map(|first| first + duration_s));
            sample.ends[side].next_contact_s = next
                .filter(|_| speed > 0.0)
                .map_or(FAR_CONTACT_S, |next| (((next - own) / speed) as f32).min(FAR_CONTACT_S));
        }
        sample
    }

    /// The root's motion from one time to another, in its own heading at the first.
    pub(crate) fn travel(&self, from_s: f64, to_s: f64, looping: bool, mirror: bool) -> Root {
        let ((from_loop, from_s), (to_loop, to_s)) = (self.locate(from_s, looping), self.locate(to_s, looping));
        let since_start = |time_s| self.0.root(0.0).inverse().then(self.0.root(time_s));
        let step = since_start(from_s)
            .inverse()
            .then(since_start(self.duration_s()).repeated(to_loop - from_loop))
            .then(since_start(to_s));
        if mirror { Root { place: step.place.conj(), heading: -step.heading } } else { step }
    }

    /// The mean time between footfalls, if it has any.
    pub(crate) fn step_s(&self) -> Option<f64> {
        (!self.0.footfalls.is_empty()).then(|| self.duration_s() / self.0.footfalls.len() as f64)
    }

    /// The time, looping, at which it has taken `steps` steps from a left footfall.
    pub(crate) fn time_at_step(&self, steps: f64) -> Option<f64> {
        let (falls, whole) = (&self.0.footfalls, steps.floor());
        let count = (!falls.is_empty()).then_some(falls.len() as f64)?;
        let at = |step: f64| {
            step.div_euclid(count) * self.duration_s() + falls[(step.rem_euclid(count) as usize).min(falls.len() - 1)]
        };
        Some(at(whole) + (at(whole + 1.0) - at(whole)) * (steps - whole))
    }
}

impl Prepared {
    fn root(&self, time_s: f64) -> Root {
        let at = (time_s * self.clip.info().rate.hertz()).max(0.0);
        let [from, to] = [0, 1].map(|next| self.roots[(at as usize + next).min(self.roots.len() - 1)]);
        let mix = |from: f32, to: f32| f64::from(from) + f64::from(to - from) * at.fract();
        Root { place: Complex::new(mix(from.0.y, to.0.y), mix(from.0.x, to.0.x)), heading: mix(from.1, to.1) }
    }

    fn sample(&self, time_s: f64, mirror: bool) -> Sample {
        let (mut frame, root) = (Frame::default(), self.root(time_s));
        self.clip.sample(time_s, &mut frame);
        frame.pose.stand_on(&self.clip.info().floor);
        frame.pose.carry(
            Rigid { position: root.position(), rotation: rotation::about(Vec3::y(), root.heading as f32) }.inverse(),
        );
        if mirror {
            (frame.pose, frame.grounding) =
                (frame.pose.mirrored(), frame.grounding.map(clip_format::Grounding::mirrored));
        }
        Sample::new(&frame)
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
        let (rig, mut posture, mut builder) =
            (Rig::standard(), Posture::default(), ClipBuilder::like(&clip, clip.info().clone()));
        for mut frame in clip.frames() {
            rig.play(&frame.pose, Placement::CentreOfMass, &mut posture);
            (frame.pose.pelvis, frame.pose.proportions) = (rig.extract(&posture).pelvis, rig.proportions());
            builder.push(&frame);
        }
        clip = builder.finish()?;
    }
    Ok(if first.grounding.is_none() { retarget::with_contacts(&clip, &Rig::standard(), None)? } else { clip })
}
