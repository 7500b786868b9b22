//! The binary form: a tree of named records, each with a list of values.

use crate::WriteError;

const VERSION: u32 = 7400;
/// Autodesk's reader holds a file's id and its footer against its time of creation, so all three are fixed.
pub(crate) const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
pub(crate) const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
const FOOTER_CODE: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();
const LAST_BYTES: [u8; 16] = 0xf85a_8c6a_def5_d97e_ece9_0ce3_758f_290b_u128.to_be_bytes();
const END_OF_LIST: [u8; 13] = [0; 13];
/// A shorter array doesn't gain by being compressed.
const SHORTEST_DEFLATED: usize = 128;

pub(crate) struct Record {
    name: &'static str,
    value_count: u32,
    values: Vec<u8>,
    children: Vec<Record>,
}

/// What a record can hold: its bytes, with the letter of its type first.
pub(crate) trait Value {
    fn write(self, out: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($kind:ty: $letter:literal),*) => {$(
        impl Value for $kind {
            fn write(self, out: &mut Vec<u8>) {
                out.push($letter);
                out.extend(self.to_le_bytes());
            }
        }

        impl Value for Vec<$kind> {
            fn write(self, out: &mut Vec<u8>) {
                let mut bytes = Vec::from_iter(self.iter().flat_map(|number| number.to_le_bytes()));
                let is_deflated = bytes.len() >= SHORTEST_DEFLATED;
                if is_deflated {
                    bytes = miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 1);
                }
                out.push($letter.to_ascii_lowercase());
                out.extend([self.len(), is_deflated.into(), bytes.len()].map(|n| (n as u32).to_le_bytes()).concat());
                out.extend(bytes);
            }
        }
    )*};
}

numbers!(i32: b'I', i64: b'L', f32: b'F', f64: b'D');

impl Value for &str {
    fn write(self, out: &mut Vec<u8>) {
        out.extend([&b"S"[..], &(self.len() as u32).to_le_bytes(), self.as_bytes()].concat());
    }
}

impl Value for [u8; 16] {
    fn write(self, out: &mut Vec<u8>) {
        out.extend([&b"R"[..], &16u32.to_le_bytes(), &self].concat());
    }
}

impl Record {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, value_count: 0, values: Vec::new(), children: Vec::new() }
    }

    /// A record of one value.
    pub(crate) fn of(name: &'static str, value: impl Value) -> Self {
        Self::new(name).and(value)
    }

    pub(crate) fn and(mut self, value: impl Value) -> Self {
        value.write(&mut self.values);
        Self { value_count: self.value_count + 1, ..self }
    }

    pub(crate) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), WriteError> {
        let start = out.len();
        out.extend([0, self.value_count, self.values.len() as u32].map(u32::to_le_bytes).concat());
        out.extend([&[self.name.len() as u8], self.name.as_bytes(), &self.values].concat());
        self.children.iter().try_for_each(|child| child.write(out))?;
        // Autodesk's reader drops every take if a layer is not closed.
        if !self.children.is_empty() || self.value_count == 0 || self.name == "AnimationLayer" {
            out.extend(END_OF_LIST);
        }
        let end = u32::try_from(out.len()).map_err(|_| WriteError::TooLarge)?;
        out[start..start + 4].copy_from_slice(&end.to_le_bytes());
        Ok(())
    }
}

/// A file up to the end of `records`.
pub(crate) fn start(records: &[Record]) -> Result<Vec<u8>, WriteError> {
    let mut out = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &VERSION.to_le_bytes()].concat();
    records.iter().try_for_each(|record| record.write(&mut out))?;
    Ok(out)
}

pub(crate) fn file(records: &[Record]) -> Result<Vec<u8>, WriteError> {
    let mut out = start(records)?;
    out.extend([&END_OF_LIST[..], &FOOTER_CODE].concat());
    out.resize((out.len() + 1).next_multiple_of(16), 0);
    out.extend([&[0; 4][..], &VERSION.to_le_bytes(), &[0; 120], &LAST_BYTES].concat());
    Ok(out)
}
