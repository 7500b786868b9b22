//! A result says in its creator that Surefoot wrote it, and has room there for a mark.

use std::ops::Range;

const SIGNATURE: &str = "Surefoot";
const DIGITS: usize = 10;

/// Importers treat Blender's files in their own way, so the name of the first creator stays in front.
pub(crate) fn signed(creator: &str) -> String {
    let first = creator.split(SIGNATURE).next().unwrap_or_default().trim_end_matches([',', ' ']);
    format!("{first}{}{SIGNATURE} {:0DIGITS$}", if first.is_empty() { "" } else { ", " }, 0)
}

/// Where the text after the signature is, in a file that we wrote.
fn after_signature(bytes: &[u8]) -> Option<Range<usize>> {
    let find =
        |within: &[u8], wanted: &[u8]| Some(within.windows(wanted.len()).position(|own| own == wanted)? + wanted.len());
    let start =
        find(&bytes[..bytes.len().min(2048)], b"\x07CreatorS").filter(|_| bytes.starts_with(crate::binary::MAGIC))?;
    let (length, rest) = bytes[start..].split_first_chunk()?;
    let creator = rest.get(..u32::from_le_bytes(*length) as usize)?;
    Some(start + 4 + find(creator, SIGNATURE.as_bytes())?..start + 4 + creator.len())
}

/// Whether a file is one that this crate wrote.
pub fn wrote(bytes: &[u8]) -> bool {
    after_signature(bytes).is_some()
}

/// The mark of such a file. It is zero until one is set.
pub fn mark(bytes: &[u8]) -> Option<u32> {
    std::str::from_utf8(&bytes[after_signature(bytes)?]).ok()?.trim().parse().ok()
}

/// Sets that, and leaves any other file alone.
pub fn set_mark(bytes: &mut [u8], mark: u32) {
    if let Some(place) = after_signature(bytes).filter(|place| place.len() == DIGITS + 1) {
        bytes[place].copy_from_slice(format!(" {mark:0DIGITS$}").as_bytes());
    }
}
