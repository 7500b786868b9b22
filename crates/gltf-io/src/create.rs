//! A new file for a scene that came from another format.

use anim_math::nalgebra::Matrix4;
use anim_math::{Transform, Vec3};
use anim_scene::{BlendShape, Mesh, Scene, Shared};
use serde_json::{Value, json};

use crate::accessor::{UNSIGNED_INT, UNSIGNED_SHORT};
use crate::append::set_transform;
use crate::{Gltf, GltfError, schema};

impl Gltf {
    /// A file with the scene's skeleton and skinned meshes, and no animation yet.
    ///
    /// All joints hang from one node with the transform `to_metres`, which should bring the scene to glTF's metres
    /// and +Y up.
    pub fn from_scene(scene: &Scene, to_metres: Transform) -> Result<Self, GltfError> {
        let skeleton = &scene.skeleton;
        scene.meshes.iter().chain(&scene.hidden_meshes).try_for_each(|mesh| mesh.check(skeleton))?;
        let count = skeleton.joints().len();
        let mut file = Self {
            json: json!({"asset": {"version": "2.0", "generator": "Surefoot"}, "buffers": [{}]}),
            bytes: Vec::new(),
            skeleton: skeleton.clone(),
            saved_pose: skeleton.rest_pose().to_vec(),
            node_of_joint: (0..count).collect(),
            joint_of_node: (0..count).collect(),
            animation_of_name: Default::default(),
            released: Default::default(),
            decoded_views: Vec::new(),
            notes: Vec::new(),
        };
        for (index, joint) in skeleton.joints().iter().enumerate() {
            file.add_node(&joint.name, &joint.rest, skeleton.children(index));
        }
        let roots: Vec<usize> = (0..count).filter(|&joint| skeleton.parent(joint).is_none()).collect();
        let mut top_nodes = vec![file.add_node("Armature", &to_metres, &roots)];

        let invert = |joint: &Transform| joint.matrix().try_inverse().unwrap_or_else(Matrix4::identity);
        let affine =
            |matrix: Matrix4<f32>| std::array::from_fn(|n| if n % 4 == 3 { f32::from(n == 15) } else { matrix[n] });
        let mut world = skeleton.rest_pose().to_vec();
        skeleton.local_to_world(to_metres, &mut world);
        let inverses: Vec<[f32; 16]> = world.iter().map(invert).map(affine).collect();
        file.json["skins"] = json!([{"joints": file.node_of_joint, "inverseBindMatrices": file.add_floats(&inverses)}]);
        let mut shared = Default::default();
        for parts in Mesh::wholes(&scene.meshes) {
            top_nodes.push(file.add_mesh(&parts, &to_metres, &mut shared));
        }
        // A node that is in no scene is kept, and doesn't show.
        for parts in Mesh::wholes(&scene.hidden_meshes) {
            file.add_mesh(&parts, &to_metres, &mut shared);
        }
        file.json["scenes"] = json!([{"nodes": top_nodes}]);
        file.json["scene"] = 0.into();
        Ok(file)
    }

    fn add_node(&mut self, name: &str, transform: &Transform, children: &[usize]) -> usize {
        let mut node = json!({"name": name});
        set_transform(&mut node, transform);
        if !children.is_empty() {
            node["children"] = children.into();
        }
        schema::push(&mut self.json, "nodes", node)
    }

    /// Gives its node. `shared` holds the materials and the textures that were added so far.
    fn add_mesh(&mut self, parts: &[&Mesh], to_metres: &Transform, shared: &mut [Shared<usize>; 2]) -> usize {
        let Mesh { name, shapes, .. } = parts[0];
        let primitives = Vec::from_iter(parts.iter().map(|part| self.primitive(part, to_metres, shared)));
        let mut mesh = json!({"name": name, "primitives": primitives});
        if !shapes.is_empty() {
            mesh["weights"] = shapes.iter().map(|shape| shape.weight).collect();
            mesh["extras"]["targetNames"] = shapes.iter().map(|shape| shape.name.as_str()).collect();
        }
        let node = json!({"name": name, "mesh": schema::push(&mut self.json, "meshes", mesh), "skin": 0});
        schema::push(&mut self.json, "nodes", node)
    }

    fn primitive(
        &mut self,
        mesh: &Mesh,
        to_metres: &Transform,
        [materials, textures]: &mut [Shared<usize>; 2],
    ) -> Value {
        let positions: Vec<[f32; 3]> =
            mesh.positions.iter().map(|&position| to_metres.point(position).into()).collect();
        let normals: Vec<[f32; 3]> =
            mesh.normals_or_smooth().into_iter().map(|normal| (to_metres.rotation * normal).into()).collect();
        let weights: Vec<[f32; 4]> = mesh.influences.iter().map(|all| all.map(|influence| influence.weight)).collect();
        let joints: Vec<u8> =
            mesh.influences.as_flattened().iter().flat_map(|influence| influence.joint.to_le_bytes()).collect();
        let corners: Vec<u8> = mesh.triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()).collect();
        let mut primitive: Value = json!({
            "attributes": {
                "POSITION": self.add_bounded_floats(&positions),
                "NORMAL": self.add_floats(&normals),
                "JOINTS_0": self.add_accessor(&joints, UNSIGNED_SHORT, 4, weights.len()),
                "WEIGHTS_0": self.add_floats(&weights),
            },
            "indices": self.add_accessor(&corners, UNSIGNED_INT, 1, 3 * mesh.triangles.len()),
        });
        // A part that lacks the UVs of its material's textures gets a copy without those.
        let mut add = || self.add_material(&mesh.material, mesh.uv_sets.len(), textures);
        let has_uvs = mesh.material.textures.iter().flatten().all(|texture| texture.uv_set < mesh.uv_sets.len());
        primitive["material"] = if has_uvs { materials.of(&mesh.material, add) } else { add() }.into();
        for (set, uvs) in mesh.uv_sets.iter().enumerate() {
            primitive["attributes"][format!("TEXCOORD_{set}")] = self.add_floats(uvs).into();
        }
        if mesh.colours.len() == positions.len() {
            primitive["attributes"]["COLOR_0"] = self.add_floats(&mesh.colours).into();
        }
        if !mesh.shapes.is_empty() {
            let linear = Transform { translation: Vec3::zeros(), ..*to_metres };
            let target = |BlendShape { offsets, .. }: &BlendShape| {
                let moves = offsets.iter().map(|&(vertex, offset, _)| (vertex, linear.point(offset).into()));
                let turns = offsets.iter().map(|&(vertex, _, turn)| (vertex, (linear.rotation * turn).into()));
                json!({"POSITION": self.add_sparse(positions.len(), moves), "NORMAL": self.add_sparse(positions.len(), turns)})
            };
            primitive["targets"] = mesh.shapes.iter().map(target).collect();
        }
        primitive
    }
}
