//! Contacts and the floor, from the past alone. Lengths are at human size.

use anim_math::{Vec3, curve, lanes};

/// A tracker's jitter is averaged out of a speed over about this long.
const STEADYING_S: f32 = 0.02;
/// A point lands under this share of the recent swing's speed, held between these two speeds.
const SHARE_OF_SWING: f32 = 0.12;
const LANDING_M_S: (f32, f32) = (0.3, 0.8);
/// A swing's speed is forgotten over about this long.
const SWING_S: f32 = 0.6;
/// It lands only this near to the floor.
const LANDING_HEIGHT_M: f32 = 0.05;
/// A planted point stays so until it is this many times as fast or as high.
const HYSTERESIS: f32 = 1.5;
/// One that is up to this many times as fast or as high may be about to land.
const NEARING: f32 = 2.0;
/// How long the floor takes to follow the lower toes, down to one that is under it and up to one that is still.
const SINKING_S: f32 = 0.15;
const RISING_S: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    position: Vec3,
    velocity: Vec3,
    is_planted: bool,
}

/// The toes and the heel of the left foot, and then those of the right.
#[derive(Clone, Debug)]
pub(crate) struct Footing {
    points: [[Point; 2]; 2],
    swing_m_s: f32,
    /// A sender's floor is seldom at zero, and says nothing of the soles.
    pub floor_m: f32,
}

impl Footing {
    pub(crate) fn new(points: [[Vec3; 2]; 2]) -> Self {
        Self {
            floor_m: points[0][0].y.min(points[1][0].y),
            points: points.map(|foot| foot.map(|position| Point { position, ..Point::default() })),
            swing_m_s: 0.0,
        }
    }

    /// How firmly each point is planted. One that is about to land rises towards a half, so that the lock can brake.
    pub(crate) fn follow(&mut self, positions: [[Vec3; 2]; 2], step_s: f32) -> [[f32; 2]; 2] {
        let kept = |time_s: f32| lanes::exp_negative(step_s / time_s);
        self.swing_m_s *= kept(SWING_S);
        for (point, &position) in self.points.as_flattened_mut().iter_mut().zip(positions.as_flattened()) {
            point.velocity = ((position - point.position) / step_s).lerp(&point.velocity, kept(STEADYING_S));
            point.position = position;
            self.swing_m_s = self.swing_m_s.max(point.velocity.norm());
        }
        let landing_m_s = (SHARE_OF_SWING * self.swing_m_s).clamp(LANDING_M_S.0, LANDING_M_S.1);

        // The lock holds the toes, so it is they that must be on the floor. A heel's place is only a guess.
        let [left, right] = self.points.map(|[toe, _]| toe);
        let lower = if left.position.y < right.position.y { left } else { right };
        let above_m = lower.position.y - self.floor_m;
        if above_m < 0.0 || lower.velocity.norm() < LANDING_M_S.0 {
            self.floor_m += above_m * (1.0 - kept(if above_m < 0.0 { SINKING_S } else { RISING_S }));
        }
        self.points.each_mut().map(|foot| {
            foot.each_mut().map(|point| {
                let height_m = point.position.y - self.floor_m;
                let freedom = (point.velocity.norm() / landing_m_s).max(height_m / LANDING_HEIGHT_M);
                point.is_planted = freedom < if point.is_planted { HYSTERESIS } else { 1.0 };
                if point.is_planted { 1.0 } else { 0.5 * (1.0 - curve::smoothstep(0.9, NEARING, freedom)) }
            })
        })
    }
}
