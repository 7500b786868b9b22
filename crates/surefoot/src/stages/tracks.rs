//! Gives a clip what its source has beyond its muscles.

use anim_scene::SourceKind;
use body_shape::Shape;
use clip_format::{Channel, ClipBuilder, ClipError, MuscleClip, Track, Value};
use gltf_io::GAZES;
use muscle_space::{Muscle, Rig};

use super::capture::Capture;
use super::clip::BakedClip;
use crate::Cause;
use crate::document::Document;

/// A source's shape takes time to make, and a file's animations mostly share one rig.
#[derive(Default)]
pub(super) struct SourceShape(Option<(Rig, Shape)>);

impl SourceShape {
    fn of(&mut self, rig: &Rig, document: &Document) -> &Shape {
        self.0.take_if(|(known, _)| known.description() != rig.description());
        &self.0.get_or_insert_with(|| (rig.clone(), Shape::of(rig, &document.scene.meshes))).1
    }
}

impl BakedClip {
    /// Any clip gets its root and its morphs. What an animator keyed was all meant, so that gets its other joints
    /// and its skin too.
    pub(super) fn with_tracks(
        mut self,
        document: &Document,
        animation: usize,
        capture: &Capture,
        shape: &mut SourceShape,
    ) -> Result<Self, Cause> {
        let Capture { rig, motion, .. } = capture;
        self = self.with_root(capture)?;
        let mut tracks = self.clip.tracks().to_vec();
        for (name, weights) in document.morphs(animation, motion, capture.skipped_s)? {
            tracks.push(Track::new(Channel::Morph(name), weights.into_iter().map(|weight| Value::x() * weight)));
        }
        let is_authored = capture.profile.kind == SourceKind::Authored;
        if is_authored {
            tracks.extend(retarget::joint_tracks(rig, motion, &self.clip)?);
        }
        self.clip = with_gaze(self.clip.with_tracks(tracks)?)?;
        if is_authored {
            self.clip = body_fit::with_skin(self.clip, rig, shape.of(rig, document), motion)?;
        }
        Ok(self.with_losses_marked(is_authored))
    }

    pub(super) fn with_root(mut self, Capture { rig, motion, .. }: &Capture) -> Result<Self, Cause> {
        let tracks = [self.clip.tracks(), &clip_edit::root_tracks(rig, motion, &self.clip)].concat();
        self.clip = self.clip.with_tracks(tracks)?;
        Ok(self)
    }

    pub(super) fn with_losses_marked(mut self, are_in_tracks: bool) -> Self {
        self.report.losses.iter_mut().for_each(|loss| loss.is_in_tracks = are_in_tracks);
        self
    }
}

/// A VRMA has no eyes, and gives its gaze as four expressions. They become the eyes' muscles too.
fn with_gaze(clip: MuscleClip) -> Result<MuscleClip, ClipError> {
    let gazes = GAZES.map(|name| clip.track(&Channel::Morph(name.into())));
    let muscles = ["Left Eye In-Out", "Right Eye In-Out", "Left Eye Down-Up", "Right Eye Down-Up"];
    let muscles = muscles.map(Muscle::from_name);
    if gazes.iter().all(Option::is_none) || muscles[0].is_some_and(|eye| clip.muscles().contains(eye)) {
        return Ok(clip);
    }
    let mut builder = ClipBuilder::like(&clip, clip.info().clone(), clip.frame_times());
    for (time_s, mut frame) in clip.frame_times().zip(clip.frames()) {
        let [left, right, up, down] = gazes.map(|track| track.map_or(0.0, |track| track.at(&clip, time_s).x));
        for (muscle, value) in muscles.into_iter().flatten().zip([left - right, right - left, up - down, up - down]) {
            frame.pose.set(muscle, value);
        }
        builder.push(&frame);
    }
    builder.finish()
}
