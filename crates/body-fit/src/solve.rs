//! Gauss-Newton over time. Neighbouring nodes are tied by velocity and acceleration, since solving each alone jitters.

use std::ops::Range;

use anim_math::{Vec3, curve, filter};

use crate::hinges::{ARM_UNKNOWNS, Bent, MOVE, Offsets, UNKNOWNS};
use crate::job::{Freedom, Job};
use crate::moment::Moment;
use crate::script::Cue;
use crate::spans::{self, TIED, Window};
use crate::system::System;
use crate::terms::{Still, Terms};

/// An offset's velocity and acceleration count as much as the offset that they would make in these times.
const VELOCITY_S: f32 = 0.2;
const ACCELERATION_S2: f32 = 0.05;

/// The terms' strength in the first rounds. It is 1 from there on.
const RAMP: [f32; 4] = [0.03, 0.1, 0.25, 0.5];
const MOST_ROUNDS: usize = 18;
/// A node has settled when no unknown has changed by this much in it, or within this time of it.
const SETTLED_STEP: f32 = 0.01;
const RESTLESS_S: f32 = 0.2;
/// How dear a step is in the first round, and how much dearer in each after it. That stills what would go to and fro.
const DAMPING: f32 = 0.2;
const DAMPING_GROWTH: f32 = 1.12;
/// Two who both step out of each other overshoot, and so are stilled sooner.
const SCENE_DAMPING_GROWTH: f32 = 1.2;
/// What holds an unknown that is not free.
const FIXED: f32 = 1e5;
/// A loop's two ends see so far past its seam, and are brought together over as long.
const SEAM_S: f32 = 0.6;

/// For each job, the offsets of every node, and of one more at each end, by which the ends are interpolated.
///
/// The jobs are solved as one, and so have the same nodes. `needs` are those of each one's samples.
pub(crate) fn over_clip(jobs: &[Job], needs: &[Vec<Freedom>]) -> Vec<Vec<Offsets>> {
    let (first, last) = (&jobs[0], jobs[0].nodes.count - 1);
    // A loop is solved with some of the cycle before it and of the one after, so that its two ends come out alike.
    let lead = if first.played.cycle.is_some() { first.nodes.steps_in(SEAM_S).min(last) } else { 0 };
    let own: Vec<usize> = (last - lead..last).chain(0..=last).chain(1..=lead).collect();
    let freest = |&node: &usize| jobs.iter().map(|job| job.freedoms[node]).fold(Freedom::None, Freedom::max);
    let ends = Vec::from_iter(jobs.iter().zip(needs).map(|(job, needs)| pinned_ends(job, needs)));
    let pinned = |job: usize, node: usize| ends[job].iter().find(|(end, _)| *end == node).map(|&(_, offsets)| offsets);
    let start = |job| Vec::from_iter(own.iter().map(|&node| pinned(job, node).unwrap_or_else(Offsets::zeros)));
    let mut offsets = Vec::from_iter((0..jobs.len()).map(start));
    for Window { nodes, free } in spans::windows(first, &Vec::from_iter(own.iter().map(freest))) {
        let members = jobs.iter().zip(&mut offsets).enumerate().map(|(member, (job, offsets))| {
            let node = |index: usize| {
                let is_free = free.contains(&index) && pinned(member, own[index]).is_none();
                Node::new(job, own[index], if is_free { job.freedoms[own[index]] } else { Freedom::None })
            };
            Member { job, nodes: nodes.clone().map(node).collect(), offsets: &mut offsets[nodes.clone()] }
        });
        solve(&mut Vec::from_iter(members));
    }
    jobs.iter().zip(&mut offsets).map(|(job, offsets)| with_ends(job, &mut offsets[lead..=lead + last], lead)).collect()
}

/// The nodes that depend on their own poses alone, with their offsets.
fn pinned_ends(job: &Job, needs: &[Freedom]) -> Vec<(usize, Offsets)> {
    if !job.pins_ends() {
        return Vec::new();
    }
    let (first, last) = (alone(job, 0, needs[0]), job.nodes.count - 1);
    vec![(0, first), (last, if job.ends_nearly_meet() { first } else { alone(job, last, needs[needs.len() - 1]) })]
}

/// With a node beyond each end. A loop's ends are brought together over `seam` nodes.
fn with_ends(job: &Job, offsets: &mut [Offsets], seam: usize) -> Vec<Offsets> {
    let last = offsets.len() - 1;
    let inner = 1.min(last);
    let beyond = match job.played.cycle {
        Some(cycle) => {
            filter::close_gap(offsets, offsets[last] - a_cycle_later(offsets[0], cycle), seam);
            [a_cycle_later(offsets[last - inner], cycle.inverse()), a_cycle_later(offsets[inner], cycle)]
        }
        None => [offsets[0] * 2.0 - offsets[inner], offsets[last] * 2.0 - offsets[last - inner]],
    };
    [&beyond[..1], offsets, &beyond[1..]].concat()
}

