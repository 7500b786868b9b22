use std::sync::Arc;

use anim_math::nalgebra::Vector3;
use anim_math::{Rigid, Side, Transform, Vec3, lanes, rotation};
use clip_format::Frame;
use foot_lock::{Ground, LockSettings, Surface};
use muscle_space::{Limb, MusclePose, Placement, Posture, Rig};
use retarget::{GazeWeights, GoalSettings};
use skill_layers::{Call, Character, Handle, LayerId, LayerSettings, SkillSettings};

use crate::dofs::Target;
use crate::events::{MOST_EVENTS, Span};
use crate::feet::{Foot, Footwork};
use crate::sample::Sample;
use crate::{AnimatorError, BodyDofs, BodySkill, Bound, Event};

/// The locks work about a nearby origin, since single precision far from zero steps by enough to be slide.
const REBASE_M: f64 = 32.0;
/// How quickly a character that moves itself rises and falls with the ground, per second.
const CLIMB_RATE: f32 = 12.0;

/// What an animator does after blending.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimatorSettings {
    /// Whether root motion moves the character, over the ground's rise and fall. Otherwise the game moves it with
    /// [`Animator::set_place`], at any speed.
    pub moves_itself: bool,
    /// The lock, at human size, or `None` to leave the feet as they are blended.
    pub lock: Option<LockSettings>,
    /// How strongly limbs follow their clips' goals, and how far they stretch. No limb does by default: the lock
    /// plants the feet, and the source's foot places would pull wide hips' legs inwards.
    pub goals: GoalSettings,
    /// How a gaze is shared.
    pub gaze: GazeWeights,
}

impl Default for AnimatorSettings {
    fn default() -> Self {
        let mut goals = GoalSettings::default();
        goals.weights = [0.0; 4];
        Self { moves_itself: true, lock: Some(LockSettings::default()), goals, gaze: GazeWeights::default() }
    }
}

/// Takes what a skill played in this tick, if it has half its weight or more.
type Poll = Box<dyn Fn(&mut Character) -> Option<Span> + Send>;

/// One character.
pub struct Animator {
    /// They may change between any two ticks.
    pub settings: AnimatorSettings,
    rig: Arc<Rig>,
    character: Character,
    dofs: BodyDofs,
    base_layer: LayerId,
    polls: Vec<Poll>,
    position: Vector3<f64>,
    heading: f64,
    origin: Vector3<f64>,
    has_stood: bool,
    root_motion: Rigid,
    feet: [Foot; 2],
    posture: Posture,
    local: Vec<Transform>,
    model: Vec<Transform>,
    events: Vec<Event>,
}

impl Animator {
    /// A character at rest at the origin, with one layer. Pass an `Arc` to share a rig.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let (rig, mut character, mut posture) = (rig.into(), Character::default(), Posture::default());
        let mut rest = rig.extract(rig.stance());
        rest.clear_muscles();
        rig.play(&rest, Placement::Pelvis, &mut posture);
        let dofs = BodyDofs::new(&mut character, &Sample::new(&Frame::new(rig.extract(&posture))));
        let joints = rig.skeleton().rest_pose().to_vec();
        let mut animator = Self {
            settings: AnimatorSettings::default(),
            base_layer: character.add_layer(layer(LayerSettings::default())),
            polls: Vec::new(),
            position: Vector3::zeros(),
            heading: 0.0,
            origin: Vector3::zeros(),
            has_stood: false,
            root_motion: Rigid::default(),
            feet: Side::BOTH.map(Foot::new),
            local: joints.clone(),
            model: joints,
            events: Vec::with_capacity(MOST_EVENTS),
            rig,
            character,
            dofs,
            posture,
        };
        animator.write_poses();
        animator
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

    /// Adds an idle skill under a name.
    pub fn add<S: BodySkill>(
        &mut self,
        layer: LayerId,
        name: &str,
        skill: S,
        mut settings: SkillSettings,
    ) -> Handle<Bound<S>> {
        settings.name = name.into();
        let handle = self.character.add_skill(layer, Bound(skill, self.dofs), settings);
        self.polls.push(Box::new(move |character| {
            character.skill_mut(handle)?.0.take_played().filter(|_| character.weight(handle) >= 0.5)
        }));
        handle
    }

    /// A skill, to change. `None` for another animator's handle.
    pub fn skill_mut<S: BodySkill>(&mut self, handle: Handle<Bound<S>>) -> Option<&mut S> {
        self.character.skill_mut(handle).map(|bound| &mut bound.0)
    }

    /// The skills' states and weights, and the user's own DOFs.
    pub fn character(&mut self) -> &mut Character {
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
        Rigid { position: self.position.cast(), rotation: rotation::about(Vec3::y(), self.heading as f32) }
    }

    /// Puts the root somewhere, facing `heading` radians about +Y. Planted feet stay, unless it is a teleport.
    pub fn set_place(&mut self, position: Vec3, heading: f32) {
        if anim_math::is_finite(&position) && heading.is_finite() {
            (self.position, self.heading) = (position.cast(), heading.into());
        }
    }

