//! The offline jobs, from bytes to bytes. They touch no disk.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::path::Path;

use surefoot::{BakeSettings, ClipFormat, Edits, File, Format, FrameRate, Output, RetargetSettings, Source, words};

use crate::boundary::*;

/// A finished file, and its report.
pub struct SurefootResult {
    bytes: Vec<u8>,
    report: CString,
}

/// A file in memory, of any format that Surefoot reads.
#[repr(C)]
pub struct SurefootFile {
    pub size: usize,
    pub bytes: *const u8,
    pub byte_count: usize,
    /// What messages and its animation call it, or null.
    pub name: *const c_char,
    /// The one animation to take, or null for all.
    pub animation: *const c_char,
    /// The text of a rig file, or null.
    pub rig_file: *const c_char,
}

/// The command's options of the same names. `surefoot_bake` uses those from `fps` on.
#[repr(C)]
pub struct SurefootJobOptions {
    pub size: usize,
    /// "glb" by default, or "gltf", "vrm", "vrma", "bvh" or "fbx".
    pub format: *const c_char,
    /// "clean" by default, or "lock", "goals" or "off".
    pub feet: *const c_char,
    /// "fit" or "off". By default it is fitted if the feet are cleaned.
    pub body: *const c_char,
    /// "hips" by default, or "root" or "in-place".
    pub root_motion: *const c_char,
    pub fps: f32,
    pub start: f32,
    pub end: f32,
    pub find_loop: bool,
    pub mirror: bool,
    pub from_origin: bool,
}

/// Both last as long as their result.
#[repr(C)]
pub struct SurefootResultInfo {
    pub size: usize,
    pub bytes: *const u8,
    pub byte_count: usize,
    /// The JSON that the command's `--json` prints. Its "notes" say what was guessed or dropped.
    pub report: *const c_char,
}

unsafe impl Growing for SurefootFile {}
unsafe impl Growing for SurefootJobOptions {}
unsafe impl Growing for SurefootResultInfo {}

unsafe fn source(name: &str, file: *const SurefootFile) -> Outcome<Source> {
    unsafe {
        let file = read(name, needed(name, (!file.is_null()).then_some(file))?)?;
        let (path, bytes) =
            (Path::new(text("name", file.name)?.unwrap_or(name)), items("bytes", file.bytes, file.byte_count)?);
        let mut source = Source::in_memory(File { path: path.into(), bytes: bytes.to_vec() }, []);
        source.animation = text("animation", file.animation)?.map(str::to_owned);
        source.rig = text("rig_file", file.rig_file)?.map(|text| File { path: "rig_file".into(), bytes: text.into() });
        Ok(source)
    }
}

unsafe fn choice<T: Copy>(name: &str, word: *const c_char, choices: &[(&str, T)]) -> Outcome<Option<T>> {
    unsafe { text(name, word)? }.map(|word| words::choice(name, word, choices).map_err(bad_argument)).transpose()
}

impl SurefootJobOptions {
    fn timing(&self) -> Outcome<(Option<FrameRate>, Edits)> {
        let given = |name, value| or_usual(name, value, 0.0).map(|value| (value != 0.0).then_some(f64::from(value)));
        let rate = |fps| FrameRate::new(fps).ok_or_else(|| bad_argument(format!("`options.fps` is {fps}")));
        let mut edits = Edits::default();
        (edits.start_s, edits.end_s) = (given("options.start", self.start)?, given("options.end", self.end)?);
        (edits.find_loop, edits.mirror, edits.from_origin) = (self.find_loop, self.mirror, self.from_origin);
        Ok((given("options.fps", self.fps)?.map(rate).transpose()?, edits))
    }
}

impl SurefootResult {
    fn of(output: Result<Output, surefoot::Error>) -> Outcome<Self> {
        let Output { bytes, report, .. } = output.map_err(bad_data)?;
        Ok(Self { bytes, report: c_text(&serde_json::to_string(&report).map_err(bad_data)?) })
    }
}

/// Puts a motion on a character. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_retarget(
    motion: *const SurefootFile,
    character: *const SurefootFile,
    options: *const SurefootJobOptions,
    result: Option<&mut MaybeUninit<*mut SurefootResult>>,
) -> SurefootStatus {
    give_new("result", result, || unsafe {
        let (options, mut settings) = (read("options", options)?, RetargetSettings::default());
        let format = choice("options.format", options.format, &words::formats())?.unwrap_or(Format::Glb);
        settings.feet = choice("options.feet", options.feet, words::FEET)?.unwrap_or(settings.feet);
        settings.body = choice("options.body", options.body, words::BODY)?;
        let root_motion = choice("options.root_motion", options.root_motion, words::ROOT_MOTION)?;
        settings.root_motion = root_motion.unwrap_or(settings.root_motion);
        (settings.rate, settings.edits) = options.timing()?;
        let (motion, character) = (source("motion", motion)?, source("character", character)?);
        SurefootResult::of(surefoot::retarget(&[motion], &character, format, &settings))
    })
}

/// Turns a motion into the bytes of a `.muscle` clip. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_bake(
    motion: *const SurefootFile,
    options: *const SurefootJobOptions,
    result: Option<&mut MaybeUninit<*mut SurefootResult>>,
) -> SurefootStatus {
    give_new("result", result, || unsafe {
        let mut settings = BakeSettings::default();
        (settings.rate, settings.edits) = read("options", options)?.timing()?;
        SurefootResult::of(surefoot::bake(&source("motion", motion)?, ClipFormat::Muscle, &settings))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_result_info(
    result: Option<&SurefootResult>,
    info: *mut SurefootResultInfo,
) -> SurefootStatus {
    call(|| {
        let SurefootResult { bytes, report } = needed("result", result)?;
        let own =
            SurefootResultInfo { size: 0, bytes: bytes.as_ptr(), byte_count: bytes.len(), report: report.as_ptr() };
        unsafe { write("info", info, own) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_result_free(result: Option<Box<SurefootResult>>) {
    drop(result);
}
