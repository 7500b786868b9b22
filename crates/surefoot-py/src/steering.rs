//! One steered character, a tick at a time.

use anim_math::{Rigid, Transform, Vec3, rotation};
use pyo3::prelude::*;
use surefoot::animator::{Animator, Bound, Handle, Profile, Surface};
use surefoot::locomotion::{Moves, Steering};
use surefoot::{Format, Target};

use crate::arrays::Floats;
use crate::scenes::{Content, Input};
use crate::{failure, refusal};

#[pyclass]
pub(crate) struct Steered {
    animator: Animator,
    steering: Handle<Bound<Steering>>,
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

#[pymethods]
impl Steered {
    #[new]
    fn new(py: Python, moves: Content, character: Input, profile: Option<Vec<[f32; 2]>>) -> PyResult<Self> {
        py.detach(|| {
            let file = moves.open()?.file;
            let moves =
                Moves::from_bytes(&file.bytes).map_err(|cause| refusal(format!("{}: {cause}", file.path.display())))?;
            let target = Target::open(&character.open()?, Format::Glb, &Default::default()).map_err(failure)?;
            let in_order = |corners| Profile::new(corners).ok_or_else(|| refusal("expected ground in order along +Z"));
            let (mut animator, joints) = (Animator::new(target.rig().clone()), target.rig().skeleton().rest_pose());
            let steering = animator.add_skill(animator.base_layer(), "move", Steering::new(&moves), Default::default());
            animator.play("move").map_err(refusal)?;
            Ok(Self { animator, steering, ground: profile.map(in_order).transpose()?, joints: joints.to_vec() })
        })
    }

    fn names(&self) -> Vec<String> {
        self.animator.rig().skeleton().joints().iter().map(|joint| joint.name.clone()).collect()
    }

    /// `controller` is x, z and a heading.
    fn tick(&mut self, dt_s: f64, velocity: [f32; 2], facing: Option<f32>, controller: Option<[f32; 3]>) -> Pose {
        if let Some(steering) = self.animator.skill_mut(self.steering) {
            (steering.velocity, steering.facing) = (Vec3::new(velocity[0], 0.0, velocity[1]), facing);
            steering.controller = controller.map(|[x, z, heading]| Rigid {
                position: Vec3::new(x, 0.0, z),
                rotation: rotation::about(Vec3::y(), heading),
            });
        }
        match &self.ground {
            Some(profile) => self.animator.update(dt_s, profile),
            None => self.animator.update(dt_s, &Surface::level(0.0)),
        }
        self.animator.write_model_pose(&mut self.joints);
        let (root, mut place, mut joints) = (self.animator.place(), Floats::default(), Floats::default());
        place.push_place(root);
        for joint in &self.joints {
            joints.push_place(root * Rigid { position: joint.translation, rotation: joint.rotation });
        }
        let events = self.animator.events().iter().map(|event| event.name().to_owned()).collect();
        Pose { place, heading: self.animator.heading(), joints, events }
    }
}
