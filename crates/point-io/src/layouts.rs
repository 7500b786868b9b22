//! Telling from an array's shape which points it holds.

use anim_math::{FrameRate, Vec3};
use anim_scene::Motion;

use crate::array::{Array, View};
use crate::humanml::SMPL_BODY;
use crate::{PointError, Points, humanml, rate_or};

pub(crate) const TAKEN: &str = "those that are read are (frames, joints, 3) and (joints, 3, frames) with SMPL's 22, 24, \
    52 or 55 joints or Human3.6M's 17, and HumanML3D's (frames, 263), each with or without a leading axis of takes; \
    save other points in an .npz beside their `names`, and SMPL's rotations as its `poses`";

#[rustfmt::skip]
pub(crate) const SMPL: [&str; 24] = [
    "pelvis", "left_hip", "right_hip", "spine1", "left_knee", "right_knee", "spine2", "left_ankle", "right_ankle",
    "spine3", "left_foot", "right_foot", "neck", "left_collar", "right_collar", "head", "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_palm", "right_palm",
];

#[rustfmt::skip]
const HUMAN_3_6_M: [&str; 17] = [
    "pelvis", "right_hip", "right_knee", "right_ankle", "left_hip", "left_knee", "left_ankle", "spine2", "thorax", "nose",
    "head_top", "left_shoulder", "left_elbow", "left_wrist", "right_shoulder", "right_elbow", "right_wrist",
];

fn usual_names(count: usize) -> Option<Vec<String>> {
    let known = match count {
        17 => &HUMAN_3_6_M[..],
        24 => &SMPL,
        22 | 52 | 55 => &SMPL[..SMPL_BODY],
        _ => return None,
    };
    Some((0..count).map(|joint| known.get(joint).map_or(format!("joint{joint}"), |&name| name.into())).collect())
}

/// Without a stated `rate`, it is `usual_hertz`, or else the usual one for the layout.
pub(crate) fn points(
    array: &Array,
    names: Option<Vec<String>>,
    rate: Option<FrameRate>,
    usual_hertz: Option<f64>,
) -> Result<Points, PointError> {
    let wrong_shape = || PointError::Shape { found: array.shape.clone() };
    let is_layout = |count: usize| names.as_ref().map_or(usual_names(count).is_some(), |names| names.len() == count);
    let axes = match array.shape[..] {
        [_, humanml::WIDTH] => [None, Some(0), Some(1), None],
        [_, joints, 3] if is_layout(joints) => [None, Some(0), Some(1), Some(2)],
        [joints, 3, _] if is_layout(joints) => [None, Some(2), Some(0), Some(1)],
        // These are rotation matrices.
        [_, _, 3, 3] => return Err(wrong_shape()),
        [_, _, humanml::WIDTH] => [Some(0), Some(1), Some(2), None],
        [_, _, joints, 3] if is_layout(joints) => [0, 1, 2, 3].map(Some),
        [_, joints, 3, _] if is_layout(joints) => [0, 3, 1, 2].map(Some),
        [_, humanml::WIDTH, 1, _] => [0, 3, 1, 2].map(Some),
        _ => return Err(wrong_shape()),
    };
    let view = array.view(&axes);
    let [takes, frames, items, components] = view.shape;
    if view.shape.contains(&0) {
        return Err(wrong_shape());
    }
    Motion::check_size(frames, items)?;

    let is_features = components == 1;
    let take = |take| if is_features { humanml::positions(&view, take) } else { Ok(positions(&view, take)) };
    let names = if is_features { usual_names(SMPL_BODY) } else { names.or(usual_names(items)) }.unwrap_or_default();
    let mut notes = Vec::new();
    let rate = rate_or(rate, usual_hertz.unwrap_or(if names.len() == SMPL_BODY { 20.0 } else { 30.0 }), &mut notes);
    Ok(Points { names, takes: (0..takes).map(take).collect::<Result<_, _>>()?, rate, metres_per_unit: None, notes })
}

fn positions(view: &View, take: usize) -> Vec<Vec3> {
    let [_, frames, joints, _] = view.shape;
    let point = |index: usize| Vec3::from_fn(|axis, _| view.at([take, index / joints, index % joints, axis]));
    (0..frames * joints).map(point).collect()
}
