//! Materials, with their textures as PNG or JPEG.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anim_scene::reading::image_type;
use anim_scene::{Alpha, Image, Material, Note, NoteCode, Texture};
use image::ImageFormat;
use ufbx::MaterialMap;

use crate::Fbx;
use crate::images::stated_path;

/// Those of a file. Each is read when it is first asked for.
pub(crate) struct Materials<'a> {
    file: &'a Fbx,
    /// Meshes may have a material's UV sets in different places, and it is then read for each.
    known: HashMap<(u32, [usize; 3]), Arc<Material>>,
    images: HashMap<String, Option<Arc<Image>>>,
    pub notes: Vec<Note>,
}

fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref()?.file_textures.iter().next()?)
}

/// From 0 to 1.
fn colour(map: &MaterialMap, usual: f32) -> [f32; 3] {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    if map.has_value { [x, y, z].map(|part| if part > 0.0 { part.min(1.0) as f32 } else { 0.0 }) } else { [usual; 3] }
}

impl<'a> Materials<'a> {
    pub(crate) fn new(file: &'a Fbx) -> Self {
        Self { file, known: HashMap::new(), images: HashMap::new(), notes: Vec::new() }
    }

    pub(crate) fn of(&mut self, stored: &ufbx::Material, mesh: &ufbx::Mesh) -> Arc<Material> {
        let pbr = &stored.pbr;
        let textures = [&pbr.base_color, &pbr.normal_map, &pbr.emission_color].map(file_texture);
        let uv_set = |texture: &ufbx::Texture| mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set);
        let uv_sets = textures.map(|texture| texture.and_then(uv_set).unwrap_or(0));
        let key = (stored.element.typed_id, uv_sets);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let textures =
            [0, 1, 2].map(|slot| Some(Texture { image: self.image(textures[slot]?)?, uv_set: uv_sets[slot] }));
        // In FBX a texture takes the place of its colour.
        let unless_textured = |slot: usize, own| if textures[slot].is_some() { [1.0; 3] } else { own };
        let [red, green, blue] = unless_textured(0, colour(&pbr.base_color, 0.8));
        let stated = stored.element.props.find_prop("Opacity").map(|own| own.value_vec4.x.clamp(0.0, 1.0) as f32);
        // Many exporters write an opacity of zero for a surface that is meant to show.
        let opacity = stated.filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
        let mut material = Material::new(&*stored.element.name, [red, green, blue, opacity]);
        material.metallic = colour(&pbr.metalness, 0.0)[0];
        material.roughness = colour(&pbr.roughness, material.roughness)[0];
        let glow = colour(&pbr.emission_factor, 1.0)[0];
        material.emission = unless_textured(2, colour(&pbr.emission_color, 0.0)).map(|part| part * glow);
        let see_through =
            [&pbr.opacity, &stored.fbx.transparency_color, &stored.fbx.transparency_factor].map(file_texture);
        if opacity < 1.0 {
            material.alpha = Alpha::Blend;
        } else if see_through.iter().any(Option::is_some) {
            material.alpha = Alpha::Cutoff(0.5);
        }
        material.textures = textures;
        self.known.entry(key).or_insert(material.into()).clone()
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<Arc<Image>> {
        let Self { file, images, notes, .. } = self;
        let stated = stated_path(texture);
        let read = || {
            let outside = || file.images.iter().find(|(path, _)| path == stated).map(|(_, bytes)| &bytes[..]);
            let found = Some(&texture.content[..]).filter(|bytes| !bytes.is_empty()).or_else(outside);
            let path = stated.replace('\\', "/");
            let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let image = found.and_then(|bytes| as_png_or_jpeg(bytes, &path)).map(|bytes| Image { name, bytes }.into());
            if image.is_none() {
                let fault = if found.is_some() {
                    "is damaged, or no PNG, JPEG, TGA or BMP"
                } else {
                    "is not in the file's folder"
                };
                let text =
                    format!("the texture {:?} {fault}, so the result will not show it", saved_text::excerpt(stated));
                notes.push(Note::new(NoteCode::TextureUnread, text));
            }
            image
        };
        images.entry(stated.to_owned()).or_insert_with(read).clone()
    }
}

fn as_png_or_jpeg(bytes: &[u8], path: &str) -> Option<Vec<u8>> {
    if matches!(image_type(bytes), Some("image/png" | "image/jpeg")) {
        return Some(bytes.to_vec());
    }
    let decoded = image::load_from_memory_with_format(bytes, ImageFormat::from_path(path).ok()?).ok()?;
    let mut png = Cursor::new(Vec::new());
    decoded.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}
