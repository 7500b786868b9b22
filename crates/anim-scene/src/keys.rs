//! Which frames of a motion must be kept as keys, for a player that interpolates between them.

use anim_math::{Quat, Transform, Vec3, rotation};

use crate::{Motion, Skeleton};

/// A point this far from each joint stands in for the skin, at human size.
const SKIN_M: f32 = 0.03;
/// What it takes a file to declare a list of key times. Whole tracks share one, so thinning must save more than this.
const OWN_TIMES_BYTES: usize = 240;
/// It keeps the search linear.
const LONGEST_GAP: usize = 256;

/// The frames that are kept of each joint's translation, rotation and scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    frames: Vec<[Vec<usize>; 3]>,
    error_m: f32,
}

impl Keys {
    /// Few keys with which no joint, and no point 3 cm from one, strays by more than `tolerance_m`. `to_metres` takes
    /// the skeleton to the size at which that is meant.
    ///
    /// The first track that moves keeps every frame, so that readers still see the motion's rate.
    pub fn thin(skeleton: &Skeleton, motion: &Motion, to_metres: Transform, tolerance_m: f32) -> Self {
        let mut world = skeleton.rest_pose().to_vec();
        skeleton.local_to_world(to_metres, &mut world);
        let mut reaches = vec![SKIN_M; world.len()];
        for (joint, parent) in (0..world.len()).rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
            reaches[parent] =
                reaches[parent].max(reaches[joint] + (world[joint].translation - world[parent].translation).norm());
        }
        let within = |allowed_m: f32| {
            let tracks = motion.tracks().iter().take(world.len()).enumerate().map(|(joint, track)| {
                let (unit_m, reach_m) =
                    (skeleton.parent(joint).map_or(to_metres, |parent| world[parent]).scale.amax(), reaches[joint]);
                [
                    thinned(&track.translations, lerp, |a, b| (a - b).norm() * unit_m <= allowed_m),
                    thinned(&track.rotations, rotation::slerp, |a, b| {
                        2.0 * (a.inverse() * b).imag().norm() * reach_m <= allowed_m
                    }),
                    thinned(&track.scales, lerp, |a, b| (a - b).amax() * reach_m <= allowed_m * b.amax()),
                ]
            });
            let mut keys = Self { frames: tracks.collect(), error_m: 0.0 };
            if let Some(first) = keys.frames.iter_mut().flatten().find(|frames| frames.len() > 1) {
                *first = (0..motion.frame_count()).collect();
            }
            keys.error_m = keys.measure(skeleton, motion, to_metres);
            keys
        };
        // Errors add up along a chain, by an amount that only trying shows.
        let mut keys = within(tolerance_m * 0.9);
        for share in [0.7, 0.5, 0.35, 0.25, 0.15, 0.08, 0.02, -1.0] {
            if keys.error_m > tolerance_m {
                keys = within(tolerance_m.max(1e-9) * share);
            }
        }
        keys
    }

    /// The kept frames of a joint's translation, rotation and scale. A part that never changes has one or none.
    pub fn of(&self, joint: usize) -> Option<&[Vec<usize>; 3]> {
        self.frames.get(joint)
    }

    /// How many keys there are.
    pub fn count(&self) -> usize {
        self.frames.iter().flatten().map(Vec::len).sum()
    }

    /// The furthest that anything strays.
    pub fn error_m(&self) -> f32 {
        self.error_m
    }

    fn measure(&self, skeleton: &Skeleton, motion: &Motion, to_metres: Transform) -> f32 {
        let (mut exact, mut thin, mut worst) = (skeleton.rest_pose().to_vec(), skeleton.rest_pose().to_vec(), 0.0f32);
        for frame in 0..motion.frame_count() {
            motion.write_local_pose(skeleton, frame, &mut exact);
            thin.copy_from_slice(&exact);
            for ((out, track), [translations, rotations, scales]) in
                thin.iter_mut().zip(motion.tracks()).zip(&self.frames)
            {
                out.translation = between(&track.translations, translations, frame, lerp).unwrap_or(out.translation);
                out.rotation = between(&track.rotations, rotations, frame, rotation::slerp).unwrap_or(out.rotation);
                out.scale = between(&track.scales, scales, frame, lerp).unwrap_or(out.scale);
            }
            skeleton.local_to_world(to_metres, &mut exact);
            skeleton.local_to_world(to_metres, &mut thin);
            let turned = |a: Quat, b: Quat| 2.0 * (a.inverse() * b).imag().norm() * SKIN_M;
            let strays = exact
                .iter()
                .zip(&thin)
                .map(|(a, b)| (a.translation - b.translation).norm() + turned(a.rotation, b.rotation));
            worst = strays.fold(worst, f32::max);
        }
        worst
    }
}

fn lerp(from: Vec3, to: Vec3, weight: f32) -> Vec3 {
    from + (to - from) * weight
}

/// The value at a frame that is not a key.
fn between<T: Copy>(values: &[T], keys: &[usize], frame: usize, blend: fn(T, T, f32) -> T) -> Option<T> {
    let next = keys.binary_search(&frame).err()?;
    let (&from, &to) = (keys.get(next.checked_sub(1)?)?, keys.get(next)?);
    Some(blend(values[from], values[to], (frame - from) as f32 / (to - from) as f32))
}

/// From each key, goes as far as the values between stay near.
fn thinned<T: Copy>(values: &[T], blend: fn(T, T, f32) -> T, is_near: impl Fn(T, T) -> bool) -> Vec<usize> {
    let mut keys: Vec<usize> = (0..values.len().min(1)).collect();
    while let Some(&from) = keys.last().filter(|&&from| from + 1 < values.len()) {
        let holds = |gap: usize| {
            gap <= LONGEST_GAP
                && from + gap < values.len()
                && (1..gap).all(|step| {
                    is_near(blend(values[from], values[from + gap], step as f32 / gap as f32), values[from + step])
                })
        };
        let mut gap = 1;
        while holds(2 * gap) {
            gap *= 2;
        }
        for step in (0..gap.ilog2()).rev().map(|power| 1 << power) {
            gap += if holds(gap + step) { step } else { 0 };
        }
        keys.push(from + gap);
    }
    let saved_bytes = (values.len() - keys.len()) * size_of::<T>();
    if saved_bytes > OWN_TIMES_BYTES + keys.len() * size_of::<f32>() { keys } else { (0..values.len()).collect() }
}
