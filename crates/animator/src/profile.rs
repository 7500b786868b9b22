use anim_math::Vec3;
use foot_lock::{Ground, Surface};

/// A ground that rises and falls along +Z, and is the same at every x: ramps and stairs for takes, tests and examples.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile(Vec<[f32; 2]>);

impl Profile {
    /// From its corners, as z and height, in order along +Z. Two at one z make a step, and it is level past its ends.
    /// `None` if there is no corner, or one is out of order or not finite.
    pub fn new(corners: Vec<[f32; 2]>) -> Option<Self> {
        let is_sound = corners.iter().flatten().all(|x| x.is_finite()) && corners.is_sorted_by(|a, b| a[0] <= b[0]);
        (is_sound && !corners.is_empty()).then_some(Self(corners))
    }

    /// Those corners.
    pub fn corners(&self) -> &[[f32; 2]] {
        &self.0
    }
}

impl Ground for Profile {
    fn under(&self, point: Vec3) -> Option<Surface> {
        let next = self.0.partition_point(|[z, _]| *z <= point.z);
        let ([from_z, from_m], [to_z, to_m]) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        let grade = if to_z > from_z { (to_m - from_m) / (to_z - from_z) } else { 0.0 };
        let normal = Vec3::new(0.0, 1.0, -grade).normalize();
        Some(Surface { normal, ..Surface::level(from_m + grade * (point.z - from_z)) })
    }
}
