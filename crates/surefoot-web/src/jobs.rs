//! The offline jobs.

use serde_json::Value;
use surefoot::anim_math::Transform;
use surefoot::anim_scene::JointKind;
use surefoot::rig_detect::joint_label;
use surefoot::{Cause, ClipFormat, Format, Output};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::Input;
use crate::options::{all_under, report, under};

#[wasm_bindgen]
pub struct Finished(Output);

#[wasm_bindgen]
impl Finished {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.bytes.clone()
    }

    pub fn report(&self) -> String {
        report(&self.0.report, &self.0.report.notes).to_string()
    }

    /// A joint's local transform in each frame of the first motion, as [`flat`] has it.
    pub fn keys(&self, joint: usize) -> Vec<f32> {
        let (Some(motion), Some(skeleton)) = (self.0.motions.first(), &self.0.skeleton) else { return Vec::new() };
        let Some(rest) = skeleton.rest_pose().get(joint) else { return Vec::new() };
        let at = |frame| motion.tracks().get(joint).map_or(*rest, |track| track.at(frame, rest));
        (0..motion.frame_count()).map(at).flat_map(flat).collect()
    }
}

/// A translation, a rotation with w last, and a scale.
pub(crate) fn flat(Transform { translation: t, rotation: r, scale: s }: Transform) -> [f32; 10] {
    [t.x, t.y, t.z, r.i, r.j, r.k, r.w, s.x, s.y, s.z]
}

#[wasm_bindgen]
pub fn retarget(motions: Vec<Input>, character: Input, options: &str) -> Outcome<Finished> {
    let mut options = serde_json::from_str(options)?;
    let format = Format::take_from(&mut options)?;
    Ok(Finished(surefoot::retarget(&all_under(&options, motions)?, &character.0, format)?))
}

/// A result for each figure, or one that holds them all.
#[wasm_bindgen]
pub fn together(motions: Vec<Input>, cast: Vec<Input>, options: &str, is_one_file: bool) -> Outcome<Vec<Finished>> {
    let mut options = serde_json::from_str(options)?;
    let format = Format::take_from(&mut options)?;
    let characters = cast.iter().map(|own| surefoot::Character::open(&own.0)).collect::<Result<Vec<_>, _>>()?;
    let scene = surefoot::together(&all_under(&options, motions)?, &Vec::from_iter(&characters), format, false)?;
    let outputs = if is_one_file { vec![scene.into_one_file()?] } else { scene.into_files()? };
    Ok(outputs.into_iter().map(Finished).collect())
}

/// [`retarget`] of one animation, whose keys are wanted.
#[wasm_bindgen(js_name = retargetOne)]
pub fn retarget_one(motion: Input, character: Input, options: &str) -> Outcome<Finished> {
    let path = motion.0.file.path.clone();
    let finished = retarget(vec![motion], character, options)?;
    if let clips @ [_, _, ..] = &finished.0.report.clips[..] {
        let names = clips.iter().map(|clip| clip.name.clone()).collect();
        return Err(JsError::new(&format!("{}: {}", path.display(), Cause::SeveralAnimations { names })));
    }
    Ok(finished)
}

#[wasm_bindgen]
pub fn bake(motion: Input, options: &str) -> Outcome<Finished> {
    let mut options = serde_json::from_str(options)?;
    let format = ClipFormat::take_from(&mut options)?;
    Ok(Finished(surefoot::bake(&under(&options, motion)?, format)?))
}

#[wasm_bindgen]
pub fn moves(motions: Vec<Input>) -> Outcome<Finished> {
    Ok(Finished(surefoot::moves(&all_under(&Default::default(), motions)?)?))
}

#[wasm_bindgen]
pub fn inspect(file: Input) -> Outcome<String> {
    let inspection = surefoot::inspect(&file.0)?;
    Ok(report(&inspection, &inspection.report.notes).to_string())
}

#[wasm_bindgen]
pub fn rig(file: &Input) -> Outcome<String> {
    let rig = surefoot::rig(&file.0)?;
    let mut json = report(&rig, &rig.notes);
    json["rig_file"] = Value::String(rig.rig_file);
    Ok(json.to_string())
}

/// What a rig file calls each joint. It needs no rig, so that one that isn't found can be named by hand.
#[wasm_bindgen]
pub fn joints(file: &Input) -> Outcome<Vec<String>> {
    let skeleton = surefoot::read_scene(&file.0)?.skeleton;
    let joints = (0..skeleton.joints().len()).filter(|&joint| skeleton.joints()[joint].kind != JointKind::Holder);
    Ok(joints.map(|joint| joint_label(&skeleton, joint)).collect())
}

#[wasm_bindgen]
pub fn bones() -> Vec<String> {
    surefoot::muscle_space::Bone::ALL.map(|bone| bone.name().to_owned()).into()
}
