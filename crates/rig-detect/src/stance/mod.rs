//! The T-pose: upright, facing +Z, feet flat, arms level with palms down, and fingers straight.

mod feet;
mod limbs;
mod poser;
mod reference;

use anim_math::{Side, Transform, Vec3};
use muscle_space::{BoneMap, Limb, Sole};
pub(crate) use poser::Poser;

use crate::probe::Probe;
use crate::soles;
use crate::stance_source::StanceSource;

pub(crate) struct Stance {
    pub local: Vec<Transform>,
    /// In model space.
    pub world: Vec<Transform>,
    pub soles: [Sole; 2],
    pub source: StanceSource,
    pub steps: Vec<String>,
    pub calibration_frames: usize,
}

/// `given` is the local pose that the user has for it.
pub(crate) fn find(probe: &Probe, bones: &BoneMap, to_model: Transform, given: Option<Vec<Transform>>) -> Stance {
    let samples = reference::Samples::new(probe, bones, to_model);
    let calibration_frames = reference::calibration_frames(probe, bones);
    let (mut poser, source) = reference::choose(probe, &samples, calibration_frames > 0, given);
    // What a modeller or a user has set is not second-guessed by the motion.
    let is_trusted = source == StanceSource::Given || probe.is_modelled && source == StanceSource::RestPose;
    let frames = if is_trusted { &[][..] } else { &samples.frames };
    if !frames.is_empty() {
        reference::settle_in_between_joints(&mut poser, frames);
    }

    let footing = soles::FootMeasures::measure(probe, &poser, source, is_trusted);
    for limb in Limb::ALL {
        limbs::straighten(&mut poser, limb, frames, source, is_trusted);
    }
    for side in Side::BOTH {
        feet::flatten(probe, &mut poser, side, if is_trusted { None } else { Some(&samples) }, source);
        limbs::open_hand(probe, &mut poser, side, source);
    }
    let (soles, drop) = footing.soles(&poser);
    poser.shift_body(Vec3::y() * -drop);
    Stance { local: poser.local, world: poser.world, soles, source, steps: poser.steps, calibration_frames }
}
