//! The two outer forms of a file: GLB, and JSON with an embedded buffer.

use std::borrow::Cow;

use base64::Engine;
use serde_json::Value;

use crate::{Gltf, GltfError};

pub(crate) const MAGIC: &[u8] = b"glTF";
const JSON_CHUNK: &[u8] = b"JSON";
const BINARY_CHUNK: &[u8] = b"BIN\0";

/// The JSON, which is an object, and the binary chunk if there is one.
pub(crate) fn split(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), GltfError> {
    let (text, binary) = if bytes.starts_with(MAGIC) { chunks(bytes)? } else { (bytes, None) };
    let mut json: Value =
        serde_json::from_str(&saved_text::decode(text)).map_err(|error| GltfError::Json(error.to_string()))?;
    drop_empty_fractions(&mut json);
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => Ok((json, binary)),
        Some(version) => Err(GltfError::Version(saved_text::excerpt(version))),
        None => Err(GltfError::Json("it has no asset.version, so it is probably not glTF at all".into())),
    }
}

/// glTF lets an index or a count be written as 3.0.
fn drop_empty_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fractions),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| *key != "extras").for_each(|(_, field)| drop_empty_fractions(field))
        }
        _ => {
            if let Some(whole) = value
                .as_f64()
                .filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number) && number.is_sign_positive())
            {
                *value = (whole as u64).into();
            }
        }
    }
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), GltfError> {
    let take = |at: usize, needed: usize, part| {
        let left = bytes.get(at..).unwrap_or_default();
        left.get(..needed).ok_or(GltfError::CutOff { at, part, needed, found: left.len() })
    };
    let word = |at, part| take(at, 4, part).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let version = word(4, "the header")?;
    if version != 2 {
        return Err(GltfError::Version(version.to_string()));
    }
    let text = take(20, word(12, "the header")?, "the JSON chunk")?;
    let next = 20 + text.len().next_multiple_of(4);
    if next >= word(8, "the header")? || take(next + 4, 4, "the binary chunk's header")? != BINARY_CHUNK {
        return Ok((text, None));
    }
    Ok((text, Some(take(next + 8, word(next, "the binary chunk's header")?, "the binary chunk")?)))
}

impl Gltf {
    /// The file as one GLB, which is also the form of a VRM.
    pub fn to_glb(&self) -> Result<Vec<u8>, GltfError> {
        self.clone().into_glb()
    }

    /// The same around the file's own data, which for a long motion is too much to copy.
    pub fn into_glb(mut self) -> Result<Vec<u8>, GltfError> {
        if let Cow::Owned(compacted) = self.compacted() {
            self = compacted;
        }
        let word = |value: usize| u32::try_from(value).map(u32::to_le_bytes).map_err(|_| GltfError::TooLarge);
        let (mut text, mut out) = (self.json_with_buffer(None).to_string().into_bytes(), self.bytes);
        text.resize(text.len().next_multiple_of(4), b' ');
        out.resize(out.len().next_multiple_of(4), 0);
        let mut before = [MAGIC, &word(2)?, &word(0)?, &word(text.len())?, JSON_CHUNK, &text].concat();
        if !out.is_empty() {
            before.extend([&word(out.len())?, BINARY_CHUNK].concat());
        }
        out.reserve_exact(before.len());
        out.splice(..0, before);
        let total = word(out.len())?;
        out[8..12].copy_from_slice(&total);
        Ok(out)
    }

    /// The file as one text `.gltf`, with its data embedded.
    pub fn to_gltf(&self) -> String {
        let file = self.compacted();
        let encoded = base64::engine::general_purpose::STANDARD.encode(&file.bytes);
        format!("{:#}\n", file.json_with_buffer(Some(format!("data:application/octet-stream;base64,{encoded}"))))
    }

    fn json_with_buffer(&self, uri: Option<String>) -> Value {
        let mut json = self.json.clone();
        if self.bytes.is_empty() {
            if let Some(file) = json.as_object_mut() {
                file.retain(|key, value| key != "buffers" && value.as_array().is_none_or(|list| !list.is_empty()));
            }
            return json;
        }
        json["buffers"][0]["byteLength"] = self.bytes.len().into();
        if let Some(uri) = uri {
            json["buffers"][0]["uri"] = uri.into();
        }
        json
    }
}
