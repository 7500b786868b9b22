use std::sync::Arc;

use anim_math::{Mat4, Rigid, Side, Transform, Vec3, lanes};
use body_shape::ArmGuard;
use fearless_simd::dispatch;
use foot_lock::Ground;
use foot_shape::Shoe;
use muscle_space::{ArtDirection, Posture, Rig, kernels};
use skill_layers::{Call, Character, Fade, Handle, LayerId, LayerSettings, SkillId, SkillSettings};

use crate::events::MOST_EVENTS;
use crate::feet::LockMemory;
use crate::sample::Sample;
use crate::settings::AnimatorSettings;
use crate::solo::{Solo, State};
use crate::tick;
use crate::world::{Borrowed, Tick};
use crate::{AnimatorError, BodyDofs, BodySkill, Bound, ClipMix, Event, Member};

/// Takes the events of one skill.
type Poll = Arc<dyn Fn(&mut Character, &mut Vec<Event>) + Send + Sync>;

/// One character.
pub struct Animator {
    /// They may change between any two ticks.
    pub settings: AnimatorSettings,
    /// What is changed in every pose. It begins as the rig's own, and a change shows at once.
    pub direction: Arc<ArtDirection>,
    rig: Arc<Rig>,
    shoes: [Shoe; 2],
    guard: Option<Arc<ArmGuard>>,
    dofs: BodyDofs,
    base_layer: LayerId,
    /// In the order of their skills.
    polls: Vec<(SkillId, Poll)>,
    state: State,
    events: Vec<Event>,
}

