//! What a URI leads to: embedded data, or a file beside this one. Only [`ReadSettings::open`] touches the disk.

use std::path::{Component, Path};

use base64::Engine;

use crate::{GltfError, ReadSettings};

/// Why a linked file can't be had.
pub(crate) enum Failure {
    OutsideFolder,
    Unreadable(String),
}

/// Gives the file at a path that is relative to the glTF's folder.
pub(crate) type Open<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, Failure>;

/// The content of a data URI.
pub(crate) fn embedded(uri: &str) -> Option<Result<Vec<u8>, base64::DecodeError>> {
    let data = uri.strip_prefix("data:")?;
    let encoded = data.split_once(',').map_or(data, |(_, encoded)| encoded).trim_end_matches('=');
    Some(base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded))
}

pub(crate) fn load(uri: &str, place: String, open: Open) -> Result<Vec<u8>, GltfError> {
    if let Some(decoded) = embedded(uri) {
        return decoded
            .map_err(|error| GltfError::Invalid { place, cause: format!("its embedded data is damaged: {error}") });
    }
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let content = if relative.contains("://") {
        Err(Failure::Unreadable("it is a URL, and nothing is downloaded".into()))
    } else {
        open(Path::new(&relative))
    };
    content.map_err(|failure| match failure {
        Failure::OutsideFolder => GltfError::OutsideFolder { place, uri: saved_text::excerpt(uri) },
        Failure::Unreadable(cause) => GltfError::Resource { place, uri: saved_text::excerpt(uri), cause },
    })
}

impl ReadSettings {
    /// The file at a path that is relative to the folder, if it is there and may be read.
    pub fn linked(&self, relative: &Path) -> Option<Vec<u8>> {
        self.open(relative).ok()
    }

    pub(crate) fn open(&self, relative: &Path) -> Result<Vec<u8>, Failure> {
        let unreadable = |cause: &dyn ToString| Failure::Unreadable(cause.to_string());
        let climbs = relative.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir));
        if climbs && !self.allow_outside_files {
            return Err(Failure::OutsideFolder);
        }
        let folder = self.folder.as_ref().ok_or_else(|| unreadable(&"no folder was given"))?;
        let resolve = |path: &Path| path.canonicalize().map_err(|error| unreadable(&error));
        let path = resolve(&folder.join(relative))?;
        // A link inside the folder may still lead out of it.
        if !self.allow_outside_files && !path.starts_with(resolve(&folder.join("."))?) {
            return Err(Failure::OutsideFolder);
        }
        if !path.is_file() {
            return Err(unreadable(&"it is not a file"));
        }
        if path.metadata().is_ok_and(|file| file.len() > u32::MAX.into()) {
            return Err(unreadable(&"it is over 4 GB"));
        }
        std::fs::read(path).map_err(|error| unreadable(&error))
    }
}
