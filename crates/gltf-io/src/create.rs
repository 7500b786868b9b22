//! A new file for a scene that came from another format.

use std::sync::Arc;

use anim_math::Transform;
use anim_math::nalgebra::Matrix4;
use anim_scene::{Mesh, Scene};
use serde_json::{Value, json};

use crate::accessor::{UNSIGNED_INT, UNSIGNED_SHORT};
use crate::append::set_transform;
use crate::{Gltf, GltfError, buffers, mesh, schema};

impl Gltf {
    /// A file with the scene's skeleton and skinned meshes, and no animation yet.
    ///
    /// All joints hang from one node with the transform `to_metres`, which should bring the scene to glTF's metres
    /// and +Y up.
    pub fn from_scene(scene: &Scene, to_metres: Transform) -> Result<Self, GltfError> {
        let skeleton = &scene.skeleton;
        scene.meshes.iter().try_for_each(|mesh| mesh.check(skeleton))?;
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

        let invert = |joint: &Transform| mesh::matrix(joint).try_inverse().unwrap_or_else(Matrix4::identity);
        let affine =
            |matrix: Matrix4<f32>| std::array::from_fn(|n| if n % 4 == 3 { f32::from(n == 15) } else { matrix[n] });
        let mut world = skeleton.rest_pose().to_vec();
        skeleton.local_to_world(to_metres, &mut world);
        let inverses: Vec<[f32; 16]> = world.iter().map(invert).map(affine).collect();
        file.json["skins"] = json!([{"joints": file.node_of_joint, "inverseBindMatrices": file.add_floats(&inverses)}]);
        let mut textures = Vec::new();
        for mesh in scene.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
            let node = json!({"name": mesh.name, "mesh": file.add_mesh(mesh, &to_metres, &mut textures), "skin": 0});
            top_nodes.push(schema::push(&mut file.json, "nodes", node));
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

    /// `textures` holds those that were added so far.
    fn add_texture(&mut self, image: &Arc<[u8]>, textures: &mut Vec<Arc<[u8]>>) -> usize {
        textures.iter().position(|other| Arc::ptr_eq(image, other)).unwrap_or_else(|| {
            let view = buffers::append_view(&mut self.json, &mut self.bytes, image);
            let source = schema::push(
                &mut self.json,
                "images",
                json!({"bufferView": view, "mimeType": anim_scene::reading::image_type(image)}),
            );
            textures.push(image.clone());
            schema::push(&mut self.json, "textures", json!({"source": source}))
        })
    }

    fn add_mesh(&mut self, mesh: &Mesh, to_metres: &Transform, textures: &mut Vec<Arc<[u8]>>) -> usize {
        let positions: Vec<[f32; 3]> =
            mesh.positions.iter().map(|&position| to_metres.point(position).into()).collect();
        let normals: Vec<[f32; 3]> =
            mesh.normals_or_smooth().into_iter().map(|normal| (to_metres.rotation * normal).into()).collect();
        let weights: Vec<[f32; 4]> = mesh.influences.iter().map(|all| all.map(|influence| influence.weight)).collect();
        let joints: Vec<u8> =
            mesh.influences.as_flattened().iter().flat_map(|influence| influence.joint.to_le_bytes()).collect();
        let corners: Vec<u8> = mesh.triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()).collect();
        let mut surface = json!({"baseColorFactor": mesh.base_colour, "metallicFactor": 0, "roughnessFactor": 0.8});
        let has_uvs = mesh.uvs.len() == positions.len();
        if let Some(image) = mesh.texture.as_ref().filter(|_| has_uvs) {
            surface["baseColorTexture"] = json!({"index": self.add_texture(image, textures)});
        }
        let mut primitive: Value = json!({
            "attributes": {
                "POSITION": self.add_bounded_floats(&positions),
                "NORMAL": self.add_floats(&normals),
                "JOINTS_0": self.add_accessor(&joints, UNSIGNED_SHORT, 4, weights.len()),
                "WEIGHTS_0": self.add_floats(&weights),
            },
            "indices": self.add_accessor(&corners, UNSIGNED_INT, 1, 3 * mesh.triangles.len()),
            "material": schema::push(&mut self.json, "materials", json!({"name": mesh.name, "pbrMetallicRoughness": surface})),
        });
        if has_uvs {
            primitive["attributes"]["TEXCOORD_0"] = self.add_floats(&mesh.uvs).into();
        }
        schema::push(&mut self.json, "meshes", json!({"name": mesh.name, "primitives": [primitive]}))
    }
}
