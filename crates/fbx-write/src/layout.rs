//! What an FBX says of a skeleton besides its joints' transforms.

use anim_math::{Quat, Transform, Vec3, euler};

/// A file's axes and unit. One that comes from an FBX also has each node's own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The axis that is up.
    pub up: Vec3,
    /// The axis that a character faces.
    pub front: Vec3,
    /// The length of the skeleton's unit.
    pub metres_per_unit: f64,
    /// The program that wrote the file.
    pub creator: String,
    /// By name. A joint that has none gets a plain one.
    pub models: Vec<(String, Model)>,
}

impl Default for Layout {
    /// Metres, with +Y up and +Z ahead.
    fn default() -> Self {
        Self { up: Vec3::y(), front: Vec3::z(), metres_per_unit: 1.0, creator: String::new(), models: Vec::new() }
    }
}

/// A node's properties, under FBX's own names. Angles are degrees about X, Y and Z.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "each is named as in FBX")]
pub struct Model {
    pub is_bone: bool,
    /// A reader added it to carry its parent's scale, so the file has no such node.
    pub is_helper: bool,
    /// Translation, rotation and scaling as they were saved.
    pub saved: Option<[[f64; 3]; 3]>,
    pub rotation_order: usize,
    pub inherit_type: Option<i32>,
    pub pre_rotation: [f64; 3],
    pub post_rotation: [f64; 3],
    pub rotation_offset: [f64; 3],
    pub rotation_pivot: [f64; 3],
    pub scaling_offset: [f64; 3],
    pub scaling_pivot: [f64; 3],
}

/// The axes of each `RotationOrder`, from the last that is applied to the first.
const ORDERS: [[usize; 3]; 6] = [[2, 1, 0], [1, 2, 0], [0, 2, 1], [2, 0, 1], [1, 0, 2], [0, 1, 2]];

fn turn(degrees: [f64; 3], order: usize) -> Quat {
    euler::turn(ORDERS[order].map(|axis| degrees[axis]), ORDERS[order])
}

impl Model {
    /// Its `Lcl Translation` when its whole transform is `local`.
    pub(crate) fn translation(&self, local: &Transform) -> [f64; 3] {
        let [rotation_offset, rotation_pivot, scaling_offset, scaling_pivot] =
            [self.rotation_offset, self.rotation_pivot, self.scaling_offset, self.scaling_pivot]
                .map(|own| Vec3::from(own.map(|part| part as f32)));
        let scaled = scaling_offset + scaling_pivot - local.scale.component_mul(&scaling_pivot);
        let shift = rotation_offset + rotation_pivot + local.rotation * (scaled - rotation_pivot);
        (local.translation - shift).cast().into()
    }

    /// What is left of a whole rotation for `Lcl Rotation`.
    pub(crate) fn own_part(&self) -> impl Fn(Quat) -> Quat + use<> {
        let (before, after) = (turn(self.pre_rotation, 0).inverse(), turn(self.post_rotation, 0));
        move |whole| before * whole * after
    }

    /// The `Lcl Rotation` of that part that is nearest to `previous`.
    pub(crate) fn angles(&self, own_part: Quat, previous: [f64; 3]) -> [f64; 3] {
        let (axes, mut by_axis) = (ORDERS[self.rotation_order], [0.0; 3]);
        for (axis, degrees) in axes.into_iter().zip(euler::angles(own_part, axes, axes.map(|axis| previous[axis]))) {
            by_axis[axis] = degrees;
        }
        by_axis
    }

    /// The whole rotation that has these angles.
    pub(crate) fn whole_turn(&self, degrees: [f64; 3]) -> Quat {
        turn(self.pre_rotation, 0) * self.turn(degrees) * turn(self.post_rotation, 0).inverse()
    }

    pub(crate) fn has_pivots(&self) -> bool {
        [self.rotation_offset, self.rotation_pivot, self.scaling_offset, self.scaling_pivot] != [[0.0; 3]; 4]
    }

    /// The way back from those angles.
    pub(crate) fn turn(&self, degrees: [f64; 3]) -> Quat {
        turn(degrees, self.rotation_order)
    }
}
