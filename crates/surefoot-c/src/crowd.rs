//! Many characters of one rig.

use std::mem::MaybeUninit;

use controller::animator::anim_math::Mat4;
use controller::animator::{ClipMix, Crowd, Member, MemberId, MixTrack};
use controller::locomotion::Steering;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::assets::{self, SurefootClip, SurefootMoves, SurefootRig};
use crate::boundary::*;
use crate::character::{SurefootCharacterOptions, matrix_room};
use crate::skills::SurefootWish;
use crate::values::*;

/// Characters that share a rig, and cost far less than as many animators. They have no layers.
pub struct SurefootCrowd {
    crowd: Crowd,
    members: SlotMap<DefaultKey, (MemberId, Option<Box<Steering>>)>,
}

fn key(member: u64) -> DefaultKey {
    KeyData::from_ffi(member).into()
}

fn no_such(member: u64) -> Failure {
    bad_argument(format!("the crowd has no member {member}"))
}

impl SurefootCrowd {
    fn get(&self, member: u64) -> Outcome<(&Member, &[Mat4])> {
        self.members.get(key(member)).and_then(|&(id, _)| self.crowd.get(id)).ok_or_else(|| no_such(member))
    }

    fn get_mut(&mut self, member: u64) -> Outcome<&mut Member> {
        self.members.get(key(member)).and_then(|&(id, _)| self.crowd.get_mut(id)).ok_or_else(|| no_such(member))
    }
}

/// An empty crowd. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_new(
    rig: Option<&SurefootRig>,
    options: *const SurefootCharacterOptions,
    crowd: Option<&mut MaybeUninit<*mut SurefootCrowd>>,
) -> SurefootStatus {
    give_new("crowd", crowd, || {
        let (mut crowd, options) = (Crowd::new(needed("rig", rig)?.rig.clone()), unsafe { read("options", options)? });
        crowd.settings.moves_itself = !options.is_moved_by_game;
        crowd.settings.lock.take_if(|_| options.has_free_feet);
        Ok(SurefootCrowd { crowd, members: SlotMap::new() })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_crowd_free(crowd: Option<Box<SurefootCrowd>>) {
    drop(crowd);
}

/// Adds a member that loops these clips in step, from `start` seconds into them. At first only the first one shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_join(
    crowd: Option<&mut SurefootCrowd>,
    clips: *const *const SurefootClip,
    clip_count: usize,
    start: f32,
    place: SurefootPlace,
    member: Option<&mut MaybeUninit<u64>>,
) -> SurefootStatus {
    give("member", member, || {
        let (own, (position, heading)) = (needed("crowd", crowd)?, place.finite("place")?);
        let clips = unsafe { assets::clips(clips, clip_count)? }.into_iter().enumerate();
        let mut mix =
            ClipMix::in_step(clips.map(|(index, clip)| MixTrack::looping(clip).weighted((index == 0).into())));
        mix.seek(or_usual("start", start, 0.0)?.into());
        Ok(own.members.insert((own.crowd.join(mix, position, heading), None)).data().as_ffi())
    })
}

/// Adds a member that is steered. It stands until it is given a desired velocity.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_crowd_join_steered(
    crowd: Option<&mut SurefootCrowd>,
    moves: Option<&SurefootMoves>,
    place: SurefootPlace,
    member: Option<&mut MaybeUninit<u64>>,
) -> SurefootStatus {
    give("member", member, || {
        let (own, (position, heading)) = (needed("crowd", crowd)?, place.finite("place")?);
        let (id, steering) = Steering::join(&needed("moves", moves)?.0, &mut own.crowd, position, heading);
        Ok(own.members.insert((id, Some(steering.into()))).data().as_ffi())
    })
}

/// Takes a member out. Its id is not used again.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_crowd_leave(crowd: Option<&mut SurefootCrowd>, member: u64) -> SurefootStatus {
    call(|| {
        let own = needed("crowd", crowd)?;
        own.crowd.leave(own.members.remove(key(member)).ok_or_else(|| no_such(member))?.0);
        Ok(())
    })
}

/// Fades a member to one of the clips that it joined with.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_crowd_fade_to(
    crowd: Option<&mut SurefootCrowd>,
    member: u64,
    clip: usize,
    seconds: f32,
) -> SurefootStatus {
    call(|| {
        let own = needed("crowd", crowd)?;
        let is_steered = own.members.get(key(member)).is_some_and(|(_, steering)| steering.is_some());
        let mix = &mut own.get_mut(member)?.mix;
        if is_steered || clip >= mix.tracks().len() {
            return Err(bad_argument(format!("the member {member} joined with no clip {clip}")));
        }
        mix.fade_to(clip, or_usual("seconds", seconds, 0.0)?);
        Ok(())
    })
}

/// The desired velocity holds until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_steer(
    crowd: Option<&mut SurefootCrowd>,
    member: u64,
    wish: *const SurefootWish,
) -> SurefootStatus {
    call(|| {
        let (_, steering) = needed("crowd", crowd)?.members.get_mut(key(member)).ok_or_else(|| no_such(member))?;
        let steering = steering.as_mut().ok_or_else(|| bad_argument(format!("the member {member} is not steered")))?;
        unsafe { SurefootWish::read(wish) }.map(|steer| steer.apply_to(steering))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_crowd_set_place(
    crowd: Option<&mut SurefootCrowd>,
    member: u64,
    place: SurefootPlace,
) -> SurefootStatus {
    call(|| {
        let (position, heading) = place.finite("place")?;
        needed("crowd", crowd)?.get_mut(member)?.set_place(position, heading);
        Ok(())
    })
}

/// Runs one tick of every member. A null `ground` is a level floor at zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_update(
    crowd: Option<&mut SurefootCrowd>,
    seconds: f64,
    ground: *const SurefootGround,
) -> SurefootStatus {
    call(|| {
        let (SurefootCrowd { crowd, members }, ground) = (needed("crowd", crowd)?, unsafe { read("ground", ground)? });
        for (id, steering) in members.values_mut() {
            steering.iter_mut().for_each(|steering| _ = steering.steer(crowd, *id, seconds));
        }
        crowd.update(seconds, &ground);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_state(
    crowd: Option<&SurefootCrowd>,
    member: u64,
    state: *mut SurefootState,
) -> SurefootStatus {
    call(|| {
        let (own, _) = needed("crowd", crowd)?.get(member)?;
        let (place, root_motion) = (own.place().into(), own.root_motion().into());
        unsafe {
            write("state", state, SurefootState { size: 0, place, root_motion, event_count: own.events().count() })
        }
    })
}

/// One of the events that a member's state counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_event(
    crowd: Option<&SurefootCrowd>,
    member: u64,
    index: usize,
    event: *mut SurefootEvent,
) -> SurefootStatus {
    call(|| {
        let own = needed("crowd", crowd)?.get(member)?.0.events().nth(index);
        unsafe { write("event", event, SurefootEvent::of(own.as_ref(), index)?) }
    })
}

/// Writes each joint's matrix relative to a member's root, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_crowd_matrices(
    crowd: Option<&SurefootCrowd>,
    member: u64,
    matrices: *mut SurefootMatrix,
    joint_count: usize,
) -> SurefootStatus {
    call(|| {
        let (_, own) = needed("crowd", crowd)?.get(member)?;
        unsafe { matrix_room(matrices, joint_count, own.len())? }.copy_from_slice(own);
        Ok(())
    })
}
