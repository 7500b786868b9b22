//! Meshes as they lie when the skeleton is at rest.

use std::cell::OnceCell;
use std::sync::Arc;

use anim_math::nalgebra::Matrix4;
use anim_math::{Transform, Vec3};
use anim_scene::{Influence, Mesh};
use anim_scene::{Note, NoteCode};
use serde::Deserialize;

use crate::schema::{self, Node, Primitive, Skin};
use crate::{Gltf, GltfError};

const TRIANGLES: u32 = 4;
/// A blended surface that is fainter than this hardly shows.
const FAINT_ALPHA: f32 = 0.3;

/// A joint, and the matrix that takes a stored vertex to where that joint holds it at rest.
type Binding = (u16, Matrix4<f32>);

/// An image's file, once a material has asked for it.
type Image = OnceCell<Option<Arc<[u8]>>>;

/// A mesh that can't be read is left out with a warning, since the skeleton can be animated without it.
pub(crate) fn read_all(file: &Gltf, notes: &mut Vec<Note>) -> Vec<Mesh> {
    let world = file.skeleton.world_pose(file.skeleton.rest_pose());
    let (mut meshes, mut budget) = (Vec::new(), anim_scene::reading::MOST_MESH_ELEMENTS);
    let images: Vec<_> = (0..schema::list(&file.json, "images").len()).map(|_| OnceCell::new()).collect();
    let failures =
        (0..world.len()).filter_map(|joint| read_node(file, joint, &world, &images, &mut budget, &mut meshes).err());
    if let Some(error) = failures.last() {
        let text = format!("a mesh can't be read, so it is not used to find the soles ({error})");
        notes.push(Note::new(NoteCode::MeshUnread, text));
    }
    meshes
}

pub(crate) fn matrix(transform: &Transform) -> Matrix4<f32> {
    let turned = transform.rotation.to_homogeneous().prepend_nonuniform_scaling(&transform.scale);
    turned.append_translation(&transform.translation)
}

fn read_node(
    file: &Gltf,
    joint: usize,
    world: &[Transform],
    images: &[Image],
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
        let mut mesh =
            read_primitive(file, index, name, primitive, skin.as_deref(), (joint as u16, matrix(&world[joint])))?;
        paint(file, primitive, images, &mut mesh);
        *budget = budget.saturating_sub(100 + mesh.positions.len() + mesh.triangles.len());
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
        Ok((joint as u16, matrix(&world[joint]) * inverse))
    };
    skin.joints.iter().enumerate().map(bind).collect()
}

fn read_primitive(
    file: &Gltf,
    index: usize,
    name: &str,
    primitive: &Primitive,
    skin: Option<&[Binding]>,
    holder: Binding,
) -> Result<Mesh, GltfError> {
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
    for (vertex, ((point, slots), weights)) in points.into_iter().zip(slots).zip(weights).enumerate() {
        let (stored_normal, mut normal) = (normals.as_ref().map(|normals| Vec3::from(normals[vertex])), Vec3::zeros());
        let total = weights.iter().sum::<f32>().max(1e-6);
        let (mut position, mut influences) = (Vec3::zeros(), [Influence::default(); 4]);
        for n in (0..4).filter(|&n| weights[n] > 0.0) {
            let (joint, to_rest) =
                bindings.get(slots[n] as usize).ok_or_else(|| invalid("a vertex names no joint of its skin"))?;
            influences[n] = Influence { joint: *joint, weight: weights[n] / total };
            position += (to_rest * Vec3::from(point).push(1.0)).xyz() * influences[n].weight;
            normal += to_rest.fixed_view::<3, 3>(0, 0) * stored_normal.unwrap_or_default() * influences[n].weight;
        }
        mesh.normals.extend(stored_normal.map(|_| anim_math::normalize_or(normal, Vec3::y())));
        mesh.positions.push(position);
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
    Ok(mesh)
}

/// A texture that can't be read leaves the base colour.
fn paint(file: &Gltf, primitive: &Primitive, images: &[Image], mesh: &mut Mesh) {
    let colours = primitive.attributes.get("COLOR_0").and_then(|&accessor| {
        let with_alpha = |colours: Vec<[f32; 3]>| colours.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect();
        file.items::<4>(accessor).or_else(|_| file.items::<3>(accessor).map(with_alpha)).ok()
    });
    if let Some(colours) = colours.filter(|colours| colours.len() == mesh.positions.len()) {
        (mesh.colours, mesh.base_colour) = (colours, [1.0; 4]);
    }
    let Some(material) = primitive.material.map(|index| &file.json["materials"][index]) else { return };
    mesh.alpha_cutoff = match material["alphaMode"].as_str() {
        Some("MASK") => material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32,
        Some("BLEND") => FAINT_ALPHA,
        _ => 0.0,
    };
    let surface = &material["pbrMetallicRoughness"];
    mesh.base_colour = Deserialize::deserialize(&surface["baseColorFactor"]).unwrap_or([1.0; 4]);
    let (used, index) =
        (&surface["baseColorTexture"], |value: &serde_json::Value| value.as_u64().map(|index| index as usize));
    let textured = || {
        let texture = &file.json["textures"][index(&used["index"])?];
        let source = index(&texture["source"]).or(index(&texture["extensions"]["EXT_texture_webp"]["source"]))?;
        let image = images.get(source)?.get_or_init(|| {
            match (&file.json["images"][source]["uri"], &file.json["images"][source]["bufferView"]) {
                (serde_json::Value::String(uri), _) => Some(crate::links::embedded(uri)?.ok()?.into()),
                (_, view) => Some(file.view(index(view)?).ok()?.0.into()),
            }
        });
        let uvs = file
            .items::<2>(*primitive.attributes.get(&format!("TEXCOORD_{}", index(&used["texCoord"]).unwrap_or(0)))?)
            .ok()?;
        // Quantized coordinates are brought back to size by the texture's transform.
        let part = |name, unit| {
            <[f32; 2]>::deserialize(&used["extensions"]["KHR_texture_transform"][name]).unwrap_or([unit; 2])
        };
        let (offset, scale) = (part("offset", 0.0), part("scale", 1.0));
        let uvs: Vec<[f32; 2]> = uvs.into_iter().map(|uv| [0, 1].map(|n| offset[n] + scale[n] * uv[n])).collect();
        (uvs.len() == mesh.positions.len()).then_some((image.clone()?, uvs))
    };
    if let Some((image, uvs)) = textured() {
        mesh.texture = Some(image);
        mesh.uvs = uvs;
    }
}
