//! The header of every stored format.
#![allow(missing_docs, missing_debug_implementations)]

use crate::ClipError;

/// Magic, version, the body's length and the checksum.
const HEADER_BYTES: usize = 8 + 4 + 8 + 4;

pub struct Envelope {
    /// The first byte is not text, and the last shows a transfer that changed line ends.
    pub magic: &'static [u8; 8],
    pub version: u32,
}

impl Envelope {
    /// [`seal`](Self::seal) for a body of parts, each of which follows its length.
    pub fn seal_parts(&self, parts: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        self.seal(&Vec::from_iter(
            parts.into_iter().flat_map(|part| (part.len() as u64).to_le_bytes().into_iter().chain(part)),
        ))
    }

    /// Those parts.
    pub fn open_parts<'a>(&self, bytes: &'a [u8]) -> Result<Vec<&'a [u8]>, ClipError> {
        let (mut body, mut parts) = (self.open(bytes)?, Vec::new());
        while !body.is_empty() {
            let split = body
                .split_first_chunk()
                .and_then(|(length, rest)| rest.split_at_checked(usize::try_from(u64::from_le_bytes(*length)).ok()?));
            let past_end = || ClipError::Damaged(format!("part {}: it goes on past the end", parts.len() + 1));
            let (part, rest) = split.ok_or_else(past_end)?;
            parts.push(part);
            body = rest;
        }
        Ok(parts)
    }

    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
        [self.magic, &self.version.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
    }

    /// The body, if it is whole and of a version that is known.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], ClipError> {
        if bytes.is_empty() || !self.magic.starts_with(&bytes[..bytes.len().min(self.magic.len())]) {
            return Err(ClipError::NotAClip);
        }
        let cut_off = |expected: u64| ClipError::CutOff { found: bytes.len() as u64, expected };
        let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or(cut_off(HEADER_BYTES as u64))?;
        let number = |range: std::ops::Range<usize>| {
            header[range].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
        };
        match (number(8..12) as u32, number(12..20), number(20..24) as u32) {
            (0, ..) => Err(ClipError::Damaged("its format version is 0".into())),
            (found, ..) if found > self.version => Err(ClipError::NewerVersion { found, supported: self.version }),
            (_, length, _) if length > body.len() as u64 => Err(cut_off(length.saturating_add(HEADER_BYTES as u64))),
            (_, length, checksum) if length < body.len() as u64 || checksum != crc32fast::hash(body) => {
                Err(ClipError::Checksum)
            }
            _ => Ok(body),
        }
    }
}
