use std::sync::Arc;

use anim_math::lanes::{self, Q, V3};
use anim_math::{Mat4, Rigid, Side, Transform, Vec3, rotation};
use fearless_simd::dispatch;
use foot_lock::{Ground, LockSettings};
use muscle_space::{Bone, Limb, Placement, Posture, Rig, kernels};
use retarget::{GazeWeights, GoalSettings};
use skill_layers::{Call, Character, Handle, LayerId, LayerSettings, SkillSettings};

use crate::dofs::Target;
use crate::events::MOST_EVENTS;
use crate::feet::{Footwork, LegPose, LockMemory, Shoe};
use crate::sample::Sample;
use crate::walker::Walker;
use crate::{AnimatorError, BodyDofs, BodySkill, Bound, Event};

/// What an animator does after blending.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimatorSettings {
    /// Whether root motion moves the character, over the ground's rise and fall. Otherwise the game moves it with
    /// [`Animator::set_place`], at any speed.
    pub moves_itself: bool,
    /// The lock, at human size, or `None` to leave the feet as they are blended. The toes' height is the rig's own.
    pub lock: Option<LockSettings>,
    /// How strongly limbs follow their clips' goals, and how far they stretch. No limb does by default: the lock
    /// plants the feet, and the source's foot places would pull wide hips' legs inwards.
    pub goals: GoalSettings,
    /// How a gaze is shared.
    pub gaze: GazeWeights,
}

impl Default for AnimatorSettings {
    fn default() -> Self {
        let goals = GoalSettings::uniform(0.0, GoalSettings::default().stretch);
        Self { moves_itself: true, lock: Some(LockSettings::default()), goals, gaze: GazeWeights::default() }
    }
}

/// Takes the events of one skill.
type Poll = Box<dyn Fn(&mut Character, &mut Vec<Event>) + Send + Sync>;

/// One character.
pub struct Animator {
    /// They may change between any two ticks.
    pub settings: AnimatorSettings,
    rig: Arc<Rig>,
    character: Character,
    dofs: BodyDofs,
    base_layer: LayerId,
    polls: Vec<Poll>,
    sample: Sample,
    walker: Walker,
    shoes: [Shoe; 2],
    /// How far each foot is taken over by a skill that reaches.
    reaching: [f32; 2],
    /// The left foot's lock in lane 0, and the right one's in lane 1.
    locks: LockMemory<4>,
    posture: Posture,
    events: Vec<Event>,
}