/// The offsets of a node as if there were no others.
fn alone(job: &Job, node: usize, need: Freedom) -> Offsets {
    let mut offsets = [Offsets::zeros()];
    solve(&mut [Member { job, nodes: vec![Node::new(job, node, need.max(spans::least(job)))], offsets: &mut offsets }]);
    offsets[0]
}

/// Only the body's move is along the world's axes, and so turns with a loop.
pub(crate) fn a_cycle_later(mut offsets: Offsets, cycle: anim_math::Rigid) -> Offsets {
    let turned = cycle.rotation * offsets.fixed_rows::<3>(MOVE).into_owned();
    offsets.fixed_rows_mut::<3>(MOVE).copy_from(&turned);
    offsets
}

struct Node<'a> {
    moment: Moment<'a>,
    cues: Vec<Cue>,
    freedom: Freedom,
    /// A node beyond the motion has no terms, and only carries on from its neighbours.
    is_seen: bool,
}

impl<'a> Node<'a> {
    fn new(job: &Job<'a>, node: usize, freedom: Freedom) -> Self {
        let moment = job.moment(job.nodes.frame(node));
        let cues = job.script.cues(job.time_s(moment.frame), job.nodes.step_s / 2.0, &moment.source);
        // In a motion that is shorter than a step, the nodes beyond it are all that see it.
        Self { moment, cues, freedom, is_seen: job.nodes.is_within(node) || job.nodes.count <= 3 }
    }
}

/// One character's part of a window.
struct Member<'a> {
    job: &'a Job<'a>,
    nodes: Vec<Node<'a>>,
    offsets: &'a mut [Offsets],
}

/// Most of a window settles in a few rounds, and the later ones are spent only on the rest. A node is let go of
/// gradually, since a threshold would turn a trifle into a step more or less.
///
/// In a round each member takes its step against the others as they were, so that none has the last word.
fn solve(members: &mut [Member]) {
    let count = members[0].nodes.len();
    let is_free = |node: usize| f32::from(members.iter().any(|member| member.nodes[node].freedom > Freedom::None));
    let are_free = Vec::from_iter((0..count).map(is_free));
    let (mut unrest, mut damping) = (are_free.clone(), DAMPING);
    for strength in RAMP.into_iter().chain([1.0; MOST_ROUNDS - RAMP.len()]) {
        let mut steps = vec![0.0; count];
        let dampings: Vec<f32> = unrest.iter().map(|unrest| (damping / unrest).min(FIXED)).collect();
        for free in filter::runs(&Vec::from_iter(dampings.iter().map(|&damping| damping < FIXED))) {
            let tied = free.start.saturating_sub(TIED)..(free.end + TIED).min(count);
            let free = free.start - tied.start..free.end - tied.start;
            let bents = members.iter().map(|Member { job, nodes, offsets }| {
                Vec::from_iter(tied.clone().map(|node| job.hinges.bend(&nodes[node].moment, &offsets[node])))
            });
            let bents = Vec::from_iter(bents);
            for (member, Member { job, nodes, offsets }) in members.iter_mut().enumerate() {
                let (nodes, dampings) = (&nodes[tied.clone()], &dampings[tied.clone()]);
                let round = Round { job, nodes, bents: &bents, member, free: free.clone(), strength, dampings };
                let taken = round.system(&offsets[tied.clone()]).step(&mut offsets[tied.clone()]);
                steps[tied.clone()].iter_mut().zip(taken).for_each(|(step, taken)| *step += taken);
            }
        }
        if strength == 1.0 {
            let near = filter::dilate(&steps, members[0].job.nodes.steps_in(RESTLESS_S));
            let still_moves = |step| curve::smoothstep(SETTLED_STEP / 4.0, SETTLED_STEP, step);
            unrest = are_free.iter().zip(near).map(|(is_free, step)| is_free * still_moves(step)).collect();
        }
        damping *= if members.len() > 1 { SCENE_DAMPING_GROWTH } else { DAMPING_GROWTH };
    }
}

/// One step of Gauss-Newton for neighbouring nodes.
struct Round<'a> {
    job: &'a Job<'a>,
    nodes: &'a [Node<'a>],
    /// Each member's body at those nodes, and which of them it is.
    bents: &'a [Vec<Bent<'a>>],
    member: usize,
    /// The others stay as they are.
    free: Range<usize>,
    strength: f32,
    dampings: &'a [f32],
}

