//! The node tree as a skeleton.

use std::collections::HashMap;

use anim_scene::{Joint, JointKind, SceneError, Skeleton};
use ufbx::{Matrix, Node};

/// The skeleton in depth-first order, and the node of each joint.
pub(crate) fn skeleton(scene: &ufbx::Scene) -> Result<(Skeleton, Vec<usize>), SceneError> {
    let clusters = scene
        .skin_clusters
        .iter()
        .filter_map(|cluster| Some((cluster.bone_node.as_ref()?.element.typed_id, cluster.bind_to_world)));
    let binds: HashMap<u32, Matrix> = clusters.collect();
    let (mut joints, mut node_of_joint) = (Vec::new(), Vec::new());
    let mut pending: Vec<(&Node, Option<usize>, Matrix)> = Vec::new();
    let adopt = |pending: &mut Vec<_>, node: &Node, joint, world| {
        let start = pending.len();
        pending.extend(node.children.iter().map(|child| (&scene.nodes[child.element.typed_id as usize], joint, world)));
        pending[start..].reverse();
    };
    adopt(&mut pending, &scene.root_node, None, Matrix::identity());
    while let Some((node, parent, parent_world)) = pending.pop() {
        let id = node.element.typed_id;
        // A node is saved in whatever pose was showing, and the bind pose is the one that its maker modelled. A mirror
        // can be split from a matrix in more than one way, so there the saved pose is kept.
        let bound = binds.get(&id).map(|bind| ufbx::matrix_mul(&ufbx::matrix_invert(&parent_world), bind));
        let rest = bound
            .filter(|local| ufbx::matrix_determinant(local) > 0.0)
            .map_or(node.local_transform, |local| ufbx::matrix_to_transform(&local));
        let name = if node.element.name.is_empty() { format!("node{id}") } else { node.element.name.to_string() };
        let kind = kind(node, &name, binds.contains_key(&id), binds.is_empty());
        adopt(
            &mut pending,
            node,
            Some(joints.len()),
            ufbx::matrix_mul(&parent_world, &ufbx::transform_to_matrix(&rest)),
        );
        joints.push(Joint::new(name, parent, crate::transform(rest)).of_kind(kind));
        node_of_joint.push(id as usize);
    }
    Ok((Skeleton::new(joints)?, node_of_joint))
}

fn kind(node: &Node, name: &str, is_bound: bool, has_no_skin: bool) -> JointKind {
    // In a character of rigid parts, a mesh that hangs from another is a joint, such as a hand.
    let is_rigid_part = has_no_skin && node.parent.as_ref().is_some_and(|parent| parent.mesh.is_some());
    let holds = node.mesh.is_some() && !is_rigid_part || node.camera.is_some() || node.light.is_some();
    match node.children.len() {
        0 if holds && !is_bound => JointKind::Holder,
        0 if name.ends_with("_end") => JointKind::Tip,
        _ => JointKind::Joint,
    }
}
