use anim_math::{FrameRate, Quat, Transform, Vec3, rotation};

use crate::{SceneError, Skeleton};

/// The local transform of one joint over time.
///
/// Each part has one value for each frame, or one value for all of them, or none where the joint keeps its rest value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// In the parent's space.
    pub translations: Vec<Vec3>,
    /// In the parent's space.
    pub rotations: Vec<Quat>,
    /// Along the joint's own axes.
    pub scales: Vec<Vec3>,
}

impl Track {
    /// The joint's transform in `frame`.
    #[inline]
    pub fn at(&self, frame: usize, rest: &Transform) -> Transform {
        fn value<T: Copy>(values: &[T], frame: usize, rest: T) -> T {
            values.get(frame).or(values.last()).copied().unwrap_or(rest)
        }
        Transform {
            translation: value(&self.translations, frame, rest.translation),
            rotation: value(&self.rotations, frame, rest.rotation),
            scale: value(&self.scales, frame, rest.scale),
        }
    }

    /// Adds the next of `count` frames. A part takes no memory until it first leaves the value that it began with.
    #[inline]
    fn record(&mut self, (frame, count): (usize, usize), transform: &Transform, rest: &Transform) {
        #[inline]
        fn push<T: Copy>(
            values: &mut Vec<T>,
            (frame, count): (usize, usize),
            value: T,
            rest: T,
            same: impl Fn(&T, &T) -> bool,
        ) {
            if values.len() > 1 {
                return values.push(value);
            }
            let held = values.last().copied().unwrap_or(rest);
            if !same(&value, &held) {
                values.reserve_exact(if frame == 0 { 1 } else { count - values.len() });
                values.resize(frame, held);
                values.push(value);
            }
        }
        push(&mut self.translations, (frame, count), transform.translation, rest.translation, Vec3::eq);
        push(&mut self.rotations, (frame, count), transform.rotation, rest.rotation, |a, b| a.coords == b.coords);
        push(&mut self.scales, (frame, count), transform.scale, rest.scale, Vec3::eq);
    }

    /// Changes one of `count` frames. A part with one value, or none, stays so until it is given another.
    #[inline]
    fn set(&mut self, (frame, count): (usize, usize), transform: &Transform, rest: &Transform) {
        #[inline]
        fn set<T: Copy + PartialEq>(values: &mut Vec<T>, (frame, count): (usize, usize), value: T, rest: T) {
            if values.len() < count {
                let held = values.last().copied().unwrap_or(rest);
                if value == held {
                    return;
                }
                *values = vec![held; count];
            }
            values[frame] = value;
        }
        set(&mut self.translations, (frame, count), transform.translation, rest.translation);
        set(&mut self.rotations, (frame, count), transform.rotation, rest.rotation);
        set(&mut self.scales, (frame, count), transform.scale, rest.scale);
    }

    fn check(&self, joint: usize, frames: usize) -> Result<(), SceneError> {
        let lengths = [self.translations.len(), self.rotations.len(), self.scales.len()];
        if let Some(found) = lengths.into_iter().find(|&length| length > 1 && length != frames) {
            return Err(SceneError::TrackLength { joint, found, frames });
        }
        let bad_vector = |values: &[Vec3]| values.iter().position(|value| !anim_math::is_finite(value));
        let bad_rotation = self.rotations.iter().position(|value| !value.coords.sum().is_finite());
        match bad_vector(&self.translations).or(bad_rotation).or(bad_vector(&self.scales)) {
            Some(frame) => Err(SceneError::TrackNotFinite { joint, frame }),
            None => Ok(()),
        }
    }
}

/// Poses of one skeleton at a fixed rate. It has at least one frame, and every value is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// What the file, or the animation in it, is called.
    pub name: String,
    rate: FrameRate,
    frame_count: usize,
    tracks: Vec<Track>,
}

impl From<Motion> for std::borrow::Cow<'_, Motion> {
    fn from(motion: Motion) -> Self {
        Self::Owned(motion)
    }
}

impl<'a> From<&'a Motion> for std::borrow::Cow<'a, Motion> {
    fn from(motion: &'a Motion) -> Self {
        Self::Borrowed(motion)
    }
}

impl Motion {
    /// More than nine hours at 120 Hz.
    pub const MAX_FRAMES: usize = 4_000_000;
    /// Joints times frames: more than an hour at 120 Hz on a thousand joints.
    pub const MAX_TRANSFORMS: usize = 500_000_000;

