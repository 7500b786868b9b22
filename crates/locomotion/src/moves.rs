//! A set of clips, ready to be searched.

use std::ops::Range;
use std::sync::Arc;

use anim_math::Vec3;
use animator::{Clip, MixTrack};
use clip_format::MuscleClip;
use motion_match::Index;

use crate::features::{self, HERTZ};
use crate::footage::{self, Loop, STILL};
use crate::{Footage, MovesError, Weights, warp};

/// Nothing is cut to that has less than this left to play.
const LAST_MOMENTS_S: f64 = 0.4;
/// Of loops whose velocities differ by less than this share, only the best is kept.
const SAME_GAIT: f32 = 0.12;

/// Captures that steer any character. Cloning it is cheap, so a crowd shares one.
#[derive(Clone)]
pub struct Moves(Arc<Set>);

struct Set {
    clips: Vec<Clip>,
    /// Each clip, and then its mirror image.
    reels: Vec<Reel>,
    index: Index,
    /// The velocities of the loops that travel, mirrored too, in leg lengths a second.
    gaits: Vec<Vec3>,
    /// The reel of each.
    gait_reels: Vec<usize>,
    /// The frame that stands most still.
    first_frame: usize,
}

/// A clip or its mirror image, as frames of the index.
#[derive(Clone, Debug)]
pub(crate) struct Reel {
    pub clip: Clip,
    pub mirror: bool,
    pub looping: bool,
    pub frames: Range<usize>,
}

impl Moves {
    /// The most that a set's clips may last together.
    pub const LONGEST_S: f64 = 4.0 * 3600.0;

    /// A set of this footage, with the usual weights.
    pub fn new(footage: impl IntoIterator<Item = Footage>) -> Result<Self, MovesError> {
        let (mut clips, mut loops, mut kept) = (Vec::new(), Vec::new(), Vec::<Loop>::new());
        for footage in footage {
            clips.extend(footage.parts);
            loops.extend(footage.loops);
        }
        loops.sort_by(|a, b| a.strain.unwrap_or(-1.0).total_cmp(&b.strain.unwrap_or(-1.0)));
        for candidate in loops {
            let either_way = |velocity: Vec3| Vec3::new(velocity.x.abs(), 0.0, velocity.z);
            let is_same = |other: &Loop| {
                let apart = either_way(candidate.velocity) - either_way(other.velocity);
                apart.norm() < (SAME_GAIT * other.velocity.norm()).max(2.0 * STILL)
            };
            // A clip that was given as a loop is in the set in no other form.
            if candidate.strain.is_none() || !kept.iter().any(is_same) {
                kept.push(candidate);
            }
        }
        clips.extend(kept.into_iter().map(|kept| kept.clip));
        Self::of_clips(clips)
    }

    pub(crate) fn of_clips(clips: Vec<MuscleClip>) -> Result<Self, MovesError> {
        if clips.iter().map(MuscleClip::duration_s).sum::<f64>() > Self::LONGEST_S {
            return Err(MovesError::TooLong);
        }
        Self::indexed(clips.into_iter().map(Clip::with_smooth_root).collect::<Result<_, _>>()?, &Weights::default())
    }

    /// The same clips, matched by other weights.
    pub fn with_weights(&self, weights: &Weights) -> Result<Self, MovesError> {
        Self::indexed(self.0.clips.clone(), weights)
    }

    fn indexed(clips: Vec<Clip>, weights: &Weights) -> Result<Self, MovesError> {
        let (mut rows, mut reels, mut gaits, mut gait_reels) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for clip in &clips {
            let (looping, first) = (clip.muscle_clip().info().looping, rows.len());
            let count =
                (((clip.duration_s() - if looping { 0.0 } else { LAST_MOMENTS_S }) * HERTZ).round() as usize).max(1);
            rows.extend(features::of_clip(clip, count));
            rows.extend_from_within(first..);
            rows[first + count..].iter_mut().for_each(|row| *row = features::mirrored(*row));
            for (mirror, start) in [(false, first), (true, first + count)] {
                reels.push(Reel { clip: clip.clone(), mirror, looping, frames: start..start + count });
            }
            let velocity = footage::velocity(clip);
            if looping && velocity.norm() > STILL {
                gaits.extend([velocity, Vec3::new(-velocity.x, 0.0, velocity.z)]);
                gait_reels.extend([reels.len() - 2, reels.len() - 1]);
            }
        }
        if rows.is_empty() {
            return Err(MovesError::Empty);
        }
        let index = Index::new(rows.as_flattened(), &weights.groups())?;
        let mut still = features::of_path(Default::default());
        index.scale(&mut still);
        let first_frame = index.search(&still, f32::INFINITY, 0..0).map_or(0, |found| found.frame);
        Ok(Self(Arc::new(Set { clips, reels, index, gaits, gait_reels, first_frame })))
    }

    /// Its clips, with the loops last. Each is also matched as its mirror image.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// What is searched.
    pub fn index(&self) -> &Index {
        &self.0.index
    }

    pub(crate) fn gaits(&self) -> &[Vec3] {
        &self.0.gaits
    }

    /// The loop whose velocity is nearest to `wanted`, of those that go its way.
    pub(crate) fn gait_for(&self, wanted: Vec3) -> Option<&Reel> {
        let fitting = self.0.gaits.iter().zip(&self.0.gait_reels).filter(|(gait, _)| warp::serves(gait, wanted));
        let (_, &reel) = fitting.min_by(|(a, _), (b, _)| (*a - wanted).norm().total_cmp(&(*b - wanted).norm()))?;
        Some(&self.0.reels[reel])
    }

    pub(crate) fn first_frame(&self) -> usize {
        self.0.first_frame
    }

    pub(crate) fn reel_of(&self, frame: usize) -> &Reel {
        &self.0.reels[self.0.reels.partition_point(|reel| reel.frames.end <= frame)]
    }
}

impl Reel {
    /// A track that plays on from one of its frames.
    pub(crate) fn track_from(&self, frame: usize) -> MixTrack {
        let mut track = MixTrack::once(&self.clip);
        track.looping = self.looping;
        track.mirror = self.mirror;
        track.time_s = (frame - self.frames.start) as f64 / HERTZ;
        track
    }

    /// Its frame that is nearest to a time. It may lie past the last that can be cut to.
    pub(crate) fn frame_at(&self, time_s: f64) -> usize {
        let own_s = if self.looping { time_s.rem_euclid(self.clip.duration_s().max(1e-9)) } else { time_s };
        self.frames.start.saturating_add((own_s * HERTZ + 0.5) as usize)
    }

    /// The root's step and turn over `span_s`.
    pub(crate) fn travel(&self, from_s: f64, span_s: f32) -> (Vec3, f32) {
        let ((step, turn), sign) = (features::travel(&self.clip, from_s, span_s), if self.mirror { -1.0 } else { 1.0 });
        (Vec3::new(step.x * sign, 0.0, step.z), turn * sign)
    }
}

impl std::fmt::Debug for Moves {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Moves").field("clips", &self.0.clips.len()).field("index", &self.0.index).finish()
    }
}
