//! One character of the run time. Its lengths are metres.

use std::cell::RefCell;

use serde_json::json;
use surefoot::anim_math::{Mat4, Transform, Vec3, normalize_or};
use surefoot::animator::{BlendSpace, Clip, ClipPlayer, Event, Surface};
use surefoot::controller::state_graph::Kind;
use surefoot::controller::{Command, Controller, Parameter, Skill, Steer, Value};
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
    character: Character,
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
        Ok(Self { controller, notes: character.notes(), character })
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
        let skill = self.steered(&moves)?;
        self.add(name, skill, options)
    }

    #[wasm_bindgen(js_name = playGraph)]
    pub fn play_graph(&mut self, name: &str, graph: Input) -> Outcome {
        let Skill::Graph(graph) = self.steered(&graph)? else {
            return Err(JsError::new("expected a graph, and found a set of moves"));
        };
        Ok(self.controller.play_graph(name, &graph).map(drop)?)
    }

    /// `value` is a flag, a number or a point, as JSON.
    pub fn set(&mut self, name: &str, value: &str) -> Outcome {
        let flag = serde_json::from_str(value).map(Value::Flag);
        let given =
            flag.or(serde_json::from_str(value).map(Value::Number)).or(serde_json::from_str(value).map(Value::Point));
        let wrong =
            |_| JsError::new(&format!("{name}: expected true, false, a finite number or a point, found {value}"));
        Ok(self.controller.set(name, given.map_err(wrong)?)?)
    }

    /// Its graph's active states, and why the last transition was taken.
    pub fn states(&self) -> String {
        self.controller.machine().map(ToString::to_string).unwrap_or_default()
    }

    /// The names of its graph's triggers and flags.
    pub fn switches(&self) -> Vec<String> {
        let all = self.controller.machine().into_iter().flat_map(|machine| machine.graph().parameters.all());
        all.filter(|own| matches!(own.start, Value::Flag(_)) && !own.is_built_in).map(|own| own.name.clone()).collect()
    }

    /// Requests a trigger, or turns a flag over.
    pub fn press(&mut self, name: &str) -> Outcome {
        let is_on = self.controller.machine().and_then(|machine| {
            let index = machine.graph().parameters.find(name).ok()?;
            Some(machine.graph().parameters.all()[index].kind == Kind::Flag && machine.numbers(index)[0] > 0.0)
        });
        Ok(self.controller.set(name, is_on != Some(true))?)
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

    pub fn teleport(&mut self, x: f32, y: f32, z: f32, heading: f32) {
        self.controller.animator.teleport(Vec3::new(x, y, z), heading);
    }

    /// Runs a tick, and gives its events as JSON. What `terrain` throws is thrown again once the tick is over.
    pub fn update(&mut self, dt_s: f64, terrain: Option<Terrain>) -> Result<String, JsValue> {
        let thrown = RefCell::new(None);
        match terrain {
            Some(terrain) => self.controller.update(dt_s, &|point: Vec3| {
                let answer = terrain.under(point.x, point.y, point.z);
                surface(&answer.map_err(|error| thrown.replace(Some(error))).ok()?)
            }),
            None => self.controller.update(dt_s, &Surface::level(self.controller.animator.place().position.y)),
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

    fn steered(&mut self, input: &Input) -> Outcome<Skill> {
        let (skill, report) = surefoot::steered(&input.0)?;
        self.notes.extend(report.notes);
        if matches!(skill, Skill::Graph(_)) {
            self.controller.shape.get_or_insert_with(|| self.character.shape().clone().into());
        }
        Ok(skill)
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
