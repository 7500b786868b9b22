//! Steps along a path, for the slim mannequin.

use anim_math::Side::{self, Left};
use anim_math::{Rigid, Vec3, curve, rotation};
use muscle_space::MusclePose;

use super::performance::{Performance, STANDING_HIPS_M, Stance, Stride, arms, beside, set, sine};

/// How long it stands before its first step, and after its last.
const STAND_S: f32 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct Gait {
    cycle_s: f32,
    speed_m_s: f32,
    /// The way that it goes, in its own heading.
    way: Vec3,
    /// When the foot is flat, when its heel leaves and when its toes do, as shares of a cycle from the heel's strike.
    phases: [f32; 3],
    /// The share of a cycle at which the hip passes over the ankle.
    passing: f32,
    pub stride: Stride,
    hip_height_m: f32,
    /// A walk is highest over the planted foot, and a run is lowest there.
    bob_m: f32,
    lean: f32,
    arm_swing: f32,
    elbow: f32,
}

pub(super) const WALK: Gait = Gait {
    cycle_s: 1.1,
    speed_m_s: 1.2,
    way: Vec3::new(0.0, 0.0, 1.0),
    phases: [0.1, 0.36, 0.62],
    passing: 0.22,
    stride: Stride { strike_pitch: -0.28, toe_off_pitch: 0.95, lift_m: 0.05 },
    hip_height_m: 0.942,
    bob_m: 0.018,
    lean: 0.04,
    arm_swing: 0.16,
    elbow: 0.72,
};

pub(super) const RUN: Gait = Gait {
    cycle_s: 0.7,
    speed_m_s: 3.0,
    phases: [0.05, 0.16, 0.34],
    passing: 0.11,
    stride: Stride { strike_pitch: -0.1, toe_off_pitch: 1.0, lift_m: 0.26 },
    hip_height_m: 0.885,
    bob_m: -0.03,
    lean: 0.16,
    arm_swing: 0.3,
    elbow: -0.15,
    ..WALK
};

/// A walk slows and sinks a little for a sharp turn, or the outer leg could not reach.
pub(super) const SLOW_WALK: Gait = Gait { speed_m_s: 0.9, hip_height_m: 0.925, ..WALK };

pub(super) const ON_THE_SPOT: Gait = Gait {
    cycle_s: 1.0,
    speed_m_s: 0.0,
    phases: [0.05, 0.5, 0.62],
    passing: 0.31,
    stride: Stride { strike_pitch: 0.0, toe_off_pitch: 0.25, lift_m: 0.06 },
    hip_height_m: 0.93,
    bob_m: 0.005,
    arm_swing: 0.04,
    ..WALK
};
pub(super) const BACKWARDS: Gait = Gait { speed_m_s: 0.6, way: Vec3::new(0.0, 0.0, -1.0), ..ON_THE_SPOT };
pub(super) const SIDEWAYS: Gait = Gait { speed_m_s: 0.4, way: Vec3::new(1.0, 0.0, 0.0), ..ON_THE_SPOT };

/// The heading at each time.
type Heading = fn(f32) -> f32;

impl Gait {
    /// Whole cycles, so that a straight one loops. It starts as the left hip passes over its foot.
    pub(super) fn steady(self, name: &'static str, cycles: i16, track_m: f32, heading: Heading) -> Performance {
        let path = self.path(heading, |_| 1.0);
        let stances = |side| (-1..=cycles + 1).map(|cycle| self.stance(side, cycle, 0.0, track_m, path)).collect();
        Performance {
            name,
            duration_s: f32::from(cycles) * self.cycle_s,
            stances: Side::BOTH.map(stances),
            stride: self.stride,
            body: Box::new(move |time, pose| path(time) * self.body(time, 1.0, pose)),
            hands: None,
            tumble: None,
        }
    }

