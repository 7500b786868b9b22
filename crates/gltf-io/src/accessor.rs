//! Typed arrays in the buffer: reading any encoding as floats, and adding new ones.

use serde_json::json;

use crate::schema::{self, Accessor, BufferView};
use crate::{Gltf, GltfError, buffers};

pub(crate) const UNSIGNED_SHORT: u32 = 5123;
pub(crate) const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

fn shape(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

#[derive(Clone, Copy)]
struct Encoding {
    size: usize,
    decode: fn(&[u8]) -> f32,
    full_scale: Option<f32>,
}

impl Encoding {
    fn of(component_type: u32, normalized: bool) -> Result<Self, String> {
        let (size, full_scale, decode): (_, _, fn(&[u8]) -> f32) = match component_type {
            5120 => (1, 127.0, |b| f32::from(b[0].cast_signed())),
            5121 => (1, 255.0, |b| f32::from(b[0])),
            5122 => (2, 32_767.0, |b| f32::from(i16::from_le_bytes([b[0], b[1]]))),
            UNSIGNED_SHORT => (2, 65_535.0, |b| f32::from(u16::from_le_bytes([b[0], b[1]]))),
            UNSIGNED_INT => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
            FLOAT => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            other => return Err(format!("{other} is not a component type")),
        };
        Ok(Self { size, decode, full_scale: normalized.then_some(full_scale) })
    }

    fn value(self, bytes: &[u8]) -> f32 {
        let raw = (self.decode)(bytes);
        self.full_scale.map_or(raw, |full_scale| (raw / full_scale).max(-1.0))
    }
}

impl Gltf {
    /// The finite items of an accessor that must have `N` components.
    pub(crate) fn items<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, GltfError> {
        let accessor: Accessor = schema::item(&self.json, "accessors", index)?;
        self.decode(&accessor).map_err(|cause| GltfError::invalid("accessors", index, cause))
    }

    fn decode<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, String> {
        if accessor.shape != shape(N) {
            return Err(format!("expected {}, found {:?}", shape(N), saved_text::excerpt(&accessor.shape)));
        }
        let encoding = Encoding::of(accessor.component_type, accessor.normalized)?;
        let mut items = match accessor.buffer_view {
            Some(view) => self.stored(view, accessor.byte_offset, accessor.count, encoding)?,
            // An accessor without a view is all zeros, and may not ask for more than the file's size warrants.
            None if accessor.count <= self.bytes.len() => vec![[0.0; N]; accessor.count],
            None => return Err(format!("it claims {} items and stores none", accessor.count)),
        };
        if let Some(sparse) = &accessor.sparse {
            let index_encoding = Encoding::of(sparse.indices.component_type.unwrap_or(0), false)?;
            let indices =
                self.stored(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, index_encoding)?;
            let values = self.stored(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, encoding)?;
            for ([index], value) in indices.into_iter().zip(values) {
                *items.get_mut(index as usize).ok_or("a sparse index is past its end")? = value;
            }
        }
        match items.iter().position(|item| item.iter().any(|value| !value.is_finite())) {
            Some(index) => Err(format!("item {index} is not a finite number")),
            None => Ok(items),
        }
    }

    fn stored<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        encoding: Encoding,
    ) -> Result<Vec<[f32; N]>, String> {
        let (view, stride) = self.view(view)?;
        let size = N * encoding.size;
        let stride = stride.unwrap_or(size).max(size);
        let span = || {
            let length = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
            view.get(offset..)?.get(..length)
        };
        let bytes = span().ok_or_else(|| format!("its {count} items run past the end of their buffer"))?;
        Ok(bytes
            .chunks(stride)
            .map(|item| std::array::from_fn(|n| encoding.value(&item[n * encoding.size..])))
            .collect())
    }

    /// A view's bytes and its stride.
    pub(crate) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view: BufferView = schema::item(&self.json, "bufferViews", index).map_err(|error| error.to_string())?;
        if view.buffer == 0 {
            let bytes = self.bytes.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
            return Ok((bytes.ok_or("its view runs past the end of its buffer")?, view.byte_stride));
        }
        #[cfg(feature = "meshopt")]
        let decode = || crate::meshopt::decode(&view.extensions, &self.bytes);
        #[cfg(not(feature = "meshopt"))]
        let decode = || None;
        let decoded = self.decoded_views.get(index).and_then(|slot| slot.get_or_init(decode).as_ref());
        Ok((decoded.ok_or("its data is missing, or compressed in a way that is not read")?.as_ref()?, view.byte_stride))
    }

    /// Adds an accessor of floats, and returns its index.
    pub(crate) fn add_floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let content: Vec<u8> = items.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.add_accessor(&content, FLOAT, N, items.len())
    }

    /// Adds an accessor with its bounds, which key times and vertex positions must state.
    pub(crate) fn add_bounded_floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let index = self.add_floats(items);
        set_bounds(&mut self.json["accessors"][index], items.iter());
        index
    }

    /// Adds an accessor of `count` vectors, with its bounds. All are zero but those that are `given`, in rising order.
    pub(crate) fn add_sparse(&mut self, count: usize, given: impl Iterator<Item = (u32, [f32; 3])>) -> usize {
        let (indices, items): (Vec<u32>, Vec<[f32; 3]>) = given.filter(|(_, item)| *item != [0.0; 3]).unzip();
        let mut accessor = json!({"componentType": FLOAT, "count": count, "type": shape(3)});
        set_bounds(&mut accessor, items.iter().chain((items.len() < count).then_some(&[0.0; 3])));
        if !items.is_empty() {
            let mut view = |bytes: Vec<u8>| buffers::append_view(&mut self.json, &mut self.bytes, &bytes);
            let places = view(indices.iter().flat_map(|index| index.to_le_bytes()).collect());
            let values = view(items.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect());
            accessor["sparse"] = json!({
                "count": items.len(),
                "indices": {"bufferView": places, "componentType": UNSIGNED_INT},
                "values": {"bufferView": values},
            });
        }
        schema::push(&mut self.json, "accessors", accessor)
    }

    pub(crate) fn add_accessor(&mut self, content: &[u8], component_type: u32, width: usize, count: usize) -> usize {
        let view = buffers::append_view(&mut self.json, &mut self.bytes, content);
        let accessor =
            json!({"bufferView": view, "componentType": component_type, "count": count, "type": shape(width)});
        schema::push(&mut self.json, "accessors", accessor)
    }
}

fn set_bounds<'a, const N: usize>(accessor: &mut serde_json::Value, items: impl Iterator<Item = &'a [f32; N]> + Clone) {
    for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
        accessor[key] = (0..N).map(|n| items.clone().map(|item| item[n]).reduce(pick).unwrap_or(0.0)).collect();
    }
}
