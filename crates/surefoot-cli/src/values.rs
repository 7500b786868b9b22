//! Paths and formats, as they are typed.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use surefoot::{ClipFormat, Format};

fn endings() -> impl Iterator<Item = &'static str> {
    Format::ALL.iter().map(|format| format.ending())
}

fn wrong_ending() -> String {
    format!("its ending picks the format, and must be one of .{}", Vec::from_iter(endings()).join(", ."))
}

/// A format by its ending alone.
pub(crate) fn format() -> impl TypedValueParser<Value = Format> {
    let of_ending = |ending: String| Format::of(&Path::new("file").with_extension(ending)).ok_or_else(wrong_ending);
    PossibleValuesParser::new(endings()).try_map(of_ending)
}

pub(crate) fn clip_format() -> impl TypedValueParser<Value = ClipFormat> {
    let of_ending = |ending: String| ClipFormat::of(&Path::new("file").with_extension(ending)).unwrap_or_default();
    PossibleValuesParser::new([ClipFormat::Muscle, ClipFormat::Unity].map(ClipFormat::ending)).map(of_ending)
}

/// A path whose ending names a format.
#[derive(Clone)]
pub(crate) struct Destination {
    pub path: PathBuf,
    pub format: Format,
}

pub(crate) fn destination(text: &str) -> Result<Destination, String> {
    Ok(Destination { path: text.into(), format: Format::of(text.as_ref()).ok_or_else(wrong_ending)? })
}

/// One file in the format `F`, or a folder of one file for each motion.
#[derive(Clone)]
pub(crate) enum Place<F> {
    File(PathBuf, F),
    Folder(PathBuf),
}

impl<F: Copy + PartialEq> Place<F> {
    fn parse(text: &str, format: Option<F>, formats: &str) -> Result<Self, String> {
        let path = PathBuf::from(text);
        if text.ends_with(std::path::is_separator) || path.is_dir() || path.extension().is_none() {
            return Ok(Self::Folder(path));
        }
        Ok(Self::File(path, format.ok_or(formats)?))
    }

    pub(crate) fn path(&self) -> &Path {
        let (Self::File(path, _) | Self::Folder(path)) = self;
        path
    }

    /// `None` if it is a file of another format than the one that was `asked` for.
    pub(crate) fn format(&self, asked: Option<F>, usual: F) -> Option<F> {
        match *self {
            Self::File(_, own) => asked.is_none_or(|asked| asked == own).then_some(own),
            Self::Folder(_) => Some(asked.unwrap_or(usual)),
        }
    }
}

pub(crate) fn place(text: &str) -> Result<Place<Format>, String> {
    Place::parse(text, Format::of(text.as_ref()), &wrong_ending())
}

pub(crate) fn clip_place(text: &str) -> Result<Place<ClipFormat>, String> {
    Place::parse(text, ClipFormat::of(text.as_ref()), "it must end in .muscle or .anim, or for a state graph in .graph")
}

pub(crate) fn ending_in(text: &str, ending: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
        Ok(path)
    } else {
        Err(format!("it must end in .{ending}"))
    }
}

/// A take, which has no format, or a motion.
pub(crate) fn recording(text: &str) -> Result<(PathBuf, Option<Format>), String> {
    let motion = || destination(text).map(|own| (own.path, Some(own.format))).map_err(|wrong| wrong + ", or .toml");
    ending_in(text, "toml").map(|path| (path, None)).or_else(|_| motion())
}

/// A host and a port, or a port of this machine.
pub(crate) fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().map_err(|error| format!("expected a port, or HOST:PORT; {error}"))?;
    // Few programs that speak VMC listen on IPv6.
    found.min_by_key(SocketAddr::is_ipv6).ok_or("the host has no address".into())
}
