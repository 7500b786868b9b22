//! Curves with few keys, as FBX spells them.

use anim_math::{Quat, Transform};
use anim_scene::curves::{Channel, Curves, Notation, Values};
use anim_scene::{Motion, Skeleton};

use crate::nodes::Nodes;
use crate::{Layout, curves};

/// [`Curves::fit`] in the Euler angles of a file with this layout.
pub fn fit_curves(
    skeleton: &Skeleton,
    layout: &Layout,
    motion: &Motion,
    to_metres: Transform,
    tolerance_m: f32,
) -> Curves {
    Curves::fit(skeleton, motion, to_metres, tolerance_m, &Nodes::new(skeleton, layout))
}

impl Notation for Nodes<'_> {
    fn is_plain(&self, joint: usize, channel: Channel) -> bool {
        self.is_as_joint(self.of_joint[joint], channel)
    }

    fn values(&self, joint: usize, turns: &[Quat]) -> Vec<Values> {
        let node = self.of_joint[joint];
        let angles = curves::angles_by_frame(&self.all[node], self.resting(node)[1], turns);
        angles.into_iter().map(|[x, y, z]| Values::new(x as f32, y as f32, z as f32, 0.0)).collect()
    }

    fn rotation(&self, joint: usize, values: Values) -> Quat {
        self.all[self.of_joint[joint]].model.whole_turn(values.xyz().cast().into())
    }
}
