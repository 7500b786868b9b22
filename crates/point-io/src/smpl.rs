//! SMPL's poses on a skeleton of ordinary proportions. Nothing is taken from the body model, which is licensed.

use anim_math::{FrameRate, Side, Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use anim_scene::{Note, NoteCode};

use crate::array::Array;
use crate::{PointError, rate_or};

/// A joint's name without its side, its parent in SMPL's order, and its offset in metres on the left.
type Row = (&'static str, usize, [f32; 3]);

/// Rows in pairs are the left and the right. The thighs lean out, since poses count on that.
#[rustfmt::skip]
const BODY: [Row; 22] = [
    ("Hips", 0, [0.0, 0.96, 0.0]),
    ("UpperLeg", 0, [0.07, -0.08, 0.0]), ("UpperLeg", 0, [0.07, -0.08, 0.0]),
    ("Spine", 0, [0.0, 0.11, -0.02]),
    ("LowerLeg", 1, [0.04, -0.39, 0.0]), ("LowerLeg", 2, [0.04, -0.39, 0.0]),
    ("Chest", 3, [0.0, 0.13, 0.0]),
    ("Foot", 4, [-0.01, -0.41, -0.04]), ("Foot", 5, [-0.01, -0.41, -0.04]),
    ("UpperChest", 6, [0.0, 0.06, 0.02]),
    ("Toes", 7, [0.03, -0.06, 0.12]), ("Toes", 8, [0.03, -0.06, 0.12]),
    ("Neck", 9, [0.0, 0.21, -0.04]),
    ("Shoulder", 9, [0.08, 0.12, -0.03]), ("Shoulder", 9, [0.08, 0.12, -0.03]),
    ("Head", 12, [0.0, 0.08, 0.04]),
    ("UpperArm", 13, [0.1, 0.03, -0.01]), ("UpperArm", 14, [0.1, 0.03, -0.01]),
    ("LowerArm", 16, [0.26, -0.01, -0.02]), ("LowerArm", 17, [0.26, -0.01, -0.02]),
    ("Hand", 18, [0.25, 0.01, 0.0]), ("Hand", 19, [0.25, 0.01, 0.0]),
];
const LEFT_HAND: usize = 20;

/// Each finger's root on the left hand, and the offset of its two further joints.
const FINGERS: [(&str, [f32; 3], [f32; 3]); 5] = [
    ("Index", [0.09, 0.0, 0.02], [0.028, 0.0, 0.0]),
    ("Middle", [0.095, 0.0, 0.0], [0.028, 0.0, 0.0]),
    ("Little", [0.08, -0.01, -0.04], [0.018, 0.0, -0.008]),
    ("Ring", [0.09, 0.0, -0.02], [0.025, 0.0, -0.003]),
    ("Thumb", [0.035, -0.015, 0.025], [0.02, -0.005, 0.018]),
];

fn joint(name: &str, side: Option<Side>, parent: Option<usize>, [x, y, z]: [f32; 3]) -> Joint {
    let offset = Vec3::new(x * side.map_or(1.0, Side::sign), y, z);
    Joint::new(format!("{}{name}", side.map_or("", Side::name)), parent, Transform::from_translation(offset))
}

fn skeleton(has_fingers: bool) -> Vec<Joint> {
    let of_body = |(index, &(name, parent, offset)): (usize, &Row)| {
        let is_second = index > 0 && BODY[index - 1].0 == name;
        let side = (offset[0] != 0.0).then_some(Side::BOTH[usize::from(is_second)]);
        joint(name, side, (index > 0).then_some(parent), offset)
    };
    let mut joints: Vec<Joint> = BODY.iter().enumerate().map(of_body).collect();
    for side in Side::BOTH.into_iter().filter(|_| has_fingers) {
        for (finger, root, step) in FINGERS {
            joints.push(joint(&format!("{finger}Proximal"), Some(side), Some(LEFT_HAND + side.index()), root));
            for segment in ["Intermediate", "Distal"] {
                joints.push(joint(&format!("{finger}{segment}"), Some(side), Some(joints.len() - 1), step));
            }
        }
    }
    joints
}

/// The rotations of the root, the body and perhaps the hands, as one array of poses.
pub(crate) fn joined(root: &Array, body: &Array, hands: &[Array]) -> Result<Array, PointError> {
    let frames = body.shape.first().copied().unwrap_or(0);
    let width = |part: &Array| match part.shape[..] {
        [rows, width] if rows == frames => width,
        [rows, joints, 3] if rows == frames => 3 * joints,
        _ => 0,
    };
    let wrong = |name, part: &Array, wanted: &str| PointError::Entry {
        name,
        found: part.shape.clone(),
        wanted: format!("{wanted} in axis-angle"),
    };
    if ![63, 69].contains(&width(body)) {
        return Err(wrong("body_pose", body, "(frames, 63 or 69)"));
    }
    if width(root) != 3 {
        return Err(wrong("global_orient", root, &format!("({frames}, 3)")));
    }
    // Hands with fewer values are in the body model's own components, which only it can read.
    let has_fingers = width(body) == 63 && hands.iter().map(width).sum::<usize>() == 90;
    let parts =
        Vec::from_iter([root, body].into_iter().chain(hands.iter().filter(|&hand| has_fingers && width(hand) > 0)));
    let values = (0..frames).flat_map(|frame| parts.iter().flat_map(move |part| part.row(frame)));
    Ok(Array::of_rows(frames, values.collect()))
}

pub(crate) fn scene(poses: &Array, trans: Option<&Array>, rate: Option<FrameRate>) -> Result<Scene, PointError> {
    let wrong = |name, array: &Array, wanted: &str| PointError::Entry {
        name,
        found: array.shape.clone(),
        wanted: wanted.into(),
    };
    let (frames, stored, view) = match poses.shape[..] {
        [frames, values @ (66 | 72 | 156 | 165)] => (frames, values / 3, poses.view(&[None, Some(0), None, Some(1)])),
        [frames, joints @ (22 | 24 | 52 | 55), 3] => (frames, joints, poses.view(&[None, Some(0), Some(1), Some(2)])),
        _ => return Err(wrong("poses", poses, "(frames, 66, 72, 156 or 165) in axis-angle")),
    };
    if let Some(trans) = trans.filter(|trans| trans.shape != [frames, 3]) {
        return Err(wrong("trans", trans, &format!("({frames}, 3)")));
    }
    let trans = trans.map(|trans| trans.view(&[None, Some(0), None, Some(1)]));
    let mut scene = Scene::new(Skeleton::new(skeleton(stored >= 52))?);
    let turn = |frame: usize, joint: usize| {
        // SMPL-X has the jaw and the eyes before the fingers.
        let joint = if joint < BODY.len() { joint } else { joint + stored - 52 };
        let place = |axis| if view.shape[2] == 1 { [0, frame, 0, 3 * joint + axis] } else { [0, frame, joint, axis] };
        Vec3::from_fn(|axis, _| view.at(place(axis)))
    };

    // `trans` moves the body model's origin, and the pelvis rests this far under that in SMPL-X, or in SMPL and SMPL-H.
    let to_pelvis = -Vec3::y() * if matches!(stored, 22 | 55) { 0.35 } else { 0.23 };
    let (rate, mut lost) = (rate_or(rate, 30.0, &mut scene.notes), 0);
    scene.motions.push(Motion::record("poses", rate, frames, &scene.skeleton, |frame, pose| {
        let place = trans
            .as_ref()
            .map_or(pose[0].translation, |trans| Vec3::from_fn(|axis, _| trans.at([0, frame, 0, axis])) + to_pelvis);
        let is_sound = |vector: Vec3| vector.norm().is_finite();
        let is_lost = !is_sound(place) || !(0..pose.len()).all(|joint| is_sound(turn(frame, joint)));
        lost += usize::from(is_lost);
        pose[0].translation = if is_lost { pose[0].translation } else { place };
        for (joint, own) in pose.iter_mut().enumerate() {
            own.rotation = rotation::from_vector(if is_lost { Vec3::zeros() } else { turn(frame, joint) });
        }
    })?);
    if lost == frames {
        return Err(PointError::Damaged("every frame has a value that is not a number".into()));
    } else if lost > 0 {
        scene.notes.push(Note::new(
            NoteCode::NotANumber,
            format!("{lost} frames have a value that is not a number, and are read as lost"),
        ));
    }
    scene.metres_per_unit = Some(1.0);
    Ok(scene)
}
