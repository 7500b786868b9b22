use anim_math::Vec3;

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into the scene's skeleton.
    pub joint: u16,
    /// The weights of a vertex sum to 1.
    pub weight: f32,
}

/// A surface of one colour, moved by the skeleton. A rigid part is a mesh with one influence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the file.
    pub name: String,
    /// Where each vertex is in the file's world space, with the skeleton at rest.
    pub positions: Vec<Vec3>,
    /// What moves each vertex.
    pub influences: Vec<[Influence; 4]>,
    /// Indices into `positions`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Linear red, green, blue and alpha.
    pub base_colour: [f32; 4],
}

impl Mesh {
    /// A grey mesh with no vertices yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            positions: Vec::new(),
            influences: Vec::new(),
            triangles: Vec::new(),
            base_colour: [0.8, 0.8, 0.8, 1.0],
        }
    }

    /// Each vertex with what moves it.
    pub fn vertices(&self) -> impl Iterator<Item = (Vec3, &[Influence; 4])> {
        self.positions.iter().copied().zip(&self.influences)
    }
}
