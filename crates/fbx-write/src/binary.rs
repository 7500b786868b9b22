//! Records as a binary file has them.

use crate::WriteError;
use crate::record::Record;

pub(crate) const MAGIC: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";
/// Autodesk's reader holds a file's id and its footer against its time of creation, so all three are fixed.
pub(crate) const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
pub(crate) const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
const FOOTER_CODE: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();
const LAST_BYTES: [u8; 16] = 0xf85a_8c6a_def5_d97e_ece9_0ce3_758f_290b_u128.to_be_bytes();
/// Real files nest six deep.
pub(crate) const DEEPEST: usize = 32;

/// The bytes of each of the three numbers that begin a record.
fn width(version: u32) -> usize {
    if version >= 7500 { 8 } else { 4 }
}

/// A file's version, and a record that holds all of its own.
pub(crate) fn read(bytes: &[u8]) -> Option<(u32, Record)> {
    let version = u32::from_le_bytes(*bytes.strip_prefix(MAGIC)?.first_chunk()?);
    Some((version, Record::default().holding(read_list(bytes, MAGIC.len() + 4, width(version), 0)?)))
}

/// The records from `at` on, up to the end of `bytes` or of their list.
fn read_list(bytes: &[u8], mut at: usize, width: usize, depth: usize) -> Option<Vec<Record>> {
    let mut records = Vec::new();
    while at < bytes.len() && depth < DEEPEST {
        let (head, rest) = bytes[at..].split_at_checked(3 * width + 1)?;
        let number =
            |index: usize| head[index * width..][..width].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let end = usize::try_from(number(0)).ok()?;
        if end == 0 {
            break;
        }
        let (name, rest) = rest.split_at_checked(head[3 * width].into())?;
        let values = rest.get(..usize::try_from(number(2)).ok()?)?;
        let after_values = at + head.len() + name.len() + values.len();
        records.push(Record {
            name: std::str::from_utf8(name).ok()?.to_owned().into(),
            value_count: number(1).try_into().ok()?,
            values: values.to_vec(),
            has_list: end.checked_sub(after_values)? > 0,
            children: read_list(bytes.get(..end)?, after_values, width, depth + 1)?,
        });
        at = end;
    }
    (depth < DEEPEST).then_some(records)
}

/// Writes records as they come, so that many takes need no more memory than their bytes.
pub(crate) struct Writer {
    bytes: Vec<u8>,
    version: u32,
}

impl Writer {
    pub(crate) fn new(version: u32) -> Self {
        Self { bytes: [MAGIC, &version.to_le_bytes()].concat(), version }
    }

    pub(crate) fn put(&mut self, record: &Record) {
        self.put_with(record, |_| {});
    }

    /// A record with the further children that `more` puts.
    pub(crate) fn put_with(&mut self, record: &Record, more: impl FnOnce(&mut Self)) {
        let (start, width) = (self.bytes.len(), width(self.version));
        for number in [0, record.value_count.into(), record.values.len() as u64] {
            self.bytes.extend(&number.to_le_bytes()[..width]);
        }
        self.bytes.push(record.name.len() as u8);
        self.bytes.extend(record.name.as_bytes());
        self.bytes.extend(&record.values);
        record.children.iter().for_each(|child| self.put(child));
        more(self);
        if record.has_list || record.value_count == 0 || !record.children.is_empty() {
            self.close_list();
        }
        let end = self.bytes.len() as u64;
        self.bytes[start..][..width].copy_from_slice(&end.to_le_bytes()[..width]);
    }

    fn close_list(&mut self) {
        self.bytes.resize(self.bytes.len() + 3 * width(self.version) + 1, 0);
    }

    pub(crate) fn finish(mut self) -> Result<Vec<u8>, WriteError> {
        self.close_list();
        let Self { mut bytes, version } = self;
        bytes.extend(FOOTER_CODE);
        bytes.resize((bytes.len() + 1).next_multiple_of(16), 0);
        bytes.extend([&[0; 4][..], &version.to_le_bytes(), &[0; 120], &LAST_BYTES].concat());
        if u32::try_from(bytes.len()).is_ok() { Ok(bytes) } else { Err(WriteError::TooLarge) }
    }
}
