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
pub(super) fn mark_of(source: &Path, folder: &Path) -> String {
    let [source, folder] = [source, folder].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let way = pathdiff::diff_paths(&source, folder).unwrap_or(source);
    format!("{:08x}", crc32fast::hash(way.to_string_lossy().replace('\\', "/").as_bytes()))
}

/// A result with its mark, if its format has room for one.
pub(super) fn marked(mut bytes: Vec<u8>, mark: &str) -> Result<Vec<u8>, Cause> {
    if MuscleClip::recognizes(&bytes) {
        return Ok(MuscleClip::from_bytes(&bytes)?.to_bytes_with_source_mark(mark));
    }
    if Gltf::recognizes(&bytes) {
        let mut file = Gltf::read_with(&bytes, |_| None)?;
        file.set_extra_of_last_animation(KEY, mark.into());
        return Ok(if bytes.starts_with(b"{") { file.to_gltf().into_bytes() } else { file.into_glb()? });
    }
    if unity_anim::recognizes(&bytes) {
        bytes.extend(unity_line(mark).bytes());
    }
    Ok(bytes)
}

fn unity_line(mark: &str) -> String {
    format!("  {KEY}: \"{mark}\"\n")
}

/// Whether `old` came from the source of `new`, which has no mark yet and is to get `mark`.
pub(super) fn is_of_same_source(old: &[u8], new: &[u8], mark: &str) -> bool {
    // BVH and FBX have no room for a mark, so an earlier result for the same character has to do.
    let hierarchy = |bvh: &[u8]| bvh.windows(7).position(|word| word == b"\nMOTION");
    old == new
        || MuscleClip::source_mark(old).is_some_and(|own| own == mark)
        || extras_of_last_animation(old).is_some_and(|extras| extras[KEY] == mark)
        || old.ends_with(unity_line(mark).as_bytes())
        || bvh_io::recognizes(new) && hierarchy(new).is_some_and(|end| old.starts_with(&new[..end]))
        || fbx_write::wrote(old)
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
