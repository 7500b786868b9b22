//! Where the characters of a scene stand. Each one's travel goes by its own legs, which would part them.
//!
//! One small least-squares solve gives each a smooth shift over the floor. The feet are planted after it, so strides
//! absorb that. Every term is stated by the error that counts as one, at human size.

use anim_math::banded::Banded;
use anim_math::{HUMAN_LEG_M, Quat, Rigid, Side, Vec3, curve, filter, horizontal, normalize_or};
use body_shape::surface::{BODY_BONES, Posed};
use clip_format::BodyPart;
use muscle_space::Bone;

use crate::Actor;
use crate::encounter::{Encounter, Meeting};
use crate::figure::Figure;
use crate::gaps::{self, Approach};
use crate::reaching::Reaching;

mod error {
    /// Of a shift from the one that would keep the whole scene's proportions.
    pub(super) const SHIFT_M: f32 = 30.0;
    /// Of a shift's speed: on the spot, and as a share of the character's own.
    pub(super) const SPEED_M_S: f32 = 0.03;
    pub(super) const STRIDE: f32 = 0.25;
    pub(super) const ACCELERATION_M_S2: f32 = 0.3;
    /// Of the way between two that are near each other, and between a hand and what it touches.
    pub(super) const DISTANCE_M: f32 = 0.25;
    pub(super) const TOUCH_M: f32 = 0.08;
    /// Past a limit.
    pub(super) const OUT_OF_REACH_M: f32 = 0.03;
    pub(super) const ON_FOOT_M: f32 = 0.03;
    pub(super) const IN_TRUNK_M: f32 = 0.008;
}

/// One node for so many of an encounter's samples.
const SAMPLES_A_NODE: usize = 2;
/// The trunks are looked at so often, and after each look the limits that hold are found in so many solves.
const LOOKS: usize = 4;
const SOLVES: usize = 4;
/// An arm reaches with this share of its length.
const REACH: f32 = 0.9;
/// Nobody stoops to a touch by more than this share of its height at the shoulder.
const DEEPEST_STOOP: f32 = 0.3;
/// Room between two trunks, for the breath and for what lies between the nodes.
const MARGIN_M: f32 = 0.015;

/// What is wanted of the first member's shift less the second's, along a direction.
#[derive(Clone, Copy)]
struct Wish {
    node: usize,
    members: [usize; 2],
    direction: Vec3,
    length_m: f32,
    error_m: f32,
    /// Whether more is as good.
    is_least: bool,
}

struct Placing<'a> {
    encounter: &'a Encounter,
    cast: &'a [Actor<'a>],
    step_s: f32,
    /// The scene's metres for one of the encounter's, and the mean size of its characters.
    scale: f32,
    size: f32,
    wishes: Vec<Wish>,
    /// For each node and member: its hips as played, and its shift.
    hips: Vec<Vec<Vec3>>,
    shifts: Vec<Vec<Vec3>>,
}

impl Encounter {
    /// Gives up the touches that no step and no stoop would bring in reach. `cast` is as each is played alone.
    pub fn give_up_out_of_reach(&mut self, cast: &[Actor]) {
        self.keep_touches(|Meeting { members, side, part }, time_s| {
            let figures = members.map(|member| Figure::of_character(&cast[member].posed(time_s)));
            let (ends, reach_m) = span(&figures, side, part, figures[1].core(part).at(0.5));
            let highest_m = figures.iter().map(|own| own.at(Bone::LeftUpperArm).y).fold(0.0, f32::max);
            (ends[1].y - ends[0].y).abs() < reach_m + DEEPEST_STOOP * highest_m
        });
    }

    /// For each member, how far it must be moved over the floor in each frame. `cast` is as each is played alone.
    pub fn shifts(&self, cast: &[Actor]) -> Vec<Vec<Vec3>> {
        let mean = |of: fn(&Actor) -> f32| filter::mean(cast.iter().map(of)).unwrap_or(1.0);
        let count = (self.sample_count() - 1).div_ceil(SAMPLES_A_NODE) + 1;
        let mut placing = Placing {
            encounter: self,
            cast,
            step_s: self.step_s * SAMPLES_A_NODE as f32,
            scale: mean(|actor| actor.rig.size()),
            size: mean(|actor| actor.shape.size()),
            wishes: Vec::new(),
            hips: Vec::new(),
            shifts: vec![vec![Vec3::zeros(); cast.len()]; count],
        };
        (0..count).for_each(|node| placing.add_wishes(node));
        placing.solve();
        for _ in 0..LOOKS {
            (0..count).for_each(|node| placing.part_trunks(node));
            (0..SOLVES).for_each(|_| placing.solve());
        }
        let frames = |(member, Actor { motion, .. }): (usize, &Actor)| {
            let own = Vec::from_iter(placing.shifts.iter().map(|shifts| shifts[member]));
            let shift = |frame| curve::catmull_rom(&own, motion.rate().time_s(frame) / f64::from(placing.step_s));
            Vec::from_iter((0..motion.frame_count()).map(|frame| shift(frame).unwrap_or_default()))
        };
        cast.iter().enumerate().map(frames).collect()
    }
}

