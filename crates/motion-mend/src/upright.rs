//! Which of the six axes is up.
//!
//! Up is where the body points while a foot is at rest. That alone would stand a sleeper on their feet, so each axis is
//! also scored by whether it has a floor: a level that the lowest joint keeps to, most likely at zero. Lengths are in
//! leg lengths.

use anim_math::rest::{Instant, RestTest};
use anim_math::{Side, Vec3, filter, normalize_or};
use anim_scene::{Motion, Skeleton};
use muscle_space::{Bone, BoneMap};

const MOST_MOMENTS: usize = 256;
/// In leg lengths a second. A foot this fast counts half as much as one at rest.
const RESTING: RestTest = RestTest { slower_than: 0.4, over_s: 0.1 };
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
/// The mean cosine to an axis of a body that stands along it, and of the trunk of one that sits.
const STANDING: f32 = 0.8;
const SITTING: f32 = 0.5;
/// The share of the time that the lowest joint keeps to a level that is a floor.
const MOSTLY_LEVEL: f32 = 0.7;
/// An axis that wins by less is a guess.
const SURE_MARGIN: f32 = 0.15;

/// What is known beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UpSettings {
    /// The axis that the file or its rest pose suggests. It wins where the motion says little.
    pub presumed: Vec3,
    /// How much it takes to overturn it.
    pub belief: Belief,
}

/// What speaks for the presumed axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Belief {
    /// A convention, or the rest pose. It holds for a body that stands or sits on a floor at zero.
    #[default]
    Suggested,
    /// The file. It holds unless the body walks along another axis, or stands on a floor that only another has.
    Stated,
    /// An animator's file. Lying, flying and swimming are all meant, so it holds unless the body walks along another.
    Authored,
}

impl Default for UpSettings {
    fn default() -> Self {
        Self { presumed: Vec3::y(), belief: Belief::default() }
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
struct Sample {
    /// The body's joints, without fingers.
    points: Vec<Vec3>,
    /// Between the wrists, and between the shoulders.
    arms: [Vec3; 2],
    /// Between the ankles.
    feet: Vec3,
    /// From the slower foot, and from between the hips, to between the shoulders.
    bearing: Vec3,
    trunk: Vec3,
    /// Of the slower foot and of the faster.
    speeds: [f32; 2],
}

/// Finds the up axis of a motion. Without two legs and two arms among `bones`, it is the presumed one.
pub fn find_up(skeleton: &Skeleton, bones: &BoneMap, motion: &Motion, settings: &UpSettings) -> Up {
    let Some(moments) = moments(skeleton, bones, motion) else { return Up { axis: settings.presumed, rival: None } };
    let weight = |moment: &Sample| (1.0 + (moment.speeds[0] / RESTING.slower_than).powi(2)).recip();
    let bearing = moments.iter().map(|moment| moment.bearing * weight(moment)).sum::<Vec3>()
        / moments.iter().map(weight).sum::<f32>().max(1e-9);
    let is_step = |moment: &Sample| moment.speeds[0] < RESTING.slower_than && moment.speeds[1] > SWINGING_SPEED;
    let walking = (share(moments.iter().map(is_step)) / WALKING_SHARE).min(1.0);

    let score = |axis: Vec3| {
        let Footing { on_level, is_at_zero, propped, on_all_fours } = Footing::along(axis, &moments);
        let floor = if is_at_zero { ON_ZERO_SCORE + PROPPED_SCORE * propped } else { PROPPED_SCORE * on_all_fours };
        bearing.dot(&axis).max(0.0) * (1.0 + WALKING_SCORE * walking)
            + on_level * (LEVEL_SCORE + floor)
            + PRESUMED_SCORE * f32::from(axis.dot(&settings.presumed) > 0.9)
    };
    let mut axes =
        [Vec3::y(), Vec3::z(), Vec3::x(), -Vec3::y(), -Vec3::z(), -Vec3::x()].map(|axis| (score(axis), axis));
    axes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, axis), (second, rival), ..] = axes;
    let has_floor = |axis: Vec3| {
        let footing = Footing::along(axis, &moments);
        footing.is_at_zero && footing.on_level > MOSTLY_LEVEL
    };
    let trunk = moments.iter().map(|moment| moment.trunk).sum::<Vec3>() / moments.len() as f32;
    let stands = bearing.dot(&axis) > STANDING;
    let is_overturned = match settings.belief {
        Belief::Suggested => !(has_floor(settings.presumed) && trunk.dot(&settings.presumed) > SITTING),
        Belief::Stated => stands && (walking > 0.5 || has_floor(axis) && !has_floor(settings.presumed)),
        Belief::Authored => stands && walking > 0.5 && has_floor(axis),
    };
    if !is_overturned {
        return Up { axis: settings.presumed, rival: None };
    }
    Up { axis, rival: (best - second < SURE_MARGIN).then_some(rival) }
}

