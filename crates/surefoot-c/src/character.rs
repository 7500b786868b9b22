//! One character: its tick and its pose.

use std::mem::MaybeUninit;

use controller::Controller;
use controller::animator::anim_math::{Mat4, Transform};

use crate::assets::SurefootRig;
use crate::boundary::*;
use crate::values::*;

/// One character, with layers of skills.
pub struct SurefootAnimator {
    pub(crate) controller: Controller,
    pub(crate) layer_count: u16,
    joints: Vec<Transform>,
}

#[repr(C)]
pub struct SurefootCharacterOptions {
    pub size: usize,
    /// Root motion is only reported, and the game places the character before each update.
    pub is_moved_by_game: bool,
    /// The feet are left as they are blended.
    pub has_free_feet: bool,
    /// It is never read.
    pub padding: [u8; 6],
}

crate::boundary::filled_by_c!(SurefootCharacterOptions, padding);

/// A character at rest at the origin, with the layer 0. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_new(
    rig: Option<&SurefootRig>,
    options: *const SurefootCharacterOptions,
    animator: Option<&mut MaybeUninit<*mut SurefootAnimator>>,
) -> SurefootStatus {
    give_new("animator", animator, || {
        let (rig, options) = (&needed("rig", rig)?.rig, unsafe { read("options", options)? });
        let mut controller = Controller::new(rig.clone());
        controller.animator.settings.moves_itself = !options.is_moved_by_game;
        controller.animator.settings.lock.take_if(|_| options.has_free_feet);
        Ok(SurefootAnimator { controller, layer_count: 1, joints: rig.skeleton().rest_pose().to_vec() })
    })
}

/// A copy of its whole state, with the same ids. To roll back, go on with the copy.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_clone(
    animator: Option<&SurefootAnimator>,
    copy: Option<&mut MaybeUninit<*mut SurefootAnimator>>,
) -> SurefootStatus {
    give_new("copy", copy, || {
        let own = needed("animator", animator)?;
        let controller = own.controller.try_clone().map_err(bad_argument)?;
        Ok(SurefootAnimator { controller, joints: own.joints.clone(), ..*own })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_free(animator: Option<Box<SurefootAnimator>>) {
    drop(animator);
}

/// Puts its root somewhere. Planted feet stay, unless it is a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_set_place(
    animator: Option<&mut SurefootAnimator>,
    place: SurefootPlace,
) -> SurefootStatus {
    call(|| {
        let (position, heading) = place.finite("place")?;
        needed("animator", animator)?.controller.animator.set_place(position, heading);
        Ok(())
    })
}

/// The same for a cut or a respawn, however near: the feet come along.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_teleport(
    animator: Option<&mut SurefootAnimator>,
    place: SurefootPlace,
) -> SurefootStatus {
    call(|| {
        let (position, heading) = place.finite("place")?;
        needed("animator", animator)?.controller.animator.teleport(position, heading);
        Ok(())
    })
}

/// Runs one tick. A null `ground` is a level floor at zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_update(
    animator: Option<&mut SurefootAnimator>,
    seconds: f64,
    ground: *const SurefootGround,
) -> SurefootStatus {
    call(|| {
        needed("animator", animator)?.controller.update(seconds, &unsafe { read("ground", ground)? });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_state(
    animator: Option<&SurefootAnimator>,
    state: *mut SurefootState,
) -> SurefootStatus {
    call(|| {
        let own = &needed("animator", animator)?.controller.animator;
        let (place, root_motion) = (own.place().into(), own.root_motion().into());
        unsafe { write("state", state, SurefootState { size: 0, place, root_motion, event_count: own.events().len() }) }
    })
}

/// One of the events that its state counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_event(
    animator: Option<&SurefootAnimator>,
    index: usize,
    event: *mut SurefootEvent,
) -> SurefootStatus {
    call(|| {
        let own = SurefootEvent::of(needed("animator", animator)?.controller.animator.events().get(index), index)?;
        unsafe { write("event", event, own) }
    })
}

/// Writes each joint's transform in its parent's space, in the skeleton's own units and axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_local_pose(
    animator: Option<&mut SurefootAnimator>,
    joints: *mut SurefootTransform,
    joint_count: usize,
) -> SurefootStatus {
    call(|| {
        let own = needed("animator", animator)?;
        let theirs = unsafe { room("joints", joints, joint_count, own.joints.len())? };
        own.controller.animator.write_local_pose(&mut own.joints);
        theirs.iter_mut().zip(&own.joints).for_each(|(theirs, &ours)| *theirs = ours.into());
        Ok(())
    })
}

/// Writes each joint's matrix relative to the root, in metres. To skin, multiply it by the joint's inverse bind matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_matrices(
    animator: Option<&SurefootAnimator>,
    matrices: *mut SurefootMatrix,
    joint_count: usize,
) -> SurefootStatus {
    call(|| {
        let own = needed("animator", animator)?;
        own.controller.animator.write_model_matrices(unsafe { matrix_room(matrices, joint_count, own.joints.len())? });
        Ok(())
    })
}

#[inline]
pub(crate) unsafe fn matrix_room<'a>(
    first: *mut SurefootMatrix,
    count: usize,
    wanted: usize,
) -> Outcome<&'a mut [Mat4]> {
    const { assert!(size_of::<Mat4>() == size_of::<SurefootMatrix>() && align_of::<Mat4>() == align_of::<f32>()) };
    unsafe { room("matrices", first.cast(), count, wanted) }
}