impl Animator {
    /// A character at rest at the origin, with one layer. Pass an `Arc` to share a rig.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let (rig, mut character) = (rig.into(), Character::default());
        let sample = Sample::at_rest(&rig);
        let (settings, dofs) =
            (AnimatorSettings::default(), BodyDofs::new(&mut character, &sample, rig.leg_length_m()));
        let base_layer = character.add_layer(layer(LayerSettings::default()));
        let mut state = State::new(character, sample, rig.size());
        dispatch!(dofs.instructions, simd => {
            tick::pose(&rig, &mut Solo { simd, state: &mut state, dofs: &dofs, settings: &settings });
        });
        let (shoes, events) = (Shoe::pair(&rig), Vec::with_capacity(MOST_EVENTS));
        let direction = rig.description().settings.direction.clone().into();
        Self { settings, direction, rig, shoes, guard: None, dofs, base_layer, polls: Vec::new(), state, events }
    }

    /// The rig that it plays on.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Keeps the hands and forearms out of the trunk and thighs, or with `None`, as at first, lets them be. The guard
    /// must have been made for this rig.
    pub fn set_arm_guard(&mut self, guard: Option<Arc<ArmGuard>>) {
        self.guard = guard;
    }

    /// The lowest layer. The first skill to start on it plays at full weight at once.
    pub fn base_layer(&self) -> LayerId {
        self.base_layer
    }

    /// Adds a layer over the others. On any layer, a skill that a later one wholly covers retires.
    pub fn add_layer(&mut self) -> LayerId {
        self.state.character.add_layer(layer(LayerSettings::overlay()))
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
        let handle = self.state.character.add_skill(layer, Bound(skill, self.dofs), settings);
        let poll: Poll = Arc::new(move |character, events| {
            let counts = character.state(handle) == skill_layers::State::Active;
            if let Some(Bound(skill, _)) = character.skill_mut(handle) {
                skill.take_events(&mut |event| {
                    // A clip that plays on as it fades out must still be heard to end.
                    let counts = counts || matches!(event, Event::Ended { .. });
                    events.extend((counts && events.len() < MOST_EVENTS).then_some(event));
                });
            }
        });
        self.polls.push((handle.into(), poll));
        handle
    }

    /// Takes a skill out at once, and says whether it was there. To have it fade, stop it first and wait until it is idle.
    pub fn remove_skill(&mut self, skill: impl Into<SkillId>) -> bool {
        let skill = skill.into();
        self.polls.retain(|(own, _)| *own != skill);
        self.state.character.remove_skill(skill)
    }

    /// Gives every skill that is now on a layer these fades. A fade that has begun runs to its end as it was.
    pub fn set_fades(&mut self, layer: LayerId, fade_in: Fade, fade_out: Fade) {
        self.state.character.set_fades(layer, fade_in, fade_out);
    }

    /// A copy of its whole state, which gives the same poses for the same calls. To roll back, go on with the copy.
    /// Every skill must give a [copy of itself](BodySkill::try_clone), as all of this crate's do.
    pub fn try_clone(&self) -> Result<Self, AnimatorError> {
        let mut events = Vec::with_capacity(MOST_EVENTS);
        events.extend_from_slice(&self.events);
        let (rig, guard, polls) = (self.rig.clone(), self.guard.clone(), self.polls.clone());
        Ok(Self {
            direction: self.direction.clone(),
            rig,
            guard,
            polls,
            state: self.state.try_clone()?,
            events,
            ..*self
        })
    }

    /// A skill, to read. `None` if it was removed, or the handle is of an animator that was built in another order.
    pub fn skill<S: BodySkill>(&self, handle: Handle<Bound<S>>) -> Option<&S> {
        self.state.character.skill(handle).map(|bound| &bound.0)
    }

    /// A skill, to change. `None` as for [`skill`](Self::skill).
    pub fn skill_mut<S: BodySkill>(&mut self, handle: Handle<Bound<S>>) -> Option<&mut S> {
        self.state.character.skill_mut(handle).map(|bound| &mut bound.0)
    }

    /// The skills' states and weights, and the user's own DOFs.
    pub fn character(&self) -> &Character {
        &self.state.character
    }

    /// The same, to call skills by their handles and to add DOFs.
    pub fn character_mut(&mut self) -> &mut Character {
        &mut self.state.character
    }

    /// Starts the skill of this name at the next update, over whatever its layer plays.
    pub fn play(&mut self, name: &str) -> Result<(), AnimatorError> {
        self.call(name, Call::Activate)
    }

    /// Activates, suspends, resumes or stops the skill of this name.
    pub fn call(&mut self, name: &str, call: Call) -> Result<(), AnimatorError> {
        let skill = self.state.character.find(name).ok_or_else(|| AnimatorError::NoSuchSkill(name.into()))?;
        self.state.character.call(skill, call);
        Ok(())
    }

    /// Where the character's root is in the world.
    pub fn place(&self) -> Rigid {
        self.state.walker.place()
    }

    /// The way that it faces, in radians about +Y from +Z, between -π and π.
    pub fn heading(&self) -> f32 {
        self.state.walker.heading()
    }

    /// Whether there was no ground in its reach in the last tick.
    pub fn is_airborne(&self) -> bool {
        self.state.walker.is_airborne()
    }

    /// Puts the root somewhere, facing `heading` radians about +Y. Planted feet stay, unless it is a teleport.
    pub fn set_place(&mut self, position: Vec3, heading: f32) {
        self.state.walker.set_place(position, heading);
    }

    /// The same for a cut or a respawn, however near: the feet come along, and nothing is eased.
    pub fn teleport(&mut self, position: Vec3, heading: f32) {
        self.state.walker.teleport(position, heading);
        self.state.locks = LockMemory::default();
    }

    /// Goes on from where a member that has [left](crate::Crowd::leave) a crowd of this rig is, with its planted feet.
    /// Its mix starts on the base layer, under `name`.
    pub fn take_over(&mut self, member: Member, name: &str) -> Handle<Bound<ClipMix>> {
        let (mix, walker, locks) = member.into_parts();
        self.state.walker = walker;
        for (lane, lock) in [0, 1, 2, 3].into_iter().zip(locks.iter().cycle()) {
            self.state.locks.replace(lane, lock.clone());
        }
        let skill = self.add_skill(self.base_layer, name, mix, SkillSettings::default());
        self.state.character.call(skill, Call::Activate);
        skill
    }

    /// It as a member that can [rejoin](crate::Crowd::rejoin) a crowd, with its planted feet. There is no jump if `mix` is
    /// all that it plays.
    pub fn to_member(&self, mix: ClipMix) -> Member {
        let locks = [0, 1].map(|lane| self.state.locks.clone().replace(lane, LockMemory::default()));
        Member::new(mix, self.state.walker.clone(), Some(locks.into()))
    }

    /// Runs one tick. `ground` is asked about points in the world, [`MOST_GROUND_QUERIES`](crate::MOST_GROUND_QUERIES)
    /// times at most.
    pub fn update(&mut self, dt_s: f64, ground: &(impl Ground + ?Sized)) {
        self.tick(dt_s, &Borrowed(ground));
    }

    /// Writes each joint's transform in its parent's space, in the rig's own units and axes, with the root at the
    /// origin. Like the two below, it fills one item for each joint of the skeleton, for as far as the slice goes.
    ///
    /// The rig's [`to_model`](muscle_space::RigDescription::to_model) takes it to metres, +Y up and facing +Z.
    pub fn write_local_pose(&self, joints: &mut [Transform]) {
        self.rig.write_local_pose(&self.state.posture, joints);
    }

    /// Writes each joint's transform relative to the root, in metres with +Y up.
    pub fn write_model_pose(&self, joints: &mut [Transform]) {
        self.rig.write_model_pose(&self.state.posture, joints);
    }

    /// Writes the model pose as matrices. For skinning, multiply each by its joint's inverse bind matrix.
    pub fn write_model_matrices(&self, matrices: &mut [Mat4]) {
        dispatch!(self.dofs.instructions, simd => kernels::write_matrices_across(lanes::widest(simd), &self.rig, &self.state.posture.bones, matrices));
    }

    /// Each bone, relative to the root.
    pub fn posture(&self) -> &Posture {
        &self.state.posture
    }

    /// How the clips moved the root in the last tick, in its own heading before that tick.
    pub fn root_motion(&self) -> Rigid {
        self.state.walker.root_motion()
    }

    /// How firmly a foot's toes are planted after blending, from 0 to 1. Over one half, they are locked.
    pub fn contact(&self, side: Side) -> f32 {
        self.state.sample.feet[side.index()].toes.clamp(0.0, 1.0)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn tick(&mut self, dt_s: f64, ground: &dyn Ground) {
        let Self { settings, direction, rig, shoes, guard, dofs, state, events, .. } = self;
        let AnimatorSettings { moves_itself, lock, goals, .. } = *settings;
        let level_m = ground.level_height_m();
        let tick = Tick {
            rig,
            direction,
            shoes,
            guard: guard.as_deref(),
            ground,
            level_m,
            dt_s,
            moves_itself,
            lock,
            stretch: goals.stretch,
        };
        dispatch!(dofs.instructions, simd => tick.run(&mut Solo { simd, state: &mut *state, dofs, settings }));

        events.clear();
        events.extend(state.walker.events());
        // A character may have thousands of skills, of which a few run.
        for index in 0..state.character.updated_skills().len() {
            let skill = state.character.updated_skills()[index];
            if let Ok(place) = self.polls.binary_search_by_key(&skill, |(own, _)| *own) {
                self.polls[place].1(&mut state.character, events);
            }
        }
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
