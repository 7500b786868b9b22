//! Gaits that follow the game's velocity.

use std::f32::consts::{PI, TAU};

use anim_math::{Vec3, curve, horizontal, is_finite, lanes, rotation};
use muscle_space::{Bone, Muscle};
use skill_layers::{Call, Context};

use crate::cuts::Spring;
use crate::sample::Sample;
use crate::{AnimatorError, BodyDofs, BodySkill, Clip, ClipMix, Event, MixTrack};

/// Clips whose directions are within this angle go the same way.
const SAME_WAY: f32 = 0.4;
/// Two ways that are further apart than this can't be blended. The legs turn instead.
const WIDEST_BLEND: f32 = 2.0;
/// The legs turn no further against the trunk. Past that, they step backwards.
const WIDEST_TURN: f32 = 1.75;
/// Where two gaits are blended, as shares of the way from one's speed to the other's. A blend slides more than a
/// stretched gait does, so it is kept narrow.
const BLENDED: (f32, f32) = (0.3, 0.7);
/// The shortest and the longest stride, and the quickest cadence, over the clips' own.
const STRIDES: (f32, f32) = (0.6, 1.2);
const QUICKEST: f32 = 4.0;
/// How quickly weights, the stride and the legs' direction follow a change.
const HALF_LIFE_S: f32 = 0.06;
/// A weight that is on its way out and under this is dropped, so that its clip costs nothing.
const NO_WEIGHT: f32 = 1e-3;
/// How the trunk shares the turn back to the front.
const UNTWIST: [(Bone, f32); 4] = [(Bone::Spine, 0.35), (Bone::Chest, 0.35), (Bone::Neck, 0.15), (Bone::Head, 0.15)];

/// A value that follows its goal without a jerk.
#[derive(Clone, Copy, Debug, Default)]
struct Eased {
    value: f32,
    change: f32,
}

impl Eased {
    /// Without a spring it is there at once.
    fn follow(&mut self, goal: f32, spring: Option<Spring>) -> f32 {
        let (gap, change) = spring.map_or((0.0, 0.0), |spring| spring.step(self.value - goal, self.change));
        *self = Self { value: goal + gap, change };
        self.value
    }
}

/// The gaits that go in one direction.
#[derive(Clone, Debug)]
struct Way {
    bearing: f32,
    /// Each one's speed and track, the slowest first.
    gaits: Vec<(f32, usize)>,
}

/// The skill that moves the legs as the game moves the character.
///
/// It blends the two gaits that are nearest in speed, in step, and shares what is left between cadence and stride. Where
/// it has no clip for a direction, the legs turn against the trunk, or step backwards.
#[derive(Clone, Debug)]
pub struct Gaits {
    /// The root's velocity in its own heading, in metres a second. It may jump.
    pub velocity: Vec3,
    mix: ClipMix,
    ways: Vec<Way>,
    stand: Option<usize>,
    /// For each track, the weight that it should have, and that which it has.
    weights: Vec<(f32, Eased)>,
    /// The muscles that turn the trunk back, with their change for each radian that the legs turn.
    untwist: [(usize, f32); UNTWIST.len()],
    legs_turn: Eased,
    stride: Eased,
    is_backwards: bool,
    has_begun: bool,
}

fn bearing(velocity: Vec3) -> f32 {
    lanes::atan2(velocity.x, velocity.z)
}

impl Gaits {
    /// From loops of any speeds and directions, in any order. One that has no footsteps or goes nowhere is the stand.
    pub fn new(clips: &[&Clip]) -> Result<Self, AnimatorError> {
        /// In leg lengths a second.
        const STILL: f32 = 0.05;
        let (mut ways, mut stand) = (Vec::<Way>::new(), None::<usize>);
        for (track, clip) in clips.iter().enumerate() {
            let (speed, own) = (clip.speed(), bearing(clip.velocity()));
            let same = |other: usize| AnimatorError::SamePoint([clips[other].name().into(), clip.name().into()]);
            if clip.step_s().is_none() || speed < STILL {
                stand.replace(track).map_or(Ok(()), |other| Err(same(other)))?;
            } else if let Some(way) = ways.iter_mut().find(|way| rotation::wrap(way.bearing - own).abs() < SAME_WAY) {
                let alike = way.gaits.iter().find(|(other, _)| (other - speed).abs() < 1e-3 * speed);
                alike.map_or(Ok(()), |&(_, other)| Err(same(other)))?;
                way.gaits.push((speed, track));
                way.gaits.sort_by(|a, b| a.0.total_cmp(&b.0));
            } else {
                ways.push(Way { bearing: own, gaits: vec![(speed, track)] });
            }
        }
        if clips.is_empty() {
            return Err(AnimatorError::BlendSpace);
        }
        let untwist = UNTWIST.map(|(bone, share)| {
            let muscle = Muscle::of(bone)[0];
            muscle.map_or((0, 0.0), |muscle| (muscle.index(), share / muscle.default_range().max_deg.to_radians()))
        });
        Ok(Self {
            velocity: Vec3::zeros(),
            mix: ClipMix::in_step(clips.iter().map(|clip| MixTrack::looping(clip))),
            ways,
            stand,
            weights: vec![Default::default(); clips.len()],
            untwist,
            legs_turn: Eased::default(),
            stride: Eased::default(),
            is_backwards: false,
            has_begun: false,
        })
    }