impl Animator {
    /// A character at rest at the origin, with one layer. Pass an `Arc` to share a rig.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let (rig, mut character) = (rig.into(), Character::default());
        let sample = Sample::at_rest(&rig);
        let mut animator = Self {
            settings: AnimatorSettings::default(),
            dofs: BodyDofs::new(&mut character, &sample),
            base_layer: character.add_layer(layer(LayerSettings::default())),
            polls: Vec::new(),
            walker: Walker::default(),
            shoes: Shoe::pair(&rig),
            reaching: [0.0; 2],
            locks: LockMemory::default(),
            posture: Posture::default(),
            events: Vec::with_capacity(MOST_EVENTS),
            rig,
            character,
            sample,
        };
        animator.pose();
        animator
    }

    /// The rig that it plays on.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// The lowest layer. The first skill to start on it plays at full weight at once.
    pub fn base_layer(&self) -> LayerId {
        self.base_layer
    }

    /// Adds a layer over the others. On any layer, a skill that a later one wholly covers retires.
    pub fn add_layer(&mut self) -> LayerId {
        self.character.add_layer(layer(LayerSettings::overlay()))
    }

    /// The body's DOFs, which make masks.
    pub fn dofs(&self) -> &BodyDofs {
        &self.dofs
    }

    /// Adds an idle skill under `name`, which replaces that of the settings, and from now on means this skill.
    ///
    /// # Panics
    /// If the layer is another animator's, and this one has fewer.
    pub fn add_skill<S: BodySkill>(
        &mut self,
        layer: LayerId,
        name: &str,
        skill: S,
        mut settings: SkillSettings,
    ) -> Handle<Bound<S>> {
        settings.name = name.into();
        let handle = self.character.add_skill(layer, Bound(skill, self.dofs), settings);
        self.polls.push(Box::new(move |character, events| {
            let counts = character.weight(handle) >= 0.5;
            if let Some(Bound(skill, _)) = character.skill_mut(handle) {
                skill.take_events(&mut |event| events.extend((counts && events.len() < MOST_EVENTS).then_some(event)));
            }
        }));
        handle
    }

    /// A skill, to change. `None` if the handle is of an animator that was built in another order.
    pub fn skill_mut<S: BodySkill>(&mut self, handle: Handle<Bound<S>>) -> Option<&mut S> {
        self.character.skill_mut(handle).map(|bound| &mut bound.0)
    }

    /// The skills' states and weights, and the user's own DOFs.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// The same, to call skills by their handles and to add DOFs.
    pub fn character_mut(&mut self) -> &mut Character {
        &mut self.character
    }

    /// Starts the skill of this name at the next update, over whatever its layer plays.
    pub fn play(&mut self, name: &str) -> Result<(), AnimatorError> {
        self.call(name, Call::Activate)
    }

    /// Activates, suspends, resumes or stops the skill of this name.
    pub fn call(&mut self, name: &str, call: Call) -> Result<(), AnimatorError> {
        let skill = self.character.find(name).ok_or_else(|| AnimatorError::NoSuchSkill(name.into()))?;
        self.character.call(skill, call);
        Ok(())
    }

    /// Where the character's root is in the world.
    pub fn place(&self) -> Rigid {
        self.walker.place()
    }

    /// Puts the root somewhere, facing `heading` radians about +Y. Planted feet stay, unless it is a teleport.
    pub fn set_place(&mut self, position: Vec3, heading: f32) {
        self.walker.set_place(position, heading);
    }

    /// Runs one tick. `ground` is asked about points in the world.
    pub fn update(&mut self, dt_s: f64, ground: &(impl Ground + ?Sized)) {
        self.tick(if dt_s > 0.0 && dt_s.is_finite() { dt_s } else { 0.0 }, &|point| ground.under(point));
    }

    /// Writes each joint's transform in its parent's space, in the rig's own units and axes, with the root at the
    /// origin. Like the two below, it fills one item for each joint of the skeleton, for as far as the slice goes.
    ///
    /// The rig's [`to_model`](muscle_space::RigDescription::to_model) takes it to metres, +Y up and facing +Z.
    pub fn write_local_pose(&self, joints: &mut [Transform]) {
        self.rig.write_local_pose(&self.posture, joints);
    }

    /// Writes each joint's transform relative to the root, in metres with +Y up.
    pub fn write_model_pose(&self, joints: &mut [Transform]) {
        self.rig.write_model_pose(&self.posture, joints);
    }

    /// Writes the model pose as matrices. For skinning, multiply each by its joint's inverse bind matrix.
    pub fn write_model_matrices(&self, matrices: &mut [Mat4]) {
        dispatch!(self.dofs.instructions, simd => kernels::write_matrices_across(lanes::widest(simd), &self.rig, &self.posture.bones, matrices));
    }

    /// Each bone, relative to the root.
    pub fn posture(&self) -> &Posture {
        &self.posture
    }

    /// How the clips moved the root in the last tick, in its own heading before that tick.
    pub fn root_motion(&self) -> Rigid {
        self.walker.root_motion()
    }

    /// How firmly a foot's toes are planted after blending, from 0 to 1. Over one half, they are locked.
    pub fn contact(&self, side: Side) -> f32 {
        self.sample.feet[side.index()].toes.clamp(0.0, 1.0)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn tick(&mut self, dt_s: f64, ground: &dyn Ground) {
        let wants_goals = self.settings.goals.weights.iter().any(|&weight| weight > 0.0);
        if wants_goals != self.sample.goals.is_some() {
            self.dofs.want_goals(&mut self.character, wants_goals);
        }
        self.character.update(dt_s);
        self.dofs.read(&self.character, &mut self.sample);
        self.walker.advance(
            &self.sample,
            dt_s as f32,
            self.rig.leg_length_m(),
            self.settings.moves_itself.then_some(ground),
        );
        self.pose();
        self.reach();
        self.plant(dt_s as f32, ground);

        self.events.clear();
        for side in self.walker.footsteps() {
            let position = self.place().point(self.rig.toe_point(&self.posture, side));
            self.events.push(Event::Footstep { side, position });
        }
        self.polls.iter().for_each(|poll| poll(&mut self.character, &mut self.events));
    }

    fn pose(&mut self) {
        let (build, bones, Sample { muscles, body, translations, .. }) =
            (self.rig.build(), &mut self.posture.bones, &self.sample);
        bones.turns[Bone::Hips] = body.pelvis.rotation.into();
        dispatch!(self.dofs.instructions, simd => {
            kernels::turn_bones_across(lanes::widest(simd), build, &muscles.values, bones);
            kernels::place_by_pelvis(build, bones, body.pelvis.position.into(), body.hip_width, |bone| build.offset(bone, translations.as_ref()).into());
        });
    }

    fn reach(&mut self) {
        let (rig, place, mut goals) = (&*self.rig, self.place(), self.settings.goals);
        let target = |dof| self.character.get(dof).filter(|target: &&Target| target.weight > 0.0);
        if let Some(given) = &self.sample.goals {
            goals.weights.iter_mut().zip(given.ends).for_each(|(weight, end)| *weight *= end.weight);
            retarget::reach_goals(rig, &self.sample.placing(), Placement::Pelvis, &goals, &mut self.posture);
        }
        if let Some(gaze) = target(self.dofs.gaze) {
            retarget::look_at(
                rig,
                &mut self.posture,
                place.inverse().point(gaze.place.position),
                &self.settings.gaze.scaled(gaze.weight),
            );
        }
        self.reaching = [0.0; 2];
        for (limb, target) in
            Limb::ALL.into_iter().filter_map(|limb| Some((limb, target(self.dofs.reaches[limb as usize])?)))
        {
            let (mut goal, own) = (place.inverse() * target.place, self.posture.turn(limb.bones()[2]));
            goal.rotation = rotation::nlerp(own, goal.rotation, (target.turn_weight / target.weight).clamp(0.0, 1.0));
            if limb.is_leg() {
                self.reaching[limb.side().index()] = target.weight.min(1.0);
            }
            let _ = retarget::reach(
                rig,
                &mut self.posture,
                limb,
                goal,
                &GoalSettings::uniform(target.weight, goals.stretch),
            );
        }
    }

    /// Both legs at once, each in its own lane.
    fn plant(&mut self, dt_s: f32, ground: &dyn Ground) {
        let Some(lock) = self.settings.lock else {
            self.locks = LockMemory::default();
            return;
        };
        let work = Footwork::new(&self.shoes, ground, lock.scaled(self.rig.size()), self.settings.goals.stretch, dt_s);
        let [left, right] = self.reaching;
        let feet = [self.walker.foot(Side::Left, 1.0 - left), self.walker.foot(Side::Right, 1.0 - right)];
        let (posture, bones) = (&mut self.posture, const { [Bone::leg(Side::Left), Bone::leg(Side::Right)] });
        dispatch!(self.dofs.instructions, simd => {
            let like = lanes::four(simd);
            let mut legs = LegPose { positions: [V3::zero(like); 4], turns: [Q::identity(like); 4] };
            for (joint, (position, turn)) in legs.positions.iter_mut().zip(&mut legs.turns).enumerate() {
                *position = V3::gather(like, |lane| posture.position(bones[lane % 2][joint]));
                *turn = Q::gather(like, |lane| posture.turn(bones[lane % 2][joint]));
            }
            work.plant(&feet, &mut self.locks, 0, &mut legs);
            for (lane, bones) in bones.into_iter().enumerate() {
                for (joint, bone) in bones.into_iter().enumerate() {
                    posture.place(bone, legs.positions[joint].lane(lane), legs.turns[joint].lane(lane));
                }
            }
        });
    }
}

fn layer(mut settings: LayerSettings) -> LayerSettings {
    settings.retires_covered = true;
    settings
}

impl std::fmt::Debug for Animator {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Animator")
            .field("settings", &self.settings)
            .field("place", &self.place())
            .finish_non_exhaustive()
    }
}
