//! Meshes as they lie when the skeleton is at rest, one for each material.

use std::collections::HashMap;
use std::sync::Arc;

use anim_math::{Transform, Vec3, normalize_or};
use anim_scene::{Influence, Mesh};
use anim_scene::{Note, NoteCode};
use ufbx::{Material, Matrix, MeshPart, Node};

use crate::{Fbx, vector};

/// A joint, and the matrix that takes a stored vertex into its space.
type Binding = (usize, Matrix);

struct Reader<'a> {
    world: Vec<Transform>,
    joint_of_node: HashMap<usize, usize>,
    /// Each embedded image by its file, so that materials share it.
    images: HashMap<u32, Arc<[u8]>>,
    notes: &'a mut Vec<Note>,
}

pub(crate) fn read_all(file: &Fbx, notes: &mut Vec<Note>) -> Vec<Mesh> {
    let instances = || {
        file.nodes()
            .enumerate()
            .filter(|(_, node)| node.visible)
            .filter_map(|(joint, node)| Some((joint, node, node.mesh.as_ref()?)))
    };
    if instances().map(|(.., mesh)| mesh.num_indices + 100 * mesh.material_parts.len()).sum::<usize>()
        > anim_scene::reading::MOST_MESH_ELEMENTS
    {
        notes.push(Note::new(NoteCode::MeshUnread, "the meshes have too many vertices, so they are left out"));
        return Vec::new();
    }
    let world = file.skeleton.world_pose(file.skeleton.rest_pose());
    let joint_of_node = file.node_of_joint.iter().enumerate().map(|(joint, &node)| (node, joint)).collect();
    let (mut reader, mut meshes) = (Reader { world, joint_of_node, images: HashMap::new(), notes }, Vec::new());
    for (joint, node, stored) in instances() {
        for part in stored.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let mut mesh = reader.part(joint, node, stored, part);
            if let Some(material) = node.materials.get(part.index as usize) {
                reader.paint(material, &mut mesh);
            }
            meshes.push(mesh);
        }
    }
    meshes.retain(|mesh| {
        mesh.positions.iter().all(anim_math::is_finite) && mesh.uvs.as_flattened().iter().all(|value| value.is_finite())
    });
    meshes
}

impl Reader<'_> {
    fn part(&self, holder: usize, node: &Node, stored: &ufbx::Mesh, part: &MeshPart) -> Mesh {
        let (mut mesh, mut known) = (Mesh::new(node.element.name.to_string()), HashMap::new());
        let mut corners = vec![0; 3 * stored.max_face_triangles];
        let is_mirrored = ufbx::matrix_determinant(&node.geometry_to_world) < 0.0;
        for &face in part.face_indices.iter() {
            let count = ufbx::triangulate_face(&mut corners, stored, stored.faces[face as usize]) as usize;
            for triangle in corners[..3 * count].as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|corner| corner as usize).map(|corner| {
                    let normal = stored.vertex_normal.exists.then(|| stored.vertex_normal[corner]);
                    // FBX counts V from the bottom of the image.
                    let uv = stored
                        .vertex_uv
                        .exists
                        .then(|| stored.vertex_uv[corner])
                        .map(|uv| [uv.x as f32, 1.0 - uv.y as f32]);
                    let vertex = stored.vertex_indices[corner] as usize;
                    let key = (
                        vertex,
                        normal.map(|normal| vector(normal).map(f32::to_bits)),
                        uv.map(|uv| uv.map(f32::to_bits)),
                    );
                    *known.entry(key).or_insert_with(|| {
                        mesh.uvs.extend(uv);
                        self.add_vertex(
                            &mut mesh,
                            stored.vertex_position[corner],
                            normal,
                            self.bindings(holder, node, stored, vertex),
                        )
                    })
                });
                mesh.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
            }
        }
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

    fn add_vertex(
        &self,
        mesh: &mut Mesh,
        point: ufbx::Vec3,
        normal: Option<ufbx::Vec3>,
        bindings: Vec<(Binding, f32)>,
    ) -> u32 {
        let total: f32 = bindings.iter().map(|(_, weight)| weight).sum();
        let (mut position, mut facing, mut influences) = (Vec3::zeros(), Vec3::zeros(), [Influence::default(); 4]);
        for ((joint, to_joint), weight) in bindings {
            let (world, weight) = (&self.world[joint], weight / total);
            position += world.point(vector(ufbx::transform_position(&to_joint, point))) * weight;
            let turned = vector(ufbx::transform_direction(&to_joint, normal.unwrap_or_default()));
            facing += world.rotation * world.scale.component_mul(&turned) * weight;
            if let Some(slot) =
                influences.iter_mut().find(|slot| slot.weight == 0.0 || usize::from(slot.joint) == joint)
            {
                *slot = Influence { joint: joint as u16, weight: slot.weight + weight };
            }
        }
        mesh.normals.extend(normal.map(|_| normalize_or(facing, Vec3::y())));
        mesh.positions.push(position);
        mesh.influences.push(influences);
        mesh.positions.len() as u32 - 1
    }

    fn paint(&mut self, material: &Material, mesh: &mut Mesh) {
        let colour = &material.pbr.base_color;
        if colour.has_value {
            let ufbx::Vec4 { x, y, z, .. } = colour.value_vec4;
            mesh.base_colour = [x, y, z, 1.0].map(|part| if part > 0.0 { part.min(1.0) as f32 } else { 0.0 });
        }
        let Some(texture) = colour.texture.as_ref().and_then(|texture| texture.file_textures.iter().next()) else {
            return;
        };
        if mesh.uvs.is_empty()
            || anim_scene::reading::image_type(&texture.content)
                .is_none_or(|kind| !matches!(kind, "image/png" | "image/jpeg"))
        {
            let warning = format!(
                "the texture {:?} is no embedded PNG or JPEG, so its base colour is used",
                saved_text::excerpt(&texture.relative_filename)
            );
            let warning = Note::new(NoteCode::TextureUnread, warning);
            self.notes.extend((!self.notes.contains(&warning)).then_some(warning));
            return;
        }
        // In FBX a texture takes the place of the colour.
        mesh.base_colour = [1.0; 4];
        mesh.texture =
            Some(self.images.entry(texture.file_index).or_insert_with(|| texture.content[..].into()).clone());
    }
}
