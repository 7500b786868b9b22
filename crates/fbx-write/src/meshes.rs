//! A scene's nodes and meshes as objects: geometry, skin and blend shapes.

use std::collections::BTreeMap;

use anim_math::nalgebra::Matrix3;
use anim_math::{Mat4, Vec3, normalize_or};
use anim_scene::{Influence, Mesh, Scene};

use crate::document::{Document, SCENE_ROOT};
use crate::materials::{Materials, to_srgb};
use crate::models::{Role, numbers};
use crate::nodes::Nodes;
use crate::record::{Record, properties, property};

/// The parts of one mesh with their vertices in one list. A glTF's parts may each have all, so only those in use are taken.
struct Geometry<'a> {
    parts: Vec<&'a Mesh>,
    /// Each vertex's part, and its place in that.
    vertices: Vec<(usize, usize)>,
    /// The way back.
    places: Vec<Vec<Option<i32>>>,
    corners: Vec<i32>,
    /// From the world into the space of its model, for points and for normals.
    to_model: Mat4,
    normals_to_model: Matrix3<f32>,
}

impl<'a> Geometry<'a> {
    fn new(parts: Vec<&'a Mesh>, world: &Mat4) -> Self {
        let (mut vertices, mut places, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for (part, mesh) in parts.iter().enumerate() {
            let mut own = vec![None; mesh.positions.len()];
            mesh.triangles.as_flattened().iter().for_each(|&corner| own[corner as usize] = Some(0));
            for (vertex, place) in own.iter_mut().enumerate().filter(|(_, place)| place.is_some()) {
                *place = Some(vertices.len() as i32);
                vertices.push((part, vertex));
            }
            corners.extend(mesh.triangles.as_flattened().iter().filter_map(|&corner| own[corner as usize]));
            places.push(own);
        }
        let normals_to_model = world.fixed_view::<3, 3>(0, 0).transpose();
        Self { parts, vertices, places, corners, to_model: inverse(world), normals_to_model }
    }

    /// The numbers that `of` gives for each vertex, from its part and its place.
    fn each<const N: usize>(&self, of: impl Fn(usize, usize) -> [f32; N]) -> Vec<f64> {
        self.vertices.iter().flat_map(|&(part, vertex)| of(part, vertex).map(f64::from)).collect()
    }

    fn records(&self) -> Vec<Record> {
        let parts = &self.parts;
        let normals = Vec::from_iter(parts.iter().map(|part| part.normals_or_smooth()));
        let normals = self.each(|part, n| normalize_or(self.normals_to_model * normals[part][n], Vec3::y()).into());
        let by_corner = |kind, set: usize, name: &str, [values, indices]: [&'static str; 2], numbers: Vec<f64>| {
            let lists = [Record::of(values, numbers), Record::of(indices, self.corners.clone())];
            (set, element(kind, set, name, "ByPolygonVertex").holding(lists))
        };
        let mut elements = vec![by_corner("LayerElementNormal", 0, "", ["Normals", "NormalsIndex"], normals)];
        if parts.iter().any(|part| !part.colours.is_empty()) {
            let colours = self.each(|part, n| to_srgb(parts[part].colours.get(n).copied().unwrap_or([1.0; 4])));
            elements.push(by_corner("LayerElementColor", 0, "Color", ["Colors", "ColorIndex"], colours));
        }
        for set in 0..parts.iter().map(|part| part.uv_sets.len()).max().unwrap_or(0) {
            // FBX counts V from the bottom of the image.
            let uvs =
                self.each(|part, n| parts[part].uv_sets.get(set).map_or([0.0; 2], |uvs| [uvs[n][0], 1.0 - uvs[n][1]]));
            elements.push(by_corner("LayerElementUV", set, &crate::materials::uv_name(set), ["UV", "UVIndex"], uvs));
        }
        let slots = self.material_slots().into_iter().zip(parts);
        let materials = slots.flat_map(|(slot, part)| std::iter::repeat_n(slot as i32, part.triangles.len()));
        let materials = Record::of("Materials", Vec::from_iter(materials));
        elements.push((0, element("LayerElementMaterial", 0, "", "ByPolygon").holding([materials])));

        let mut layers = BTreeMap::new();
        for (set, element) in &elements {
            let entry = [Record::of("Type", &*element.name), Record::of("TypedIndex", *set as i32)];
            let layer = layers
                .entry(*set)
                .or_insert_with(|| Record::of("Layer", *set as i32).holding([Record::of("Version", 100)]));
            layer.children.push(Record::new("LayerElement").holding(entry));
        }
        // The last corner of each polygon has its bits turned over.
        let polygons = self.corners.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, !c]);
        let positions = self.each(|part, n| self.to_model.transform_point(&parts[part].positions[n].into()).into());
        let head = [
            Record::of("Vertices", positions),
            Record::of("PolygonVertexIndex", Vec::from_iter(polygons)),
            Record::of("GeometryVersion", 124),
        ];
        head.into_iter().chain(elements.into_iter().map(|(_, element)| element)).chain(layers.into_values()).collect()
    }

    /// Each part's place among its model's materials, which lists each once.
    fn material_slots(&self) -> Vec<usize> {
        let (mut slots, mut count) = (anim_scene::Shared::default(), 0..);
        self.parts.iter().map(|part| slots.of(&part.material, || count.next().unwrap_or(0))).collect()
    }

    fn influences(&self) -> impl Iterator<Item = (i32, &Influence)> {
        let all = self.vertices.iter().zip(0..).map(|(&(part, n), place)| (place, &self.parts[part].influences[n]));
        all.flat_map(|(place, four)| four.iter().filter(|own| own.weight > 0.0).map(move |own| (place, own)))
    }
}

