//! Reads text as editors and spreadsheets save it, so that each parser sees one form.
//!
//! ```
//! assert_eq!(saved_text::decode(b"\xEF\xBB\xBFZo\xC3\xAB\r\n"), "Zoë\n");
//! assert_eq!(saved_text::decode(b"Zo\xEB\r"), "Zoë\n");
//! ```

#[cfg(feature = "toml")]
#[doc(hidden)]
pub mod toml;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. Every line then ends in `\n`, and the
/// padding that old tools leave at the end is gone. Clean UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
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

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_alike() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let forms = [
            utf16("\u{feff}Zoë\r\n\r\nb\r\n", u16::to_le_bytes),
            utf16("Zoë\n\nb\n", u16::to_be_bytes),
            b"Zo\xEB\r\rb\r\x1a".to_vec(),
            "Zoë\r\r\n\r\r\nb\n".into(),
        ];
        for form in forms {
            assert_eq!(decode(&form), "Zoë\n\nb\n");
        }
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\x1b[2J\n"), "a\\u{1b}[2J\\n");
    }
}
