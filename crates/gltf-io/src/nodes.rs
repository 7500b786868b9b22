//! The node forest as a skeleton.

use std::collections::HashSet;

use anim_math::{Transform, Vec3, rotation};
use anim_scene::{Joint, JointKind, Skeleton};
use serde_json::Value;

use crate::GltfError;
use crate::schema::{self, Node, Skin};

/// The skeleton in depth-first order, the node of each joint, and the joint of each node.
pub(crate) fn skeleton(json: &Value) -> Result<(Skeleton, Vec<usize>, Vec<usize>), GltfError> {
    let nodes: Vec<Node> = (0..schema::list(json, "nodes").len())
        .map(|index| schema::item(json, "nodes", index))
        .collect::<Result<_, _>>()?;
    let mut skinning = HashSet::new();
    for index in 0..schema::list(json, "skins").len() {
        skinning.extend(schema::item::<Skin>(json, "skins", index)?.joints);
    }
    let parents = parents(&nodes)?;

    let mut pending: Vec<usize> = (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
    let (mut joints, mut node_of_joint, mut joint_of_node) = (Vec::new(), Vec::new(), vec![usize::MAX; nodes.len()]);
    while let Some(index) = pending.pop() {
        let node = &nodes[index];
        let name = node.name.clone().unwrap_or_else(|| format!("node{index}"));
        // In a character of rigid parts, a mesh that hangs from another is a joint, such as a hand.
        let is_rigid_part = skinning.is_empty() && parents[index].is_some_and(|parent| nodes[parent].mesh.is_some());
        let holds = node.mesh.is_some() && !is_rigid_part || node.camera.is_some();
        let kind = match node.children[..] {
            [] if holds && !skinning.contains(&index) => JointKind::Holder,
            [] if name.ends_with("_end") => JointKind::Tip,
            _ => JointKind::Joint,
        };
        joint_of_node[index] = joints.len();
        joints.push(Joint::new(name, parents[index].map(|parent| joint_of_node[parent]), rest(node)).of_kind(kind));
        node_of_joint.push(index);
        pending.extend(node.children.iter().rev());
    }
    if let Some(unreached) = joint_of_node.iter().position(|&joint| joint == usize::MAX) {
        return Err(GltfError::invalid("nodes", unreached, "its ancestors form a loop"));
    }
    Ok((Skeleton::new(joints)?, node_of_joint, joint_of_node))
}

/// The roots that the default scene does not list.
pub(crate) fn hidden_roots(file: &crate::Gltf) -> Vec<usize> {
    let scene = &file.json["scenes"][file.json["scene"].as_u64().unwrap_or(0) as usize];
    let shown: HashSet<u64> = schema::list(scene, "nodes").iter().filter_map(Value::as_u64).collect();
    let roots = (0..file.node_of_joint.len()).filter(|&joint| file.skeleton.parent(joint).is_none());
    roots.filter(|&joint| !shown.is_empty() && !shown.contains(&(file.node_of_joint[joint] as u64))).collect()
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, GltfError> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            match parents.get_mut(child) {
                Some(parent @ None) => *parent = Some(index),
                Some(_) => return Err(GltfError::invalid("nodes", child, "it has two parents")),
                None => return Err(GltfError::invalid("nodes", index, format!("its child {child} does not exist"))),
            }
        }
    }
    Ok(parents)
}

fn rest(node: &Node) -> Transform {
    if let Some(matrix) = node.matrix {
        let [x, y, z, translation] = [0, 4, 8, 12].map(|at| Vec3::from_column_slice(&matrix[at..at + 3]));
        return Transform::from_columns(x, y, z, translation);
    }
    Transform {
        translation: node.translation.unwrap_or_default().into(),
        rotation: node.rotation.and_then(rotation::try_from_xyzw).unwrap_or_default(),
        scale: node.scale.unwrap_or([1.0; 3]).into(),
    }
}
