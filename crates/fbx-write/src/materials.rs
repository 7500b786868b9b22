//! Materials, and textures with their images inside the file.

use std::sync::Arc;

use anim_scene::reading::{image_type, srgb_of};
use anim_scene::{Alpha, Image, Material, Shared, Texture};

use crate::document::Document;
use crate::record::{Record, printable, properties, property, vector};

/// The property that each of [`Material::textures`] drives.
const SLOTS: [&str; 3] = ["DiffuseColor", "NormalMap", "EmissiveColor"];

pub(crate) fn uv_name(set: usize) -> String {
    format!("UV{set}")
}

/// FBX's vertex colours are in sRGB.
pub(crate) fn to_srgb([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    [srgb_of(red), srgb_of(green), srgb_of(blue), alpha]
}

/// The ending of an image that an FBX can hold.
pub fn image_ending(image: &Image) -> Option<&'static str> {
    match image_type(&image.bytes)? {
        "image/png" => Some("png"),
        "image/jpeg" => Some("jpg"),
        _ => None,
    }
}

/// Those that were added so far.
#[derive(Default)]
pub(crate) struct Materials {
    materials: Shared<i64>,
    /// Each image's object, and a number that keeps its file's name apart from the others'.
    videos: Shared<(i64, usize)>,
    count: usize,
}

impl Materials {
    pub(crate) fn add(&mut self, document: &mut Document, material: &Arc<Material>) -> i64 {
        let Self { materials, videos, count } = self;
        materials.of(material, || {
            let id = document.add("Material", [&material.name, "Material", ""], surface(material));
            for (slot, texture) in SLOTS.into_iter().zip(&material.textures) {
                let Some(Texture { image, uv_set }) = texture else { continue };
                let Some(ending) = image_ending(image) else { continue };
                let plain = image.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
                let file = |number: usize| format!("{plain}_{number}.{ending}");
                let (video, number) = videos.of(image, || {
                    *count += 1;
                    let own = [
                        Record::of("Type", "Clip"),
                        Record::of("Filename", &*file(*count)),
                        Record::of("RelativeFilename", &*file(*count)),
                    ];
                    let own = own.into_iter().chain([Record::of("Content", &image.bytes[..])]);
                    (document.add("Video", [&image.name, "Video", "Clip"], own), *count)
                });
                let own = [
                    Record::of("Type", "TextureVideoClip"),
                    Record::of("Version", 202),
                    Record::of("TextureName", &*format!("{}\0\u{1}Texture", printable(&image.name))),
                    properties([
                        property("UVSet", "KString", "").and(&*uv_name(*uv_set)),
                        property("UseMaterial", "bool", "").and(1),
                    ]),
                    Record::of("Media", &*format!("{}\0\u{1}Video", printable(&image.name))),
                    Record::of("FileName", &*file(number)),
                    Record::of("RelativeFilename", &*file(number)),
                ];
                let texture = document.add("Texture", [&image.name, "Texture", ""], own);
                document.connect(video, texture, None);
                document.connect(texture, id, Some(slot));
                if slot == SLOTS[0] && material.alpha != Alpha::Opaque {
                    document.connect(texture, id, Some("TransparencyFactor"));
                }
            }
            id
        })
    }
}

/// Phong, with roughness and metal where Blender and Unity look for them.
fn surface(
    &Material { base_colour: [red, green, blue, alpha], metallic, roughness, emission, alpha: mode, .. }: &Material,
) -> [Record; 4] {
    let opacity = if mode == Alpha::Opaque { 1.0 } else { alpha };
    let colour = |name, rgb: [f32; 3]| vector(name, "Color", "A", rgb.map(f64::from));
    let number = |name, value: f32| property(name, "Number", "A").and(f64::from(value));
    let own = properties([
        colour("DiffuseColor", [red, green, blue]),
        number("DiffuseFactor", 1.0),
        colour("EmissiveColor", emission),
        number("EmissiveFactor", 1.0),
        colour("TransparentColor", [1.0; 3]),
        number("TransparencyFactor", 1.0 - opacity),
        number("Opacity", opacity),
        number("SpecularFactor", 0.25),
        number("Shininess", (10.0 * (1.0 - roughness)).powi(2)),
        number("ShininessExponent", (10.0 * (1.0 - roughness)).powi(2)),
        number("ReflectionFactor", metallic),
    ]);
    [Record::of("Version", 102), Record::of("ShadingModel", "phong"), Record::of("MultiLayer", 0), own]
}

impl Document {
    /// Puts inside the file each image that it only names, if that is among `images`.
    pub(crate) fn embed(&mut self, images: &[(String, Arc<[u8]>)]) {
        let mut embedded = std::collections::HashSet::new();
        for video in self.top.child("Objects").children.iter_mut().filter(|object| object.name == "Video") {
            let paths = || ["RelativeFilename", "Filename"].into_iter().flat_map(|name| video.all(name));
            let found = paths().find_map(|path| images.iter().find(|(own, _)| *own == path.text(0)));
            if let Some((_, bytes)) = found.filter(|(path, _)| embedded.insert(path)) {
                video.set(Record::of("Content", &bytes[..]));
            }
        }
    }
}
