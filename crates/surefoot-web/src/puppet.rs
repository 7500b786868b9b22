//! One character of the run time. Its lengths are metres.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;
use surefoot::anim_math::{Mat4, Transform, Vec3, normalize_or};
use surefoot::animator::{
    Animator, BlendSpace, BodySkill, Bound, Call, Clip, ClipPlayer, Ending, Event, Fade, Handle, LayerId, Mask,
    SkillSettings, Surface,
};
use surefoot::locomotion::{Moves, Steering};
use surefoot::words::choice;
use surefoot::{BakeSettings, BodyMethod, ClipFormat, Format, RetargetSettings, Target};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::Input;
use crate::jobs::flat;
use crate::options::{parse, within};

const USUAL_FADE_S: f64 = 0.2;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ under(x: number, y: number, z: number): number[] }")]
    pub type Terrain;

    /// A height, and then perhaps a normal and a velocity. Over a void it is empty.
    #[wasm_bindgen(method, catch)]
    fn under(this: &Terrain, x: f32, y: f32, z: f32) -> Result<Vec<f32>, JsValue>;
}

/// `SkillOptions` of `animator.js`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct SkillOptions {
    layer: u8,
    mask: Vec<String>,
    fade_in: Option<f64>,
    fade_out: Option<f64>,
    inertialize: bool,
    #[serde(rename = "loop")]
    loops: bool,
    speed: Option<f32>,
    mirror: bool,
    additive: bool,
}

#[wasm_bindgen]
pub struct Puppet {
    animator: Animator,
    layers: Vec<LayerId>,
    blends: HashMap<String, Handle<Bound<BlendSpace>>>,
    steerings: Vec<Handle<Bound<Steering>>>,
    notes: Vec<String>,
}

#[wasm_bindgen]
impl Puppet {
    /// Without `stretches`, no limb is lengthened.
    #[wasm_bindgen(constructor)]
    pub fn new(character: Input, stretches: bool) -> Outcome<Self> {
        let mut settings = RetargetSettings::default();
        settings.body = Some(BodyMethod::Off);
        let target = Target::open(&character.0, Format::Glb, &settings)?;
        let mut animator = Animator::new(target.rig().clone());
        animator.settings.goals.stretch *= f32::from(stretches);
        let (layers, notes) = (vec![animator.base_layer()], target.notes().to_vec());
        Ok(Self { animator, layers, blends: HashMap::new(), steerings: Vec::new(), notes })
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    /// Its legs' length over a person's.
    pub fn size(&self) -> f32 {
        self.animator.rig().size()
    }

    #[wasm_bindgen(js_name = metresPerUnit)]
    pub fn metres_per_unit(&self) -> f32 {
        self.animator.rig().description().to_model.scale.x
    }

    #[wasm_bindgen(js_name = addClip)]
    pub fn add_clip(&mut self, name: &str, motion: Input, options: &str) -> Outcome {
        let (options, mut player) = (parse::<SkillOptions>(options)?, ClipPlayer::once(&self.clip(motion)?));
        // Under the lowest layer there is only the rest pose, so a clip there holds its last one.
        player.ending = match (options.loops, options.layer) {
            (true, _) => Ending::Loop,
            (false, 0) => Ending::Hold,
            (false, _) => Ending::Stop,
        };
        (player.speed, player.mirror, player.additive) =
            (options.speed.unwrap_or(1.0), options.mirror, options.additive);
        self.add(name, player, &options).map(drop)
    }

    #[wasm_bindgen(js_name = addBlend)]
    pub fn add_blend(&mut self, name: &str, motions: Vec<Input>, options: &str) -> Outcome {
        let clips = motions.into_iter().map(|motion| self.clip(motion)).collect::<Outcome<Vec<Clip>>>()?;
        let space = BlendSpace::by_speed(&Vec::from_iter(&clips), self.animator.rig())?;
        let handle = self.add(name, space, &parse(options)?)?;
        self.blends.insert(name.into(), handle);
        Ok(())
    }

    #[wasm_bindgen(js_name = addSteering)]
    pub fn add_steering(&mut self, name: &str, moves: Input, options: &str) -> Outcome {
        let file = moves.0.file;
        let moves = Moves::from_bytes(&file.bytes)
            .map_err(|cause| JsError::new(&format!("{}: {cause}", file.path.display())))?;
        let handle = self.add(name, Steering::new(&moves), &parse(options)?)?;
        self.steerings.push(handle);
        Ok(())
    }

    pub fn play(&mut self, name: &str) -> Outcome {
        Ok(self.animator.play(name)?)
    }

    pub fn stop(&mut self, name: &str) -> Outcome {
        Ok(self.animator.call(name, Call::Stop)?)
    }

    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, name: &str, speed_m_s: f32) -> Outcome {
        let space = self.blends.get(name).and_then(|&handle| self.animator.skill_mut(handle));
        space.ok_or_else(|| JsError::new(&format!("there is no blend {name:?}")))?.set(speed_m_s);
        Ok(())
    }