/// How well one axis gives the body a floor. The values are shares of the time.
struct Footing {
    /// The lowest joint keeps to one level.
    on_level: f32,
    is_at_zero: bool,
    /// The hands are on that level, under the shoulders.
    propped: f32,
    /// So are the feet.
    on_all_fours: f32,
}

impl Footing {
    fn along(axis: Vec3, moments: &[Sample]) -> Self {
        let lowest = |moment: &Sample| moment.points.iter().map(|point| point.dot(&axis)).fold(f32::MAX, f32::min);
        let lowest: Vec<f32> = moments.iter().map(lowest).collect();
        let level = filter::percentile(lowest.iter().copied(), 0.3).unwrap_or(0.0);
        let is_propped = |moment: &Sample| {
            let [wrists, shoulders] = moment.arms.map(|point| point.dot(&axis));
            (wrists - level).abs() < LEVEL_BAND && shoulders - wrists > PROPPED_HEIGHT
        };
        let has_feet_down = |moment: &Sample| moment.feet.dot(&axis) - level < 2.0 * LEVEL_BAND;
        Self {
            on_level: share(lowest.iter().map(|height| (height - level).abs() < LEVEL_BAND)),
            is_at_zero: ON_ZERO.contains(&level),
            propped: share(moments.iter().map(is_propped)),
            on_all_fours: share(moments.iter().map(|moment| is_propped(moment) && has_feet_down(moment))),
        }
    }
}

fn share(flags: impl Iterator<Item = bool>) -> f32 {
    filter::mean(flags.map(f32::from)).unwrap_or(0.0)
}

fn moments(skeleton: &Skeleton, bones: &BoneMap, motion: &Motion) -> Option<Vec<Sample>> {
    let joint = |bone: Bone| bones[bone].filter(|&joint| joint < skeleton.joints().len());
    let pair = |left: Bone| Some([joint(left)?, joint(left.on(Side::Right))?]);
    let [hips, knees, ankles, shoulders] =
        [pair(Bone::LeftUpperLeg)?, pair(Bone::LeftLowerLeg)?, pair(Bone::LeftFoot)?, pair(Bone::LeftUpperArm)?];
    let wrists = pair(Bone::LeftHand)?;
    let body: Vec<usize> = Bone::ALL.into_iter().filter(|bone| !bone.is_finger()).filter_map(joint).collect();
    let positions = |frame: usize| -> Vec<Vec3> {
        skeleton.world_pose(&motion.local_pose(skeleton, frame)).iter().map(|joint| joint.translation).collect()
    };
    let last = motion.frame_count() - 1;
    let pose = positions(last);
    let leg_length = (pose[knees[0]] - pose[hips[0]]).norm() + (pose[ankles[0]] - pose[knees[0]]).norm();
    let moment = |frame: usize| {
        let at = Instant { index: frame, count: last + 1, step_s: motion.rate().step_s() as f32 };
        let now = positions(frame);
        let mut feet =
            ankles.map(|ankle| (RESTING.speed(at, |frame| positions(frame)[ankle] / leg_length), now[ankle]));
        feet.sort_by(|a, b| a.0.total_cmp(&b.0));
        let middle = |[left, right]: [usize; 2]| (now[left] + now[right]) / (2.0 * leg_length);
        Sample {
            points: body.iter().map(|&joint| now[joint] / leg_length).collect(),
            arms: [wrists, shoulders].map(middle),
            feet: middle(ankles),
            trunk: normalize_or(middle(shoulders) - middle(hips), Vec3::zeros()),
            bearing: normalize_or((now[shoulders[0]] + now[shoulders[1]]) / 2.0 - feet[0].1, Vec3::zeros()),
            speeds: feet.map(|(speed, _)| speed),
        }
    };
    // The first frame may be for calibration.
    let frames = (last.min(1)..=last).step_by(motion.frame_count().div_ceil(MOST_MOMENTS));
    leg_length.is_normal().then(|| frames.map(moment).collect())
}