impl<'a> Placing<'a> {
    fn time_s(&self, node: usize) -> f32 {
        node as f32 * self.step_s
    }

    fn add_wishes(&mut self, node: usize) {
        let (encounter, time_s) = (self.encounter, self.time_s(node));
        let bodies = Vec::from_iter(self.cast.iter().map(|actor| actor.posed(time_s)));
        let (sample, sources) = (encounter.sample_at(time_s), encounter.figures_at(time_s));
        self.hips.push(bodies.iter().map(|body| horizontal(body.bone(Bone::Hips).position)).collect());
        for members in encounter.pairs() {
            let nearness = encounter.nearness(sample, members);
            if nearness > 0.0 {
                let played = self.hips[node][members[0]] - self.hips[node][members[1]];
                let way = encounter.between(sample, members) * self.scale - played;
                self.wish_for(node, members, way, error::DISTANCE_M / nearness);
                self.part_feet(node, members, members.map(|own| &bodies[own]), members.map(|own| &sources[own]));
            }
        }
        for (Meeting { members, side, part }, cue) in encounter.cues(time_s) {
            let reaching = Reaching {
                bodies: members.map(|own| &bodies[own]),
                sources: members.map(|own| &sources[own]),
                side,
                part,
            };
            let [palm, place] = reaching.palm_and_place(reaching.outward(Quat::identity()), cue.gap_m * self.size);
            self.wish_for(node, members, place - palm, error::TOUCH_M / cue.weight);
            self.bring_in_reach(node, members, &reaching, place, cue.weight);
        }
    }

    fn wish_for(&mut self, node: usize, members: [usize; 2], way: Vec3, error_m: f32) {
        for direction in [Vec3::x(), Vec3::z()] {
            self.wishes.push(Wish {
                node,
                members,
                direction,
                length_m: way.dot(&direction),
                error_m,
                is_least: false,
            });
        }
    }

    /// What is high or low for an arm must be nearer to it.
    fn bring_in_reach(&mut self, node: usize, members: [usize; 2], reaching: &Reaching, place: Vec3, weight: f32) {
        let (ends, arms_m) = span(&reaching.bodies.map(Figure::of_character), reaching.side, reaching.part, place);
        let (way, reach_m) = (ends[1] - ends[0], REACH * arms_m);
        let over_floor_m = (reach_m.powi(2) - way.y.powi(2)).max((0.4 * reach_m).powi(2)).sqrt();
        let now = horizontal(way) - self.source_way(node, members);
        let direction = normalize_or(now, Vec3::z());
        let (length_m, error_m) = (horizontal(way).dot(&direction) - over_floor_m, error::OUT_OF_REACH_M / weight);
        self.wishes.push(Wish { node, members, direction, length_m, error_m, is_least: true });
    }

    /// The shift of the first from the second that would have them stand as their sources do.
    fn source_way(&self, node: usize, members: [usize; 2]) -> Vec3 {
        let wanted = self.encounter.between(self.encounter.sample_at(self.time_s(node)), members) * self.scale;
        wanted - (self.hips[node][members[0]] - self.hips[node][members[1]])
    }

    /// Two shoes stay on the sides of each other that they have in the source.
    fn part_feet(&mut self, node: usize, members: [usize; 2], bodies: [&Posed; 2], sources: [&Figure; 2]) {
        const NEAR_M: f32 = 0.45;
        const LIFTED_M: f32 = 0.2;
        for sides in Side::BOTH.into_iter().flat_map(|own| Side::BOTH.map(|other| [own, other])) {
            let [own, other] = [0, 1].map(|body| {
                let [.., ankle, toes] = Bone::leg(sides[body]).map(|bone| sources[body].at(bone));
                // A source without toes has them at the origin.
                if (toes - ankle).norm() < NEAR_M { ankle.lerp(&toes, 0.5) } else { ankle }
            });
            if (own - other).norm() > NEAR_M || own.y.max(other.y) > LIFTED_M {
                continue;
            }
            let direction = normalize_or(horizontal(own - other), Vec3::x());
            let [own_end, other_end] = [(0, -direction), (1, direction)].map(|(body, towards)| {
                let shoe = bodies[body].patches().iter().filter(|patch| gaps::is_of_shoe(patch, sides[body]));
                let points = shoe.flat_map(|patch| &patch.points).map(|point| bodies[body].point(point).dot(&towards));
                points.reduce(f32::max)
            });
            if let Some((own_m, other_m)) = own_end.zip(other_end) {
                let (length_m, error_m) = (own_m + other_m, error::ON_FOOT_M);
                self.wishes.push(Wish { node, members, direction, length_m, error_m, is_least: true });
            }
        }
    }

