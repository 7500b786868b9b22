//! Reading a clip's tracks.

use anim_math::{Quat, Side, Vec3, rotation};

use crate::{Channel, ClipError, Frame, MuscleClip, Track, Value};

impl Track {
    /// Its value at a time of the `clip` that it is of.
    pub fn at(&self, clip: &MuscleClip, time_s: f64) -> Value {
        let (frame, weight) = clip.locate(time_s);
        let [from, to] = [frame, frame + 1].map(|frame| self.values()[frame.min(self.values().len() - 1)]);
        from.lerp(&to, weight)
    }

    /// Its first three numbers.
    pub fn vector_at(&self, clip: &MuscleClip, time_s: f64) -> Vec3 {
        self.at(clip, time_s).xyz()
    }

    /// Its numbers as a rotation.
    pub fn turn_at(&self, clip: &MuscleClip, time_s: f64) -> Quat {
        rotation::try_from_xyzw(self.at(clip, time_s).into()).unwrap_or_default()
    }
}

impl MuscleClip {
    /// What its source had beyond its muscles.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The track of one channel.
    pub fn track(&self, channel: &Channel) -> Option<&Track> {
        self.tracks.iter().find(|track| track.channel == *channel)
    }

    /// The same clip with these tracks in place of its own.
    pub fn with_tracks(self, tracks: Vec<Track>) -> Result<Self, ClipError> {
        if !tracks.iter().all(|track| track.is_sound(self.frame_count())) {
            return Err(ClipError::Info("list of tracks"));
        }
        Ok(Self { tracks, ..self })
    }

    /// Whether it tells what its source's feet did. Then only the faults that the source lacks are repaired.
    pub fn is_keyed(&self) -> bool {
        self.layout.pelvis && self.track(&Channel::Foot(Side::Left)).is_some()
    }

    /// Whether it tells where the rest of its source's skin was, too.
    pub fn has_skin(&self) -> bool {
        self.is_keyed() && self.track(&Channel::Depths).is_some()
    }

    /// The velocity of the ground at `time_s`, in leg lengths a second, if it was keyed to play in place.
    pub fn ground_velocity(&self, time_s: f64) -> Option<Vec3> {
        let (track, mut frame) = (self.track(&Channel::Ground)?, Frame::default());
        self.sample(time_s, &mut frame);
        Some(frame.pose.pelvis?.rotation * track.vector_at(self, time_s))
    }

    /// The same clip, of which every fault is repaired.
    #[must_use]
    pub fn unkeyed(mut self) -> Self {
        self.tracks.retain(|track| !matches!(track.channel, Channel::Foot(_)));
        self.without_skin()
    }

    /// The same clip, in which only its touches say what touches.
    #[must_use]
    pub fn without_skin(mut self) -> Self {
        self.tracks.retain(|track| !matches!(track.channel, Channel::Gap(..) | Channel::Depths | Channel::Sunk));
        self
    }
}
