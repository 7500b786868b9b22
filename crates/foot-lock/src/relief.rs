use anim_math::{Vec3, lanes, normalize_or};

/// How far ahead a swinging foot looks for the ground. It is a little more than the spring's lag.
pub(crate) const LEAD_S: f32 = 0.1;
const RATE: f32 = 30.0;

/// The ground under a moving foot, smoothed by a critically damped spring so that a stair's edge is no jump.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Relief {
    pub height: f32,
    rise: f32,
    pub normal: Vec3,
}

impl Relief {
    pub(crate) fn follow(&mut self, height: f32, normal: Vec3, dt_s: f32, is_fresh: bool) {
        let kept = if is_fresh { 0.0 } else { lanes::exp_negative(dt_s * RATE) };
        let gap = self.height - height;
        let push = (self.rise + gap * RATE) * dt_s;
        self.height = height + (gap + push) * kept;
        self.rise = (self.rise - push * RATE) * kept;
        self.normal = normalize_or(normal + (self.normal - normal) * kept, normal);
    }
}
