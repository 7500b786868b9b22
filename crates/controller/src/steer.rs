//! Where the game wants a character to go.

use animator::anim_math::{curve, horizontal, is_finite, lanes, rotation};
use animator::cuts::Spring;
use animator::{Animator, Rigid, Side, Vec3};
use locomotion::{Steering, SteeringSettings};

/// A graph answers more eagerly than a set of moves, since it need not wait for a clip that turns.
const EAGERNESS: f32 = 3.0;
/// A character that stands turns no faster than steps can carry its feet round, in metres a second at human size.
const STEPPING_M_S: f32 = 0.7;
/// Its quickest turn lies between the first two, in radians a second, and that of one that runs is the third.
const QUICKEST_TURNS: (f32, f32, f32) = (1.2, 3.0, 9.0);
/// How quickly a character closes on the game's controller, per second.
const CLOSING_RATE: f32 = 6.0;
/// Under this speed, in metres a second, a velocity says nothing of where to face.
const STILL_M_S: f32 = 0.02;
const FASTEST_M_S: f32 = 100.0;

/// Where a steered character should go. The fields are those of [`Steering`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "`Steering` documents them")]
pub struct Steer {
    pub velocity: Vec3,
    pub facing: Option<f32>,
    pub controller: Option<Rigid>,
    pub settings: SteeringSettings,
}

impl Steer {
    /// Gives it to a skill, or to a crowd's member.
    pub fn apply_to(self, steering: &mut Steering) {
        steering.velocity = self.velocity;
        steering.facing = self.facing;
        steering.controller = self.controller;
        steering.settings = self.settings;
    }
}

/// The root motion that a graph's states give, where their clips don't lead. It follows a [`Steer`] smoothly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    /// In the root's own heading.
    pub velocity_m_s: Vec3,
    pub turn_rate: f32,
    /// In the world.
    velocity: Vec3,
    acceleration: Vec3,
}

impl Travel {
    pub(crate) fn follow(&mut self, steer: &Steer, animator: &Animator, dt_s: f32) {
        let (root, heading) = (animator.place(), animator.heading());
        let wanted = Some(horizontal(steer.velocity)).filter(is_finite).unwrap_or_default().cap_magnitude(FASTEST_M_S);
        let leader = steer.controller.filter(|leader| is_finite(&leader.position));
        let half_life_s = steer.settings.half_life_s / EAGERNESS;
        // A root that the game places has its velocity already, and the feet must match that.
        if animator.settings.moves_itself && leader.is_none() {
            let spring = Spring::new(half_life_s, dt_s);
            for axis in [0, 2] {
                let (gap, change) = spring.step(self.velocity[axis] - wanted[axis], self.acceleration[axis]);
                self.velocity[axis] = wanted[axis] + gap;
                self.acceleration[axis] = change;
            }
        } else {
            self.velocity = wanted;
            self.acceleration = Vec3::zeros();
        }
        let per_second = dt_s.max(1e-6).recip();
        let behind = leader.map_or(Vec3::zeros(), |leader| horizontal(leader.position - root.position) - wanted * dt_s);
        self.velocity_m_s = root.rotation.inverse() * (self.velocity + behind * CLOSING_RATE.min(per_second));

        let ahead = || (wanted.norm() > STILL_M_S).then(|| lanes::atan2(wanted.x, wanted.z));
        let facing = steer.facing.or(leader.map(|leader| rotation::heading(leader.rotation))).or_else(ahead);
        let left = facing.filter(|facing| facing.is_finite()).map_or(0.0, |facing| rotation::wrap(facing - heading));
        let haste = curve::smoothstep(0.0, 3.0 * animator.rig().size(), self.velocity.norm());
        let from_root = |side| horizontal(animator.rig().toe_point(animator.posture(), side)).norm();
        let stance_m = from_root(Side::Left).max(from_root(Side::Right)) / animator.rig().size();
        let on_the_spot = (STEPPING_M_S / stance_m.max(1e-3)).clamp(QUICKEST_TURNS.0, QUICKEST_TURNS.1);
        let quickest = on_the_spot + (QUICKEST_TURNS.2 - on_the_spot) * haste;
        let (after, _) = Spring::new(half_life_s, dt_s).step(-left, self.turn_rate);
        if dt_s > 0.0 {
            // A turn gathers speed over a tenth of a second, however far it has to go.
            let most = quickest.min(self.turn_rate.abs() + 10.0 * quickest * dt_s);
            self.turn_rate = ((after + left) * per_second).clamp(-most, most);
        }
    }
}
