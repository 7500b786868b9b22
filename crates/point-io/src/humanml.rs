//! The positions in HumanML3D's features. Their rotations are not SMPL's, and are not used.

use anim_math::{Vec3, filter, rotation};

use crate::PointError;
use crate::array::View;

pub(crate) const WIDTH: usize = 263;

/// Half the turn about Y to the next frame, the root's step in x and z, its height, and then the other joints.
const HALF_TURN: usize = 0;
const STEP: [usize; 2] = [1, 2];
const HEIGHT: usize = 3;
const JOINTS: usize = 4;

/// Thighs and shins, as pairs of joints.
const LEG_BONES: [[usize; 2]; 4] = [[1, 4], [4, 7], [2, 5], [5, 8]];
/// Features are in metres, so a thigh or a shin is about this long, and changes by no more than that share.
const LEG_BONE_M: std::ops::Range<f32> = 0.2..0.65;
const MOST_CHANGE: f32 = 0.15;

pub(crate) fn positions(view: &View, take: usize) -> Result<Vec<Vec3>, PointError> {
    let (mut heading, mut root, mut points) = (0.0, Vec3::zeros(), Vec::new());
    for frame in 0..view.shape[1] {
        let value = |frame: usize, column: usize| view.at([take, frame, column, 0]);
        // A lost frame must not take the rest of the way with it.
        let before =
            |column| frame.checked_sub(1).map(|before| value(before, column)).filter(|change| change.is_finite());
        heading = rotation::wrap(heading - 2.0 * before(HALF_TURN).unwrap_or(0.0));
        let (facing, [x, z]) = (rotation::about(Vec3::y(), heading), STEP.map(|column| before(column).unwrap_or(0.0)));
        root += facing * Vec3::new(x, 0.0, z);
        points.push(root + Vec3::y() * value(frame, HEIGHT));
        let joint = |joint: usize| Vec3::from_fn(|axis, _| value(frame, JOINTS + 3 * joint + axis));
        points.extend((0..SMPL_BODY - 1).map(|index| root + facing * joint(index)));
    }
    let is_a_bone = |[from, to]: [usize; 2]| {
        let lengths =
            points.chunks_exact(SMPL_BODY).map(|pose| (pose[to] - pose[from]).norm()).filter(|length| *length > 0.0);
        let [short, usual, long] =
            [0.15, 0.5, 0.85].map(|share| filter::percentile(lengths.clone(), share).unwrap_or(0.0));
        LEG_BONE_M.contains(&usual) && long - short < MOST_CHANGE * usual
    };
    if LEG_BONES.into_iter().all(is_a_bone) { Ok(points) } else { Err(PointError::Normalised) }
}

/// The joints that all of SMPL's variants share.
pub(crate) const SMPL_BODY: usize = 22;
