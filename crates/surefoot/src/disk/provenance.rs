//! Which source a result came from. A rerun replaces its own results, and nobody else's work of the same name.

use std::path::Path;

use clip_format::MuscleClip;
use gltf_io::Gltf;

use crate::Cause;

/// The key of the mark in a glTF animation's extras, and in a Unity clip.
const KEY: &str = "surefootSource";

/// A checksum of the way from a result's `folder` to its `source`.
///
/// It holds when the source is edited or the whole project moves, and it shows no path.
pub(super) fn mark_of(source: &Path, folder: &Path) -> u32 {
    let [source, folder] = [source, folder].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let way = pathdiff::diff_paths(&source, folder).unwrap_or(source);
    crc32fast::hash(way.to_string_lossy().replace('\\', "/").as_bytes())
}

/// A result with its mark.
pub(super) fn marked(mut bytes: Vec<u8>, mark: u32) -> Result<Vec<u8>, Cause> {
    let text = as_text(mark);
    if MuscleClip::recognizes(&bytes) {
        return Ok(MuscleClip::from_bytes(&bytes)?.to_bytes_with_source_mark(&text));
    }
    if Gltf::recognizes(&bytes) {
        let mut file = Gltf::read_with(&bytes, |_| None)?;
        file.set_extra_of_last_animation(KEY, text.into());
        return Ok(if bytes.starts_with(b"{") { file.to_gltf().into_bytes() } else { file.into_glb()? });
    }
    if unity_anim::recognizes(&bytes) {
        bytes.extend(unity_line(&text).bytes());
    } else if fbx_write::wrote(&bytes) {
        fbx_write::set_mark(&mut bytes, mark);
    } else if let Some(end) = end_of_frame_time(&bytes) {
        // A BVH has no comments. These digits are too far down to change its rate.
        bytes.splice(end..end, text.bytes());
    }
    Ok(bytes)
}

fn as_text(mark: u32) -> String {
    format!("{mark:014}")
}

fn unity_line(mark: &str) -> String {
    format!("  {KEY}: \"{mark}\"\n")
}

fn end_of_frame_time(bvh: &[u8]) -> Option<usize> {
    const LINE: &[u8] = b"\nFrame Time:";
    let start = bvh.windows(LINE.len()).position(|words| words == LINE)? + 1;
    Some(start + bvh[start..].iter().position(|byte| b"\r\n".contains(byte))?)
}

/// Whether `old` came from the source of `new`, which has no mark yet and is to get `mark`.
pub(super) fn is_of_same_source(old: &[u8], new: &[u8], mark: u32) -> bool {
    let text = as_text(mark);
    old == new
        || MuscleClip::source_mark(old).is_some_and(|own| own == text)
        || extras_of_last_animation(old).is_some_and(|extras| extras[KEY] == text)
        || old.ends_with(unity_line(&text).as_bytes())
        || fbx_write::mark(old) == Some(mark)
        || end_of_frame_time(old).is_some_and(|end| old[..end].ends_with(text.as_bytes()))
}

/// Whether a file is plainly a result of Surefoot's: a muscle clip, a marked Unity clip, an FBX that it wrote, or a
/// glTF whose last animation has its footsteps.
pub fn is_own_result(bytes: &[u8]) -> bool {
    let last_line = bytes.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    MuscleClip::recognizes(bytes)
        || fbx_write::wrote(bytes)
        || last_line.trim_ascii_start().starts_with(KEY.as_bytes())
        || extras_of_last_animation(bytes).is_some_and(|extras| extras["footsteps"].is_array())
}

fn extras_of_last_animation(bytes: &[u8]) -> Option<serde_json::Value> {
    let file = Gltf::read_with(bytes, |_| None).ok()?;
    let last = file.other_channels(file.animation_names().len().checked_sub(1)?).ok()?;
    Some(last.extras().clone())
}
