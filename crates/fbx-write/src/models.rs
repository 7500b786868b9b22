//! The objects that nodes are: new ones, and those that a file has.

use std::collections::{HashMap, VecDeque};

use anim_math::Mat4;

use crate::document::{Document, SCENE_ROOT};
use crate::nodes::Nodes;
use crate::record::{Record, properties, property, vector};

/// A node's properties that a take moves.
pub(crate) const MOVING: [&str; 3] = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"];

/// What a model is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Node,
    Mesh,
    HiddenMesh,
}

pub(crate) fn numbers(matrix: &Mat4) -> Vec<f64> {
    matrix.iter().map(|&number| number.into()).collect()
}

impl Document {
    /// Gives its id.
    pub(crate) fn add_node(&mut self, nodes: &Nodes, node: usize, role: Role, parent: i64) -> i64 {
        let model = &nodes.all[node].model;
        let frame = [
            ("PreRotation", model.pre_rotation),
            ("PostRotation", model.post_rotation),
            ("RotationOffset", model.rotation_offset),
            ("RotationPivot", model.rotation_pivot),
            ("ScalingOffset", model.scaling_offset),
            ("ScalingPivot", model.scaling_pivot),
        ];
        let mut own = vec![
            // Without it, the order and both fixed rotations are ignored.
            property("RotationActive", "bool", "").and(1),
            property("RotationOrder", "enum", "").and(model.rotation_order as i32),
            property("InheritType", "enum", "").and(model.inherit_type.unwrap_or(1)),
        ];
        own.extend(
            frame.iter().filter(|(_, xyz)| *xyz != [0.0; 3]).map(|&(name, xyz)| vector(name, "Vector3D", "", xyz)),
        );
        own.extend(MOVING.iter().zip(nodes.resting(node)).map(|(name, xyz)| vector(name, name, "A+", xyz)));
        if role != Role::Node {
            return self.add_model([nodes.name(node), "Mesh"], role, own, parent);
        }
        let (subtype, flags) = if model.is_bone { ("LimbNode", "Skeleton") } else { ("Null", "Null") };
        let id = self.add_model([nodes.name(node), subtype], role, own, parent);
        let attribute = self.add("NodeAttribute", ["", "NodeAttribute", subtype], [Record::of("TypeFlags", flags)]);
        self.connect(attribute, id, None);
        id
    }

    pub(crate) fn add_model(
        &mut self,
        [name, subtype]: [&str; 2],
        role: Role,
        mut own: Vec<Record>,
        parent: i64,
    ) -> i64 {
        own.push(property("DefaultAttributeIndex", "int", "").and(0));
        if role == Role::HiddenMesh {
            own.extend([property("Show", "bool", "").and(0), property("Visibility", "Visibility", "A").and(0.0)]);
        }
        let id = self.add("Model", [name, "Model", subtype], [Record::of("Version", 232), properties(own)]);
        self.connect(id, parent, None);
        id
    }

    /// Blender takes a skeleton's rest pose from this.
    pub(crate) fn add_bind_pose(&mut self, models: &[(i64, Mat4)]) {
        let node = |(id, world): &(i64, Mat4)| {
            Record::new("PoseNode").holding([Record::of("Node", *id), Record::of("Matrix", numbers(world))])
        };
        let head = [
            Record::of("Type", "BindPose"),
            Record::of("Version", 100),
            Record::of("NbPoseNodes", models.len() as i32),
        ];
        self.add("Pose", ["BindPose", "Pose", "BindPose"], head.into_iter().chain(models.iter().map(node)));
    }

    /// The id of each node. One that the layout doesn't know is added, between its parent and its children.
    /// `None` if another is not there.
    pub(crate) fn find_nodes(&mut self, nodes: &Nodes) -> Option<Vec<i64>> {
        let names: HashMap<i64, String> = self.objects("Model").map(|(id, model)| (id, model.text(1).into())).collect();
        let mut children = HashMap::<(i64, &str), VecDeque<i64>>::new();
        for (child, parent) in self.connections() {
            names.get(&child).into_iter().for_each(|name| children.entry((parent, name)).or_default().push_back(child));
        }
        // For each node, its id, and that of the model from which its children hung.
        let mut found = Vec::<(i64, i64)>::new();
        for (index, node) in nodes.all.iter().enumerate() {
            let (parent, old_parent) = node.parent.map_or((SCENE_ROOT, SCENE_ROOT), |parent| found[parent]);
            if !node.is_known {
                found.push((self.add_node(nodes, index, Role::Node, parent), old_parent));
                continue;
            }
            // A reader makes up a name for a node that has none.
            let id = [nodes.name(index), ""]
                .into_iter()
                .find_map(|name| children.get_mut(&(old_parent, name))?.pop_front())?;
            if parent != old_parent {
                let connections = &mut self.top.child("Connections").children;
                connections.retain(|own| (own.id(1), own.id(2)) != (Some(id), Some(old_parent)));
                self.connect(id, parent, None);
            }
            found.push((id, id));
        }
        Some(found.into_iter().map(|(id, _)| id).collect())
    }
}
