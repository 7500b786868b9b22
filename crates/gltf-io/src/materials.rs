//! Materials and their images, read and written.

use std::collections::HashMap;
use std::sync::Arc;

use anim_scene::reading::image_type;
use anim_scene::{Alpha, Image, Material, Mesh, Note, NoteCode, Shared, Texture};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::schema::{self, Primitive, index};
use crate::{Gltf, buffers, links};

/// glTF's players need handle no more.
const MOST_UV_SETS: usize = 8;

/// Where a material has each of [`Material::textures`].
fn slots(material: &Value) -> [&Value; 3] {
    [&material["pbrMetallicRoughness"]["baseColorTexture"], &material["normalTexture"], &material["emissiveTexture"]]
}

/// Those of a file. Each is read when it is first asked for.
pub(crate) struct Materials<'a> {
    file: &'a Gltf,
    known: HashMap<usize, Arc<Material>>,
    images: HashMap<usize, Option<Arc<Image>>>,
    pub notes: Vec<Note>,
}

impl<'a> Materials<'a> {
    pub(crate) fn new(file: &'a Gltf) -> Self {
        Self { file, known: HashMap::new(), images: HashMap::new(), notes: Vec::new() }
    }

    /// Gives a mesh its material, its UVs and its vertices' colours.
    pub(crate) fn paint(&mut self, primitive: &Primitive, mesh: &mut Mesh) {
        let (file, count) = (self.file, mesh.positions.len());
        let uvs = |set| file.items::<2>(*primitive.attributes.get(&format!("TEXCOORD_{set}"))?).ok();
        mesh.uv_sets = (0..MOST_UV_SETS).map_while(uvs).take_while(|uvs| uvs.len() == count).collect();
        let colours = primitive.attributes.get("COLOR_0").and_then(|&accessor| {
            let with_alpha = |colours: Vec<[f32; 3]>| colours.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect();
            file.items::<4>(accessor).or_else(|_| file.items::<3>(accessor).map(with_alpha)).ok()
        });
        if let Some(colours) = colours.filter(|colours| colours.len() == count) {
            mesh.colours = colours;
            mesh.material = Material::new("white", [1.0; 4]).into();
        }
        let Some(material) = primitive.material else { return };
        mesh.material = self.known.get(&material).cloned().unwrap_or_else(|| self.read(material).into());
        self.known.insert(material, mesh.material.clone());

        // Quantized coordinates are brought back to size by the texture's transform.
        let used = slots(&file.json["materials"][material])[0];
        let part = |name, unit| {
            <[f32; 2]>::deserialize(&used["extensions"]["KHR_texture_transform"][name]).unwrap_or([unit; 2])
        };
        let (offset, scale) = (part("offset", 0.0), part("scale", 1.0));
        for uv in mesh.uv_sets.get_mut(index(&used["texCoord"]).unwrap_or(0)).into_iter().flatten() {
            *uv = [0, 1].map(|n| offset[n] + scale[n] * uv[n]);
        }
    }

    fn read(&mut self, place: usize) -> Material {
        let stored = &self.file.json["materials"][place];
        let surface = &stored["pbrMetallicRoughness"];
        let name = stored["name"].as_str().map_or(format!("material{place}"), Into::into);
        let mut material =
            Material::new(name, Deserialize::deserialize(&surface["baseColorFactor"]).unwrap_or([1.0; 4]));
        material.metallic = surface["metallicFactor"].as_f64().unwrap_or(1.0) as f32;
        material.roughness = surface["roughnessFactor"].as_f64().unwrap_or(1.0) as f32;
        // The factor is then only the most that the texture gives, and most of a character is no metal.
        if surface["metallicRoughnessTexture"].is_object() {
            material.metallic = 0.0;
        }
        material.emission = Deserialize::deserialize(&stored["emissiveFactor"]).unwrap_or_default();
        material.alpha = match stored["alphaMode"].as_str() {
            Some("MASK") => Alpha::Cutoff(stored["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        material.textures = slots(stored).map(|used| self.texture(used));
        material
    }

    fn texture(&mut self, used: &Value) -> Option<Texture> {
        let Self { file, images, notes, .. } = self;
        let texture = &file.json["textures"][index(&used["index"])?];
        let source = index(&texture["source"]).or(index(&texture["extensions"]["EXT_texture_webp"]["source"]))?;
        let stored = &file.json["images"][source];
        let read = || {
            let bytes = match (&stored["uri"], &stored["bufferView"]) {
                (Value::String(uri), _) => links::embedded(uri)?.ok()?,
                (_, view) => file.view(index(view)?).ok()?.0.to_vec(),
            };
            let name = stored["name"].as_str().map_or(format!("image{source}"), Into::into);
            if image_type(&bytes).is_none() {
                notes.push(Note::new(NoteCode::TextureUnread, format!("the image {name:?} is damaged")));
                return None;
            }
            Some(Arc::new(Image { name, bytes }))
        };
        let image = images.entry(source).or_insert_with(read).clone()?;
        Some(Texture { image, uv_set: index(&used["texCoord"]).unwrap_or(0) })
    }
}

impl Gltf {
    /// `textures` are those that were added so far. A mesh with fewer than `uv_sets` can't use it.
    pub(crate) fn add_material(&mut self, material: &Material, uv_sets: usize, textures: &mut Shared<usize>) -> usize {
        let Material { name, base_colour, metallic, roughness, emission, alpha, .. } = material;
        let surface = json!({"baseColorFactor": base_colour, "metallicFactor": metallic, "roughnessFactor": roughness});
        let mut written = json!({"name": name, "pbrMetallicRoughness": surface});
        if *emission != [0.0; 3] {
            written["emissiveFactor"] = json!(emission);
        }
        match *alpha {
            Alpha::Opaque => {}
            Alpha::Blend => written["alphaMode"] = "BLEND".into(),
            Alpha::Cutoff(cutoff) => {
                written["alphaMode"] = "MASK".into();
                written["alphaCutoff"] = cutoff.into();
            }
        }
        for (slot, texture) in material.textures.iter().enumerate() {
            let Some(Texture { image, uv_set }) = texture.as_ref().filter(|own| own.uv_set < uv_sets) else { continue };
            let used = json!({"index": textures.of(image, || self.add_texture(image)), "texCoord": uv_set});
            match slot {
                0 => written["pbrMetallicRoughness"]["baseColorTexture"] = used,
                1 => written["normalTexture"] = used,
                _ => written["emissiveTexture"] = used,
            }
        }
        schema::push(&mut self.json, "materials", written)
    }

    fn add_texture(&mut self, Image { name, bytes }: &Image) -> usize {
        let view = buffers::append_view(&mut self.json, &mut self.bytes, bytes);
        let image = json!({"name": name, "bufferView": view, "mimeType": image_type(bytes)});
        let source = schema::push(&mut self.json, "images", image);
        schema::push(&mut self.json, "textures", json!({"source": source}))
    }
}