    /// It stands, steps off with its right foot, and comes to stand again.
    pub(super) fn between_stands(self, name: &'static str, cycles: i16, track_m: f32, heading: Heading) -> Performance {
        let last_s = STAND_S + f32::from(cycles) * self.cycle_s;
        let between = move |rise: [f32; 2], fall: [f32; 2], time: f32| {
            curve::smoothstep(rise[0], rise[1], time - STAND_S) - curve::smoothstep(fall[0], fall[1], time - last_s)
        };
        let path = self.path(heading, move |time| between([-0.4, 0.9], [-1.0, 0.25], time));
        let duration_s = last_s + self.cycle_s / 2.0 + STAND_S;
        let stances = |side: Side| {
            let cycles = if side == Left { 0..=cycles } else { -1..=cycles };
            let mut all: Vec<Stance> = cycles.map(|cycle| self.stance(side, cycle, STAND_S, track_m, path)).collect();
            if let [first, .., last] = &mut all[..] {
                *first = Stance { place: beside(side, track_m, 0.0), strike_s: -2.0, flat_s: -1.0, ..*first };
                let place = path(duration_s) * beside(side, track_m, 0.0);
                *last = Stance { place, heel_off_s: duration_s + 1.0, toe_off_s: duration_s + 2.0, ..*last };
            }
            all
        };
        let body = move |time: f32, pose: &mut MusclePose| {
            path(time) * self.body(time - STAND_S, between([-0.6, 0.2], [-0.2, 0.7], time), pose)
        };
        let stances = Side::BOTH.map(stances);
        Performance { name, duration_s, stances, stride: self.stride, body: Box::new(body), hands: None, tumble: None }
    }

    /// Where it is at each time, when `pace` gives its share of its full speed.
    fn path(self, heading: Heading, pace: impl Fn(f32) -> f32 + Copy) -> impl Fn(f32) -> Rigid + Copy {
        const STEPS: u8 = 200;
        move |time| {
            let facing = |time| rotation::about(Vec3::y(), heading(time));
            let times = (0..STEPS).map(|step| time * (f32::from(step) + 0.5) / f32::from(STEPS));
            let travel: Vec3 = times.map(|time| facing(time) * self.way * pace(time)).sum();
            Rigid { position: travel * self.speed_m_s * time / f32::from(STEPS), rotation: facing(time) }
        }
    }

    /// Cycles are counted from `first_s`.
    fn stance(self, side: Side, cycle: i16, first_s: f32, track_m: f32, path: impl Fn(f32) -> Rigid) -> Stance {
        let passing_s = first_s + (f32::from(cycle) + 0.5 * side.index() as f32) * self.cycle_s;
        let strike_s = passing_s - self.passing * self.cycle_s;
        let [flat_s, heel_off_s, toe_off_s] = self.phases.map(|phase| strike_s + phase * self.cycle_s);
        Stance { place: path(passing_s) * beside(side, track_m, 0.0), strike_s, flat_s, heel_off_s, toe_off_s }
    }

    /// Sets the upper body, and gives the pelvis's place over the path. With no `effort` it stands.
    fn body(self, time: f32, effort: f32, pose: &mut MusclePose) -> Rigid {
        let from_rest = |resting: f32, moving: f32| moving * effort + resting * (1.0 - effort);
        // +1 with the left leg ahead, and with the weight on it.
        let (ahead, weight) = (-sine(time / self.cycle_s) * effort, sine(time / self.cycle_s + 0.2) * effort);
        arms(pose, [ahead, -ahead].map(|ahead| self.arm_swing * ahead), from_rest(WALK.elbow, self.elbow));
        set(pose, "Spine Twist Left-Right", Left, -0.15 * ahead);
        set(pose, "Chest Twist Left-Right", Left, -0.12 * ahead);
        set(pose, "Neck Turn Left-Right", Left, 0.12 * ahead);
        set(pose, "Spine Left-Right", Left, -0.05 * weight);
        set(pose, "Head Nod Down-Up", Left, self.lean * effort);
        let sway = rotation::from_vector(Vec3::new(self.lean * effort, -0.1 * ahead, 0.035 * weight));
        let height = self.hip_height_m + self.bob_m * sine(2.0 * time / self.cycle_s + 0.2);
        Rigid { position: Vec3::new(0.018 * weight, from_rest(STANDING_HIPS_M, height), 0.0), rotation: sway }
    }
}
