//! Brings every buffer and outside image into buffer 0, so that a result is one file.

use std::borrow::Cow;

use anim_scene::{Note, NoteCode};
use serde_json::{Value, json};

use crate::GltfError;
use crate::links::{Open, load};
use crate::schema::{self, Buffer};

/// Returns the joined bytes, and points the JSON at them. Afterwards `buffers[0]` always exists.
pub(crate) fn gather(
    json: &mut Value,
    binary_chunk: Option<&[u8]>,
    open: Open,
    notes: &mut Vec<Note>,
) -> Result<Vec<u8>, GltfError> {
    let mut bytes = Vec::new();
    let mut kept = vec![json!({})];
    let mut moves = Vec::new();
    for (index, original) in schema::list(json, "buffers").iter().enumerate() {
        let buffer: Buffer = schema::item(json, "buffers", index)?;
        let content = match (&buffer.uri, binary_chunk) {
            (Some(uri), _) => Cow::Owned(load(uri, format!("buffers[{index}]"), open)?),
            (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
            // Meshopt declares buffers that exist only once decompressed.
            (None, _) if original["extensions"].is_object() => {
                moves.push((kept.len(), 0));
                kept.push(original.clone());
                continue;
            }
            (None, _) => return Err(GltfError::invalid("buffers", index, "it has no data")),
        };
        let cut_off =
            || format!("it should have {} bytes, but has {}; it was cut off", buffer.byte_length, content.len());
        let content =
            content.get(..buffer.byte_length).ok_or_else(|| GltfError::invalid("buffers", index, cut_off()))?;
        moves.push((0, append(&mut bytes, content)));
        if let (0, Some(mut fields)) = (index, original.as_object().cloned()) {
            fields.shift_remove("uri");
            kept[0] = fields.into();
        }
    }
    json["buffers"] = kept.into();
    for view in json.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten() {
        relocate(view, &moves);
        let extensions = view.get_mut("extensions").and_then(Value::as_object_mut);
        extensions.into_iter().flat_map(|all| all.values_mut()).for_each(|extension| relocate(extension, &moves));
    }
    embed_images(json, &mut bytes, open, notes);
    Ok(bytes)
}

/// Adds `content` on a four-byte boundary, and returns where it starts.
fn append(bytes: &mut Vec<u8>, content: &[u8]) -> usize {
    let start = bytes.len().next_multiple_of(4);
    bytes.resize(start, 0);
    bytes.extend_from_slice(content);
    start
}

/// Adds `content` as a new buffer view, and returns the view's index.
pub(crate) fn append_view(json: &mut Value, bytes: &mut Vec<u8>, content: &[u8]) -> usize {
    let view = json!({"buffer": 0, "byteOffset": append(bytes, content), "byteLength": content.len()});
    schema::push(json, "bufferViews", view)
}

fn relocate(view: &mut Value, moves: &[(usize, usize)]) {
    if let Some(&(buffer, start)) = view["buffer"].as_u64().and_then(|old| moves.get(old as usize)) {
        view["buffer"] = buffer.into();
        if start > 0 {
            view["byteOffset"] = view["byteOffset"].as_u64().unwrap_or(0).saturating_add(start as u64).into();
        }
    }
}

/// A texture that can't be had doesn't stop the motion: its link is kept, with a warning.
fn embed_images(json: &mut Value, bytes: &mut Vec<u8>, open: Open, notes: &mut Vec<Note>) {
    for index in 0..schema::list(json, "images").len() {
        let Some(uri) = json["images"][index]["uri"].as_str().filter(|uri| !uri.starts_with("data:")) else { continue };
        let content = match load(uri, format!("images[{index}]"), open) {
            Ok(content) => content,
            Err(error) => {
                notes.push(Note::new(NoteCode::TextureUnread, format!("{error}; the result only links to it")));
                continue;
            }
        };
        let Some(kind) = anim_scene::reading::image_type(&content) else {
            notes.push(Note::new(NoteCode::TextureUnread, format!("{uri:?} is damaged; the result only links to it")));
            continue;
        };
        let view = append_view(json, bytes, &content);
        if let Some(image) = json["images"][index].as_object_mut() {
            image.shift_remove("uri");
            image.extend([("bufferView".into(), view.into()), ("mimeType".into(), kind.into())]);
        }
    }
}