    /// A motion with one track for each joint, in the skeleton's order. With no tracks it holds the rest pose.
    pub fn new(
        name: impl Into<String>,
        rate: FrameRate,
        frame_count: usize,
        tracks: Vec<Track>,
    ) -> Result<Self, SceneError> {
        Self::check_size(frame_count, tracks.len())?;
        tracks.iter().enumerate().try_for_each(|(joint, track)| track.check(joint, frame_count))?;
        Ok(Self { name: name.into(), rate, frame_count, tracks })
    }

    /// Records the local poses that `pose_at` writes. It is handed the previous frame's pose, and at first the rest pose.
    pub fn record(
        name: impl Into<String>,
        rate: FrameRate,
        frame_count: usize,
        skeleton: &Skeleton,
        mut pose_at: impl FnMut(usize, &mut [Transform]),
    ) -> Result<Self, SceneError> {
        Self::check_size(frame_count, skeleton.joints().len())?;
        let mut pose = skeleton.rest_pose().to_vec();
        let mut tracks = vec![Track::default(); pose.len()];
        for frame in 0..frame_count {
            pose_at(frame, &mut pose);
            for ((track, transform), rest) in tracks.iter_mut().zip(&pose).zip(skeleton.rest_pose()) {
                track.record((frame, frame_count), transform, rest);
            }
        }
        Self::new(name, rate, frame_count, tracks)
    }

    /// Changes some `joints` where they lie, frame after frame. `change` is handed a local pose that is right for those.
    pub fn edited(
        mut self,
        skeleton: &Skeleton,
        joints: &[usize],
        mut change: impl FnMut(usize, &mut [Transform]),
    ) -> Result<Self, SceneError> {
        let (rest, mut pose, count) = (skeleton.rest_pose(), skeleton.rest_pose().to_vec(), self.frame_count);
        self.tracks.resize(pose.len(), Track::default());
        for frame in 0..count {
            joints.iter().for_each(|&joint| pose[joint] = self.tracks[joint].at(frame, &rest[joint]));
            change(frame, &mut pose);
            joints.iter().for_each(|&joint| self.tracks[joint].set((frame, count), &pose[joint], &rest[joint]));
        }
        joints.iter().try_for_each(|&joint| self.tracks[joint].check(joint, count))?;
        Ok(self)
    }

    /// Whether a motion of this size is within the limits, for a reader to ask before it does the work.
    pub fn check_size(frames: usize, joints: usize) -> Result<(), SceneError> {
        if !(1..=Self::MAX_FRAMES).contains(&frames) {
            Err(SceneError::FrameCount { count: frames })
        } else if frames.saturating_mul(joints) > Self::MAX_TRANSFORMS {
            Err(SceneError::TooLarge { tracks: joints, frames, most: Self::MAX_TRANSFORMS })
        } else {
            Ok(())
        }
    }

    /// Whether so many `keys`, or stored frames, may be sampled at `rate` for `duration_s`. A stray key or a wrong
    /// frame time would otherwise let a small file take all the memory.
    pub fn check_sampling(keys: usize, duration_s: f64, rate: FrameRate) -> Result<(), SceneError> {
        /// Over half an hour at 30 Hz, which any file may have.
        const FREE_FRAMES: usize = 60_000;
        const MOST_FRAMES_FOR_A_KEY: usize = 200;
        let frames = (duration_s * rate.hertz()) as usize;
        if frames > FREE_FRAMES.max(keys.saturating_mul(MOST_FRAMES_FOR_A_KEY)) {
            return Err(SceneError::TooSparse { duration_s, frames, keys });
        }
        Ok(())
    }

    /// Whether it can be a motion of `skeleton`: it has a track for each joint, or none at all.
    pub fn check_skeleton(&self, skeleton: &Skeleton) -> Result<(), SceneError> {
        match (self.tracks.len(), skeleton.joints().len()) {
            (tracks @ 1.., joints) if tracks != joints => Err(SceneError::WrongSkeleton { tracks, joints }),
            _ => Ok(()),
        }
    }

