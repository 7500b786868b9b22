//! Reads text as editors and spreadsheets save it, so that each parser sees one form.
//!
//! ```
//! assert_eq!(saved_text::decode(b"\xEF\xBB\xBFZo\xC3\xAB\r\n"), "Zoë\n");
//! assert_eq!(saved_text::decode(b"Zo\xEB\r"), "Zoë\n");
//! ```

#[cfg(feature = "toml")]
pub mod toml;

use std::borrow::Cow;

/// Decodes text in any usual encoding. Every line then ends in `\n`, and the padding that old tools leave at the end
/// is gone. Clean UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    let (text, ..) = encoding_rs::Encoding::decode(detector.guess(None, true), bytes);
    let bare = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    if bare.len() == text.len() && !bare.contains('\r') {
        return text;
    }
    let mut pieces = bare.split('\r');
    let mut clean = String::with_capacity(bare.len());
    clean.extend(pieces.next());
    while let Some(piece) = pieces.next() {
        // A file converted twice ends its lines in \r\r\n.
        let doubled = piece.is_empty() && pieces.clone().next().is_some_and(|next| next.starts_with('\n'));
        if !piece.starts_with('\n') && !doubled {
            clean.push('\n');
        }
        clean.push_str(piece);
    }
    Cow::Owned(clean)
}

/// A path as it was typed, with either kind of slash.
pub fn path(text: &str) -> std::path::PathBuf {
    text.replace('\\', "/").into()
}

/// The start of `text`, fit to be quoted in a message: short, and with control characters spelled out.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).collect();
    printable(&start).into_owned() + if start.len() < text.len() { "…" } else { "" }
}

/// `text` with the characters that would command a terminal spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let commands = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(commands) {
        return text.into();
    }
    text.chars().map(|c| if commands(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_alike() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let forms = [
            utf16("\u{feff}Zoë\r\n\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}Zoë\n\nb\n", u16::to_be_bytes),
            b"Zo\xEB\r\rb\r\x1a".to_vec(),
            "Zoë\r\r\n\r\r\nb\n".into(),
        ];
        for form in forms {
            assert_eq!(decode(&form), "Zoë\n\nb\n");
        }
    }

    #[test]
    fn shift_jis_names_come_through() {
        let bytes = b"JOINT \x83\x5a\x83\x93\x83\x5e\x81\x5b\nJOINT \x8d\xb6\x91\xab";
        assert_eq!(decode(bytes), "JOINT センター\nJOINT 左足");
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\x1b[2J\n"), "a\\u{1b}[2J\\n");
    }
}
