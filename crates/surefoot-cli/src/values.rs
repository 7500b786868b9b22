//! Paths and numbers, as they are typed.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use surefoot::{ClipFormat, Format, FrameRate, Vec3};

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

    pub(crate) fn format(&self, asked: Option<F>, usual: F) -> F {
        match *self {
            Self::File(_, own) if asked.is_some_and(|asked| asked != own) => {
                crate::arguments::refuse("--format is for a folder, and differs from the output's ending")
            }
            Self::File(_, own) => own,
            Self::Folder(_) => asked.unwrap_or(usual),
        }
    }
}

pub(crate) fn place(text: &str) -> Result<Place<Format>, String> {
    Place::parse(text, Format::of(text.as_ref()), &wrong_ending())
}

pub(crate) fn clip_place(text: &str) -> Result<Place<ClipFormat>, String> {
    Place::parse(text, ClipFormat::of(text.as_ref()), "it must end in .muscle or .anim")
}

pub(crate) fn ending_in(text: &str, ending: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
        Ok(path)
    } else {
        Err(format!("it must end in .{ending}"))
    }
}

pub(crate) fn number_within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number| (least..=most).contains(number))
        .ok_or(format!("it must be a number from {least} to {most}"))
}

pub(crate) fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.is_finite() && *time >= 0.0)
        .ok_or("it must be a time in seconds from 0 up")
}

pub(crate) fn frame_rate(text: &str) -> Result<FrameRate, &'static str> {
    text.parse()
        .ok()
        .filter(|hertz| (1.0..=2000.0).contains(hertz))
        .and_then(FrameRate::new)
        .ok_or("it must be from 1 to 2000")
}

pub(crate) fn point(text: &str) -> Result<Vec3, String> {
    let numbers: Vec<f32> =
        text.split(',').map(|part| number_within(part.trim(), -1e6, 1e6)).collect::<Result<_, _>>()?;
    <[f32; 3]>::try_from(numbers).map(Vec3::from).map_err(|_| "it must be three numbers, as in 0,1.6,3".into())
}

pub(crate) fn axis(text: &str) -> Result<surefoot::Direction, &'static str> {
    surefoot::Direction::from_name(text).ok_or("it must be one of +X, +Y, +Z, -X, -Y and -Z")
}
