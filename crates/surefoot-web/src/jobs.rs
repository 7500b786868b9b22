//! The offline jobs.

use serde_json::Value;
use surefoot::anim_math::Transform;
use surefoot::anim_scene::JointKind;
use surefoot::rig_detect::joint_label;
use surefoot::{Cause, Format, Output, Target};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::{Input, sources};
use crate::options::{Options, parse};

#[wasm_bindgen]
pub struct Finished(Output);

#[wasm_bindgen]
impl Finished {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.bytes.clone()
    }

    pub fn report(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&self.0.report)?)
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
    let (format, settings) = parse::<Options>(options)?.retargeting()?;
    Ok(Finished(surefoot::retarget(&sources(motions), &character.0, format, &settings)?))
}

/// [`retarget`] of one animation, whose keys are wanted.
#[wasm_bindgen(js_name = retargetOne)]
pub fn retarget_one(motion: Input, character: Input, options: &str) -> Outcome<Finished> {
    let target = Target::open(&character.0, Format::Glb, &parse::<Options>(options)?.retargeting()?.1)?;
    let played = target.retarget(&motion.0)?;
    if played.animations.len() > 1 {
        let names = played.animations.into_iter().map(|animation| animation.report.name).collect();
        return Err(JsError::new(&format!("{}: {}", motion.0.file.path.display(), Cause::SeveralAnimations { names })));
    }
    let mut output = target.write(played.animations)?;
    output.report.notes.extend(played.notes);
    Ok(Finished(output))
}

#[wasm_bindgen]
pub fn bake(motion: Input, options: &str) -> Outcome<Finished> {
    let (format, settings) = parse::<Options>(options)?.baking()?;
    Ok(Finished(surefoot::bake(&motion.0, format, &settings)?))
}

#[wasm_bindgen]
pub fn moves(motions: Vec<Input>) -> Outcome<Finished> {
    Ok(Finished(surefoot::moves(&sources(motions))?))
}

#[wasm_bindgen]
pub fn inspect(file: Input) -> Outcome<String> {
    Ok(serde_json::to_string(&surefoot::inspect(&file.0)?)?)
}

#[wasm_bindgen]
pub fn rig(file: &Input) -> Outcome<String> {
    let report = surefoot::rig(&file.0)?;
    let mut json = serde_json::to_value(&report)?;
    json["rig_file"] = Value::String(report.rig_file);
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
