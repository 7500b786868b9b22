//! What is needed to write motions that an engine will match to this file.

use fbx_write::{Layout, Model};
use ufbx::Node;

use crate::{Fbx, direction};

impl Fbx {
    /// Its axes, its unit, and each node's own frame. A [mirrored](Self::is_mirrored) file gives only its unit.
    pub fn layout(&self) -> Layout {
        let (mut layout, settings) = (Layout::default(), &self.root.settings);
        layout.metres_per_unit =
            Some(settings.unit_meters).filter(|unit| unit.is_normal() && *unit > 0.0).unwrap_or(0.01);
        layout.creator = self.root.metadata.creator.to_string();
        if self.is_mirrored() {
            return layout;
        }
        let (up, front) = (direction(settings.axes.up), direction(settings.axes.front));
        if up.cross(&front).norm() > 0.0 {
            layout.up = up;
            layout.front = front;
        }
        let named = self.skeleton.joints().iter().zip(self.nodes());
        layout.models = named.map(|(joint, node)| (joint.name.clone(), model(node))).collect();
        layout
    }
}

fn model(node: &Node) -> Model {
    let property = |name: &str| node.element.props.find_prop(name);
    let vector = |name: &str, usual: f64| {
        property(name).map_or([usual; 3], |own| [own.value_vec4.x, own.value_vec4.y, own.value_vec4.z])
    };
    let in_force = |name: &str| if node.use_rotation_space { vector(name, 0.0) } else { [0.0; 3] };
    // The seventh order, "spheric", is read as the first.
    let rotation_order = if node.use_rotation_space { node.rotation_order as usize % 6 } else { 0 };
    Model {
        is_bone: node.bone.is_some(),
        is_helper: node.is_scale_helper,
        saved: node
            .scale_helper
            .is_none()
            .then(|| [vector("Lcl Translation", 0.0), vector("Lcl Rotation", 0.0), vector("Lcl Scaling", 1.0)]),
        rotation_order,
        inherit_type: property("InheritType").map(|own| own.value_int as i32),
        pre_rotation: in_force("PreRotation"),
        post_rotation: in_force("PostRotation"),
        rotation_offset: vector("RotationOffset", 0.0),
        rotation_pivot: vector("RotationPivot", 0.0),
        scaling_offset: vector("ScalingOffset", 0.0),
        scaling_pivot: vector("ScalingPivot", 0.0),
    }
}
