//! An FBX is a tree of named records, each with a list of values.

use std::borrow::Cow;

/// A shorter array doesn't gain by being compressed.
const SHORTEST_DEFLATED: usize = 128;

/// Its values stay as a binary file has them, so one that we don't understand is written back as it was.
#[derive(Default)]
pub(crate) struct Record {
    pub name: Cow<'static, str>,
    pub value_count: u32,
    pub values: Vec<u8>,
    pub children: Vec<Record>,
    /// Whether it has a list of children, even an empty one.
    pub has_list: bool,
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

fn write_bytes(letter: u8, bytes: &[u8], out: &mut Vec<u8>) {
    out.push(letter);
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend(bytes);
}

impl Value for &str {
    fn write(self, out: &mut Vec<u8>) {
        write_bytes(b'S', self.as_bytes(), out);
    }
}

impl Value for &[u8] {
    fn write(self, out: &mut Vec<u8>) {
        write_bytes(b'R', self, out);
    }
}

/// A flag, such as `Y` or `T`.
impl Value for u8 {
    fn write(self, out: &mut Vec<u8>) {
        out.extend([b'C', self]);
    }
}

impl Record {
    pub(crate) fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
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
        Self { has_list: true, ..self }
    }

    /// The letter and the bytes of a value that no array comes before.
    fn value(&self, index: usize) -> Option<(u8, &[u8])> {
        let mut rest = &self.values[..];
        let values = std::iter::from_fn(|| {
            let (&letter, after) = rest.split_first()?;
            let (length, after) = match letter {
                b'C' => (1, after),
                b'Y' => (2, after),
                b'I' | b'F' => (4, after),
                b'L' | b'D' => (8, after),
                b'S' | b'R' => after.split_first_chunk().map(|(length, after)| (u32::from_le_bytes(*length), after))?,
                _ => return None,
            };
            let (bytes, after) = after.split_at_checked(length as usize)?;
            rest = after;
            Some((letter, bytes))
        });
        values.into_iter().nth(index)
    }

    pub(crate) fn id(&self, index: usize) -> Option<i64> {
        match self.value(index)? {
            (b'L', bytes) => Some(i64::from_le_bytes(bytes.try_into().ok()?)),
            (b'I', bytes) => Some(i32::from_le_bytes(bytes.try_into().ok()?).into()),
            _ => None,
        }
    }

    /// An object's name is given without its class.
    pub(crate) fn text(&self, index: usize) -> Cow<'_, str> {
        let bytes = self.value(index).filter(|(letter, _)| *letter == b'S').unwrap_or_default().1;
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
    }

    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Its first child that `is_wanted`. If it has none, `new` is added.
    pub(crate) fn child_or(&mut self, is_wanted: impl Fn(&Self) -> bool, new: Self) -> &mut Self {
        let index = self.children.iter().position(is_wanted).unwrap_or(self.children.len());
        if index == self.children.len() {
            self.children.push(new);
        }
        &mut self.children[index]
    }

    pub(crate) fn child(&mut self, name: &'static str) -> &mut Self {
        self.child_or(|child| child.name == name, Self::new(name))
    }

    /// Adds a child, or replaces the one of its name.
    pub(crate) fn set(&mut self, child: Self) {
        let place = self.child_or(|own| own.name == child.name, Self::default());
        *place = child;
    }

    /// Adds a property, or replaces the one of its name.
    pub(crate) fn set_property(&mut self, property: Self) {
        let place = self.child("Properties70").child_or(|own| own.text(0) == property.text(0), Self::default());
        *place = property;
    }
}

pub(crate) fn properties(all: impl IntoIterator<Item = Record>) -> Record {
    Record::new("Properties70").holding(all)
}

/// It still lacks its value. In `flags`, A can be animated, + is, and U is a user's own.
pub(crate) fn property(name: &str, kind: &str, flags: &str) -> Record {
    let label = match kind {
        "int" => "Integer",
        "double" => "Number",
        "KTime" => "Time",
        "Vector3D" => "Vector",
        _ => "",
    };
    Record::of("P", name).and(kind).and(label).and(flags)
}

pub(crate) fn vector(name: &str, kind: &str, flags: &str, xyz: [f64; 3]) -> Record {
    xyz.into_iter().fold(property(name, kind, flags), Record::and)
}

/// A zero byte ends a name.
pub(crate) fn printable(name: &str) -> String {
    name.replace('\0', "\u{fffd}")
}

/// An object, of a `kind` such as "Model".
pub(crate) fn object(kind: &'static str, id: i64, [name, class, subtype]: [&str; 3]) -> Record {
    Record::of(kind, id).and(&*format!("{}\0\u{1}{class}", printable(name))).and(subtype).holding([])
}

/// What connects an object to another, or to one `property` of it.
pub(crate) fn connection(child: i64, parent: i64, property: Option<&str>) -> Record {
    let both = Record::of("C", if property.is_some() { "OP" } else { "OO" }).and(child).and(parent);
    property.into_iter().fold(both, Record::and)
}
