//! The optional parts of a file, which a reader that doesn't know them skips.

use anim_math::Vec3;

use crate::{ClipError, ClipInfo, InPose};

const TRUNK_AXES: u32 = 100;
const IN_POSE: u32 = 101;

pub(crate) type Section = (u32, Vec<u8>);

/// The sections that hold parts of `info`.
pub(crate) fn of(info: &ClipInfo) -> Vec<Section> {
    let axes = info.trunk_axes.map(|axes| (TRUNK_AXES, axes.iter().flatten().flat_map(|x| x.to_le_bytes()).collect()));
    let InPose { height, travel, heading } = info.in_pose;
    let in_pose =
        (info.in_pose != InPose::default()).then(|| (IN_POSE, [height, travel, heading].map(u8::from).into()));
    axes.into_iter().chain(in_pose).collect()
}

/// Takes those back into `info`, and returns the rest.
pub(crate) fn read(sections: Vec<(u32, &[u8])>, info: &mut ClipInfo) -> Result<Vec<Section>, ClipError> {
    let mut unknown = Vec::new();
    for (tag, bytes) in sections {
        match (tag, bytes) {
            (TRUNK_AXES, _) => {
                let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
                let axes: Vec<Vec3> = numbers.as_chunks().0.iter().copied().map(Vec3::from).collect();
                info.trunk_axes = Some(axes.try_into().map_err(|_| ClipError::Info("list of trunk axes"))?);
            }
            (IN_POSE, &[height, travel, heading]) => {
                info.in_pose = InPose { height: height != 0, travel: travel != 0, heading: heading != 0 };
            }
            _ => unknown.push((tag, bytes.to_vec())),
        }
    }
    Ok(unknown)
}