    /// The mix that it plays.
    pub fn mix(&self) -> &ClipMix {
        &self.mix
    }

    /// The same, to change.
    pub fn mix_mut(&mut self) -> &mut ClipMix {
        &mut self.mix
    }

    /// Sets the weights that are wanted for a velocity, and returns how far the legs must turn.
    fn choose(&mut self, velocity: Vec3) -> f32 {
        let (speed, wanted) = (velocity.norm(), bearing(velocity));
        self.weights.iter_mut().for_each(|(weight, _)| *weight = 0.0);
        // The nearest way on each side, and the angle to it.
        let [left, right] = [1.0, -1.0].map(|side: f32| {
            let angles = self.ways.iter().map(|way| rotation::wrap(side * (way.bearing - wanted)));
            let angles = angles.map(|angle| if angle < 0.0 { angle + TAU } else { angle });
            angles.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
        });
        let (Some((left, to_left)), Some((right, to_right))) = (left, right) else {
            self.weights[0].0 = 1.0;
            return 0.0;
        };
        if left != right && to_left + to_right < WIDEST_BLEND {
            let (of_left, of_right) = (lanes::sin_cos(to_right).0, lanes::sin_cos(to_left).0);
            self.weigh(left, speed, of_left / (of_left + of_right));
            self.weigh(right, speed, of_right / (of_left + of_right));
            self.is_backwards = false;
            return 0.0;
        }
        let (way, turn) = if to_left < to_right { (left, -to_left) } else { (right, to_right) };
        self.weigh(way, speed, 1.0);
        // Straight to the side either would do, so it keeps to the one that it has.
        self.is_backwards = turn.abs() > if self.is_backwards { PI - WIDEST_TURN } else { WIDEST_TURN };
        let turn = if self.is_backwards { turn - PI.copysign(turn) } else { turn };
        turn * curve::smoothstep(0.0, 0.2 * self.ways[way].gaits[0].0, speed)
    }

    /// Gives `share` of the weight to the gaits of a way that are nearest to `speed`.
    fn weigh(&mut self, way: usize, speed: f32, share: f32) {
        let gaits = &self.ways[way].gaits;
        let next = gaits.partition_point(|&(own, _)| own < speed).min(gaits.len() - 1);
        let (fast, faster) = gaits[next];
        let (slower, of_faster) = match next.checked_sub(1).map(|before| gaits[before]) {
            Some((slow, slower)) => {
                (slower, curve::smoothstep(BLENDED.0, BLENDED.1, libm::logf(speed / slow) / libm::logf(fast / slow)))
            }
            // The stand shortens the steps, but not so much that the feet stop lifting.
            None => (self.stand.unwrap_or(faster), (speed / (fast * (speed + 0.02 * fast)).sqrt() * 1.02).min(1.0)),
        };
        self.weights[slower].0 += share * (1.0 - of_faster);
        self.weights[faster].0 += share * of_faster;
    }

    /// Moves the weights on. It returns the velocity of their blend, and the mean of their speeds.
    fn ease_weights(&mut self, spring: Option<Spring>) -> (Vec3, f32) {
        let (mut velocity, mut speed, mut total) = (Vec3::zeros(), 0.0, 0.0);
        for (index, ((wanted, eased), track)) in self.weights.iter_mut().zip(self.mix.tracks_mut()).enumerate() {
            let is_gone = *wanted < NO_WEIGHT && eased.value < NO_WEIGHT;
            track.weight = if is_gone { eased.follow(0.0, None) } else { eased.follow(*wanted, spring).max(0.0) };
            total += track.weight;
            if track.weight > 0.0 && self.stand != Some(index) {
                velocity += track.clip().velocity() * track.weight;
                speed += track.clip().speed() * track.weight;
            }
        }
        (velocity / total.max(1e-6), speed / total.max(1e-6))
    }
}

impl BodySkill for Gaits {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        let wanted = Some(horizontal(self.velocity) / body.leg_length_m()).filter(is_finite).unwrap_or_default();
        let spring =
            std::mem::replace(&mut self.has_begun, true).then(|| Spring::new(HALF_LIFE_S, context.dt_s() as f32));
        let angle = self.choose(wanted);
        let angle = self.legs_turn.follow(angle, spring);
        let (blended, mean_speed) = self.ease_weights(spring);

        // How many times the blend's own speed is wanted. Clips that go opposite ways have next to none.
        let turn = rotation::about(Vec3::y(), angle);
        let pace = wanted.dot(&(turn * blended)) / blended.norm_squared().max(0.25 * mean_speed.powi(2)).max(1e-6);
        let stride = self.stride.follow(pace.abs().sqrt().clamp(STRIDES.0, STRIDES.1), spring);
        self.mix.quickening = (pace / stride).clamp(-QUICKEST, QUICKEST) - 1.0;

        let untwist = self.untwist;
        self.mix.play(context, body, |sample: &mut Sample| {
            sample.body.velocity = wanted;
            sample.body.turn_rate = 0.0;
            sample.body.lengthening = stride - 1.0;
            sample.turn(turn);
            untwist.iter().for_each(|&(muscle, per_radian)| sample.muscles.values[muscle] += per_radian * angle);
        });
    }

    fn notify(&mut self, call: Call) {
        self.has_begun &= call != Call::Activate;
        self.mix.notify(call);
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        self.mix.take_events(take);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
