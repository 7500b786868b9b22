//! Meshes as they lie when the skeleton is at rest, with a part for each material.

use std::collections::HashMap;

use anim_math::nalgebra::{Matrix3, Matrix3x4};
use anim_math::{Mat4, Vec3, normalize_or};
use anim_scene::reading::{MOST_MESH_ELEMENTS, linear_of};
use anim_scene::{BlendShape, Influence, Mesh, Note, NoteCode, Scene};
use ufbx::{BlendChannel, Matrix, MeshPart, Node};

use crate::materials::Materials;
use crate::{Fbx, vector};

/// A joint, and the matrix that takes a stored vertex into its space.
type Binding = (usize, Matrix);

struct Reader {
    world: Vec<Mat4>,
    joint_of_node: HashMap<usize, usize>,
}

/// For each stored vertex, the vertices that were made of it, and what takes a direction there to rest.
type Copies = HashMap<u32, (Vec<u32>, Matrix3<f32>)>;

pub(crate) fn read_all(file: &Fbx, scene: &mut Scene) {
    let mut unread = |text: String| scene.notes.push(Note::new(NoteCode::MeshUnread, text));
    if file.lacks_geometry {
        return unread("a mesh is damaged, so all give no soles, and only an FBX result has them".into());
    }
    let instances = || file.nodes().enumerate().filter_map(|(joint, node)| Some((joint, node, node.mesh.as_ref()?)));
    if instances().map(|(.., mesh)| mesh.num_indices + 100 * mesh.material_parts.len()).sum::<usize>()
        > MOST_MESH_ELEMENTS
    {
        return unread("the meshes have too many vertices, so only an FBX result has them".into());
    }
    let world = file.skeleton.world_pose(file.skeleton.rest_pose()).iter().map(|joint| joint.matrix()).collect();
    let joint_of_node = file.node_of_joint.iter().enumerate().map(|(joint, &node)| (node, joint)).collect();
    let (reader, mut materials) = (Reader { world, joint_of_node }, Materials::new(file));
    for (joint, node, stored) in instances() {
        let is_shown = node.visible && node.element.props.find_prop("Show").is_none_or(|show| show.value_int != 0);
        for part in stored.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let mut mesh = reader.part(joint, node, stored, part);
            if let Some(material) = node.materials.get(part.index as usize) {
                mesh.material = materials.of(material, stored);
            }
            if !is_finite(&mesh) {
                unread(format!(
                    "the mesh {:?} has numbers that are not finite, so only an FBX result has it",
                    mesh.name
                ));
            } else if is_shown {
                scene.meshes.push(mesh);
            } else {
                scene.hidden_meshes.push(mesh);
            }
        }
    }
    scene.notes.append(&mut materials.notes);
}

fn is_finite(mesh: &Mesh) -> bool {
    let offsets = mesh.shapes.iter().flat_map(|shape| &shape.offsets).flat_map(|(_, offset, turn)| [offset, turn]);
    let others = mesh.uv_sets.iter().flat_map(|set| set.as_flattened()).chain(mesh.colours.as_flattened());
    mesh.positions.iter().chain(offsets).flatten().chain(others).all(|number| number.is_finite())
}

/// Each blend shape of a mesh with its name. Maya puts its deformer's name in front of that.
pub(crate) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&str, &BlendChannel)> {
    mesh.blend_deformers.iter().flat_map(|deformer| {
        deformer.channels.iter().map(|channel| {
            let bare =
                channel.element.name.strip_prefix(&*deformer.element.name).and_then(|rest| rest.strip_prefix('.'));
            (bare.unwrap_or(&channel.element.name), &**channel)
        })
    })
}

