use anim_math::{Rigid, Vec3};

use crate::feet::LockMemory;
use crate::mix::HasMix;
use crate::walker::Walker;
use crate::{ClipMix, Event};

/// The key of a member in its crowd. Once that has left, the key opens nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId(pub(super) slotmap::DefaultKey);

impl MemberId {
    /// A small number that no other member of its crowd has at the same time.
    pub fn slot(self) -> u32 {
        slotmap::Key::data(&self.0).as_ffi() as u32
    }
}

/// One character of a [`Crowd`](crate::Crowd).
#[derive(Clone, Debug)]
pub struct Member {
    /// What it plays. It may change, or be replaced, between any two ticks.
    pub mix: ClipMix,
    pub(super) id: MemberId,
    pub(super) walker: Walker,
    /// Its feet's locks, while it is in no crowd.
    pub(super) locks: Option<Box<[LockMemory<1>; 2]>>,
    /// The time since its update before the last tick, and whether that tick passed it over.
    pub(super) waited_s: f64,
    pub(super) is_skipped: bool,
    /// It has no pose yet.
    pub(super) is_new: bool,
}

impl HasMix for Member {
    fn mix(&mut self) -> &mut ClipMix {
        &mut self.mix
    }
}

impl Member {
    pub(crate) fn new(mix: ClipMix, walker: Walker, locks: Option<Box<[LockMemory<1>; 2]>>) -> Self {
        Self { mix, id: MemberId(Default::default()), walker, locks, waited_s: 0.0, is_skipped: false, is_new: true }
    }

    pub(crate) fn into_parts(self) -> (ClipMix, Walker, [LockMemory<1>; 2]) {
        (self.mix, self.walker, *self.locks.unwrap_or_default())
    }

    /// Its key.
    pub fn id(&self) -> MemberId {
        self.id
    }

    /// Where its root is in the world.
    pub fn place(&self) -> Rigid {
        self.walker.place()
    }

    /// The way that it faces, in radians about +Y from +Z, between -π and π.
    pub fn heading(&self) -> f32 {
        self.walker.heading()
    }

    /// Whether there was no ground in its reach in the last tick.
    pub fn is_airborne(&self) -> bool {
        self.walker.is_airborne()
    }

    /// Puts the root somewhere, facing `heading` radians about +Y. Planted feet stay, unless it is a teleport.
    pub fn set_place(&mut self, position: Vec3, heading: f32) {
        self.walker.set_place(position, heading);
    }

    /// How the clips moved the root in the last tick, in its own heading before that tick.
    pub fn root_motion(&self) -> Rigid {
        if self.is_skipped { Rigid::default() } else { self.walker.root_motion() }
    }

    /// What happened in the last tick.
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.walker.events().chain(self.mix.events()).filter(|_| !self.is_skipped)
    }
}
