//! The clean-up as a list of stages, which a rig's motion and bare points both go through.

use anim_math::{Side, Vec3};
use anim_scene::{Repair, When};
use contact_detect::Footholds;
use foot_shape::{MovedLeg, ShodLeg, Shoe};
use ik_solvers::{Extension, LegSettings};
use pbd_cleanup::TracksError;

use crate::clearing::Clearing;
use crate::legs::Legwork;
use crate::legs::Targets;
use crate::targets;
use crate::{CleanMethod, CleanSettings, lifting};

/// How gently a leg comes to its full reach, as a share of its length.
const SOFTENING: f32 = 0.015;

/// Where the pelvis and each foot go in every frame.
pub(crate) struct Plan {
    body: Legwork,
    targets: Targets,
    clearings: [Clearing; 2],
    bending: LegSettings,
}

impl Plan {
    pub(crate) fn new(mut body: Legwork, footholds: &Footholds, settings: &CleanSettings) -> Result<Self, TracksError> {
        let clearings = clearings(&body, footholds, settings)?;
        // Nothing needs these any more, and in a long motion they are large.
        body.legs.iter_mut().for_each(|leg| (leg.foot_turn, leg.toes_turn) = Default::default());
        let targets = targets::solve(&body, footholds, Some(&clearings), settings)?;

        let mut bending = LegSettings::default();
        bending.reach.stretch = settings.stretch;
        // The direct solve has already kept each target within reach.
        if settings.method == CleanMethod::Direct {
            bending.reach.extension = Extension::Full;
            bending.reach.softening_m = SOFTENING * body.leg_length_m;
        }
        Ok(Self { body, targets, clearings, bending })
    }

    /// How far the whole body moves.
    pub(crate) fn shift(&self, frame: usize) -> Vec3 {
        self.targets.pelvis[frame] - self.body.pelvis[frame]
    }

    /// The furthest that the pelvis moves, and that a toe does.
    pub(crate) fn furthest_moves_m(&self) -> [f32; 2] {
        let furthest =
            |new: &[Vec3], old: &[Vec3]| new.iter().zip(old).map(|(a, b)| (a - b).norm()).fold(0.0, f32::max);
        let [left, right] = [0, 1].map(|side| furthest(&self.targets.toes[side], &self.body.legs[side].toe));
        [furthest(&self.targets.pelvis, &self.body.pelvis), left.max(right)]
    }

    /// Takes a leg as the motion has it along with the body, and stands it on its target.
    pub(crate) fn stand(&self, frame: usize, side: Side, leg: ShodLeg<f32>) -> MovedLeg<f32> {
        let target = self.targets.toes[side.index()][frame] - self.body.travel[frame];
        leg.shifted(self.shift(frame)).stand_cleared(target, self.clearings[side.index()].turns[frame], &self.bending)
    }
}

/// How each shoe is turned and lifted.
fn clearings(body: &Legwork, footholds: &Footholds, settings: &CleanSettings) -> Result<[Clearing; 2], TracksError> {
    let (has_corners, none) = (body.shoes.iter().any(Shoe::has_corners), || Clearing::none(body.pelvis.len()));
    let lifts_steps = settings.profile.when(Repair::Lift) == When::Always;
    if !has_corners && !lifts_steps {
        return Ok([none(), none()]);
    }
    // The shoes can only be cleared once the toes' heights are known, and clearing them moves the heels.
    let method = if settings.method == CleanMethod::Sweeps { CleanMethod::Direct } else { settings.method };
    let first = targets::solve(body, footholds, None, &CleanSettings { method, ..*settings })?;
    Ok(Side::BOTH.map(|side| {
        let mut clearing =
            if has_corners { Clearing::new(side, body, &first, footholds, settings.cycle) } else { none() };
        if lifts_steps {
            let of_steps = lifting::lifts_m(body, &first.toes[side.index()], &footholds.planted[side.index()]);
            clearing.lifts_m.iter_mut().zip(of_steps).for_each(|(lift_m, of_step)| *lift_m = lift_m.max(of_step));
        }
        clearing
    }))
}
