//! Steps over real ground: each is planned from the clip's own future, and the pelvis follows the feet.
//!
//! The lock and the shoe go on working over a level floor. A plan only says how high that floor is under each foot,
//! how it is tilted, and how far the foot is shifted along its way. The idea is Johansen's (2009), and lifting the
//! swing over what lies between is from Roche and Torres-Cros (2016). Lengths are for 0.85 m legs.

mod glide;
mod probe;
mod step;
mod strip;

use anim_math::{Rigid, Vec3, horizontal, lanes};
use foot_shape::Shoe;
use glide::Glide;
pub(crate) use probe::Probe;
use step::{Step, Stepping};

/// The most that one character asks of the ground in a tick: twice at its root, and three times for each foot.
pub const MOST_GROUND_QUERIES: usize = 2 + 2 * (1 + step::SURVEYS);

/// After a longer tick, no plan is of use.
const LONGEST_TICK_S: f32 = 0.2;
/// How quickly the pelvis comes to the feet's mean height, per second, and how hard it may be pushed.
const PELVIS_RATE: f32 = 12.0;
const HARDEST_PELVIS_M_S2: f32 = 15.0;
/// It is never played further under the root than this.
const DEEPEST_PELVIS_M: f32 = 0.3;
/// The pelvis begins to slow this long before it would rise out of a planted foot's reach.
const REACH_S: f32 = 0.12;
/// A foot that is left behind and below rises on its toes, by this share of its distance and by no more than this.
const TIPTOE: f32 = 0.25;
const TIPTOE_M: f32 = 0.06;
/// A leg that reaches down stays shorter by this share of the drop, since a knee that locks snaps.
const SOFT_KNEE: f32 = 0.05;
/// Going down, feet land further under the body, by this for each unit of slope. Reaching ahead would need a crouch.
const SETBACK_M: f32 = 0.4;
const FURTHEST_SETBACK_M: f32 = 0.15;
/// How quickly the stride follows the slope, and what was planned fades in the air, per second.
const SLOPE_RATE: f32 = 8.0;
/// Steps shorten so that none rises or drops by more than this, but never to less than this share.
const HIGHEST_STEP_M: f32 = 0.36;
const SHORTEST_STRIDE: f32 = 0.5;

/// What a plan gives for one foot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Underfoot {
    /// The height of the floor that its animation is played over.
    pub height_m: f32,
    pub normal: Vec3,
    pub velocity: Vec3,
    /// What is added to its animated place.
    pub shift: Vec3,
}

impl Default for Underfoot {
    fn default() -> Self {
        Self { height_m: 0.0, normal: Vec3::y(), velocity: Vec3::zeros(), shift: Vec3::zeros() }
    }
}

/// What the animation says of one foot, in the locks' space.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub is_down: bool,
    /// Its pivot as the clips have it, and with the stride that the slope allows.
    pub animated: Vec3,
    pub pivot: Vec3,
    /// How far the lock last moved it.
    pub stray: Vec3,
    /// The way that the pivot has yet to go before it lands, and the time for that.
    pub way: Vec3,
    pub landing_s: f32,
}

/// A character in one tick, in the locks' space.
pub(crate) struct Walk<'a> {
    pub place: Rigid,
    /// Over the ground.
    pub velocity: Vec3,
    /// The ground's height under the root.
    pub ground_m: f32,
    pub feet: [Gait; 2],
    pub shoes: &'a [Shoe; 2],
    pub size: f32,
    pub dt_s: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Planning {
    /// Nothing is known, and the first plan is taken at once.
    #[default]
    Fresh,
    /// The next plan starts from where the feet and the pelvis are.
    Paused,
    Running,
}

/// One character's plans.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terrain {
    pub feet: [Underfoot; 2],
    /// The height of the floor that the body is played over.
    pelvis: Glide,
    /// By how much of itself the stride is shortened.
    pub shortening: f32,
    slope: f32,
    planning: Planning,
    /// They are large, and a level floor never looks at them.
    steps: Box<[Step; 2]>,
}

impl Terrain {
    pub(crate) const HEAP_BYTES: usize = size_of::<[Step; 2]>();

    pub(crate) fn pelvis_m(&self) -> f32 {
        self.pelvis.height_m
    }

    pub(crate) fn is_running(&self) -> bool {
        self.planning == Planning::Running
    }

    pub(crate) fn forget(&mut self) {
        self.planning = Planning::Fresh;
    }

    /// Moves all that it knows, as a platform or a change of origin does.
    pub(crate) fn carry(&mut self, motion: &Rigid) {
        self.pelvis.height_m += motion.position.y;
        for (step, foot) in self.steps.iter_mut().zip(&mut self.feet) {
            step.carry(motion);
            foot.height_m += motion.position.y;
            foot.shift = motion.rotation * foot.shift;
        }
    }

    /// Has the feet on one level floor and the body over the root, with nothing planned.
    #[inline]
    pub(crate) fn stand_level(&mut self, floor_m: f32, root_m: f32) {
        self.feet = [Underfoot { height_m: floor_m, ..Underfoot::default() }; 2];
        self.pelvis = Glide::at(root_m);
        self.shortening = 0.0;
        self.slope = 0.0;
        self.planning = Planning::Paused;
    }

