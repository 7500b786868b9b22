//! Buffer views that meshopt has compressed. They are decoded for reading, and written back as they were.

use ::meshopt::encoding as codec;
use serde::Deserialize;
use serde_json::Value;

/// No real data shrinks by more than this, and it keeps memory linear in the file.
const MOST_RATIO: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

/// The bytes of a view, if its `extensions` say that it is compressed.
pub(crate) fn decode(extensions: &Value, buffer: &[u8]) -> Option<Result<Vec<u8>, String>> {
    let extension =
        ["EXT_meshopt_compression", "KHR_meshopt_compression"].into_iter().find_map(|name| extensions.get(name))?;
    let decoded =
        Compressed::deserialize(extension).map_err(|error| error.to_string()).and_then(|view| view.decode(buffer));
    Some(decoded.map_err(|cause| format!("its meshopt data can't be decoded: {cause}")))
}

impl Compressed {
    fn decode(&self, buffer: &[u8]) -> Result<Vec<u8>, String> {
        let stored =
            buffer.get(self.byte_offset..).and_then(|rest| rest.get(..self.byte_length)).filter(|_| self.buffer == 0);
        let stored = stored.ok_or("it runs past the end of its buffer")?;
        if self.count.saturating_mul(self.byte_stride) > MOST_RATIO * stored.len() {
            return Err(format!("{} bytes can't hold {} items", stored.len(), self.count));
        }
        let indices = |all: Vec<u32>| {
            all.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(self.byte_stride)).collect()
        };
        match (self.mode.as_str(), self.byte_stride) {
            ("TRIANGLES", 2 | 4) if self.count.is_multiple_of(3) => {
                codec::decode_index_buffer(stored, self.count).map(indices).map_err(damaged)
            }
            ("INDICES", 2 | 4) => codec::decode_index_sequence(stored, self.count).map(indices).map_err(damaged),
            ("ATTRIBUTES", _) => self.filtered(self.attributes(stored)?),
            (mode, stride) => Err(format!(
                "the mode {:?} doesn't fit {} items of {stride} bytes",
                saved_text::excerpt(mode),
                self.count
            )),
        }
    }

    fn attributes(&self, stored: &[u8]) -> Result<Vec<u32>, String> {
        // The decoder takes the stride as a type.
        macro_rules! by_words {
            ($($words:literal)*) => {
                match self.byte_stride {
                    $(stride if stride == 4 * $words => {
                        codec::decode_vertex_buffer::<[u32; $words]>(stored, self.count).map(Vec::into_flattened).map_err(damaged)
                    })*
                    stride => Err(format!("a stride of {stride} bytes is not read")),
                }
            };
        }
        by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
    }

    fn filtered(&self, mut words: Vec<u32>) -> Result<Vec<u8>, String> {
        match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => {}
            ("EXPONENTIAL", _) => codec::decode_filter_exp::<1>(bytemuck::cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => codec::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 4) => codec::decode_filter_oct::<i8>(bytemuck::cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 8) => codec::decode_filter_oct::<i16>(bytemuck::cast_slice_mut(&mut words)),
            (filter, stride) => {
                return Err(format!(
                    "the filter {:?} is not read at a stride of {stride}",
                    saved_text::excerpt(filter)
                ));
            }
        }
        Ok(bytemuck::cast_slice(&words).to_vec())
    }
}

fn damaged(_: ::meshopt::Error) -> String {
    "it is damaged".into()
}