fn inverse(matrix: &Mat4) -> Mat4 {
    matrix.try_inverse().unwrap_or_else(Mat4::identity)
}

fn element(kind: &'static str, set: usize, name: &str, mapping: &str) -> Record {
    Record::of(kind, set as i32).holding([
        Record::of("Version", 101),
        Record::of("Name", name),
        Record::of("MappingInformationType", mapping),
        Record::of("ReferenceInformationType", "IndexToDirect"),
    ])
}

impl Document {
    /// Gives the id of each node.
    pub(crate) fn add_scene(&mut self, scene: &Scene, nodes: &Nodes) -> Vec<i64> {
        let is_hidden = |joint: usize| scene.hidden_roots.iter().any(|&root| scene.skeleton.is_within(joint, root));
        let shown = |parts: Vec<_>| (parts.first().and_then(|part: &&Mesh| part.holder).is_some_and(is_hidden), parts);
        let wholes =
            Mesh::wholes(&scene.meshes).map(shown).chain(Mesh::wholes(&scene.hidden_meshes).map(|parts| (true, parts)));
        let wholes = Vec::from_iter(
            wholes.map(|(is_hidden, parts)| (if is_hidden { Role::HiddenMesh } else { Role::Mesh }, parts)),
        );
        let holder = |parts: &[&Mesh]| nodes.of_joint.get(parts[0].holder?).copied();

        let mut roles = vec![Role::Node; nodes.all.len()];
        wholes
            .iter()
            .filter_map(|(role, parts)| Some((holder(parts)?, role)))
            .for_each(|(node, role)| roles[node] = *role);
        let mut models = Vec::<(i64, Mat4)>::new();
        for (node, world) in nodes.bind_pose().into_iter().enumerate() {
            let parent = nodes.all[node].parent.map_or(SCENE_ROOT, |parent| models[parent].0);
            models.push((self.add_node(nodes, node, roles[node], parent), world));
        }
        let mut materials = Materials::default();
        for (role, parts) in wholes {
            let node = holder(&parts).unwrap_or(models.len());
            if node == models.len() {
                models.push((self.add_model([&parts[0].name, "Mesh"], role, Vec::new(), SCENE_ROOT), Mat4::identity()));
            }
            let (model, world) = models[node];
            let geometry = Geometry::new(parts, &world);
            let id = self.add("Geometry", [&geometry.parts[0].name, "Geometry", "Mesh"], geometry.records());
            self.connect(id, model, None);
            let mut listed = 0;
            for (part, slot) in geometry.parts.iter().zip(geometry.material_slots()) {
                if slot == listed {
                    let material = materials.add(self, &part.material);
                    self.connect(material, model, None);
                    listed += 1;
                }
            }
            // A rigid part only hangs from its joint.
            if geometry.influences().any(|(_, own)| nodes.of_joint[usize::from(own.joint)] != node) {
                self.add_skin(id, &geometry, &world, |joint| models[nodes.of_joint[joint]]);
            }
            self.add_blend_shapes(id, &geometry);
        }
        self.add_bind_pose(&models);
        models.into_iter().take(nodes.all.len()).map(|(id, _)| id).collect()
    }

