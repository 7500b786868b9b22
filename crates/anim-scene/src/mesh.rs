use std::sync::Arc;

use anim_math::{Vec3, normalize_or};

use crate::{Material, SceneError, Skeleton};

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into the scene's skeleton.
    pub joint: u16,
    /// The weights of a vertex sum to 1.
    pub weight: f32,
}

/// A surface of one material, moved by the skeleton. A rigid part is a mesh with one influence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the file.
    pub name: String,
    /// Where each vertex is in the file's world space, with the skeleton at rest.
    pub positions: Vec<Vec3>,
    /// Each vertex's normal in that space, or none at all.
    pub normals: Vec<Vec3>,
    /// For each set, every vertex's place on a texture, from its top left.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// What moves each vertex.
    pub influences: Vec<[Influence; 4]>,
    /// Indices into `positions`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Meshes may share it.
    pub material: Arc<Material>,
    /// Each vertex's own factor on the base colour, or none at all.
    pub colours: Vec<[f32; 4]>,
    /// Its blend shapes. All parts of a [whole mesh](Self::wholes) have the same ones.
    pub shapes: Vec<BlendShape>,
    /// The joint that holds it in its file.
    pub holder: Option<usize>,
}

/// A morph target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlendShape {
    /// What an animation knows it by.
    pub name: String,
    /// Its weight when nothing plays.
    pub weight: f32,
    /// Each vertex that it moves, in rising order, with the change of its position and of its normal.
    pub offsets: Vec<(u32, Vec3, Vec3)>,
}

impl Mesh {
    /// A grey mesh with no vertices yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            positions: Vec::new(),
            normals: Vec::new(),
            uv_sets: Vec::new(),
            influences: Vec::new(),
            triangles: Vec::new(),
            material: Material::new("grey", [0.8, 0.8, 0.8, 1.0]).into(),
            colours: Vec::new(),
            shapes: Vec::new(),
            holder: None,
        }
    }

    /// The runs of `meshes` that one joint holds. Each is one mesh of its file, with a part for each material.
    pub fn wholes(meshes: &[Self]) -> impl Iterator<Item = Vec<&Self>> {
        let runs = meshes.chunk_by(|a, b| a.holder.is_some() && a.holder == b.holder);
        runs.map(|run| Vec::from_iter(run.iter().filter(|part| !part.triangles.is_empty())))
            .filter(|run| !run.is_empty())
    }

    /// Whether its lists agree with each other and with `skeleton`.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), SceneError> {
        let is_joint = |influence: &Influence| usize::from(influence.joint) < skeleton.joints().len();
        let what = if self.influences.len() != self.positions.len() {
            "influences for each vertex"
        } else if !self.influences.as_flattened().iter().all(is_joint) {
            "a joint that the skeleton lacks"
        } else if self.triangles.as_flattened().iter().any(|&corner| corner as usize >= self.positions.len()) {
            "a vertex for each corner of its triangles"
        } else if self.uv_sets.iter().any(|set| set.len() != self.positions.len()) {
            "a UV in each set for each vertex"
        } else if self.shapes.iter().flat_map(|shape| &shape.offsets).any(|own| own.0 as usize >= self.positions.len())
        {
            "each vertex that its blend shapes move"
        } else {
            return Ok(());
        };
        Err(SceneError::Mesh { name: self.name.clone(), what })
    }

    /// Its own normals, or else smooth ones.
    pub fn normals_or_smooth(&self) -> Vec<Vec3> {
        if self.normals.len() == self.positions.len() {
            return self.normals.clone();
        }
        let mut sums = vec![Vec3::zeros(); self.positions.len()];
        for corners in self.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
            if let [Some(a), Some(b), Some(c)] = corners.map(|corner| self.positions.get(corner)) {
                corners.into_iter().for_each(|corner| sums[corner] += (b - a).cross(&(c - a)));
            }
        }
        sums.into_iter().map(|sum| normalize_or(sum, Vec3::y())).collect()
    }

    /// Each vertex with what moves it.
    pub fn vertices(&self) -> impl Iterator<Item = (Vec3, &[Influence; 4])> {
        self.positions.iter().copied().zip(&self.influences)
    }
}
