//! The offline jobs, from bytes to bytes. They touch no disk.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::{Map, Value, json};
use surefoot::{Character, ClipFormat, File, Format, Output, Progress, Source, Watcher};

use crate::assets::{SurefootRig, as_field};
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
    /// The text of a label file, or null.
    pub contacts: *const c_char,
}

/// The command's options of the same names. Each job reads those that concern it.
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
    /// Any of the command's options as JSON, such as {"steady": "off", "reduce": 1}, or null. They overrule the above.
    pub json: *const c_char,
    /// It is called before each stage of each clip, or is null. Returning false cancels the job.
    pub progress: Option<unsafe extern "C" fn(context: *mut c_void, clip: *const c_char) -> bool>,
    pub context: *mut c_void,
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

crate::boundary::filled_by_c!(SurefootFile, contacts);
crate::boundary::filled_by_c!(SurefootJobOptions, context);
unsafe impl Growing for SurefootResultInfo {}

unsafe fn source(name: &str, file: *const SurefootFile) -> Outcome<Source> {
    unsafe {
        let file = read(name, needed(name, (!file.is_null()).then_some(file))?)?;
        let (path, bytes) =
            (Path::new(text("name", file.name)?.unwrap_or(name)), items("bytes", file.bytes, file.byte_count)?);
        let mut source = Source::in_memory(File { path: path.into(), bytes: bytes.to_vec() }, []);
        source.options.animation = text("animation", file.animation)?.map(str::to_owned);
        source.rig = text("rig_file", file.rig_file)?.map(|text| File { path: "rig_file".into(), bytes: text.into() });
        source.contacts =
            text("contacts", file.contacts)?.map(|text| File { path: "contacts".into(), bytes: text.into() });
        Ok(source)
    }
}

impl SurefootJobOptions {
    /// By name, without those that are left at zero.
    unsafe fn given(&self) -> Outcome<Map<String, Value>> {
        let mut given = Map::new();
        for (name, word) in
            [("format", self.format), ("feet", self.feet), ("body", self.body), ("root_motion", self.root_motion)]
        {
            given.insert(name.into(), json!(unsafe { text(name, word)? }));
        }
        for (name, number) in [("fps", self.fps), ("start", self.start), ("end", self.end)] {
            given.insert(name.into(), json!((or_usual(name, number, 0.0)? != 0.0).then_some(number)));
        }
        for (name, flag) in [("loop", self.find_loop), ("mirror", self.mirror), ("from_origin", self.from_origin)] {
            given.insert(name.into(), flag.into());
        }
        let more = unsafe { text("options.json", self.json)? }.map(serde_json::from_str::<Map<_, _>>).transpose();
        given.extend(more.map_err(|cause| bad_argument(format!("`options.json`: {cause}")))?.unwrap_or_default());
        Ok(given)
    }

    /// The motion under the options that are `given`.
    unsafe fn motion(&self, file: *const SurefootFile, given: &Map<String, Value>) -> Outcome<Source> {
        let mut source = unsafe { source("motion", file)? };
        source.options = source.options.with(given).map_err(bad_argument)?;
        // The job runs on the caller's thread, so the pointer never leaves that.
        let context = self.context.expose_provenance();
        source.watcher = self.progress.map(|progress| {
            Watcher::new(move |Progress { clip, .. }| {
                let goes_on =
                    unsafe { progress(std::ptr::with_exposed_provenance_mut(context), c_text(clip).as_ptr()) };
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        Ok(source)
    }
}

impl SurefootResult {
    fn of(output: Result<Output, surefoot::Error>) -> Outcome<Self> {
        let Output { bytes, report, .. } = output.map_err(bad_data)?;
        Ok(Self { bytes, report: c_text(&surefoot::report::to_json(&report, &report.notes, as_field).to_string()) })
    }
}

/// Finds the rig of a GLB, VRM, FBX or BVH file. `rig_file` is the text of one, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_rig_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    rig_file: *const c_char,
    rig: Option<&mut MaybeUninit<*mut SurefootRig>>,
) -> SurefootStatus {
    give_new("rig", rig, || unsafe {
        let file = File { path: "character".into(), bytes: items("bytes", bytes, byte_count)?.to_vec() };
        let mut source = Source::in_memory(file, []);
        source.rig = text("rig_file", rig_file)?.map(|text| File { path: "rig_file".into(), bytes: text.into() });
        let character = Character::open(&source).map_err(bad_data)?;
        Ok(SurefootRig::new(character.rig().clone(), &character.notes()))
    })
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
        let options = read("options", options)?;
        let mut given = options.given()?;
        let format = Format::take_from(&mut given).map_err(bad_argument)?;
        let motion = options.motion(motion, &given)?;
        SurefootResult::of(surefoot::retarget(&[motion], &source("character", character)?, format))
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
        let options = read("options", options)?;
        let mut given = options.given()?;
        given.remove("format");
        SurefootResult::of(surefoot::bake(&options.motion(motion, &given)?, ClipFormat::Muscle))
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
