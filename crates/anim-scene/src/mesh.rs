use std::sync::Arc;

use anim_math::{Vec3, normalize_or};

use crate::{SceneError, Skeleton};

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
    /// Each vertex's place on the texture, from its top left, or none at all.
    pub uvs: Vec<[f32; 2]>,
    /// An image file that is multiplied by the base colour.
    pub texture: Option<Arc<[u8]>>,
    /// What moves each vertex.
    pub influences: Vec<[Influence; 4]>,
    /// Indices into `positions`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Linear red, green, blue and alpha.
    pub base_colour: [f32; 4],
    /// Each vertex's own factor on the base colour, or none at all.
    pub colours: Vec<[f32; 4]>,
    /// Where alpha is less than this, there is no surface. It is zero for an opaque material.
    pub alpha_cutoff: f32,
}

impl Mesh {
    /// A grey mesh with no vertices yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            texture: None,
            influences: Vec::new(),
            triangles: Vec::new(),
            base_colour: [0.8, 0.8, 0.8, 1.0],
            colours: Vec::new(),
            alpha_cutoff: 0.0,
        }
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
