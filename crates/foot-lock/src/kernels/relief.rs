use anim_math::lanes::{self, Lane, V3};

/// How far ahead a swinging foot looks for the ground. It is a little more than the spring's lag.
pub(super) const LEAD_S: f32 = 0.1;
const RATE: f32 = 30.0;

/// The ground under a moving foot, smoothed by a critically damped spring so that a stair's edge is no jump.
#[derive(Clone, Copy, Debug)]
pub(super) struct Relief<L> {
    pub height: L,
    pub rise: L,
    pub normal: V3<L>,
}

impl<L: Lane> Relief<L> {
    #[inline(always)]
    pub(super) fn follow(&mut self, height: L, normal: V3<L>, dt_s: L, is_fresh: L::Mask) {
        let kept = L::select(is_fresh, dt_s.constant(0.0), lanes::exp_negative(dt_s * RATE));
        let gap = self.height - height;
        let push = (self.rise + gap * RATE) * dt_s;
        self.height = height + (gap + push) * kept;
        self.rise = (self.rise - push * RATE) * kept;
        self.normal = normal.mix(self.normal, kept).normalize_or(normal);
    }
}