    pub fn steer(&mut self, x: f32, z: f32, facing: Option<f32>) {
        for &handle in &self.steerings {
            if let Some(steering) = self.animator.skill_mut(handle) {
                (steering.velocity, steering.facing) = (Vec3::new(x, 0.0, z), facing);
            }
        }
    }

    #[wasm_bindgen(js_name = setPlace)]
    pub fn set_place(&mut self, x: f32, y: f32, z: f32, heading: f32) {
        self.animator.set_place(Vec3::new(x, y, z), heading);
    }

    /// Runs a tick, and gives its events as JSON. What `terrain` throws is thrown again once the tick is over.
    pub fn update(&mut self, dt_s: f64, terrain: Option<Terrain>) -> Result<String, JsValue> {
        let thrown = RefCell::new(None);
        match terrain {
            Some(terrain) => self.animator.update(dt_s, &|point: Vec3| {
                let answer = terrain.under(point.x, point.y, point.z);
                surface(&answer.map_err(|error| thrown.replace(Some(error))).ok()?)
            }),
            None => self.animator.update(dt_s, &Surface::level(self.animator.place().position.y)),
        }
        let describe = |event: &Event| match event {
            Event::Footstep { position, .. } => json!({"name": event.name(), "position": position.as_slice()}),
            _ => json!({"name": event.name()}),
        };
        let events: serde_json::Value = self.animator.events().iter().map(describe).collect();
        thrown.into_inner().map_or_else(|| Ok(events.to_string()), Err)
    }

    /// Its root's position, and its heading.
    pub fn place(&self) -> Vec<f32> {
        self.animator.place().position.push(self.animator.heading()).as_slice().into()
    }

    /// What takes the local pose into the world, and then each joint's local transform, all as [`flat`] has them.
    pub fn pose(&self) -> Vec<f32> {
        let mut joints = self.animator.rig().skeleton().rest_pose().to_vec();
        self.animator.write_local_pose(&mut joints);
        [self.root() * self.animator.rig().description().to_model].into_iter().chain(joints).flat_map(flat).collect()
    }

    /// Each joint's matrix in the world.
    pub fn matrices(&self) -> Vec<f32> {
        let mut matrices = vec![Mat4::identity(); self.animator.rig().skeleton().joints().len()];
        self.animator.write_model_matrices(&mut matrices);
        let root = self.root().rotation.to_homogeneous().append_translation(&self.root().translation);
        matrices.iter().flat_map(|matrix| <[[f32; 4]; 4]>::from(root * matrix)).flatten().collect()
    }
}

impl Puppet {
    fn root(&self) -> Transform {
        let place = self.animator.place();
        Transform { translation: place.position, rotation: place.rotation, ..Transform::default() }
    }

    fn clip(&mut self, motion: Input) -> Outcome<Clip> {
        let mut settings = BakeSettings::default();
        settings.tolerance_mm = 0.0;
        let baked = surefoot::bake(&motion.0, ClipFormat::Muscle, &settings)?;
        self.notes.extend(baked.report.notes);
        Ok(Clip::from_bytes(&baked.bytes)?)
    }

    fn add<S: BodySkill>(&mut self, name: &str, skill: S, options: &SkillOptions) -> Outcome<Handle<Bound<S>>> {
        let fade =
            |name, seconds| within(name, seconds, 1e3).map(|own| Fade::eased(own.unwrap_or(USUAL_FADE_S) as f32));
        let mut settings = SkillSettings::fading(fade("fadeIn", options.fade_in)?, fade("fadeOut", options.fade_out)?);
        let masks = options.mask.iter().map(|word| choice("each of mask", word, Mask::NAMED));
        let mask = masks.collect::<Result<Vec<Mask>, _>>()?.into_iter().reduce(|a, b| a | b);
        (settings.mask, settings.inertialize) = (mask.map(|mask| self.animator.dofs().mask(mask)), options.inertialize);
        while self.layers.len() <= options.layer.into() {
            self.layers.push(self.animator.add_layer());
        }
        Ok(self.animator.add_skill(self.layers[usize::from(options.layer)], name, skill, settings))
    }
}

fn surface(answer: &[f32]) -> Option<Surface> {
    let mut surface = Surface::level(*answer.first()?);
    if let Some(normal) = answer.get(1..4) {
        surface.normal = normalize_or(Vec3::from_column_slice(normal), Vec3::y());
    }
    surface.velocity = answer.get(4..7).map_or(Vec3::zeros(), Vec3::from_column_slice);
    Some(surface)
}
