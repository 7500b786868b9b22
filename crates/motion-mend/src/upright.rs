//! Which of the six axes is up.
//!
//! Up is where the body points while a foot is at rest. That alone would stand a sleeper on their feet, so each axis is
//! also scored by whether it has a floor: a level that the lowest joint keeps to, most likely at zero. Lengths are in
//! leg lengths.

use anim_math::{Side, Vec3, filter, normalize_or};
use anim_scene::{Motion, Skeleton};
use muscle_space::{Bone, BoneMap};

const MOST_MOMENTS: usize = 256;
/// Speeds are taken over this long, which evens out a capture's noise.
const SPEED_S: f32 = 0.1;
/// In leg lengths a second. A foot this fast counts half as much as one at rest.
const RESTING_SPEED: f32 = 0.4;
/// A step is one foot at rest while the other is faster than this.
const SWINGING_SPEED: f32 = 1.0;
/// A body that steps in this share of its frames plainly walks.
const WALKING_SHARE: f32 = 0.3;
/// The lowest joint is on its level within this, which allows for a tilted room and a rolling foot.
const LEVEL_BAND: f32 = 0.12;
/// Where the lowest joint of a body on a floor at zero is. Someone who stands at the origin straddles the other axes.
const ON_ZERO: std::ops::Range<f32> = -0.1..0.2;

// Standing still scores 1. A floor at zero together with the presumption outweighs that, so a sleeper stays lying.
const WALKING_SCORE: f32 = 0.8;
const LEVEL_SCORE: f32 = 0.6;
const ON_ZERO_SCORE: f32 = 0.8;
/// For a body that is propped on its hands over that floor, with its shoulders this far above them.
const PROPPED_SCORE: f32 = 0.8;
const PROPPED_HEIGHT: f32 = 0.2;
const PRESUMED_SCORE: f32 = 0.35;
/// With it, only a floor of its own overturns a modeller's word. A swimmer or a flier has none.
const VOUCHED_SCORE: f32 = 1.3;
/// An axis that wins by less is a guess.
const SURE_MARGIN: f32 = 0.15;

/// What is known beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UpSettings {
    /// The axis that the file or its rest pose suggests. It wins where the motion says little.
    pub presumed: Vec3,
    /// Whether a modeller stood the character on that axis, which takes much more to overturn.
    pub is_vouched: bool,
}

impl Default for UpSettings {
    fn default() -> Self {
        Self { presumed: Vec3::y(), is_vouched: false }
    }
}

/// What the motion says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Up {
    /// One of the six directions along the skeleton's own axes.
    pub axis: Vec3,
    /// Another that fits almost as well, if there is one.
    pub rival: Option<Vec3>,
}

/// One frame.
struct Moment {
    /// The body's joints, without fingers.
    points: Vec<Vec3>,
    /// Between the wrists, and between the shoulders.
    arms: [Vec3; 2],
    /// From the slower foot to between the shoulders.
    bearing: Vec3,
    /// Of the slower foot and of the faster.
    speeds: [f32; 2],
}

