//! A floor that is tilted by its camera, or drifts with its suit. Lengths are for 0.85 m legs.

mod drift;
mod tilt;

use anim_math::rest::{Instant, RestTest};
use anim_math::{Rigid, Side, Vec3, filter, normalize_or, rotation};
use anim_scene::{Motion, Profile, Repair};
use muscle_space::{Bone, Posture, Rig};

use crate::carry::carried;
use crate::{Mended, When};

const SAMPLING_HZ: f32 = 15.0;
const RESTING: RestTest = RestTest { slower_than: 0.3, over_s: 2.0 / SAMPLING_HZ };
/// A stance is cut into pieces of about this time, so that a long one shows its drift.
const PIECE_S: f32 = 0.5;
const FEWEST_SAMPLES: usize = 3;
/// A foot that is this far above the other may be held in the air.
const LIFTED_M: f32 = 0.2;
/// The foot of a body with lower hips than these may lie any way, and shows no floor.
const STANDING_M: f32 = 0.6;

/// What levelling took out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Levelled {
    /// How far the floor wandered up and down, at human size.
    pub drift_m: Option<f32>,
    /// The angle by which the world was turned.
    pub tilt: Option<f32>,
}

/// One look at the body.
struct Sample {
    time_s: f32,
    /// The toes and the heel of each foot.
    feet: [[Vec3; 2]; 2],
    hips: Vec3,
    /// The way that the trunk points, which is up in the T-pose.
    trunk: Vec3,
    centre_of_mass: Vec3,
}

/// A short time for which one foot's toes rest.
struct Piece {
    time_s: f32,
    place: Vec3,
    rising_m_s: f32,
}

/// Takes a slow drift in height out of a motion, and then a tilt of its whole world. Real stairs and ramps stay: a
/// foot on them doesn't rise while it rests, and the body above them is still upright.
pub fn level(rig: &Rig, motion: &Motion, profile: Profile) -> Mended<Levelled> {
    let when = profile.when(Repair::Level);
    motion.check_skeleton(rig.skeleton())?;
    if when == When::Never {
        return Ok(None);
    }
    let mut samples = sample(rig, motion);
    let drift = drift::find(&pieces(&samples), when);
    let risen_m = |time_s: f32| drift.as_ref().map_or(0.0, |drift| drift.at(time_s));
    for Sample { time_s, feet, hips, centre_of_mass, .. } in &mut samples {
        feet.as_flattened_mut().iter_mut().chain([hips, centre_of_mass]).for_each(|point| point.y -= risen_m(*time_s));
    }
    let tilt = tilt::find(&samples, &pieces(&samples), profile);
    let done = Levelled {
        drift_m: drift.as_ref().map(drift::Drift::range_m),
        tilt: tilt.map(|tilt| rotation::angle(tilt.rotation)),
    };
    if done == Levelled::default() {
        return Ok(None);
    }
    let carry = |frame| {
        let lowered = Rigid { position: Vec3::y() * -risen_m(motion.rate().time_s(frame) as f32), ..Rigid::default() };
        let carry = tilt.unwrap_or_default() * lowered;
        Rigid { position: carry.position * rig.size(), ..carry }
    };
    Ok(Some((carried(rig, motion, carry)?, done)))
}

fn sample(rig: &Rig, motion: &Motion) -> Vec<Sample> {
    let (mut pose, mut posture) = (rig.skeleton().rest_pose().to_vec(), Posture::default());
    let line = |posture: &Posture| {
        let middle = |left: Bone| posture.position(left) + posture.position(left.mirrored());
        normalize_or(middle(Bone::LeftUpperArm) - middle(Bone::LeftUpperLeg), Vec3::y())
    };
    let to_upright = rotation::arc(line(rig.stance()), Vec3::y());
    let trunk = |posture: &Posture| {
        let hips = posture.turn(Bone::Hips);
        hips * to_upright * hips.inverse() * line(posture)
    };
    let sample = |frame| {
        motion.write_local_pose(rig.skeleton(), frame, &mut pose);
        rig.read_pose(&mut pose, &mut posture);
        Sample {
            time_s: motion.rate().time_s(frame) as f32,
            feet: Side::BOTH.map(|side| rig.contact_points(&posture, side).map(|point| point / rig.size())),
            hips: posture.position(Bone::Hips) / rig.size(),
            trunk: trunk(&posture),
            centre_of_mass: rig.centre_of_mass(&posture) / rig.size(),
        }
    };
    (0..motion.frame_count()).step_by(motion.rate().whole_frames(SAMPLING_HZ.recip())).map(sample).collect()
}

/// Whether the toes, or with `part` 1 the heel, of a foot rest under a standing body in a sample.
fn rests(samples: &[Sample], index: usize, side: usize, part: usize) -> bool {
    let Some(second) = samples.get(1) else { return false };
    let (at, feet) = (Instant { index, count: samples.len(), step_s: second.time_s }, &samples[index].feet);
    RESTING.weight(at, |index| samples[index].feet[side][part]) > 0.5
        && feet[side][0].y < (feet[1 - side][0].y + LIFTED_M).min(samples[index].hips.y - STANDING_M)
}

/// In order of time.
fn pieces(samples: &[Sample]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for side in 0..2 {
        let resting: Vec<bool> = (0..samples.len()).map(|index| rests(samples, index, side, 0)).collect();
        for stance in filter::runs(&resting).map(|run| &samples[run]) {
            let count = ((stance[stance.len() - 1].time_s - stance[0].time_s) / PIECE_S).round().max(1.0) as usize;
            for piece in stance.chunks(stance.len().div_ceil(count)).filter(|piece| piece.len() >= FEWEST_SAMPLES) {
                let toes = |sample: &Sample| sample.feet[side][0];
                let rising = piece
                    .windows(2)
                    .map(|pair| (toes(&pair[1]).y - toes(&pair[0]).y) / (pair[1].time_s - pair[0].time_s));
                pieces.push(Piece {
                    time_s: (piece[0].time_s + piece[piece.len() - 1].time_s) / 2.0,
                    place: piece.iter().map(toes).sum::<Vec3>() / piece.len() as f32,
                    rising_m_s: filter::median(rising).unwrap_or(0.0),
                });
            }
        }
    }
    pieces.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    pieces
}
