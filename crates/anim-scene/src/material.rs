//! What a surface looks like, as far as both glTF and FBX can say.

use std::sync::Arc;

/// An image file.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Without a folder or an ending.
    pub name: String,
    /// The whole file.
    pub bytes: Vec<u8>,
}

/// An image on a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Materials share it.
    pub image: Arc<Image>,
    /// Its place among the mesh's UV sets.
    pub uv_set: usize,
}

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Where it is less than this, there is no surface.
    Cutoff(f32),
    /// What lies behind shows through.
    Blend,
}

/// Colours are linear, and each texture is multiplied by its colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named as in glTF")]
pub struct Material {
    pub name: String,
    pub base_colour: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emission: [f32; 3],
    pub alpha: Alpha,
    /// Those of the base colour, the normals and the emission.
    pub textures: [Option<Texture>; 3],
}

impl Material {
    /// A plain one of this colour.
    pub fn new(name: impl Into<String>, base_colour: [f32; 4]) -> Self {
        Self {
            name: name.into(),
            base_colour,
            metallic: 0.0,
            roughness: 0.8,
            emission: [0.0; 3],
            alpha: Alpha::Opaque,
            textures: Default::default(),
        }
    }
}

/// What a writer has made of each material or image so far, so that those which were shared stay so.
#[derive(Debug)]
pub struct Shared<Id>(std::collections::HashMap<*const (), Id>);

impl<Id> Default for Shared<Id> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<Id: Copy> Shared<Id> {
    /// What was made of `thing`, which `make` makes the first time.
    pub fn of<T>(&mut self, thing: &Arc<T>, make: impl FnOnce() -> Id) -> Id {
        *self.0.entry(Arc::as_ptr(thing).cast()).or_insert_with(make)
    }
}
