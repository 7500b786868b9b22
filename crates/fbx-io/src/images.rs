//! Finding the images that a file names by the paths of its maker's machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Fbx;

/// Nothing else is read, whatever a file names.
const ENDINGS: [&str; 11] = ["png", "jpg", "jpeg", "tga", "bmp", "tif", "tiff", "dds", "psd", "exr", "webp"];

/// The path by which a texture knows its image.
pub(crate) fn stated_path(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

impl Fbx {
    /// Looks for each image that is not inside the file: by its relative path, and then by its bare name beside the
    /// file, in `STEM.fbm` and in `textures`. `linked` gives the file at a path that is relative to this one's folder.
    pub fn find_images(&mut self, stem: &str, linked: impl Fn(&Path) -> Option<Vec<u8>>) {
        let outside = self.root.textures.iter().filter(|texture| texture.content.is_empty());
        for stated in std::collections::BTreeSet::from_iter(outside.map(|texture| stated_path(texture))) {
            let relative = PathBuf::from(stated.replace('\\', "/"));
            let is_image =
                relative.extension().is_some_and(|own| ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
            let Some(name) = relative.file_name().filter(|_| is_image) else { continue };
            let folders =
                ["", &format!("{stem}.fbm"), "textures", "Textures"].map(|folder| Path::new(folder).join(name));
            let found = std::iter::once(&relative).chain(&folders).find_map(|path| linked(path));
            self.images.extend(found.map(|bytes| (stated.to_owned(), bytes.into())));
        }
    }

    /// Those that were found, each by the path that the file states.
    pub fn images(&self) -> &[(String, Arc<[u8]>)] {
        &self.images
    }
}
