//! What characters share: rigs, clips and sets of moves.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::Arc;

use anim_scene::{Joint, Note, Scene, Skeleton};
use controller::animator::anim_math::{Transform, Vec3, rotation};
use controller::animator::muscle_space::Bone;
use controller::animator::{Clip, Rig};
use controller::locomotion::Moves;

use crate::boundary::*;
use crate::values::*;

/// A humanoid skeleton, with which joint is which bone.
pub struct SurefootRig {
    pub(crate) rig: Arc<Rig>,
    names: Vec<CString>,
    notes: CString,
}

/// A motion that plays on any rig.
pub struct SurefootClip(pub(crate) Clip);

/// A set of moves, which steers any rig.
pub struct SurefootMoves(pub(crate) Moves);

/// An engine's own skeleton, as it was modelled. It is right-handed, and may have any unit.
#[repr(C)]
pub struct SurefootSkeleton {
    pub size: usize,
    pub joint_count: usize,
    pub names: *const *const c_char,
    /// Each comes before its children. A joint at the top has -1.
    pub parents: *const i32,
    /// Each in its parent's space.
    pub rest_pose: *const SurefootTransform,
    /// By default it is found from the skeleton's height.
    pub metres_per_unit: f32,
    /// By default it is found from the skeleton's shape.
    pub up: SurefootVec3,
    /// The text of a rig file that corrects what would be found, or null.
    pub rig_file: *const c_char,
}

#[repr(C)]
pub struct SurefootRigInfo {
    pub size: usize,
    pub joint_count: usize,
    /// Takes a local pose to metres, with +Y up and facing +Z.
    pub to_model: SurefootTransform,
    /// What was guessed in finding the rig, a line each. It lasts as long as the rig.
    pub notes: *const c_char,
}

#[repr(C)]
pub struct SurefootJointInfo {
    pub size: usize,
    /// It lasts as long as the rig.
    pub name: *const c_char,
    /// -1 at the top.
    pub parent: i32,
    pub rest: SurefootTransform,
}

#[repr(C)]
pub struct SurefootClipInfo {
    pub size: usize,
    pub duration: f64,
    /// Its mean velocity on that rig, in the character's own heading.
    pub velocity: SurefootVec3,
    pub turn_rate: f32,
}

crate::boundary::filled_by_c!(SurefootSkeleton, rig_file);
unsafe impl Growing for SurefootRigInfo {}
unsafe impl Growing for SurefootJointInfo {}
unsafe impl Growing for SurefootClipInfo {}

impl SurefootRig {
    pub(crate) fn new(rig: Rig, notes: &[Note]) -> Self {
        let names = rig.skeleton().joints().iter().map(|joint| c_text(&joint.name)).collect();
        let lines = Vec::from_iter(notes.iter().map(|note| note.line(as_field)));
        Self { rig: rig.into(), names, notes: c_text(&lines.join("\n")) }
    }
}

/// A remedy as a field of a file, or as a key of a job's JSON.
pub(crate) fn as_field(remedy: &anim_scene::Remedy) -> String {
    match (remedy.option, remedy.value) {
        ("source_rig", _) => "`rig_file`".into(),
        (option, None) => format!("{option:?}"),
        (option, Some("true")) => format!("{option:?}: true"),
        (option, Some(word)) => format!("{option:?}: {word:?}"),
    }
}

impl SurefootSkeleton {
    unsafe fn scene(&self) -> Outcome<Scene> {
        let names = unsafe { items("skeleton.names", self.names, self.joint_count)? };
        let parents = unsafe { items("skeleton.parents", self.parents, self.joint_count)? };
        let rests = unsafe { items("skeleton.rest_pose", self.rest_pose, self.joint_count)? };
        let mut joints = Vec::new();
        for ((&name, &parent), rest) in names.iter().zip(parents).zip(rests) {
            let name = needed("skeleton.names[]", unsafe { text("skeleton.names[]", name)? })?;
            let SurefootQuat { x, y, z, w } = rest.rotation;
            let rotation = rotation::try_from_xyzw([x, y, z, w])
                .ok_or_else(|| bad_data(format!("the rest rotation of {name:?} is zero or not finite")))?;
            let rest = Transform { translation: rest.translation.into(), rotation, scale: rest.scale.into() };
            joints.push(Joint::new(name, parent.try_into().ok(), rest));
        }
        let mut scene = Scene::new(Skeleton::new(joints).map_err(bad_data)?);
        scene.metres_per_unit = Some(self.metres_per_unit).filter(|unit| unit.is_normal() && *unit > 0.0);
        scene.up = Some(self.up.finite("skeleton.up")?).filter(|up| *up != Vec3::zeros());
        scene.rest_is_modelled = true;
        Ok(scene)
    }
}

