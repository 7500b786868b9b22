//! What the readers of files share.

mod timing;

pub use timing::KeyTiming;

/// The most vertices and triangles that are read from one file. Many nodes may share a mesh, so the file's size
/// doesn't bound their sum.
pub const MOST_MESH_ELEMENTS: usize = 1 << 24;

/// The media type of an image file, told by its content. One that was cut off has none.
pub fn image_type(file: &[u8]) -> Option<&'static str> {
    // Some programs append their own data after the end.
    let ends_with = |end: &[u8]| file[file.len() / 2..].windows(end.len()).rev().any(|bytes| bytes == end);
    match file {
        [0x89, b'P', b'N', b'G', ..] if ends_with(b"IEND") => Some("image/png"),
        [0xFF, 0xD8, ..] if ends_with(&[0xFF, 0xD9]) => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', ..] => Some("image/webp"),
        [0xAB, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        _ => None,
    }
}

/// A part of a colour in sRGB, from the linear one.
pub fn srgb_of(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

/// The way back.
pub fn linear_of(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}
