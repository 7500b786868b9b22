//! The records of an ASCII file, as a binary one would have them. Text has no types, so those go by the records' names.

use base64::Engine;

use crate::binary::DEEPEST;
use crate::record::Record;

/// Numbers that are ids or times, whatever their size.
const LONG: [&str; 7] = ["C", "Document", "RootNode", "Node", "LocalTime", "ReferenceTime", "KeyTime"];
/// Numbers that are real, even where they are written as whole.
const REAL: [&str; 12] = [
    "Default",
    "DeformPercent",
    "Link_DeformAcuracy",
    "ModelUVTranslation",
    "ModelUVScaling",
    "Position",
    "Up",
    "LookAt",
    "AudioColor",
    "CameraOrthoZoom",
    "Alphas",
    "Weight",
];
/// The kinds of property whose numbers are whole.
const WHOLE_KINDS: [&str; 7] = ["int", "Integer", "enum", "Enum", "bool", "Bool", "Visibility Inheritance"];
/// The arrays of whole numbers, besides those that end in "Index".
const WHOLE_ARRAYS: [&str; 9] = [
    "Edges",
    "Indexes",
    "Materials",
    "Smoothing",
    "TextureId",
    "PolygonGroup",
    "KeyAttrFlags",
    "KeyAttrRefCount",
    "Visibility",
];
/// A name that is written as "Class::name".
const CLASSED: [&str; 3] = ["SceneInfo", "TextureName", "Media"];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Word(&'a str),
    Open,
    Close,
}

fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_gap);
        while text.starts_with(';') {
            text = text.split_once('\n')?.1.trim_start_matches(is_gap);
        }
        let (token, rest) = match text.chars().next()? {
            '{' => (Token::Open, &text[1..]),
            '}' => (Token::Close, &text[1..]),
            '"' => text[1..].split_once('"').map(|(inside, rest)| (Token::Text(inside), rest))?,
            _ => {
                let (word, rest) =
                    text.split_at(text.find(|next| is_gap(next) || ":{};".contains(next)).unwrap_or(text.len()));
                rest.strip_prefix(':').map_or((Token::Word(word), rest), |rest| (Token::Name(word), rest))
            }
        };
        text = rest;
        Some(token)
    })
}

/// A record that holds all of the file's own.
pub(crate) fn read(text: &str) -> Option<Record> {
    Some(Record::default().holding(list(&mut tokens(text).peekable(), "", 0)?))
}

fn list<'a>(
    tokens: &mut std::iter::Peekable<impl Iterator<Item = Token<'a>>>,
    parent: &str,
    depth: usize,
) -> Option<Vec<Record>> {
    let is_value = |token: &Token| matches!(token, Token::Text(_) | Token::Word(_));
    let mut records = Vec::new();
    while let Some(token) = tokens.next().filter(|&token| token != Token::Close) {
        let (Token::Name(name), true) = (token, depth < DEEPEST) else { return None };
        let values = Vec::from_iter(std::iter::from_fn(|| tokens.next_if(is_value)));
        let has_list = tokens.next_if_eq(&Token::Open).is_some();
        let record = Record::new(name.get(..name.len().min(255))?.to_owned());
        records.push(match values[..] {
            [Token::Word(count)] if count.starts_with('*') => {
                let words = tokens.take_while(|&token| token != Token::Close);
                with_array(
                    record,
                    words.filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None }),
                )?
            }
            _ if has_list => with_values(record, &values, parent)?.holding(list(tokens, name, depth + 1)?),
            _ => with_values(record, &values, parent)?,
        });
    }
    Some(records)
}

fn with_array<'a>(record: Record, words: impl Iterator<Item = &'a str>) -> Option<Record> {
    fn all<'a, T: std::str::FromStr>(words: impl Iterator<Item = &'a str>) -> Option<Vec<T>> {
        words.map(|word| word.parse().ok()).collect()
    }
    Some(match &*record.name {
        "KeyTime" => record.and(all::<i64>(words)?),
        "KeyValueFloat" => record.and(all::<f32>(words)?),
        // These are written as their bits.
        "KeyAttrDataFloat" => {
            let read = |word: &str| word.parse::<i64>().map(|bits| f32::from_bits(bits as u32)).or(word.parse()).ok();
            record.and(words.map(read).collect::<Option<Vec<f32>>>()?)
        }
        name if name.ends_with("Index") || WHOLE_ARRAYS.contains(&name) => record.and(all::<i32>(words)?),
        _ => record.and(all::<f64>(words)?),
    })
}

fn with_values(mut record: Record, values: &[Token], parent: &str) -> Option<Record> {
    let name = record.name.clone();
    let text = |index: usize| if let Some(Token::Text(text)) = values.get(index) { *text } else { "" };
    if name == "Content" || name == "BinaryData" {
        let pieces = (0..values.len()).map(|piece| base64::engine::general_purpose::STANDARD.decode(text(piece)).ok());
        return Some(record.and(&pieces.collect::<Option<Vec<_>>>()?.concat()[..]));
    }
    let is_object = parent == "Objects";
    let kind = if name == "P" { text(1) } else { "" };
    let is_long = is_object || LONG.contains(&&*name) || ["KTime", "Time", "ULongLong"].contains(&kind);
    let is_real = REAL.contains(&&*name) || name == "P" && !WHOLE_KINDS.contains(&kind);
    for (index, &value) in values.iter().enumerate() {
        record = match value {
            Token::Text(text) => {
                let text = text.replace("&quot;", "\"").replace("&cr;", "\r").replace("&lf;", "\n");
                let has_class = is_object && index == 1 || index == 0 && CLASSED.contains(&&*name);
                let classed = text.split_once("::").filter(|_| has_class);
                record.and(&*classed.map_or(text.clone(), |(class, name)| format!("{name}\0\u{1}{class}")))
            }
            Token::Word(word) => match (word.parse::<i64>(), word.parse::<f64>()) {
                (Ok(whole), _) if is_long => record.and(whole),
                (Ok(whole), _) if !is_real && i32::try_from(whole).is_ok() => record.and(whole as i32),
                (_, Ok(real)) => record.and(real),
                _ => record.and(*word.as_bytes().first().filter(|_| word.len() == 1)?),
            },
            _ => record,
        };
    }
    Some(record)
}
