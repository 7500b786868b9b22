//! What the readers of files share.

mod timing;

pub use timing::KeyTiming;

/// The most vertices and triangles that are read from one file. Many nodes may share a mesh, so the file's size
/// doesn't bound their sum.
pub const MOST_MESH_ELEMENTS: usize = 1 << 24;

/// The media type of an image file, told by its content.
pub fn image_type(file: &[u8]) -> Option<&'static str> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', ..] => Some("image/webp"),
        [0xAB, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        _ => None,
    }
}