    /// Where two trunks are in each other as they stand now, they are wished apart the way that their sources are.
    fn part_trunks(&mut self, node: usize) {
        let (encounter, time_s) = (self.encounter, self.time_s(node));
        let (sample, shifts) = (encounter.sample_at(time_s), &self.shifts[node]);
        for members in encounter.pairs().filter(|&members| encounter.nearness(sample, members) > 0.5) {
            let middle = |member: usize| encounter.figures_at(time_s)[member].core(BodyPart::Chest).at(0.5);
            let direction = normalize_or(horizontal(middle(members[0]) - middle(members[1])), Vec3::z());
            let [own, other] = members.map(|member| {
                let shift = Rigid { position: shifts[member], ..Rigid::default() };
                self.cast[member].posed(time_s).moved(&[shift; BODY_BONES])
            });
            let mut depth_m = 0.0f32;
            for (bodies, out) in [([&own, &other], direction), ([&other, &own], -direction)] {
                gaps::each_core_in_other(bodies, 0.0, |Approach { solid, point, .. }| {
                    depth_m = depth_m.max(bodies[1].exit_along(solid, point, out).unwrap_or(0.0));
                });
            }
            if depth_m > 0.0 {
                let length_m =
                    (shifts[members[0]] - shifts[members[1]]).dot(&direction) + depth_m + MARGIN_M * self.size;
                self.wishes.push(Wish {
                    node,
                    members,
                    direction,
                    length_m,
                    error_m: error::IN_TRUNK_M,
                    is_least: true,
                });
            }
        }
    }

    fn solve(&mut self) {
        let (count, width) = (self.shifts.len(), 2 * self.cast.len());
        let (mut matrix, mut values) = (Banded::<f64, 4>::new(count * width, 2 * width), vec![0.0; count * width]);
        let mut want = |terms: &[(usize, f32)], value: f32, error: f32| {
            let weight = f64::from(error).powi(-2);
            for &(row, slope) in terms {
                values[row] += weight * f64::from(slope) * f64::from(value);
                for &(column, other) in terms.iter().filter(|&&(column, _)| column >= row) {
                    matrix.add(row, column, weight * f64::from(slope) * f64::from(other));
                }
            }
        };
        for (member, actor) in self.cast.iter().enumerate() {
            let hips = Vec::from_iter(self.hips.iter().map(|hips| hips[member]));
            let (size, middle) = (actor.rig.size(), hips.iter().sum::<Vec3>() / count as f32);
            let own_scale = actor.unit_m / HUMAN_LEG_M / self.encounter.scales[member];
            let usual = middle * (self.scale / own_scale - 1.0);
            let hips = filter::gaussian(&hips, 0.2 / self.step_s);
            for (node, axis) in (0..count).flat_map(|node| [(node, 0), (node, 1)]) {
                let [now, next, after] = [0, 1, 2].map(|later| (node + later) * width + 2 * member + axis);
                want(&[(now, 1.0)], usual[2 * axis], error::SHIFT_M);
                if node + 1 < count {
                    let step_m =
                        error::SPEED_M_S * size * self.step_s + error::STRIDE * (hips[node + 1] - hips[node]).norm();
                    want(&[(now, -1.0), (next, 1.0)], 0.0, step_m);
                }
                if node + 2 < count {
                    want(
                        &[(now, 1.0), (next, -2.0), (after, 1.0)],
                        0.0,
                        error::ACCELERATION_M_S2 * size * self.step_s.powi(2),
                    );
                }
            }
        }
        for &Wish { node, members: [own, other], direction, length_m, error_m, is_least } in &self.wishes {
            if !is_least || (self.shifts[node][own] - self.shifts[node][other]).dot(&direction) < length_m {
                let [own, other] = [own, other].map(|member| node * width + 2 * member);
                let terms =
                    [(own, direction.x), (own + 1, direction.z), (other, -direction.x), (other + 1, -direction.z)];
                want(&terms, length_m, error_m * self.size);
            }
        }
        matrix.solve::<8>(&mut values);
        for (shift, [x, z]) in self.shifts.iter_mut().flatten().zip(values.as_chunks().0) {
            *shift = Vec3::new(*x as f32, 0.0, *z as f32);
        }
    }
}

/// The two points that a touch must span, and the length of the arms between them. The first figure's hand goes to
/// `place` on the second's `part`, and two hands that meet have both arms to reach with.
fn span(figures: &[Figure; 2], side: Side, part: BodyPart, place: Vec3) -> ([Vec3; 2], f32) {
    let arm = |figure: &Figure, side: Side| {
        let [_, shoulder, elbow, wrist] = Bone::arm(side).map(|bone| figure.at(bone));
        (shoulder, (elbow - shoulder).norm() + (wrist - elbow).norm() + (figure.palms[side.index()] - wrist).norm())
    };
    let (shoulder, own_m) = arm(&figures[0], side);
    let (far_end, other_m) = if let BodyPart::Hand(side) = part { arm(&figures[1], side) } else { (place, 0.0) };
    ([shoulder, far_end], own_m + other_m)
}
