//! The foot lock and the leg solver, for an engine that has its own animation.

use std::mem::MaybeUninit;

use controller::animator::anim_math::HUMAN_LEG_M;
use controller::animator::foot_lock::{FootLock, LockInput, LockSettings};
use controller::animator::ik_solvers::{Leg, LegSettings, Reach, solve_leg};

use crate::boundary::*;
use crate::values::*;

/// Holds one foot still while it is planted.
pub struct SurefootLock(FootLock, LockSettings);

/// Where a lock wants its foot.
#[repr(C)]
pub struct SurefootHold {
    pub size: usize,
    pub toe: SurefootVec3,
    pub is_locked: bool,
    pub has_ground: bool,
    pub ground: SurefootSurface,
    /// It is never read.
    pub padding: [u8; 4],
}

/// A leg as it is animated, in any one space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurefootLeg {
    pub hip: SurefootVec3,
    pub knee: SurefootVec3,
    pub ankle: SurefootVec3,
    pub toe: SurefootVec3,
    pub toe_end: SurefootVec3,
    /// The knee's axis, which is +X for a character that faces +Z.
    pub hinge: SurefootVec3,
}

#[repr(C)]
pub struct SurefootSolvedLeg {
    pub size: usize,
    pub leg: SurefootLeg,
    /// For the thigh, the shin, the foot and the toes. Put each before that bone's rotation in the same space.
    pub turns: [SurefootQuat; 4],
    pub has_reached: bool,
}

crate::boundary::filled_by_c!(SurefootHold, padding);
unsafe impl Growing for SurefootSolvedLeg {}

/// For a leg of this length from hip to ankle, whose toe joint stands so high. Zero is an adult's.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_lock_new(
    leg_length: f32,
    toe_height: f32,
    lock: Option<&mut MaybeUninit<*mut SurefootLock>>,
) -> SurefootStatus {
    give_new("lock", lock, || {
        let mut settings =
            LockSettings::default().scaled(or_usual("leg_length", leg_length, HUMAN_LEG_M)? / HUMAN_LEG_M);
        settings.toe_height_m = or_usual("toe_height", toe_height, settings.toe_height_m)?;
        Ok(SurefootLock(FootLock::default(), settings))
    })
}

/// Turns the animated toe joint, in the world, into a target for the leg. A null `ground` is a level floor at zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_lock_update(
    lock: Option<&mut SurefootLock>,
    seconds: f64,
    toe: SurefootVec3,
    is_planted: bool,
    ground: *const SurefootGround,
    hold: *mut SurefootHold,
) -> SurefootStatus {
    call(|| unsafe {
        let (SurefootLock(lock, settings), ground) = (needed("lock", lock)?, read("ground", ground)?);
        let held = lock.update(seconds, &LockInput::new(toe.finite("toe")?, is_planted), &ground, settings);
        let (has_ground, ground) =
            (held.ground.is_some(), held.ground.unwrap_or(controller::animator::Surface::level(0.0)));
        let (toe, is_locked, ground) = (held.toe.into(), held.is_locked, ground.into());
        write("hold", hold, SurefootHold { size: 0, toe, is_locked, has_ground, ground, padding: [0; 4] })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_lock_free(lock: Option<Box<SurefootLock>>) {
    drop(lock);
}

/// Brings a leg's toe joint to `target`. With a `ground`, which may be null, the foot is tilted to it and kept above it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_solve_leg(
    leg: Option<&SurefootLeg>,
    target: SurefootVec3,
    ground: Option<&SurefootSurface>,
    solved: *mut SurefootSolvedLeg,
) -> SurefootStatus {
    call(|| {
        let given = needed("leg", leg)?;
        let leg = Leg {
            hip: given.hip.finite("leg.hip")?,
            knee: given.knee.finite("leg.knee")?,
            ankle: given.ankle.finite("leg.ankle")?,
            toe: given.toe.finite("leg.toe")?,
            toe_end: given.toe_end.finite("leg.toe_end")?,
            hinge: given.hinge.finite("leg.hinge")?,
        };
        let found = solve_leg(&leg, target.finite("target")?, ground.map(|&own| own.into()), &LegSettings::default());
        let Leg { hip, knee, ankle, toe, toe_end, hinge } = found.leg;
        let [hip, knee, ankle, toe, toe_end, hinge] = [hip, knee, ankle, toe, toe_end, hinge].map(Into::into);
        let leg = SurefootLeg { hip, knee, ankle, toe, toe_end, hinge };
        let (turns, has_reached) = (found.turns.map(Into::into), found.reach == Reach::Reached);
        unsafe { write("solved", solved, SurefootSolvedLeg { size: 0, leg, turns, has_reached }) }
    })
}
