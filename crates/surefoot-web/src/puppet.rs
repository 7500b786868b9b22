//! One character of the run time. Its lengths are metres.

use std::cell::RefCell;

use serde_json::json;
use surefoot::anim_math::{Mat4, Transform, Vec3, normalize_or};
use surefoot::animator::{BlendSpace, Clip, ClipPlayer, Event, Surface};
use surefoot::controller::{Command, Controller, Parameter, Skill, Steer};
use surefoot::locomotion::Moves;
use surefoot::{Character, ClipFormat, Millimetres, Note};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::Input;
use crate::jobs::flat;
use crate::options::as_key;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ under(x: number, y: number, z: number): number[] }")]
    pub type Terrain;

    /// A height, and then perhaps a normal and a velocity. Over a void it is empty.
    #[wasm_bindgen(method, catch)]
    fn under(this: &Terrain, x: f32, y: f32, z: f32) -> Result<Vec<f32>, JsValue>;
}

#[wasm_bindgen]
pub struct Puppet {
    controller: Controller,
    notes: Vec<Note>,
}

#[wasm_bindgen]
impl Puppet {
    /// Without `stretches`, no limb is lengthened.
    #[wasm_bindgen(constructor)]
    pub fn new(character: Input, stretches: bool) -> Outcome<Self> {
        let character = Character::open(&character.0)?;
        let mut controller = Controller::new(character.rig().clone());
        controller.animator.settings.goals.stretch *= f32::from(stretches);
        Ok(Self { controller, notes: character.notes() })
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.iter().map(|note| note.line(as_key)).collect()
    }

    /// Its legs' length over a person's.
    pub fn size(&self) -> f32 {
        self.controller.animator.rig().size()
    }

    #[wasm_bindgen(js_name = metresPerUnit)]
    pub fn metres_per_unit(&self) -> f32 {
        self.controller.animator.rig().description().to_model.scale.x
    }

    #[wasm_bindgen(js_name = addClip)]
    pub fn add_clip(&mut self, name: &str, motion: Input, options: &str) -> Outcome {
        let player = ClipPlayer::once(&self.clip(motion)?);
        self.add(name, Skill::Clip(player), options)
    }

    #[wasm_bindgen(js_name = addBlend)]
    pub fn add_blend(&mut self, name: &str, motions: Vec<Input>, options: &str) -> Outcome {
        let clips = motions.into_iter().map(|motion| self.clip(motion)).collect::<Outcome<Vec<Clip>>>()?;
        let space = BlendSpace::by_speed(&Vec::from_iter(&clips), self.controller.animator.rig())?;
        self.add(name, Skill::Blend(space), options)
    }

    #[wasm_bindgen(js_name = addSteering)]
    pub fn add_steering(&mut self, name: &str, moves: Input, options: &str) -> Outcome {
        let file = moves.0.file;
        let moves = Moves::from_bytes(&file.bytes)
            .map_err(|cause| JsError::new(&format!("{}: {cause}", file.path.display())))?;
        self.add(name, Skill::Moves(moves), options)
    }

    pub fn play(&mut self, name: &str) -> Outcome {
        self.send(name, Command::Play)
    }

    pub fn stop(&mut self, name: &str) -> Outcome {
        self.send(name, Command::Stop)
    }

    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, name: &str, speed_m_s: f32) -> Outcome {
        let done = self.send(name, Command::Set(Parameter::Point([speed_m_s, 0.0])));
        done.map_err(|_| JsError::new(&format!("there is no blend {name:?}")))
    }

    pub fn steer(&mut self, x: f32, z: f32, facing: Option<f32>) {
        self.controller.steer(Steer { velocity: Vec3::new(x, 0.0, z), facing, ..Steer::default() });
    }

    #[wasm_bindgen(js_name = setPlace)]
    pub fn set_place(&mut self, x: f32, y: f32, z: f32, heading: f32) {
        self.controller.animator.set_place(Vec3::new(x, y, z), heading);
    }

    /// Runs a tick, and gives its events as JSON. What `terrain` throws is thrown again once the tick is over.
    pub fn update(&mut self, dt_s: f64, terrain: Option<Terrain>) -> Result<String, JsValue> {
        let thrown = RefCell::new(None);
        match terrain {
            Some(terrain) => self.controller.animator.update(dt_s, &|point: Vec3| {
                let answer = terrain.under(point.x, point.y, point.z);
                surface(&answer.map_err(|error| thrown.replace(Some(error))).ok()?)
            }),
            None => self.controller.animator.update(dt_s, &Surface::level(self.controller.animator.place().position.y)),
        }
        let describe = |event: &Event| match event {
            Event::Footstep { position, .. } => json!({"name": event.name(), "position": position.as_slice()}),
            _ => json!({"name": event.name()}),
        };
        let events: serde_json::Value = self.controller.animator.events().iter().map(describe).collect();
        thrown.into_inner().map_or_else(|| Ok(events.to_string()), Err)
    }

    /// Its root's position, and its heading.
    pub fn place(&self) -> Vec<f32> {
        self.controller.animator.place().position.push(self.controller.animator.heading()).as_slice().into()
    }

    /// What takes the local pose into the world, and then each joint's local transform, all as [`flat`] has them.
    pub fn pose(&self) -> Vec<f32> {
        let mut joints = self.controller.animator.rig().skeleton().rest_pose().to_vec();
        self.controller.animator.write_local_pose(&mut joints);
        [self.root() * self.controller.animator.rig().description().to_model]
            .into_iter()
            .chain(joints)
            .flat_map(flat)
            .collect()
    }

    /// Each joint's matrix in the world.
    pub fn matrices(&self) -> Vec<f32> {
        let mut matrices = vec![Mat4::identity(); self.controller.animator.rig().skeleton().joints().len()];
        self.controller.animator.write_model_matrices(&mut matrices);
        let root = self.root().rotation.to_homogeneous().append_translation(&self.root().translation);
        matrices.iter().flat_map(|matrix| <[[f32; 4]; 4]>::from(root * matrix)).flatten().collect()
    }
}

impl Puppet {
    fn root(&self) -> Transform {
        let place = self.controller.animator.place();
        Transform { translation: place.position, rotation: place.rotation, ..Transform::default() }
    }

    fn clip(&mut self, motion: Input) -> Outcome<Clip> {
        let baked =
            surefoot::bake(&motion.0.with(|options| options.tolerance_mm = Millimetres(0.0)), ClipFormat::Muscle)?;
        self.notes.extend(baked.report.notes);
        Ok(Clip::from_bytes(&baked.bytes)?)
    }

    fn add(&mut self, name: &str, skill: Skill, options: &str) -> Outcome {
        let wrong = |error| JsError::new(&format!("a wrong option: {error}"));
        let options =
            serde_path_to_error::deserialize(serde_json::from_str::<serde_json::Value>(options)?).map_err(wrong)?;
        Ok(self.controller.add(name, skill, &options).map(drop)?)
    }

    fn send(&mut self, name: &str, command: Command) -> Outcome {
        Ok(self.controller.send(self.controller.find(name)?, command)?)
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
