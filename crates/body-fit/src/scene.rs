//! Several characters that are fitted as one, and how they meet.

use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::Posed;
use muscle_space::Rig;

use crate::encounter::{Encounter, Meeting};
use crate::job::{Company, Freedom, Job};
use crate::measure::{Excess, SLIGHT_M};
use crate::{FitError, Fitted, Played, gaps};

/// An arm alone closes no wider gap than this, at human size.
const ARMS_REACH_M: f32 = 0.15;

/// One member of a scene, in motion.
#[derive(Clone, Copy, Debug)]
pub struct Actor<'a> {
    /// Its rig.
    pub rig: &'a Rig,
    /// Its shape.
    pub shape: &'a Shape,
    /// All of the scene's time.
    pub motion: &'a Motion,
    /// How far it goes for a leg length of its source's travel.
    pub unit_m: f32,
}

impl<'a> Actor<'a> {
    pub(crate) fn posed(&self, time_s: f32) -> Posed<'a> {
        let pose = self.motion.local_pose(self.rig.skeleton(), self.motion.rate().frames(time_s).round() as usize);
        Posed::new(self.shape, &self.rig.in_model_space(pose))
    }
}

/// What is wrong between the members of a scene. It is measured 24 times a second.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneFaults {
    /// For each of the encounter's [touches](Encounter::touches), the mean distance between the surfaces that should meet.
    pub gaps_m: Vec<f32>,
    /// The deepest that an arm, a trunk or a head is in a collider of another.
    pub inside: Excess,
    /// What must move in each sample to repair them.
    needs: Vec<Freedom>,
}

impl Encounter {
    /// The faults of its members as they move so.
    pub fn faults(&self, cast: &[Actor]) -> SceneFaults {
        let touches = self.touches();
        let (mut faults, mut sums) = (SceneFaults::default(), vec![(0.0, 0.0f32); touches.len()]);
        for sample in 0..self.sample_count() {
            let (time_s, mut need) = (sample as f32 * self.step_s, Freedom::None);
            let bodies = Vec::from_iter(cast.iter().map(|actor| actor.posed(time_s)));
            for members in self.pairs().flat_map(|[first, second]| [[first, second], [second, first]]) {
                let (pair, slight_m) = (members.map(|own| &bodies[own]), SLIGHT_M * cast[members[0]].shape.size());
                let mut include = |distance_m: f32, freedom| {
                    faults.inside.include(-distance_m, time_s);
                    need = need.max(if -distance_m > slight_m { freedom } else { Freedom::None });
                };
                gaps::each_arm_in_other(pair, 0.0, |own| include(own.distance_m, Freedom::Arms));
                gaps::each_core_in_other(pair, 0.0, |own| include(own.distance_m, Freedom::Whole));
            }
            let lasting =
                touches.iter().zip(&mut sums).filter(|((_, [from_s, to_s]), _)| (*from_s..=*to_s).contains(&time_s));
            for (&(Meeting { members, side, part }, _), (sum_m, count)) in lasting {
                let approaches = gaps::approaches(members.map(|own| &bodies[own]), side, part);
                let gap_m = approaches.iter().map(|near| near.distance_m).reduce(f32::min).unwrap_or(0.0);
                *sum_m += gap_m.abs();
                *count += 1.0;
                let is_far = gap_m > ARMS_REACH_M * cast[members[0]].shape.size();
                need = need.max(if is_far { Freedom::Whole } else { Freedom::Arms });
            }
            faults.needs.push(need);
        }
        faults.gaps_m = sums.into_iter().map(|(sum_m, count)| sum_m / count.max(1.0)).collect();
        faults
    }

    /// [`fit`](crate::fit) for all its members, with each other as further things to touch and to stay out of.
    ///
    /// They have been [shifted](Self::shifts), and have the same frames. None may be a loop, or keyed.
    pub fn fit<'a>(&'a self, cast: &[(Played<'a>, &'a Shape)]) -> Result<Vec<Fitted>, FitError> {
        let mut jobs = cast.iter().map(|(played, shape)| Job::new(played, shape)).collect::<Result<Vec<_>, _>>()?;
        let Some(&Job { nodes, samples, played, .. }) = jobs.first() else { return Ok(Vec::new()) };
        for (member, job) in jobs.iter_mut().enumerate() {
            let frames = job.played.motion.frame_count();
            if cast.len() != self.scales.len() || frames != played.motion.frame_count() {
                return Err(FitError::Cast);
            }
            job.nodes = nodes;
            job.samples = samples;
            job.company = Some(Company { encounter: self, member });
        }
        let actor =
            |job: &Job<'a>| Actor { rig: job.played.rig, shape: job.shape, motion: job.played.motion, unit_m: 0.0 };
        let needs = self.faults(&Vec::from_iter(jobs.iter().map(actor))).needs;
        let need = |sample| needs[self.sample_at(jobs[0].time_s(samples.frame(sample)))];
        let needs = Vec::from_iter((0..samples.count).map(need));
        crate::fit_all(jobs, &needs)
    }
}