/// Finds the rig of an engine's skeleton. Poses are in the order of its joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_rig_from_joints(
    skeleton: *const SurefootSkeleton,
    rig: Option<&mut MaybeUninit<*mut SurefootRig>>,
) -> SurefootStatus {
    give_new("rig", rig, || unsafe {
        let skeleton = read("skeleton", needed("skeleton", (!skeleton.is_null()).then_some(skeleton))?)?;
        let read = |text: &str| rig_detect::rig_file::read(text.as_bytes());
        let overrides = text("skeleton.rig_file", skeleton.rig_file)?.map(read).transpose();
        let overrides = overrides.map_err(|cause| bad_data(format!("rig_file: {cause}")))?.unwrap_or_default();
        let found = rig_detect::detect(&skeleton.scene()?, &overrides);
        found
            .map(|found| SurefootRig::new(found.rig, &found.notes))
            .map_err(|cause| bad_data(format!("skeleton: {cause}")))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_rig_info(rig: Option<&SurefootRig>, info: *mut SurefootRigInfo) -> SurefootStatus {
    call(|| {
        let SurefootRig { rig, names, notes } = needed("rig", rig)?;
        let to_model = rig.description().to_model.into();
        unsafe {
            write("info", info, SurefootRigInfo { size: 0, joint_count: names.len(), to_model, notes: notes.as_ptr() })
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_rig_joint(
    rig: Option<&SurefootRig>,
    joint: usize,
    info: *mut SurefootJointInfo,
) -> SurefootStatus {
    call(|| {
        let SurefootRig { rig, names, .. } = needed("rig", rig)?;
        let own =
            rig.skeleton().joints().get(joint).ok_or_else(|| bad_argument(format!("there is no joint {joint}")))?;
        let (name, parent) = (names[joint].as_ptr(), own.parent.map_or(-1, |parent| parent as i32));
        unsafe { write("info", info, SurefootJointInfo { size: 0, name, parent, rest: own.rest.into() }) }
    })
}

/// The joint of a bone such as "LeftHand", or -1 if the rig lacks that bone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_rig_find_bone(
    rig: Option<&SurefootRig>,
    bone: *const c_char,
    joint: Option<&mut MaybeUninit<i32>>,
) -> SurefootStatus {
    give("joint", joint, || {
        let name = needed("bone", unsafe { text("bone", bone)? })?;
        let bone = Bone::from_name(name).ok_or_else(|| bad_argument(format!("there is no bone {name:?}")))?;
        Ok(needed("rig", rig)?.rig.bones()[bone].map_or(-1, |joint| joint as i32))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_rig_free(rig: Option<Box<SurefootRig>>) {
    drop(rig);
}

/// Loads a `.muscle` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_clip_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    clip: Option<&mut MaybeUninit<*mut SurefootClip>>,
) -> SurefootStatus {
    give_new("clip", clip, || {
        Clip::from_bytes(unsafe { items("bytes", bytes, byte_count)? }).map(SurefootClip).map_err(bad_data)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_clip_info(
    clip: Option<&SurefootClip>,
    rig: Option<&SurefootRig>,
    info: *mut SurefootClipInfo,
) -> SurefootStatus {
    call(|| {
        let (SurefootClip(clip), rig) = (needed("clip", clip)?, &needed("rig", rig)?.rig);
        let (duration, velocity, turn_rate) = (clip.duration_s(), clip.velocity_m_s(rig).into(), clip.turn_rate());
        unsafe { write("info", info, SurefootClipInfo { size: 0, duration, velocity, turn_rate }) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_clip_free(clip: Option<Box<SurefootClip>>) {
    drop(clip);
}

/// Loads a `.moves` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_moves_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    moves: Option<&mut MaybeUninit<*mut SurefootMoves>>,
) -> SurefootStatus {
    give_new("moves", moves, || {
        Moves::from_bytes(unsafe { items("bytes", bytes, byte_count)? }).map(SurefootMoves).map_err(bad_data)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_moves_free(moves: Option<Box<SurefootMoves>>) {
    drop(moves);
}

/// The clips of one of C's arrays.
pub(crate) unsafe fn clips<'a>(first: *const *const SurefootClip, count: usize) -> Outcome<Vec<&'a Clip>> {
    let handles = unsafe { items("clips", first, count)? };
    handles.iter().map(|clip| Ok(&needed("clips[]", unsafe { clip.as_ref() })?.0)).collect()
}
