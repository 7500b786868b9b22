//! One character's bones, side by side in lanes.

use anim_math::lanes::{Lane, MOST_LANES, Q, V3};

use crate::kernels::{self, BoneBuild, Bones, Build};
use crate::{Bone, PerBone};

type Column<T> = [T; Bone::COUNT.next_multiple_of(MOST_LANES)];

/// The constants of each turned bone, one column for each number.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    muscles: [Column<u8>; 3],
    /// Zero on an axis that has no muscle.
    gains: [[Column<f32>; 2]; 3],
    bases: [[Column<f32>; 4]; 4],
}

impl Columns {
    pub(crate) fn new(bones: &PerBone<BoneBuild>, turned: &[Bone]) -> Self {
        fn column<T>(turned: &[Bone], value: impl Fn(Bone) -> T) -> Column<T> {
            std::array::from_fn(|index| value(turned.get(index).copied().unwrap_or(Bone::Hips)))
        }
        let drive = |bone: Bone, axis: usize| {
            bones[bone].drives[axis].map_or((0, [0.0; 2]), |(muscle, gains)| (muscle.index() as u8, gains))
        };
        Self {
            muscles: [0, 1, 2].map(|axis| column(turned, |bone| drive(bone, axis).0)),
            gains: [0, 1, 2].map(|axis| [0, 1].map(|sign| column(turned, |bone| drive(bone, axis).1[sign]))),
            bases: [0, 1, 2, 3]
                .map(|part| [0, 1, 2, 3].map(|n| column(turned, |bone| bones[bone].basis[part].coords[n]))),
        }
    }
}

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
