//! Travel and height for a root that never moves. Lengths are for 0.85 m legs.

use anim_math::nalgebra::Vector4;
use anim_math::{FrameRate, Rigid, Side, Vec3, filter, horizontal};
use anim_scene::Motion;
use contact_detect::{Feet, Foot, Part};
use muscle_space::kernels::each_frame_of_legs;
use muscle_space::{Bone, Rig};

use crate::carry::carried;
use crate::{Mended, When};

/// Hips that stay within this never move. Those of an in-place clip from a game still rise and fall.
const STILL_M: f32 = 0.002;
/// Less travel and height than this is not worth a change.
const LEAST_MOVE_M: f32 = 0.03;
/// Feet that are mostly less far under the hips bear no weight.
const STANDING_M: f32 = 0.5;
const GRAVITY_M_S2: f32 = 9.81;
/// A body has only left the ground if it gets this high above where its feet would put it.
const LEAST_FLIGHT_M: f32 = 0.04;
/// Weight passes from one foot to the other over about this time, and a velocity is carried through a flight over that.
const HANDING_OVER_S: f32 = 0.04;
const COASTING_S: f32 = 0.25;

/// What was recovered, at human size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Travelled {
    /// The length of the way over the ground.
    pub way_m: f32,
    /// How far the hips rise and fall.
    pub rise_m: f32,
}

/// Moves a body whose hips never move, so that its planted feet stay on a floor at y = 0. With [`When::Always`], it
/// replaces whatever travel and height the motion has.
pub fn recover_travel(rig: &Rig, motion: &Motion, when: When) -> Mended<Travelled> {
    motion.check_skeleton(rig.skeleton())?;
    // A cycle is meant to play in place.
    let may_be_held = || rig.cycle_of(motion).is_none() && hips_are_still(rig, motion);
    if motion.frame_count() < 3 || !(when == When::Always || when == When::Needed && may_be_held()) {
        return Ok(None);
    }
    let (rate, mut hips, mut feet) = (motion.rate(), Vec::new(), <[Foot; 2]>::default());
    each_frame_of_legs(rig, motion, |_, posture| {
        hips.push(posture.position(Bone::Hips));
        for side in Side::BOTH {
            feet[side.index()].push(
                rig.contact_points(posture, side).map(|point| (point - posture.position(Bone::Hips)) / rig.size()),
            );
        }
    });
    let heights = heights(&feet, rate);
    for track in feet.iter_mut().flat_map(|foot| [&mut foot.toe, &mut foot.heel]) {
        track.iter_mut().zip(&heights).for_each(|(point, height)| point.y += height);
    }
    let steps = steps(&Feet::new(feet, rate, anim_math::HUMAN_LEG_M)?);
    let mut place = horizontal(hips[0]) / rig.size();
    let go_on = |(step, height): (&Vec3, &f32)| {
        place += step;
        place + Vec3::y() * *height
    };
    let path: Vec<Vec3> = steps.iter().zip(&heights).map(go_on).collect();

    let [low, usual, high] =
        [0.0, 0.5, 1.0].map(|share| filter::percentile(heights.iter().copied(), share).unwrap_or(0.0));
    let is_plain = usual > STANDING_M && path.iter().any(|place| (place - path[0]).norm() > LEAST_MOVE_M);
    if !(is_plain || when == When::Always) {
        return Ok(None);
    }
    let carry = |frame: usize| Rigid { position: path[frame] * rig.size() - hips[frame], ..Rigid::default() };
    Ok(Some((
        carried(rig, motion, carry)?,
        Travelled { way_m: steps.iter().map(Vec3::norm).sum(), rise_m: high - low },
    )))
}

fn hips_are_still(rig: &Rig, motion: &Motion) -> bool {
    let mut hips = Vec::new();
    each_frame_of_legs(rig, motion, |_, posture| hips.push(posture.position(Bone::Hips)));
    hips.iter().all(|place| (place - hips[0]).norm() < STILL_M * rig.size())
}

/// The hips' height that puts the lowest point on the floor, but where the body would have to outrun a free fall.
fn heights(feet: &[Foot; 2], rate: FrameRate) -> Vec<f32> {
    let depth = |frame: usize| {
        feet.iter().flat_map(|foot| [foot.toe[frame], foot.heel[frame]]).map(|point| -point.y).fold(f32::MIN, f32::max)
    };
    let standing =
        filter::gaussian(&(0..feet[0].toe.len()).map(depth).collect::<Vec<_>>(), rate.frames(HANDING_OVER_S));
    let fall = GRAVITY_M_S2 * (rate.step_s() as f32).powi(2);
    let mut heights = standing.clone();
    for frame in 2..heights.len() {
        heights[frame] = standing[frame].max(2.0 * heights[frame - 1] - heights[frame - 2] - fall);
    }
    let flying: Vec<bool> = heights.iter().zip(&standing).map(|(height, standing)| height > standing).collect();
    for flight in filter::runs(&flying) {
        if flight.clone().all(|frame| heights[frame] - standing[frame] < LEAST_FLIGHT_M) {
            heights[flight.clone()].copy_from_slice(&standing[flight]);
        }
    }
    heights
}

/// How far the body goes over the ground into each frame: as far as its planted feet seem to go back.
fn steps(feet: &Feet) -> Vec<Vec3> {
    let (rate, count) = (feet.rate(), feet.frame_count());
    let (contacts, mut sums) =
        (contact_detect::detect(feet, &Default::default()), vec![Vector4::<f32>::zeros(); count]);
    for (side, part) in Side::BOTH.into_iter().flat_map(|side| [(side, Part::Toes), (side, Part::Heel)]) {
        let (track, planted) = (feet.track(side, part), contacts.flags(side, part, rate, count));
        for frame in (1..count).filter(|&frame| planted[frame] && planted[frame - 1]) {
            sums[frame] += horizontal(track[frame - 1] - track[frame]).push(1.0);
        }
    }
    let (near, wide) =
        (filter::gaussian(&sums, rate.frames(HANDING_OVER_S)), filter::gaussian(&sums, rate.frames(COASTING_S)));
    near.into_iter().zip(wide).map(|(near, wide)| near + wide * 0.02).map(|sum| sum.xyz() / sum.w.max(1e-12)).collect()
}