    /// Eases back to the animation as it is, over a root that has just risen by `risen_m` to `root_m`.
    pub(crate) fn let_go(&mut self, root_m: f32, risen_m: f32, dt_s: f32) {
        let kept = if self.planning == Planning::Fresh { 0.0 } else { lanes::exp_negative(SLOPE_RATE * dt_s) };
        let eased = |height_m: f32| root_m + (height_m + risen_m - root_m) * kept;
        for foot in &mut self.feet {
            let normal = Vec3::y().lerp(&foot.normal, kept).normalize();
            *foot =
                Underfoot { height_m: eased(foot.height_m), normal, shift: foot.shift * kept, ..Default::default() };
        }
        self.pelvis = Glide::at(eased(self.pelvis.height_m));
        self.planning = Planning::Paused;
        self.shortening *= kept;
        self.slope = 0.0;
    }

    /// Plans both steps again, and moves on by one tick.
    pub(crate) fn plan(&mut self, walk: &Walk, probe: &Probe) {
        let at_once = self.planning == Planning::Fresh || walk.dt_s > LONGEST_TICK_S;
        if at_once {
            self.stand_level(walk.ground_m, walk.ground_m);
        }
        for (((step, out), gait), shoe) in self.steps.iter_mut().zip(&mut self.feet).zip(&walk.feet).zip(walk.shoes) {
            if self.planning != Planning::Running {
                step.restart(horizontal(gait.pivot + out.shift) + Vec3::y() * out.height_m);
            }
            let foot = Stepping {
                shoe,
                facing: walk.place.rotation,
                is_down: gait.is_down || self.planning != Planning::Running,
                pivot: gait.pivot,
                stray: gait.stray,
                landing: gait.pivot + gait.way,
                landing_s: gait.landing_s,
                setback_m: (-SETBACK_M * self.slope).clamp(0.0, FURTHEST_SETBACK_M) * walk.size,
                size: walk.size,
            };
            step.advance(&foot, probe, walk.dt_s, at_once, out);
        }
        self.planning = Planning::Running;
        if at_once {
            self.pelvis = Glide::at(self.feet[0].height_m.min(self.feet[1].height_m));
        } else {
            self.fit_stride(walk);
            self.carry_pelvis(walk);
        }
    }

    /// Speed is measured along the ground, and steps shorten further where each would climb too much.
    fn fit_stride(&mut self, walk: &Walk) {
        let [left, right] = &*self.steps;
        let slope = (left.slope(walk.size) + right.slope(walk.size)) / 2.0;
        // The foot that lands next does so from the other one's height.
        let (next, other) = if walk.feet[0].landing_s < walk.feet[1].landing_s { (left, right) } else { (right, left) };
        let strides = self.steps.iter().map(|step| step.to.height_m - step.from.height_m);
        let rise_m = (strides.sum::<f32>() / 4.0).abs().max((next.landing().y - other.start_m()).abs());
        let along_ground = (1.0 + slope * slope).sqrt().recip();
        let low_enough = (1.0 - self.shortening) * HIGHEST_STEP_M * walk.size / rise_m.max(1e-6);
        let wanted = 1.0 - along_ground.min(low_enough).max(SHORTEST_STRIDE);
        let kept = lanes::exp_negative(SLOPE_RATE * walk.dt_s);
        self.shortening = wanted + (self.shortening - wanted) * kept;
        self.slope = slope + (self.slope - slope) * kept;
    }

    /// The pelvis is drawn to the feet's mean height, but kept low enough, in time, for each of them to reach.
    fn carry_pelvis(&mut self, walk: &Walk) {
        let (Glide { height_m, rise_m_s }, rate) = (self.pelvis, PELVIS_RATE.min(0.5 / walk.dt_s));
        let mean_m = (self.steps[0].on_line.y + self.steps[1].on_line.y) / 2.0;
        let climb_m_s = self.slope * walk.velocity.norm();
        let mut acceleration = rate * rate * (mean_m - height_m) + 2.0 * rate * (climb_m_s - rise_m_s);
        let soonest_s = REACH_S.max(2.0 * walk.dt_s);
        for ((step, gait), foot) in self.steps.iter().zip(&walk.feet).zip(&self.feet) {
            let (spot, time_s, ahead) = if gait.is_down {
                (gait.pivot + foot.shift, 0.0, Vec3::zeros())
            } else {
                (step.landing(), gait.landing_s, gait.way)
            };
            // A foot that is nearer under the hips than its clip had it can reach further down.
            let from_hips = |point: Vec3| (point - walk.place.position - walk.velocity * time_s).dot(&step.direction());
            let planned_m = from_hips(spot);
            let animated_m = if gait.is_down {
                from_hips(gait.animated)
            } else {
                from_hips(gait.pivot + ahead) / (1.0 - self.shortening)
            };
            let spare_m = (animated_m.powi(2) - planned_m.powi(2)) / (2.0 * anim_math::HUMAN_LEG_M * walk.size);
            let floor_m = if gait.is_down {
                step.on_line.y
                    + (-TIPTOE * planned_m).clamp(0.0, (mean_m - step.on_line.y).clamp(0.0, TIPTOE_M * walk.size))
            } else {
                spot.y + SOFT_KNEE * (spot.y - step.start_m()).clamp(-walk.size, 0.0)
            };
            acceleration = acceleration.min(self.pelvis.acceleration_through(floor_m + spare_m, time_s.max(soonest_s)));
        }
        let hardest = HARDEST_PELVIS_M_S2 * walk.size;
        self.pelvis = self.pelvis.accelerated(acceleration.clamp(-hardest, hardest), walk.dt_s);
        // A dash up a slope outruns the feet's plans, and must not leave the body under the ground.
        let lowest_m = walk.place.position.y - DEEPEST_PELVIS_M * walk.size;
        if self.pelvis.height_m < lowest_m {
            self.pelvis = Glide { height_m: lowest_m, rise_m_s: self.pelvis.rise_m_s.max(0.0) };
        }
    }
}
