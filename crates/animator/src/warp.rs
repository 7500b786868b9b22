//! Root motion that is bent so as to end at a place.

use anim_math::{Rigid, Vec3, horizontal, is_finite, rotation};

use crate::Clip;
use crate::sample::Pelvis;
use crate::span::Span;

/// A clip that stands still must get there too, so each second counts for as much as this way, in leg lengths.
const WAY_OF_A_SECOND: f32 = 0.02;

/// Where a clip's root is to be at a time of that clip. It may change as the clip plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootWarp {
    /// The stretch of the clip in which its root motion is bent.
    pub from_s: f64,
    /// By this time the root has arrived.
    pub until_s: f64,
    /// In the world. Its height is ignored.
    pub target: Vec3,
    /// The heading to end with, in radians about +Y from +Z. Without one, it turns as the clip does.
    pub facing: Option<f32>,
}

impl RootWarp {
    /// To `target`, between two times of the clip.
    pub fn new(target: Vec3, from_s: f64, until_s: f64) -> Self {
        Self { from_s, until_s, target, facing: None }
    }

    /// Adds this tick's share of what the clip would miss by. Most is added while the root moves fast, which is when the
    /// feet are off the ground.
    pub(crate) fn bend(&self, clip: &Clip, span: &Span, root: Rigid, leg_length_m: f32, dt_s: f32, body: &mut Pelvis) {
        let until_s = self.until_s.min(clip.duration_s());
        let (start_s, end_s) = (span.from_s.max(self.from_s), span.to_s.min(until_s));
        if start_s >= end_s || dt_s <= 0.0 || !is_finite(&self.target) {
            return;
        }
        let side = if span.mirror { -1.0 } else { 1.0 };
        let travel = |from_s: f64, to_s: f64| {
            let (way, turn) = clip.travel(from_s, to_s - from_s, false);
            (Vec3::new(side * way.x, 0.0, way.z), side * turn)
        };
        let (way, turn) = travel(span.from_s, until_s);
        let ending = rotation::heading(root.rotation) + turn;
        let missed_turn =
            self.facing.filter(|own| own.is_finite()).map_or(0.0, |facing| rotation::wrap(facing - ending));
        let wanted = horizontal(root.inverse().point(self.target)) / leg_length_m;
        let of_time = ((end_s - start_s) / (until_s - start_s)) as f32;
        // The rest of the way will be gone as it turns.
        let missed = wanted - rotation::about(Vec3::y(), missed_turn * (1.0 - of_time) / 2.0) * way;

        let length = |from_s: f64, to_s: f64| travel(from_s, to_s).0.norm() + WAY_OF_A_SECOND * (to_s - from_s) as f32;
        let (now, later) = (length(start_s, end_s), length(end_s, until_s));
        body.velocity += missed * (now / (now + later) / dt_s);
        body.turn_rate += missed_turn * of_time / dt_s;
    }
}
