//! Steps that no clip has: a standing character moves a foot that has been left behind.

use anim_math::{Vec3, curve, horizontal, rotation};

use crate::cuts::Spring;
use crate::sample::{FootState, Sample};

/// A foot steps when its lock holds it this far from its animation, at human size, or the body has turned so far over it.
const FURTHEST_M: f32 = 0.07;
const WIDEST_TWIST: f32 = 0.6;
const STEP_S: f32 = 0.3;
const LIFT_M: f32 = 0.05;
/// The hips sink by this share of how far the feet have been left behind, so that no knee locks.
const SINKING: f32 = 0.15;
/// A gait has both feet down for less than this.
const STANDING_S: f32 = 0.3;
const SETTLING_S: f32 = 0.1;

/// One foot at a time is let go and lifted. The lock then takes it to its animation, and lands it there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stepping {
    /// For how long the clips have had both feet down.
    stood_s: f32,
    /// From 0 in a gait to 1 in a stand. It changes gradually, or a foot that is on its way would jump.
    standing: f32,
    /// The character's heading when each foot was put down.
    headings: [f32; 2],
    /// The foot that steps, and for how long it has.
    step: Option<(usize, f32)>,
    /// How far the hips have sunk at human size, and how fast they do.
    sunk_m: (f32, f32),
}

impl Stepping {
    /// `strays` are how far the locks last held the feet from their animation.
    pub(crate) fn advance(&mut self, strays: [Vec3; 2], heading: f32, size: f32, dt_s: f32, sample: &mut Sample) {
        let feet = &mut sample.feet;
        self.stood_s = if feet.iter().all(|foot| foot.toes > 0.5) { self.stood_s + dt_s } else { 0.0 };
        self.step = self.step.map(|(side, gone_s)| (side, gone_s + dt_s)).filter(|&(_, gone_s)| gone_s < STEP_S + 0.02);
        let change = if self.stood_s < STANDING_S { -dt_s } else { dt_s } / SETTLING_S;
        self.standing = (self.standing + change).clamp(0.0, 1.0);
        if self.stood_s < STANDING_S {
            self.headings = [heading; 2];
        } else if self.step.is_none() {
            let [left, right] = [0, 1].map(|side| {
                let twist = rotation::wrap(heading - self.headings[side]).abs();
                (horizontal(strays[side]).norm() / (FURTHEST_M * size)).max(twist / WIDEST_TWIST)
            });
            self.step = (left.max(right) > 1.0).then_some((usize::from(right > left), 0.0));
        }
        if let Some((side, gone_s)) = self.step.filter(|&(_, gone_s)| gone_s < STEP_S) {
            self.headings[side] = heading;
            feet[side] = FootState { toes: 0.0, heel: 0.0, next_contact_s: STEP_S - gone_s, ..feet[side] };
        }
        let behind_m: f32 = strays.iter().map(|&stray| horizontal(stray).norm() / size).sum();
        let wanted_m = if self.stood_s < STANDING_S { 0.0 } else { SINKING * behind_m };
        let (gap_m, sinking) = Spring::new(0.06, dt_s).step(self.sunk_m.0 - wanted_m, self.sunk_m.1);
        self.sunk_m = (wanted_m + gap_m, sinking);
        sample.body.pelvis.position.y -= self.sunk_m.0 / anim_math::HUMAN_LEG_M;
    }

    /// How long a foot that is let go takes to reach its animation: the lock's `usual_s`, or a step's time in a stand.
    pub(crate) fn catch_up_s(&self, usual_s: f32) -> f32 {
        usual_s + (STEP_S - usual_s) * self.standing
    }

    /// How high a foot is lifted from where the hips have taken it, at human size.
    pub(crate) fn lift_m(&self, side: usize) -> f32 {
        let Some((_, gone_s)) = self.step.filter(|&(own, _)| own == side) else { return self.sunk_m.0 };
        let share = gone_s / STEP_S;
        self.sunk_m.0 + LIFT_M * curve::smoothstep(0.0, 0.35, share) * (1.0 - curve::smoothstep(0.55, 1.0, share))
    }
}
