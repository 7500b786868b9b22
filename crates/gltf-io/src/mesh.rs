//! Meshes as they lie when the skeleton is at rest.

use crate::materials::Materials;

use anim_math::nalgebra::{Matrix3, Matrix4};
use anim_math::{Transform, Vec3};
use anim_scene::{Influence, Mesh};
use anim_scene::{Note, NoteCode};

use crate::schema::{self, Node, Primitive, Skin};
use crate::{Gltf, GltfError};

const TRIANGLES: u32 = 4;

/// A joint, and the matrix that takes a stored vertex to where that joint holds it at rest.
type Binding = (u16, Matrix4<f32>);

/// A mesh that can't be read is left out with a warning, since the skeleton can be animated without it.
pub(crate) fn read_all(file: &Gltf, notes: &mut Vec<Note>) -> Vec<Mesh> {
    let world = file.skeleton.world_pose(file.skeleton.rest_pose());
    let (mut meshes, mut budget) = (Vec::new(), anim_scene::reading::MOST_MESH_ELEMENTS);
    let mut materials = Materials::new(file);
    let failures = (0..world.len())
        .filter_map(|joint| read_node(file, joint, &world, &mut materials, &mut budget, &mut meshes).err());
    if let Some(error) = failures.last() {
        let text = format!("a mesh can't be read, so it gives no soles, and only a glTF result has it ({error})");
        notes.push(Note::new(NoteCode::MeshUnread, text));
    }
    notes.append(&mut materials.notes);
    meshes
}

fn read_node(
    file: &Gltf,
    joint: usize,
    world: &[Transform],
    materials: &mut Materials,
    budget: &mut usize,
    meshes: &mut Vec<Mesh>,
) -> Result<(), GltfError> {
    let node: Node = schema::item(&file.json, "nodes", file.node_of_joint[joint])?;
    let Some(index) = node.mesh else { return Ok(()) };
    let too_large = || GltfError::invalid("meshes", index, "the file's meshes have too many vertices");
    if *budget == 0 {
        return Err(too_large());
    }
    let stored: schema::Mesh = schema::item(&file.json, "meshes", index)?;
    let skin = node.skin.map(|skin| bindings(file, skin, world)).transpose()?;
    for primitive in &stored.primitives {
        let name = stored.name.as_deref().unwrap_or(file.skeleton.name(joint));
        let (mut mesh, to_rest) =
            read_primitive(file, index, name, primitive, skin.as_deref(), (joint as u16, world[joint].matrix()))?;
        mesh.holder = Some(joint);
        materials.paint(primitive, &mut mesh);
        mesh.shapes = file.blend_shapes(file.node_of_joint[joint], primitive, &to_rest);
        *budget =
            budget.saturating_sub(100 + mesh.triangles.len() + mesh.positions.len() * (8 + mesh.shapes.len()) / 8);
        meshes.push(mesh);
        if *budget == 0 {
            return Err(too_large());
        }
    }
    Ok(())
}

fn bindings(file: &Gltf, index: usize, world: &[Transform]) -> Result<Vec<Binding>, GltfError> {
    let skin: Skin = schema::item(&file.json, "skins", index)?;
    let inverses =
        skin.inverse_bind_matrices.map(|accessor| file.items::<16>(accessor)).transpose()?.unwrap_or_default();
    let bind = |(slot, &node): (usize, &usize)| {
        let joint = file
            .joint_of(node)
            .ok_or_else(|| GltfError::invalid("skins", index, "one of its joints does not exist"))?;
        let inverse = inverses.get(slot).map_or_else(Matrix4::identity, |columns| Matrix4::from_column_slice(columns));
        Ok((joint as u16, world[joint].matrix() * inverse))
    };
    skin.joints.iter().enumerate().map(bind).collect()
}

/// It comes with what takes a direction at each stored vertex to rest, if it has morphs.
fn read_primitive(
    file: &Gltf,
    index: usize,
    name: &str,
    primitive: &Primitive,
    skin: Option<&[Binding]>,
    holder: Binding,
) -> Result<(Mesh, Vec<Matrix3<f32>>), GltfError> {
    let invalid = |cause| GltfError::invalid("meshes", index, cause);
    if primitive.extensions.get("KHR_draco_mesh_compression").is_some() {
        return Err(invalid("it is compressed with Draco"));
    }
    let attribute = |name| primitive.attributes.get(name).copied();
    let points = file.items::<3>(attribute("POSITION").ok_or_else(|| invalid("it has no positions"))?)?;
    let (bindings, slots, weights) = match (skin, attribute("JOINTS_0"), attribute("WEIGHTS_0")) {
        (Some(skin), Some(slots), Some(weights)) => (skin, file.items::<4>(slots)?, file.items::<4>(weights)?),
        _ => (&[holder][..], vec![[0.0; 4]; points.len()], vec![[1.0, 0.0, 0.0, 0.0]; points.len()]),
    };

    let mut mesh = Mesh::new(name);
    let normals = attribute("NORMAL")
        .and_then(|normals| file.items::<3>(normals).ok())
        .filter(|normals| normals.len() == points.len());
    let mut turns = Vec::new();
    for (vertex, ((point, slots), weights)) in points.into_iter().zip(slots).zip(weights).enumerate() {
        let total = weights.iter().sum::<f32>().max(1e-6);
        let (mut to_rest, mut influences) = (Matrix4::zeros(), [Influence::default(); 4]);
        for n in (0..4).filter(|&n| weights[n] > 0.0) {
            let (joint, own) =
                bindings.get(slots[n] as usize).ok_or_else(|| invalid("a vertex names no joint of its skin"))?;
            influences[n] = Influence { joint: *joint, weight: weights[n] / total };
            to_rest += own * influences[n].weight;
        }
        let turn: Matrix3<f32> = to_rest.fixed_view::<3, 3>(0, 0).into();
        let normal = normals.as_ref().map(|normals| turn * Vec3::from(normals[vertex]));
        turns.extend((!primitive.targets.is_empty()).then_some(turn));
        mesh.normals.extend(normal.map(|normal| anim_math::normalize_or(normal, Vec3::y())));
        mesh.positions.push((to_rest * Vec3::from(point).push(1.0)).xyz());
        mesh.influences.push(influences);
    }
    if primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES {
        let count = mesh.positions.len() as u32;
        let corners: Vec<u32> = match primitive.indices {
            Some(indices) => file.items::<1>(indices)?.into_iter().map(|[corner]| corner as u32).collect(),
            None => (0..count).collect(),
        };
        mesh.triangles =
            corners.as_chunks().0.iter().copied().filter(|corners| corners.iter().all(|&n| n < count)).collect();
    }
    Ok((mesh, turns))
}
