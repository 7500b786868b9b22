//! One steered character, a tick at a time.

use anim_math::{Rigid, Transform, Vec3, rotation};
use pyo3::prelude::*;
use surefoot::Character;
use surefoot::animator::{Profile, Surface};
use surefoot::controller::{Command, Controller, Skill, Steer, Value};

use crate::arrays::Floats;
use crate::scenes::{Content, Input};
use crate::{failure, refusal};

#[pyclass]
pub(crate) struct Steered {
    controller: Controller,
    ground: Option<Profile>,
    joints: Vec<Transform>,
}

/// Python's `Pose`, with its arrays flat.
#[derive(IntoPyObject)]
struct Pose {
    place: Floats,
    heading: f32,
    joints: Floats,
    events: Vec<String>,
}

#[derive(FromPyObject)]
enum Given {
    Flag(bool),
    Number(f32),
    Point([f32; 3]),
}

#[pymethods]
impl Steered {
    #[new]
    fn new(py: Python, moves: Content, character: Input, profile: Option<Vec<[f32; 2]>>) -> PyResult<Self> {
        py.detach(|| {
            let (source, character) = (moves.open()?, Character::open(&character.open()?).map_err(failure)?);
            let in_order = |corners| Profile::new(corners).ok_or_else(|| refusal("expected ground in order along +Z"));
            let joints = character.rig().skeleton().rest_pose().to_vec();
            let mut controller = Controller::new(character.rig().clone());
            let skill = surefoot::steered(&source).map_err(failure)?.0;
            controller.shape = matches!(skill, Skill::Graph(_)).then(|| character.shape().clone().into());
            let skill = controller.add("move", skill, &Default::default()).map_err(refusal)?;
            controller.send(skill, Command::Play).map_err(refusal)?;
            Ok(Self { controller, ground: profile.map(in_order).transpose()?, joints })
        })
    }

    fn names(&self) -> Vec<String> {
        self.controller.animator.rig().skeleton().joints().iter().map(|joint| joint.name.clone()).collect()
    }

    fn set(&mut self, name: &str, value: Given) -> PyResult<()> {
        let value = match value {
            Given::Flag(flag) => Value::Flag(flag),
            Given::Number(number) => Value::Number(number),
            Given::Point(point) => Value::Point(point),
        };
        self.controller.set(name, value).map_err(refusal)
    }

    fn states(&self) -> String {
        self.controller.machine().map(ToString::to_string).unwrap_or_default()
    }

    /// `controller` is x, z and a heading.
    fn tick(&mut self, dt_s: f64, velocity: [f32; 2], facing: Option<f32>, controller: Option<[f32; 3]>) -> Pose {
        let controller = controller.map(|[x, z, heading]| Rigid {
            position: Vec3::new(x, 0.0, z),
            rotation: rotation::about(Vec3::y(), heading),
        });
        let velocity = Vec3::new(velocity[0], 0.0, velocity[1]);
        self.controller.steer(Steer { velocity, facing, controller, ..Steer::default() });
        match &self.ground {
            Some(profile) => self.controller.update(dt_s, profile),
            None => self.controller.update(dt_s, &Surface::level(0.0)),
        }
        self.controller.animator.write_model_pose(&mut self.joints);
        let (root, mut place, mut joints) = (self.controller.animator.place(), Floats::default(), Floats::default());
        place.push_place(root);
        for joint in &self.joints {
            joints.push_place(root * Rigid { position: joint.translation, rotation: joint.rotation });
        }
        let events = self.controller.animator.events().iter().map(|event| event.name().to_owned()).collect();
        Pose { place, heading: self.controller.animator.heading(), joints, events }
    }
}