    /// `bone` gives a joint's model, and where that is in the bind pose.
    fn add_skin(&mut self, id: i64, geometry: &Geometry, world: &Mat4, bone: impl Fn(usize) -> (i64, Mat4)) {
        let mut clusters = BTreeMap::<u16, BTreeMap<i32, f64>>::new();
        for (place, own) in geometry.influences() {
            *clusters.entry(own.joint).or_default().entry(place).or_default() += f64::from(own.weight);
        }
        let own = [Record::of("Version", 101), Record::of("Link_DeformAcuracy", 50.0)];
        let skin = self.add("Deformer", ["Skin", "Deformer", "Skin"], own);
        self.connect(skin, id, None);
        for (joint, weights) in clusters {
            let (model, bind) = bone(joint.into());
            let own = [
                Record::of("Version", 100),
                Record::of("UserData", "").and(""),
                Record::of("Indexes", Vec::from_iter(weights.keys().copied())),
                Record::of("Weights", Vec::from_iter(weights.into_values())),
                Record::of("Transform", numbers(&(inverse(&bind) * world))),
                Record::of("TransformLink", numbers(&bind)),
            ];
            let cluster = self.add("Deformer", [&format!("Cluster{joint}"), "SubDeformer", "Cluster"], own);
            self.connect(cluster, skin, None);
            self.connect(model, cluster, None);
        }
    }

    fn add_blend_shapes(&mut self, id: i64, geometry: &Geometry) {
        let Mesh { name, shapes, .. } = geometry.parts[0];
        if shapes.is_empty() {
            return;
        }
        let deformer = self.add("Deformer", [name, "Deformer", "BlendShape"], [Record::of("Version", 100)]);
        self.connect(deformer, id, None);
        for (index, shape) in shapes.iter().enumerate() {
            let (mut places, mut moves, mut turns) = (Vec::new(), Vec::<f64>::new(), Vec::<f64>::new());
            for (part, own_places) in geometry.parts.iter().zip(&geometry.places) {
                for &(vertex, offset, turn) in part.shapes.get(index).into_iter().flat_map(|own| &own.offsets) {
                    let Some(place) = own_places[vertex as usize] else { continue };
                    places.push(place);
                    moves.extend(geometry.to_model.transform_vector(&offset).cast::<f64>().iter());
                    let turn = normalize_or(geometry.normals_to_model * turn, Vec3::zeros()) * turn.norm();
                    turns.extend(turn.cast::<f64>().iter());
                }
            }
            // A shape with empty lists may be taken for a damaged one.
            if places.is_empty() {
                (places, moves, turns) = (vec![0], vec![0.0; 3], vec![0.0; 3]);
            }
            let percent = 100.0 * f64::from(shape.weight);
            let own = [
                properties([property("DeformPercent", "Number", "A").and(percent)]),
                Record::of("Version", 100),
                Record::of("DeformPercent", percent),
                Record::of("FullWeights", vec![100.0]),
            ];
            let channel = self.add("Deformer", [&shape.name, "SubDeformer", "BlendShapeChannel"], own);
            let own = [
                Record::of("Version", 100),
                Record::of("Indexes", places),
                Record::of("Vertices", moves),
                Record::of("Normals", turns),
            ];
            let target = self.add("Geometry", [&shape.name, "Geometry", "Shape"], own);
            self.connect(channel, deformer, None);
            self.connect(target, channel, None);
        }
    }
}
