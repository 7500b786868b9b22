//! The pose in which a character was modelled. Nodes are saved in whatever pose was showing, and only the skin's
//! inverse bind matrices keep that one.

use anim_math::nalgebra::Matrix4;
use anim_math::{Transform, Vec3, rotation};
use anim_scene::Skeleton;

use crate::Gltf;
use crate::schema::{self, Skin};

/// Nodes that are all within this of the bind pose, in radians, are in it but for rounding.
const SAME_TURN: f32 = 0.02;
/// A joint whose bind matrix has another size than its node, by more than this share, is scaled and not posed.
const SAME_SIZE: f32 = 0.05;

/// The skeleton in its bind pose, if it was saved in another. A VRM's own rule is that its nodes are the T-pose.
pub(crate) fn skeleton(file: &Gltf) -> Option<Skeleton> {
    if file.is_vrm() || file.is_vrm_animation() {
        return None;
    }
    let saved = &file.skeleton;
    let mut joints = saved.joints().to_vec();
    // Where skins disagree, the one with the most joints comes last and wins.
    let mut skins: Vec<Vec<Option<Matrix4<f32>>>> =
        (0..schema::list(&file.json, "skins").len().min(MOST_SKINS)).filter_map(|skin| binds(file, skin)).collect();
    skins.sort_by_key(|binds| binds.iter().flatten().count());
    let world = saved.world_pose(saved.rest_pose());
    for binds in &skins {
        for (joint, local) in locals(saved, &world, binds) {
            joints[joint].rest = local;
        }
    }
    (joints != saved.joints()).then(|| Skeleton::new(joints).ok()).flatten()
}

/// It keeps the work linear in the file.
const MOST_SKINS: usize = 256;

/// Each joint's place in the skin's own space.
fn binds(file: &Gltf, index: usize) -> Option<Vec<Option<Matrix4<f32>>>> {
    let skin: Skin = schema::item(&file.json, "skins", index).ok()?;
    let mut binds = vec![None; file.node_of_joint.len()];
    for (&node, inverse) in skin.joints.iter().zip(file.items::<16>(skin.inverse_bind_matrices?).ok()?) {
        binds[file.joint_of(node)?] = Matrix4::from_column_slice(&inverse).try_inverse();
    }
    Some(binds)
}

/// The local bind transform of a skin's joints, or none at all if its nodes have it already.
fn locals(saved: &Skeleton, world: &[Transform], binds: &[Option<Matrix4<f32>>]) -> Vec<(usize, Transform)> {
    let bound_above = |joint: usize| saved.ancestors(joint).find(|&above| binds[above].is_some());
    let (mut locals, mut tops) = (Vec::new(), Vec::new());
    for (joint, bind) in binds.iter().enumerate().filter_map(|(joint, bind)| Some((joint, (*bind)?))) {
        let (Some(above), Some(parent)) = (bound_above(joint), saved.parent(joint)) else {
            tops.push((joint, bind));
            continue;
        };
        // Joints between two of the skin's stay as they are saved.
        let between = world[above].matrix().try_inverse().map(|undo| undo * world[parent].matrix());
        let parent_bind = binds[above].zip(between).map(|(bind, between)| bind * between);
        locals.extend(
            parent_bind.and_then(|parent| local(parent, bind, saved.rest_pose()[joint])).map(|own| (joint, own)),
        );
    }
    // Some exporters write matrices that are no pose of these bones at all.
    let keeps_length = |&&(joint, local): &&(usize, Transform)| {
        let (bound, saved) = (local.translation.norm(), saved.rest_pose()[joint].translation.norm());
        (bound - saved).abs() <= SAME_SIZE * saved
    };
    let is_turned = |&(joint, local): &(usize, Transform)| {
        rotation::angle_between(local.rotation, saved.rest_pose()[joint].rotation) > SAME_TURN
    };
    if 2 * locals.iter().filter(keeps_length).count() <= locals.len() || !locals.iter().any(is_turned) {
        return Vec::new();
    }
    let centre: Vec3 = binds.iter().flatten().map(|bind| bind.column(3).xyz()).sum();
    locals.extend(tops.into_iter().filter_map(|(joint, bind)| Some((joint, top(saved, world, joint, bind, centre)?))));
    locals
}

/// A skin's space is the world, or else that of a node above its joints. It is the one in which the body, whose
/// `centre` is known in it, stands highest over the origin.
fn top(saved: &Skeleton, world: &[Transform], joint: usize, bind: Matrix4<f32>, centre: Vec3) -> Option<Transform> {
    let parent = saved.parent(joint).map_or_else(Matrix4::identity, |parent| world[parent].matrix());
    let spaces = saved.ancestors(joint).map(|above| world[above]).chain([Transform::default()]);
    let fits = spaces.filter_map(|space| {
        let local = local(parent, space.matrix() * bind, saved.rest_pose()[joint])?;
        Some(((space.rotation * centre).y, local))
    });
    fits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, local)| local)
}

/// `own` under `parent`, if it has the size that its node was `saved` with.
fn local(parent: Matrix4<f32>, own: Matrix4<f32>, saved: Transform) -> Option<Transform> {
    let relative = parent.try_inverse()? * own;
    let [x, y, z, translation] = [0, 1, 2, 3].map(|column| relative.column(column).xyz());
    let local = Transform::from_columns(x, y, z, translation);
    let has_its_size = (local.scale - saved.scale).amax() <= SAME_SIZE * saved.scale.amax();
    (local.is_finite() && has_its_size).then_some(Transform { scale: saved.scale, ..local })
}