impl Round<'_> {
    fn freedom(&self, node: usize) -> Freedom {
        if self.free.contains(&node) { self.nodes[node].freedom } else { Freedom::None }
    }

    fn system(&self, offsets: &[Offsets]) -> System {
        let Self { job, nodes, strength, .. } = *self;
        let is_whole = self.free.clone().any(|node| self.freedom(node) == Freedom::Whole);
        let mut system = System::new(nodes.len(), if is_whole { UNKNOWNS } else { ARM_UNKNOWNS });
        let mut before: Option<&Bent> = None;
        for (index, node) in nodes.iter().enumerate() {
            if !node.is_seen {
                continue;
            }
            let cast = &Vec::from_iter(self.bents.iter().map(|bents| &bents[index]));
            // An animator's trunk and legs don't give way for the sake of the arms.
            let moved_by_arms = if job.pins_ends() { ARM_UNKNOWNS } else { UNKNOWNS };
            let (moment, cues, bent) = (&node.moment, &node.cues[..], cast[self.member]);
            if self.freedom(index) >= Freedom::Arms {
                let equations = &mut |slopes: &Offsets, residual| {
                    let mut slopes = *slopes;
                    slopes.as_mut_slice()[moved_by_arms..].fill(0.0);
                    system.add(index, &[&slopes], residual);
                };
                Terms { job, moment, cues, bent, cast, strength, equations }.add_for_arms(&offsets[index]);
            }
            if self.freedom(index) == Freedom::Whole {
                let equations = &mut |slopes: &Offsets, residual| system.add(index, &[slopes], residual);
                Terms { job, moment, cues, bent, cast, strength, equations }.add_for_body(&offsets[index]);
            }
            if let Some(before) = before {
                hold_still(job, &nodes[index - 1..=index], [before, bent], strength, |slopes, residual| {
                    system.add(index - 1, slopes, residual);
                });
            }
            before = Some(bent);
        }
        self.add_stiffness(&mut system, offsets);
        system
    }

    /// Keeps the offsets small and smooth, and those that are not free as they are.
    fn add_stiffness(&self, system: &mut System, offsets: &[Offsets]) {
        let step_s = self.job.nodes.step_s;
        let (velocity, acceleration) = (VELOCITY_S / step_s, ACCELERATION_S2 / step_s.powi(2));
        let stencils: [&[f32]; 3] =
            [&[1.0], &[-velocity, velocity], &[acceleration, -2.0 * acceleration, acceleration]];
        for node in 0..self.nodes.len() {
            let free = match self.freedom(node) {
                Freedom::None => 0,
                Freedom::Arms => ARM_UNKNOWNS,
                Freedom::Whole => UNKNOWNS,
            };
            for (unknown, &stiffness) in self.job.hinges.stiffness[..system.width].iter().enumerate() {
                system.add_in_time(
                    node,
                    unknown,
                    &[1.0],
                    if unknown < free { self.dampings[node] } else { FIXED },
                    0.0,
                );
                for stencil in stencils.into_iter().filter(|stencil| node + stencil.len() <= self.nodes.len()) {
                    let residual = stencil.iter().zip(&offsets[node..]).map(|(share, own)| share * own[unknown]).sum();
                    system.add_in_time(node, unknown, stencil, stiffness, residual);
                }
            }
        }
    }
}

/// What supports the body in two neighbouring nodes is at the same place in both, or goes as far as the source's does.
fn hold_still(job: &Job, pair: &[Node], bent: [&Bent; 2], strength: f32, mut add: impl FnMut(&[&Offsets], f32)) {
    let [from_s, to_s] = [0, 1].map(|node| job.time_s(pair[node].moment.frame));
    for cue in &pair[1].cues {
        let shared = (cue.touch.end_s.min(to_s) - cue.touch.start_s.max(from_s)) / (to_s - from_s).max(1e-6);
        let Some(Still { bone, directions, weight }) = Still::of(cue).filter(|_| shared > 0.0) else { continue };
        let (step, firmness) = match [0, 1].map(|node| pair[node].moment.source.skin.as_ref()) {
            [Some(from), Some(to)] if cue.is_of_skin => {
                let kind = (cue.touch.part, cue.touch.on);
                let Some((from, to)) = from.nearness(kind).zip(to.nearness(kind)) else { continue };
                ((to.place - from.place) * job.played.rig.leg_length_m(), (from.firmness * to.firmness).powi(2))
            }
            _ => (Vec3::zeros(), shared.powi(4)),
        };
        let weight = weight * strength * firmness / (job.nodes.step_s * job.shape.size());
        let [from, to] = bent.map(|bent| bent.posed.bone(bone).position);
        for direction in directions.iter().map(|direction| direction * weight) {
            add(
                &[&bent[0].push(bone, from, -direction), &bent[1].push(bone, to, direction)],
                (to - from - step).dot(&direction),
            );
        }
    }
}
