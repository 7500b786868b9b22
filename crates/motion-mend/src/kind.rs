//! Whether a skeleton's motion was keyed or captured.
//!
//! No one sign settles it: a filtered capture is smooth, and a keyed shiver is not. So the signs vote.

use anim_math::{Quat, Vec3, filter, rotation};
use anim_scene::{JointKind, Motion, Scene, Skeleton, SourceKind};

use crate::steady::noise;

/// A file with this many votes is authored.
const AUTHORED_VOTES: i32 = 2;
/// Tremor is compared at one rate, since a fast capture is smooth from frame to frame.
const TREMOR_STEP_S: f32 = 1.0 / 30.0;
/// The typical joint's tremor, in radians: that of plain curves, of busy keys, and of a raw capture.
const EXACT_TREMOR: f32 = 1e-5;
const SMOOTH_TREMOR: f32 = 1.5e-4;
const RAW_TREMOR: f32 = 1e-3;
/// A joint that turns by less than this is not animated, and two poses this near are the same.
const LEAST_TURN: f32 = 0.005;
/// No take is shorter than the first, and few are shorter than the second.
const SHORTEST_TAKE_S: f64 = 1.0;
const SHORT_TAKE_S: f64 = 2.0;
/// A longer take that closes may be a capture that was padded with a T-pose at each end.
const LONGEST_LOOP_S: f64 = 15.0;
/// In skeleton heights over `PIN_STEP_S`: a pinned joint moves less than the first, and its parent more than the second.
const PINNED: f32 = 2e-5;
const UNPINNED: f32 = 2e-3;
const PIN_STEP_S: f32 = 0.1;
/// The share of the time for which a planted foot is pinned, at least.
const PINNED_SHARE: f32 = 0.15;
const MOST_MOMENTS: usize = 100;

/// The kind of a file that has `clip_count` animations, of which `motions` are some or all. It is never
/// [estimated](SourceKind::Estimated), which only a file's format tells.
pub fn source_kind(scene: &Scene, motions: &[&Motion], clip_count: usize) -> SourceKind {
    let motions = || motions.iter().copied().filter(|motion| motion.check_skeleton(&scene.skeleton).is_ok());
    let count_of = |has_sign: &dyn Fn(&Motion) -> bool| motions().filter(|motion| has_sign(motion)).count();
    let mostly = |has_sign: &dyn Fn(&Motion) -> bool| 2 * count_of(has_sign) >= motions().count();
    // No performer ends in exactly the pose in which they began.
    if mostly(&|motion| closes(motion) && motion.duration_s() < LONGEST_LOOP_S)
        || mostly(&|motion| motion.duration_s() < SHORTEST_TAKE_S)
    {
        return SourceKind::Authored;
    }
    let tremor = filter::median(motions().filter_map(tremor));
    let is_pinned = mostly(&|motion| has_pinned_joint(&scene.skeleton, motion));
    let votes = [
        (1, tremor.is_some_and(|tremor| tremor < SMOOTH_TREMOR)),
        (1, tremor.is_some_and(|tremor| tremor < EXACT_TREMOR)),
        (1, is_pinned),
        (1, count_of(&closes) > 0),
        (1, mostly(&|motion| motion.duration_s() < SHORT_TAKE_S)),
        (1, clip_count > 1),
        (1, is_modelled(scene)),
        // A sensor's noise would shake the feet too.
        (-2, tremor.is_some_and(|tremor| tremor > RAW_TREMOR) && !is_pinned),
    ];
    let total: i32 = votes.into_iter().filter(|(_, holds)| *holds).map(|(vote, _)| vote).sum();
    if total >= AUTHORED_VOTES { SourceKind::Authored } else { SourceKind::Captured }
}

