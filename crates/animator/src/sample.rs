//! A pose in the parts that are blended apart, relative to its root.

use anim_math::{Quat, Rigid, Vec3};
use muscle_space::kernels::mirror;
use muscle_space::{
    ArtDirection, Muscle, MusclePose, MuscleSet, Placement, Posture, Proportions, Rig, TRANSLATING_BONES,
};
use skill_layers::{Value, impl_value};

use crate::muscles::Muscles;

/// A contact further off than this is of no interest to the lock.
pub(crate) const FAR_CONTACT_S: f32 = 0.3;

pub(crate) type Translations = [Vec3; TRANSLATING_BONES.len()];

/// A part that most clips lack, and that costs nothing then. Where only one side of a blend has it, the other's is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rare<T>(pub Option<T>);

impl<T: Value + Copy + Default> Value for Rare<T> {
    #[inline(always)]
    fn blend(&mut self, other: &Self, weight: f32) {
        if self.0.is_some() || other.0.is_some() {
            self.0.get_or_insert_default().blend(&other.0.unwrap_or_default(), weight);
        }
    }

    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        if from.0.is_some() || to.0.is_some() {
            self.0.get_or_insert_default().add_change(&from.0.unwrap_or_default(), &to.0.unwrap_or_default(), factor);
        }
    }
}

/// Lengths are in the source's legs. The velocities are the root's, in its own heading.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pelvis {
    pub pelvis: Rigid,
    pub hip_width: f32,
    pub velocity: Vec3,
    pub turn_rate: f32,
    /// By what share of itself the stride is made longer than the clips'. The velocity has that already.
    pub lengthening: f32,
    /// From 0 for a body that is on its feet, to 1 for one that lies along the ground.
    pub lying: f32,
}

// Velocities have no momentum of their own: an inertialized start only fades the old ones into the new.
impl_value!(Pelvis { pelvis, hip_width, velocity, turn_rate, lengthening, lying } momentum { pelvis });

/// How one foot stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FootState {
    pub toes: f32,
    pub heel: f32,
    pub support: f32,
    pub next_contact_s: f32,
    /// The way that its pivot has yet to go before it lands, in the root's heading.
    pub way: Vec3,
    /// How much of the blend knows when it lands, and the time until then multiplied by that.
    pub foresight: f32,
    pub foreseen_s: f32,
}
impl_value!(FootState { toes, heel, support, next_contact_s, way, foresight, foreseen_s } momentum { support });

impl FootState {
    /// Whether any of it is on the ground. Between two frames, the heel may be handing over to the toes.
    pub(crate) fn is_down(&self) -> bool {
        self.toes.max(self.heel) > 0.5 || self.toes + self.heel > 0.99
    }

    /// The time until it lands. One that has no landing ahead always seems about to, and so follows the ground.
    pub(crate) fn landing_s(&self) -> f32 {
        let foreseen_s = if self.foresight > 0.05 { self.foreseen_s / self.foresight } else { FAR_CONTACT_S };
        let is_near = self.next_contact_s < FAR_CONTACT_S && !self.is_down();
        if is_near { foreseen_s.min(self.next_contact_s) } else { foreseen_s }.max(0.0)
    }
}

impl Default for FootState {
    fn default() -> Self {
        Self {
            toes: 0.0,
            heel: 0.0,
            support: 0.0,
            next_contact_s: FAR_CONTACT_S,
            way: Vec3::zeros(),
            foresight: 0.0,
            foreseen_s: 0.0,
        }
    }
}

/// The [`body`](MusclePose::body) that goals are relative to, and its unit in leg lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trunk {
    pub place: Rigid,
    pub scale: f32,
}
impl_value!(Trunk { place, scale });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    pub place: Rigid,
    /// Zero in a clip without goals, whose place is then only a stand-in.
    pub weight: f32,
}
impl_value!(Goal { place, weight });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goals {
    pub trunk: Trunk,
    pub ends: [Goal; 4],
}
impl_value!(Goals { trunk, ends });

/// It blends part by part, by the very rules that those parts have as DOFs on the layers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub muscles: Muscles,
    pub body: Pelvis,
    pub feet: [FootState; 2],
    pub translations: Rare<Translations>,
    /// Only while the animator follows goals.
    pub goals: Rare<Goals>,
}
impl_value!(Sample { muscles, body, feet, translations, goals });

impl Sample {
    /// What shows where no clip has a say.
    pub(crate) fn at_rest(rig: &Rig) -> Self {
        let (mut bare, mut posture) = (rig.extract(rig.stance()), Posture::default());
        bare.clear_muscles();
        rig.play(&bare, Placement::Pelvis, &mut posture);
        Self::of_pose(&rig.extract(&posture))
    }

    pub(crate) fn of_pose(pose: &MusclePose) -> Self {
        let values =
            std::array::from_fn(|index| Muscle::from_index(index).and_then(|muscle| pose.get(muscle)).unwrap_or(0.0));
        Self {
            muscles: Muscles::new(&values, pose.muscles()),
            body: Pelvis {
                pelvis: pose.pelvis.unwrap_or_default(),
                hip_width: pose.proportions.hip_width,
                ..Pelvis::default()
            },
            ..Self::default()
        }
    }

    /// All of a muscle pose but its muscles.
    pub(crate) fn placing(&self) -> MusclePose {
        let mut pose = MusclePose::default();
        pose.pelvis = Some(self.body.pelvis);
        pose.translations = self.translations.0;
        if let Some(Goals { trunk, ends }) = self.goals.0 {
            (pose.body, pose.goals) = (trunk.place, Some(ends.map(|end| end.place)));
            pose.proportions = Proportions { hip_width: self.body.hip_width, mass_height: trunk.scale.max(1e-3) };
        }
        pose
    }

    /// Moves the body up, with what it stands on.
    pub(crate) fn raise(&mut self, height: f32) {
        self.body.pelvis.position.y += height;
        self.feet.iter_mut().for_each(|foot| foot.support += height);
        self.goals.0.iter_mut().for_each(|Goals { trunk, .. }| trunk.place.position.y += height / trunk.scale);
    }

    pub(crate) fn direct(&mut self, direction: &ArtDirection) {
        direction.apply(&mut self.muscles.values, MuscleSet::ALL, &mut self.body.pelvis);
        self.body.velocity.z *= direction.stride();
        self.feet.iter_mut().for_each(|foot| foot.way.z *= direction.stride());
    }

    /// Turns the body about its root.
    pub(crate) fn turn(&mut self, rotation: Quat) {
        let turn = Rigid { rotation, ..Rigid::default() };
        self.body.pelvis = turn * self.body.pelvis;
        self.feet.iter_mut().for_each(|foot| foot.way = rotation * foot.way);
        self.goals.0.iter_mut().for_each(|Goals { trunk, .. }| trunk.place = turn * trunk.place);
    }

    /// Exchanges left and right.
    pub(crate) fn mirror(&mut self) {
        self.body.velocity.x = -self.body.velocity.x;
        self.body.turn_rate = -self.body.turn_rate;
        self.muscles.mirror();
        self.feet.reverse();
        self.feet.iter_mut().for_each(|foot| foot.way.x = -foot.way.x);
        self.body.pelvis = mirror::place(self.body.pelvis);
        self.translations.0 = self.translations.0.map(mirror::translations);
        if let Some(Goals { trunk, ends }) = &mut self.goals.0 {
            trunk.place = mirror::place(trunk.place);
            let places = mirror::goals(ends.map(|end| end.place));
            ends.iter_mut().zip(places).for_each(|(end, place)| end.place = place);
        }
    }
}