    /// Its frame rate.
    pub fn rate(&self) -> FrameRate {
        self.rate
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// The time from its first frame to its last.
    pub fn duration_s(&self) -> f64 {
        self.rate.time_s(self.frame_count - 1)
    }

    /// One track for each joint.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Writes the local pose of `frame`. Frames past the end give the last one.
    pub fn write_local_pose(&self, skeleton: &Skeleton, frame: usize, pose: &mut [Transform]) {
        for (joint, (out, rest)) in pose.iter_mut().zip(skeleton.rest_pose()).enumerate() {
            *out = self.tracks.get(joint).map_or(*rest, |track| track.at(frame, rest));
        }
    }

    /// The local pose of `frame`, in a new list.
    pub fn local_pose(&self, skeleton: &Skeleton, frame: usize) -> Vec<Transform> {
        let mut pose = skeleton.rest_pose().to_vec();
        self.write_local_pose(skeleton, frame, &mut pose);
        pose
    }

    /// Drops the first `count` frames, but never the last one.
    pub fn drop_leading_frames(&mut self, count: usize) {
        fn cut<T>(values: &mut Vec<T>, count: usize) {
            values.drain(..count.min(values.len().saturating_sub(1)));
        }
        let count = count.min(self.frame_count - 1);
        self.frame_count -= count;
        for track in &mut self.tracks {
            cut(&mut track.translations, count);
            cut(&mut track.rotations, count);
            cut(&mut track.scales, count);
        }
    }

    /// The same frames, played at another rate.
    #[must_use]
    pub fn retimed(self, rate: FrameRate) -> Self {
        Self { rate, ..self }
    }

    /// The same motion at another rate. Its last frame is the one nearest to the end.
    pub fn resampled(&self, skeleton: &Skeleton, rate: FrameRate) -> Result<Self, SceneError> {
        self.check_skeleton(skeleton)?;
        Self::check_sampling(self.frame_count, self.duration_s(), rate)?;
        let frame_count = (self.duration_s() * rate.hertz()).round() as usize + 1;
        let mut next = skeleton.rest_pose().to_vec();
        Self::record(&self.name, rate, frame_count, skeleton, |frame, pose| {
            let at = rate.time_s(frame) * self.rate.hertz();
            self.write_local_pose(skeleton, at as usize, pose);
            self.write_local_pose(skeleton, at as usize + 1, &mut next);
            let weight = at.fract() as f32;
            for (out, next) in pose.iter_mut().zip(&next).filter(|(out, next)| **out != **next) {
                out.translation += (next.translation - out.translation) * weight;
                out.rotation = rotation::slerp(out.rotation, next.rotation, weight);
                out.scale += (next.scale - out.scale) * weight;
            }
        })
    }
}

/// Each morph or expression by its name, with its weight in each frame.
pub type Morphs = std::collections::BTreeMap<String, Vec<f32>>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Joint;

    fn rising(heights: &[f32]) -> (Skeleton, Motion) {
        let skeleton = Skeleton::new(vec![Joint::new("a", None, Transform::default())]).unwrap();
        let pose_at = |frame: usize, pose: &mut [Transform]| pose[0].translation.y = heights[frame];
        let motion = Motion::record("rise", FrameRate::THIRTY, heights.len(), &skeleton, pose_at).unwrap();
        (skeleton, motion)
    }

    #[test]
    fn recording_keeps_every_value_and_stores_only_change() {
        for (heights, stored) in
            [([0.0, 0.0, 0.0], 0), ([2.0, 2.0, 2.0], 1), ([0.0, 1.0, 1.0], 3), ([2.0, 2.0, 0.0], 3)]
        {
            let (skeleton, motion) = rising(&heights);
            assert_eq!(motion.tracks()[0].translations.len(), stored);
            assert_eq!([0, 1, 2].map(|frame| motion.local_pose(&skeleton, frame)[0].translation.y), heights);
        }
    }

    #[test]
    fn resampling_keeps_the_duration() {
        let (skeleton, motion) = rising(&[0.0, 1.0, 3.0]);
        let doubled = motion.resampled(&skeleton, FrameRate::new(60.0).unwrap()).unwrap();
        assert_eq!(doubled.frame_count(), 5);
        assert_eq!(doubled.local_pose(&skeleton, 3)[0].translation.y, 2.0);
    }

    #[test]
    fn a_nan_is_refused_with_its_frame() {
        let track = Track { translations: vec![Vec3::zeros(), Vec3::repeat(f32::NAN)], ..Track::default() };
        let error = Motion::new("bad", FrameRate::THIRTY, 2, vec![track]).unwrap_err();
        assert_eq!(error, SceneError::TrackNotFinite { joint: 0, frame: 1 });
    }
}