/// Finds the up axis of a motion. Without two legs and two arms among `bones`, it is the presumed one.
pub fn find_up(skeleton: &Skeleton, bones: &BoneMap, motion: &Motion, settings: &UpSettings) -> Up {
    let Some(moments) = moments(skeleton, bones, motion) else { return Up { axis: settings.presumed, rival: None } };
    let weight = |moment: &Moment| (1.0 + (moment.speeds[0] / RESTING_SPEED).powi(2)).recip();
    let bearing = moments.iter().map(|moment| moment.bearing * weight(moment)).sum::<Vec3>()
        / moments.iter().map(weight).sum::<f32>().max(1e-9);
    let is_step = |moment: &Moment| moment.speeds[0] < RESTING_SPEED && moment.speeds[1] > SWINGING_SPEED;
    let walking = (share(moments.iter().map(is_step)) / WALKING_SHARE).min(1.0);

    let score = |axis: Vec3| {
        let lowest = |moment: &Moment| moment.points.iter().map(|point| point.dot(&axis)).fold(f32::MAX, f32::min);
        let lowest: Vec<f32> = moments.iter().map(lowest).collect();
        let level = filter::percentile(lowest.iter().copied(), 0.3).unwrap_or(0.0);
        let on_level = share(lowest.iter().map(|height| (height - level).abs() < LEVEL_BAND));
        let is_propped = |moment: &Moment| {
            let [wrists, shoulders] = moment.arms.map(|point| point.dot(&axis));
            (wrists - level).abs() < LEVEL_BAND && shoulders - wrists > PROPPED_HEIGHT
        };
        let on_zero = ON_ZERO_SCORE + PROPPED_SCORE * share(moments.iter().map(is_propped));
        let prior = if settings.is_vouched { VOUCHED_SCORE } else { PRESUMED_SCORE };
        bearing.dot(&axis).max(0.0) * (1.0 + WALKING_SCORE * walking)
            + on_level * (LEVEL_SCORE + on_zero * f32::from(ON_ZERO.contains(&level)))
            + prior * f32::from(axis.dot(&settings.presumed) > 0.9)
    };
    let mut axes =
        [Vec3::y(), Vec3::z(), Vec3::x(), -Vec3::y(), -Vec3::z(), -Vec3::x()].map(|axis| (score(axis), axis));
    axes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, axis), (second, rival), ..] = axes;
    Up { axis, rival: (best - second < SURE_MARGIN).then_some(rival) }
}

fn share(flags: impl Iterator<Item = bool>) -> f32 {
    filter::mean(flags.map(f32::from)).unwrap_or(0.0)
}

fn moments(skeleton: &Skeleton, bones: &BoneMap, motion: &Motion) -> Option<Vec<Moment>> {
    let joint = |bone: Bone| bones[bone].filter(|&joint| joint < skeleton.joints().len());
    let pair = |left: Bone| Some([joint(left)?, joint(left.on(Side::Right))?]);
    let [hips, knees, ankles, shoulders] =
        [pair(Bone::LeftUpperLeg)?, pair(Bone::LeftLowerLeg)?, pair(Bone::LeftFoot)?, pair(Bone::LeftUpperArm)?];
    let wrists = pair(Bone::LeftHand)?;
    let body: Vec<usize> = Bone::ALL.into_iter().filter(|bone| !bone.is_finger()).filter_map(joint).collect();
    let positions = |frame: usize| -> Vec<Vec3> {
        skeleton.world_pose(&motion.local_pose(skeleton, frame)).iter().map(|joint| joint.translation).collect()
    };
    let (last, step) = (motion.frame_count() - 1, motion.rate().whole_frames(SPEED_S));
    let pose = positions(last);
    let leg_length = (pose[knees[0]] - pose[hips[0]]).norm() + (pose[ankles[0]] - pose[knees[0]]).norm();
    let moment = |frame: usize| {
        let other = if frame + step <= last { frame + step } else { frame.saturating_sub(step) };
        let (now, then, seconds) = (positions(frame), positions(other), motion.rate().time_s(step) as f32);
        let mut feet = ankles.map(|ankle| ((then[ankle] - now[ankle]).norm() / leg_length / seconds, now[ankle]));
        feet.sort_by(|a, b| a.0.total_cmp(&b.0));
        Moment {
            points: body.iter().map(|&joint| now[joint] / leg_length).collect(),
            arms: [wrists, shoulders].map(|[left, right]| (now[left] + now[right]) / (2.0 * leg_length)),
            bearing: normalize_or((now[shoulders[0]] + now[shoulders[1]]) / 2.0 - feet[0].1, Vec3::zeros()),
            speeds: feet.map(|(speed, _)| speed),
        }
    };
    // The first frame may be for calibration.
    let frames = (last.min(1)..=last).step_by(motion.frame_count().div_ceil(MOST_MOMENTS));
    leg_length.is_normal().then(|| frames.map(moment).collect())
}
