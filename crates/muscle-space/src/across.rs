//! One character's bones, side by side in lanes.

use crate::build::Column;
use anim_math::lanes::{Lane, Q, V3};

use crate::kernels::{self, Bones, Build};

/// [`turn_bones`](kernels::turn_bones) for one character that has a value for every muscle.
#[inline(always)]
pub fn turn_bones_across<L: Lane>(lanes: L, build: &Build, values: &[f32], bones: &mut Bones<f32>) {
    let columns = &*build.columns;
    let [mut x, mut y, mut z, mut w, mut twists]: [Column<f32>; 5] = [[0.0; _]; 5];
    for first in (0..build.turned.len()).step_by(L::WIDTH) {
        let mut angles = [lanes; 3];
        for (angle, (muscles, [below, above])) in angles.iter_mut().zip(columns.muscles.iter().zip(&columns.gains)) {
            let muscles = &muscles[first..first + L::WIDTH];
            let value = lanes.gather(|lane| values[usize::from(muscles[lane])]);
            *angle = kernels::angle(value, [lanes.load(&below[first..]), lanes.load(&above[first..])]);
        }
        let [i, j, k, one] = &columns.bases;
        let basis =
            [Q::load(lanes, i, first), Q::load(lanes, j, first), Q::load(lanes, k, first), Q::load(lanes, one, first)];
        let turn = kernels::own_turn(basis, angles);
        turn.v.x.store(&mut x[first..]);
        turn.v.y.store(&mut y[first..]);
        turn.v.z.store(&mut z[first..]);
        turn.w.store(&mut w[first..]);
        angles[0].store(&mut twists[first..]);
    }
    for (n, &bone) in build.turned.iter().enumerate() {
        bones.turns[bone] = bones.turns[build.bones[bone].parent] * Q { v: V3::new(x[n], y[n], z[n]), w: w[n] };
        bones.twists[bone] = twists[n];
    }
}