impl Reader {
    fn part(&self, holder: usize, node: &Node, stored: &ufbx::Mesh, part: &MeshPart) -> Mesh {
        let mut mesh = Mesh::new(node.element.name.to_string());
        mesh.holder = Some(holder);
        let uv_sets = Vec::from_iter(stored.uv_sets.iter().map(|set| &set.vertex_uv).filter(|uvs| uvs.exists));
        mesh.uv_sets = vec![Vec::new(); uv_sets.len()];
        let (mut known, mut key, mut copies) = (HashMap::<Vec<u32>, u32>::new(), Vec::new(), Copies::new());
        let mut add_corner = |corner: usize| {
            let vertex = stored.vertex_indices[corner];
            let normal = stored.vertex_normal.exists.then(|| vector(stored.vertex_normal[corner]));
            // FBX counts V from the bottom of the image.
            let uvs = || uv_sets.iter().map(|uvs| [uvs[corner].x as f32, 1.0 - uvs[corner].y as f32]);
            let colour = stored.vertex_color.exists.then(|| {
                let ufbx::Vec4 { x, y, z, w } = stored.vertex_color[corner];
                [x, y, z, w].map(|part| part.clamp(0.0, 1.0) as f32)
            });
            // Corners that agree in everything are one vertex.
            let numbers = normal.iter().flatten().copied().chain(uvs().flatten()).chain(colour.into_iter().flatten());
            key.clear();
            key.extend(numbers.map(f32::to_bits).chain([vertex]));
            if let Some(&index) = known.get(&key) {
                return index;
            }
            let index = mesh.positions.len() as u32;
            let (to_rest, influences) = self.blended(self.bindings(holder, node, stored, vertex as usize));
            let turn: Matrix3<f32> = to_rest.fixed_view::<3, 3>(0, 0).into();
            mesh.positions.push(to_rest * vector(stored.vertex_position[corner]).push(1.0));
            mesh.influences.push(influences);
            mesh.normals.extend(normal.map(|normal| normalize_or(turn * normal, Vec3::y())));
            mesh.uv_sets.iter_mut().zip(uvs()).for_each(|(set, uv)| set.push(uv));
            mesh.colours.extend(
                colour.map(|[red, green, blue, alpha]| [linear_of(red), linear_of(green), linear_of(blue), alpha]),
            );
            if !stored.blend_deformers.is_empty() {
                copies.entry(vertex).or_insert((Vec::new(), turn)).0.push(index);
            }
            known.insert(key.clone(), index);
            index
        };
        let (mut corners, mut triangles) = (vec![0; 3 * stored.max_face_triangles], Vec::new());
        let is_mirrored = ufbx::matrix_determinant(&node.geometry_to_world) < 0.0;
        for &face in part.face_indices.iter() {
            let count = ufbx::triangulate_face(&mut corners, stored, stored.faces[face as usize]) as usize;
            for triangle in corners[..3 * count].as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|corner| add_corner(corner as usize));
                triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
            }
        }
        mesh.triangles = triangles;
        mesh.shapes = channels(stored).map(|(name, channel)| blend_shape(name, channel, &copies)).collect();
        mesh
    }

    /// The four strongest, which ufbx lists first. A vertex with none rides on the node that holds it.
    fn bindings(&self, holder: usize, node: &Node, stored: &ufbx::Mesh, vertex: usize) -> Vec<(Binding, f32)> {
        let skinned = stored.skin_deformers.iter().next().and_then(|skin| {
            let own = skin.vertices.get(vertex)?;
            let bind = |weight: &ufbx::SkinWeight| {
                let cluster = &skin.clusters[weight.cluster_index as usize];
                let joint = *self.joint_of_node.get(&(cluster.bone_node.as_ref()?.element.typed_id as usize))?;
                Some(((joint, cluster.geometry_to_bone), weight.weight as f32)).filter(|(_, weight)| weight.is_normal())
            };
            Some(
                skin.weights
                    .get(own.weight_begin as usize..)?
                    .iter()
                    .take(own.num_weights as usize)
                    .filter_map(bind)
                    .take(4)
                    .collect(),
            )
        });
        skinned
            .filter(|bindings: &Vec<_>| !bindings.is_empty())
            .unwrap_or_else(|| vec![((holder, node.geometry_to_node), 1.0)])
    }

    /// What takes a stored vertex to where it rests, and what moves it.
    fn blended(&self, bindings: Vec<(Binding, f32)>) -> (Matrix3x4<f32>, [Influence; 4]) {
        let total: f32 = bindings.iter().map(|(_, weight)| weight).sum();
        let (mut to_rest, mut influences) = (Matrix3x4::zeros(), [Influence::default(); 4]);
        for ((joint, m), weight) in bindings {
            let rows = [
                m.m00, m.m01, m.m02, m.m03, m.m10, m.m11, m.m12, m.m13, m.m20, m.m21, m.m22, m.m23, 0.0, 0.0, 0.0, 1.0,
            ];
            let whole = self.world[joint] * Mat4::from_row_slice(&rows.map(|number| number as f32));
            to_rest += whole.fixed_view::<3, 4>(0, 0) * (weight / total);
            if let Some(slot) =
                influences.iter_mut().find(|slot| slot.weight == 0.0 || usize::from(slot.joint) == joint)
            {
                *slot = Influence { joint: joint as u16, weight: slot.weight + weight / total };
            }
        }
        (to_rest, influences)
    }
}

/// Of a channel with shapes on the way, only the last is taken.
fn blend_shape(name: &str, channel: &BlendChannel, copies: &Copies) -> BlendShape {
    let mut offsets = Vec::new();
    if let Some(shape) = &channel.target_shape {
        for (index, (vertex, &offset)) in shape.offset_vertices.iter().zip(shape.position_offsets.iter()).enumerate() {
            let Some((copies, to_rest)) = copies.get(vertex) else { continue };
            let turn = to_rest * shape.normal_offsets.get(index).map_or(Vec3::zeros(), |&turn| vector(turn));
            let turn = turn / to_rest.column(0).norm().max(1e-12);
            offsets.extend(copies.iter().map(|&copy| (copy, to_rest * vector(offset), turn)));
        }
    }
    offsets.sort_by_key(|offset| offset.0);
    offsets.dedup_by_key(|offset| offset.0);
    let weight = Some(channel.weight as f32).filter(|weight| weight.is_finite()).unwrap_or(0.0);
    BlendShape { name: name.into(), weight, offsets }
}
