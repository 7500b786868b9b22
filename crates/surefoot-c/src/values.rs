//! The plain values that several calls share.

use std::ffi::{c_char, c_void};

use controller::animator::anim_math::{Quat, Rigid, Side, Transform, Vec3, rotation};
use controller::animator::{Event, Ground, Surface};

use crate::boundary::{Growing, Outcome, bad_argument};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scale first, then rotation, then translation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootTransform {
    pub translation: SurefootVec3,
    pub rotation: SurefootQuat,
    pub scale: SurefootVec3,
}

/// Column by column, so the translation is at 12, 13 and 14.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootMatrix {
    pub values: [f32; 16],
}

/// An upright place, or a step from one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootPlace {
    pub position: SurefootVec3,
    pub heading: f32,
}

/// The ground at one point.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootSurface {
    pub height: f32,
    pub normal: SurefootVec3,
    /// Of that spot, on a platform.
    pub velocity: SurefootVec3,
}

/// The ground of one update.
#[repr(C)]
pub struct SurefootGround {
    pub size: usize,
    /// Finds the ground at or a little above `point`, or returns false. `found` comes as a still, level floor. It is
    /// called at most 8 times for each character, on the caller's thread, and must not throw or use what is updated.
    pub under:
        Option<unsafe extern "C" fn(context: *mut c_void, point: SurefootVec3, found: *mut SurefootSurface) -> bool>,
    pub context: *mut c_void,
    /// Without `under`, the ground is a level floor at this height, which costs less.
    pub level_height: f32,
    /// It is never read.
    pub padding: [u8; 4],
}

/// What an event is. Later releases may add kinds.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum SurefootEventKind {
    /// One of a clip's own.
    Named = 0,
    LeftFootstep = 1,
    RightFootstep = 2,
    /// A clip that doesn't loop came to its end.
    Ended = 3,
    /// No ground is in reach. The character keeps its height until it is placed.
    Airborne = 4,
    Landed = 5,
}

/// Something that happened in the last update.
#[repr(C)]
pub struct SurefootEvent {
    pub size: usize,
    pub kind: SurefootEventKind,
    /// Of a footstep's toes, in the world.
    pub position: SurefootVec3,
    /// UTF-8 with no zero after it. It lasts until its character is next changed.
    pub name: *const c_char,
    pub name_length: usize,
}

/// How a character stands after an update.
#[repr(C)]
pub struct SurefootState {
    pub size: usize,
    /// Of its root, in the world. Poses are relative to it.
    pub place: SurefootPlace,
    /// How its clips moved the root, in its own heading before the update.
    pub root_motion: SurefootPlace,
    pub event_count: usize,
}

crate::boundary::filled_by_c!(SurefootGround, padding);
unsafe impl Growing for SurefootEvent {}
unsafe impl Growing for SurefootState {}

impl From<SurefootVec3> for Vec3 {
    fn from(SurefootVec3 { x, y, z }: SurefootVec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for SurefootVec3 {
    fn from(own: Vec3) -> Self {
        Self { x: own.x, y: own.y, z: own.z }
    }
}

impl From<Quat> for SurefootQuat {
    fn from(own: Quat) -> Self {
        Self { x: own.i, y: own.j, z: own.k, w: own.w }
    }
}

impl From<Transform> for SurefootTransform {
    fn from(own: Transform) -> Self {
        Self { translation: own.translation.into(), rotation: own.rotation.into(), scale: own.scale.into() }
    }
}

impl From<Rigid> for SurefootPlace {
    fn from(own: Rigid) -> Self {
        Self { position: own.position.into(), heading: rotation::heading(own.rotation) }
    }
}

impl From<Surface> for SurefootSurface {
    fn from(own: Surface) -> Self {
        Self { height: own.height_m, normal: own.normal.into(), velocity: own.velocity.into() }
    }
}

impl From<SurefootSurface> for Surface {
    fn from(own: SurefootSurface) -> Self {
        Self { height_m: own.height, normal: own.normal.into(), velocity: own.velocity.into() }
    }
}

impl SurefootVec3 {
    pub(crate) fn finite(self, name: &str) -> Outcome<Vec3> {
        Some(self.into())
            .filter(controller::animator::anim_math::is_finite)
            .ok_or_else(|| bad_argument(format!("`{name}` is not finite")))
    }
}

impl SurefootPlace {
    pub(crate) fn finite(self, name: &str) -> Outcome<(Vec3, f32)> {
        crate::boundary::or_usual(name, self.heading, 0.0)
            .and_then(|heading| Ok((self.position.finite(name)?, heading)))
    }
}

impl Ground for SurefootGround {
    fn under(&self, point: Vec3) -> Option<Surface> {
        let mut found = Surface::level(self.level_height).into();
        self.under.is_none_or(|under| unsafe { under(self.context, point.into(), &mut found) }).then(|| found.into())
    }

    fn level_height_m(&self) -> Option<f32> {
        Some(self.level_height).filter(|height| self.under.is_none() && height.is_finite())
    }
}

impl SurefootEvent {
    /// An event's name lies in its clip or in this library, so it outlasts the event.
    pub(crate) fn of(event: Option<&Event>, index: usize) -> Outcome<Self> {
        let event = event.ok_or_else(|| bad_argument(format!("there is no event {index}")))?;
        let (kind, position) = match *event {
            Event::Footstep { side: Side::Left, position, .. } => (SurefootEventKind::LeftFootstep, position),
            Event::Footstep { position, .. } => (SurefootEventKind::RightFootstep, position),
            Event::Ended { .. } => (SurefootEventKind::Ended, Vec3::zeros()),
            Event::Airborne => (SurefootEventKind::Airborne, Vec3::zeros()),
            Event::Landed => (SurefootEventKind::Landed, Vec3::zeros()),
            _ => (SurefootEventKind::Named, Vec3::zeros()),
        };
        let name = event.name();
        Ok(Self { size: 0, kind, position: position.into(), name: name.as_ptr().cast(), name_length: name.len() })
    }
}
