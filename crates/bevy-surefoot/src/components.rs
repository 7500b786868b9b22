use std::borrow::Cow;
use std::collections::HashMap;

use animator::{Animator, Side};
use bevy_asset::{AssetId, Handle};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use controller::{Controller, PackedGraph, SkillId, Value};
use locomotion::{Moves, SteeringSettings};

use crate::{ClipAsset, GraphAsset, MovesAsset};

/// Put it on the entity that a character's scene is spawned under. The rig is found once the scene is there.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, RootMotion)]
#[non_exhaustive]
pub struct Humanoid {
    /// Corrections to the rig that would be found.
    pub overrides: rig_detect::Overrides,
}

/// The clip that a [`Humanoid`] plays, once both have loaded. Giving it another clip fades to that.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Playing {
    /// What it plays.
    pub clip: Handle<ClipAsset>,
    /// Whether it goes round again. Otherwise it holds its last pose.
    pub looping: bool,
    /// A negative speed plays in reverse.
    pub speed: f32,
    /// Exchange left and right.
    pub mirror: bool,
    pub(crate) restarts: u32,
}

impl Playing {
    /// Plays the clip round and round.
    pub fn looping(clip: Handle<ClipAsset>) -> Self {
        Self { clip, looping: true, speed: 1.0, mirror: false, restarts: 0 }
    }

    /// Plays the clip once.
    pub fn once(clip: Handle<ClipAsset>) -> Self {
        Self { looping: false, ..Self::looping(clip) }
    }

    /// Fades to the start of the same clip.
    pub fn restart(&mut self) {
        self.restarts = self.restarts.wrapping_add(1);
    }
}

/// Where a [`Humanoid`] is wanted to go. A [`Playing`] clip takes over for as long as that component is there.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Steered {
    /// The set that it moves by.
    pub moves: Handle<MovesAsset>,
    /// The desired velocity in the world.
    pub velocity: Vec3,
    /// The way in the world that it should face. Without one, it faces the way that it goes.
    pub facing: Option<Vec3>,
    /// The entity of the game's own controller, which is placed and turned as this one should be, and is not its
    /// parent. With one, that leads, and the character is held near it. Without, the animation leads.
    pub controller: Option<Entity>,
    /// How it answers.
    pub settings: SteeringSettings,
}

impl Steered {
    /// It stands until it is given a velocity.
    pub fn by(moves: Handle<MovesAsset>) -> Self {
        Self { moves, velocity: Vec3::ZERO, facing: None, controller: None, settings: SteeringSettings::default() }
    }
}

/// The state graph that a [`Humanoid`] plays. A [`Playing`] clip takes over for as long as that component is there.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Acting {
    /// What it plays.
    pub graph: Handle<GraphAsset>,
    /// The game's velocity for it, in the world.
    pub velocity: Vec3,
    /// The way in the world that it should face. Without one, it faces the way that it goes.
    pub facing: Option<Vec3>,
    /// What was set since the graph last ran.
    pub(crate) settings: Vec<(Cow<'static, str>, Value)>,
}

impl Acting {
    /// It stands until it is given a velocity.
    pub fn by(graph: Handle<GraphAsset>) -> Self {
        Self { graph, velocity: Vec3::ZERO, facing: None, settings: Vec::new() }
    }

    /// Sets a parameter: a flag, a number, or a point in the world as `[x, y, z]`. `true` is a request for a trigger.
    /// It waits for the graph to load, and a wrong one is logged then.
    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        let (name, value) = (name.into(), value.into());
        // Only a request counts each time.
        self.settings.retain(|earlier| earlier.0 != name || value == Value::Flag(true));
        self.settings.push((name, value));
    }
}

/// What a [`Humanoid`] looks at. Adding and removing it fade the gaze in and out.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LooksAt {
    /// A point in the world.
    Point(Vec3),
    /// Wherever an entity is.
    Entity(Entity),
}

/// How the clips moved a [`Humanoid`] in the last frame.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RootMotion {
    /// Whether it moves the entity, over the rise and fall of the ground. Otherwise the game does, at any speed.
    pub moves_itself: bool,
    /// The step, in the world.
    pub translation: Vec3,
    /// The turn about +Y.
    pub rotation: Quat,
}

impl Default for RootMotion {
    fn default() -> Self {
        Self { moves_itself: true, translation: Vec3::ZERO, rotation: Quat::IDENTITY }
    }
}

impl RootMotion {
    /// Root motion that is only reported.
    pub fn handed_over() -> Self {
        Self { moves_itself: false, ..Self::default() }
    }
}

/// The plugin adds it to a [`Humanoid`] whose rig it has found.
#[derive(Component, Debug)]
pub struct Animated {
    pub(crate) controller: Controller,
    /// The entity of each joint of the skeleton, and the joints that are written.
    pub(crate) joints: Vec<Entity>,
    pub(crate) driven: Vec<usize>,
    pub(crate) pose: Vec<animator::Transform>,
    /// Each clip that was ever played, with its skill, and the one that plays now with its count of restarts.
    pub(crate) players: HashMap<AssetId<ClipAsset>, (animator::Clip, SkillId)>,
    pub(crate) playing: Option<(AssetId<ClipAsset>, u32)>,
    /// The set that it was last steered by, with its skill, and whether that has the lead now.
    pub(crate) steering: Option<(Moves, SkillId)>,
    pub(crate) is_steered: bool,
    /// The graph that it last played, with its skill.
    pub(crate) graph: Option<(PackedGraph, SkillId)>,
    pub(crate) gaze: Option<SkillId>,
    /// The entity in the world at the start of this frame, and its parent.
    pub(crate) world: Transform,
    pub(crate) parent: Transform,
    /// How far its clips and its platform have turned it in this frame.
    pub(crate) turned: Quat,
}

impl Animated {
    /// The character's animator. Its lengths are the world's over the entity's scale.
    pub fn animator(&self) -> &Animator {
        &self.controller.animator
    }

    /// The controller round that, whose [`machine`](Controller::machine) says which states of a graph are active.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// The animator, for layers, blend spaces, IK and skills of your own.
    pub fn animator_mut(&mut self) -> &mut Animator {
        &mut self.controller.animator
    }

    pub(crate) fn scale(&self) -> f32 {
        self.world.scale.y.abs().max(1e-6)
    }

    /// The turn from the way that the character was modelled to +Z.
    pub(crate) fn facing(&self) -> Quat {
        self.controller.animator.rig().description().to_model.rotation.into()
    }

    /// The asset of a clip that it has played.
    pub(crate) fn asset_of(&self, clip: &animator::Clip) -> Option<AssetId<ClipAsset>> {
        let is_it = |known: &animator::Clip| std::ptr::eq(known.muscle_clip(), clip.muscle_clip());
        self.players.iter().find(|(_, (known, _))| is_it(known)).map(|(&id, _)| id)
    }
}

/// A foot came down.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footstep {
    /// Whose.
    pub character: Entity,
    /// Which.
    pub side: Side,
    /// Where its toes are, in the world.
    pub position: Vec3,
}

/// A clip passed one of its named events.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ClipEvent {
    /// Who plays it.
    pub character: Entity,
    /// The event's name.
    pub name: String,
}

/// A clip that doesn't loop came to its end.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ClipEnded {
    /// Who played it.
    pub character: Entity,
    /// Its asset, unless it was given to the animator by hand.
    pub clip: Option<AssetId<ClipAsset>>,
}

/// The ground went out of a character's reach, or came back into it. In the air it keeps its height until the game
/// moves it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundChanged {
    /// Whose.
    pub character: Entity,
    /// Whether it is in the air now.
    pub is_airborne: bool,
}