/// The rotations of each joint that turns. The first frame may be a T-pose, so it doesn't count.
fn turning(motion: &Motion) -> impl Iterator<Item = &[Quat]> {
    let turns = |rotations: &&[Quat]| {
        let some = rotations.iter().skip(1).step_by(rotations.len() / MOST_MOMENTS + 1);
        some.into_iter().any(|&other| rotation::angle_between(other, rotations[1]) > LEAST_TURN)
    };
    motion.tracks().iter().map(|track| &track.rotations[..]).filter(turns)
}

fn closes(motion: &Motion) -> bool {
    let meets = |rotations: &[Quat]| rotation::angle_between(rotations[0], rotations[rotations.len() - 1]) < LEAST_TURN;
    let (met, all) = turning(motion).fold((0, 0), |(met, all), own| (met + usize::from(meets(own)), all + 1));
    // The root of a loop may turn.
    all > 0 && 10 * met >= 9 * all
}

/// `None` if nothing turns for long enough to show one.
fn tremor(motion: &Motion) -> Option<f32> {
    const MOST_SAMPLES: usize = 600;
    let of_joint = |rotations: &[Quat]| {
        let mut last = rotations[1];
        let some = rotations[1..].iter().step_by(motion.rate().whole_frames(TREMOR_STEP_S)).take(MOST_SAMPLES);
        let aligned = some.map(|&next| {
            last = rotation::nearest_sign(next, last);
            last.coords * 2.0
        });
        noise::of_track(&Vec::from_iter(aligned))
    };
    filter::median(turning(motion).filter_map(of_joint))
}

/// Whether a joint stays dead still while those above it move, as only IK holds a foot.
fn has_pinned_joint(skeleton: &Skeleton, motion: &Motion) -> bool {
    let step = motion.rate().whole_frames(PIN_STEP_S);
    let positions = |frame: usize| positions(skeleton, &motion.local_pose(skeleton, frame));
    let frames = (0..motion.frame_count().saturating_sub(step)).step_by(motion.frame_count() / MOST_MOMENTS + 1);
    let rest = self::positions(skeleton, skeleton.rest_pose());
    let height =
        (0..3).map(|axis| extent(&rest, Vec3::ith(axis, 1.0))).map(|(low, high)| high - low).fold(0.0, f32::max);
    let mut counts = vec![0; rest.len()];
    for frame in frames.clone() {
        let (now, next) = (positions(frame), positions(frame + step));
        let moved = |joint: usize| (next[joint] - now[joint]).norm() / height;
        for (joint, count) in counts.iter_mut().enumerate() {
            *count +=
                usize::from(moved(joint) < PINNED && skeleton.ancestors(joint).any(|above| moved(above) > UNPINNED));
        }
    }
    counts.into_iter().any(|count| count as f32 > PINNED_SHARE * frames.len() as f32)
}

/// Whether a character was made for it: it has a skin or a bone map, or its rest pose stands on the stated floor.
fn is_modelled(scene: &Scene) -> bool {
    /// In heights, from a toe joint just under the floor to an ankle above it.
    const ON_FLOOR: std::ops::Range<f32> = -0.01..0.06;
    let rests_on_floor = |up: Vec3| {
        let rest = positions(&scene.skeleton, scene.skeleton.rest_pose());
        let joints = rest.into_iter().zip(scene.skeleton.joints()).filter(|(_, joint)| joint.kind == JointKind::Joint);
        let (low, high) = extent(&Vec::from_iter(joints.map(|(position, _)| position)), up);
        ON_FLOOR.contains(&(low / high))
    };
    !scene.meshes.is_empty() || !scene.bone_hints.is_empty() || scene.up.is_some_and(rests_on_floor)
}

fn positions(skeleton: &Skeleton, pose: &[anim_math::Transform]) -> Vec<Vec3> {
    skeleton.world_pose(pose).iter().map(|joint| joint.translation).collect()
}

/// The least and the greatest of `points` along `axis`.
fn extent(points: &[Vec3], axis: Vec3) -> (f32, f32) {
    points
        .iter()
        .map(|point| point.dot(&axis))
        .fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
}