    /// Runs one tick. `ground` is asked about points in the world.
    pub fn update(&mut self, dt_s: f64, ground: &(impl Ground + ?Sized)) {
        let dt_s = if dt_s > 0.0 && dt_s.is_finite() { dt_s } else { 0.0 };
        self.character.update(dt_s);
        let (sample, mut pose) = (self.dofs.read(&self.character), MusclePose::default());
        self.travel(&sample, dt_s as f32, ground);
        sample.write(&mut pose);
        self.rig.play(&pose, Placement::Pelvis, &mut self.posture);
        self.reach(&sample, &pose);
        self.plant(&sample, dt_s as f32, ground);
        self.write_poses();
        for span in self.polls.iter().filter_map(|poll| poll(&mut self.character)) {
            self.events.extend(span.events().take(MOST_EVENTS - self.events.len()));
        }
    }

    /// Each joint's transform in its parent's space, in the rig's own units and axes, with the root at the origin.
    pub fn local_pose(&self) -> &[Transform] {
        &self.local
    }

    /// Each joint's transform relative to the root, in metres with +Y up.
    pub fn model_pose(&self) -> &[Transform] {
        &self.model
    }

    /// Each bone, relative to the root.
    pub fn posture(&self) -> &Posture {
        &self.posture
    }

    /// How the clips moved the root in the last tick, in its own heading before that tick.
    pub fn root_motion(&self) -> Rigid {
        self.root_motion
    }

    /// How firmly a foot's toes are planted after blending, from 0 to 1. Over one half, they are locked.
    pub fn contact(&self, side: Side) -> f32 {
        self.dofs.read(&self.character).ends[side.index()].toes.clamp(0.0, 1.0)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn travel(&mut self, sample: &Sample, dt_s: f32, ground: &(impl Ground + ?Sized)) {
        let turn = sample.body.turn_rate * dt_s;
        self.root_motion = Rigid {
            position: sample.body.velocity * dt_s * self.rig.leg_length_m(),
            rotation: rotation::about(Vec3::y(), turn),
        };
        if self.settings.moves_itself {
            self.position += (self.place().rotation * self.root_motion.position).cast();
            self.heading = (self.heading + f64::from(turn)) % std::f64::consts::TAU;
            if let Some(surface) = ground.under(self.position.cast()) {
                let lag = if self.has_stood { lanes::exp_negative(CLIMB_RATE * dt_s) } else { 0.0 };
                self.position.y += (f64::from(surface.height_m) - self.position.y) * f64::from(1.0 - lag);
            }
        }
        self.has_stood = true;
    }

    fn reach(&mut self, sample: &Sample, pose: &MusclePose) {
        let (rig, to_model, mut goals) = (&*self.rig, self.place().inverse(), self.settings.goals);
        let target = |dof| self.character.get(dof).copied().filter(|target: &Target| target.weight > 0.0);
        goals.weights.iter_mut().zip(sample.ends).for_each(|(weight, end)| *weight *= end.goal_weight);
        retarget::reach_goals(rig, pose, Placement::Pelvis, &goals, &mut self.posture);
        if let Some(gaze) = target(self.dofs.gaze) {
            retarget::look_at(
                rig,
                &mut self.posture,
                to_model.point(gaze.place.position),
                &self.settings.gaze.scaled(gaze.weight),
            );
        }
        for (limb, target) in
            Limb::ALL.into_iter().filter_map(|limb| Some((limb, target(self.dofs.reaches[limb as usize])?)))
        {
            let (mut goal, own) = (to_model * target.place, self.posture.turn(limb.bones()[2]));
            goal.rotation = rotation::nlerp(own, goal.rotation, (target.turn_weight / target.weight).clamp(0.0, 1.0));
            let _ = retarget::reach(rig, &mut self.posture, limb, goal, target.weight, goals.stretch);
        }
    }

    fn plant(&mut self, sample: &Sample, dt_s: f32, ground: &(impl Ground + ?Sized)) {
        if (self.position - self.origin).norm() > REBASE_M {
            self.feet.iter_mut().for_each(|foot| foot.lock.shift_origin((self.origin - self.position).cast()));
            self.origin = self.position;
        }
        let (origin, world) = (self.origin.cast::<f32>(), self.place());
        let ground = |point: Vec3| {
            ground.under(point + origin).map(|surface| Surface { height_m: surface.height_m - origin.y, ..surface })
        };
        let place = Rigid { position: (self.position - self.origin).cast(), ..world };
        self.events.clear();
        for ((side, foot), end) in Side::BOTH.into_iter().zip(&mut self.feet).zip(&sample.ends) {
            match self.settings.lock {
                Some(lock) => {
                    let work = Footwork {
                        rig: &self.rig,
                        place,
                        ground: &ground,
                        lock: lock.scaled(self.rig.size()),
                        stretch: self.settings.goals.stretch,
                        dt_s,
                    };
                    let reaching =
                        self.character.get(self.dofs.reaches[side.index()]).map_or(0.0, |target| target.weight);
                    foot.plant(&work, end, 1.0 - reaching.clamp(0.0, 1.0), &mut self.posture);
                }
                None => foot.lock.reset(),
            }
            if foot.steps(end) {
                self.events
                    .push(Event::Footstep { side, position: world.point(self.rig.toe_point(&self.posture, side)) });
            }
        }
    }

    fn write_poses(&mut self) {
        self.rig.write_pose(&self.posture, &mut self.local);
        self.model.copy_from_slice(&self.local);
        self.rig.skeleton().local_to_world(self.rig.description().to_model, &mut self.model);
    }
}

fn layer(mut settings: LayerSettings) -> LayerSettings {
    settings.retires_covered = true;
    settings
}
