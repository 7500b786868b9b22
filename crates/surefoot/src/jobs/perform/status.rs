//! What a stage shows of a live take.

use anim_math::Mat4;
use controller::state_graph::Kind;
use serde::Serialize;

use super::cast::Activity;
use super::live::Live;
use super::player::Target;
use crate::take::pads::Effect;

/// One moment of a [`Live`] take. `stage.js` in the viewer has its fields as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Where the take is.
    pub time_s: f64,
    /// How long it is, without the pass that is being recorded.
    pub duration_s: f64,
    /// Whether a pass is being recorded.
    pub is_recording: bool,
    /// Whether that has yet to begin, with the first thing that is performed.
    pub is_waiting: bool,
    /// Whether a performer's poses are coming.
    pub is_streaming: bool,
    /// How many poses and signals were past the limit on their rate.
    pub dropped: u64,
    /// Each joint's matrix in the world, by columns.
    pub joints: Vec<[f32; 16]>,
    /// Where the character's root is.
    pub place: [f32; 3],
    tracks: Vec<(String, Activity)>,
    pads: Vec<PadStatus>,
}

#[derive(Clone, Debug, Serialize)]
struct PadStatus {
    name: String,
    key: Option<String>,
    /// Otherwise it is a button.
    is_fader: bool,
    /// From 0 to 1. For a clip it is whether that plays.
    value: f32,
}

impl Live<'_> {
    /// What there is to show now.
    pub fn status(&self) -> Status {
        let (score, controller) = (&self.player.puppet.score, &self.player.puppet.controller);
        let root = controller.animator.place();
        let to_world = root.rotation.to_homogeneous().append_translation(&root.position);
        let mut matrices = vec![Mat4::identity(); self.character.rig().skeleton().joints().len()];
        controller.animator.write_model_matrices(&mut matrices);
        let pads = score.take.pads.iter().zip(&score.targets).zip(&self.values).map(|((pad, &target), value)| {
            // A weight and a speed begin at one.
            let [low, high] = [0.0, 1.0].map(|value| pad.amount(value));
            let at_first = if matches!(pad.effect, Effect::Parameter(_)) { 0.0 } else { (1.0 - low) / (high - low) };
            PadStatus {
                name: pad.name.clone(),
                key: pad.key.clone(),
                is_fader: matches!(target, Target::Track | Target::Parameter(Kind::Number)),
                value: if let Target::Skill(id) = target {
                    controller.is_playing(id).into()
                } else {
                    value.unwrap_or(at_first)
                },
            }
        });
        let tracks = score.take.tracks.iter().map(|track| track.name.clone()).zip(self.activity.iter().cloned());
        Status {
            time_s: if self.is_waiting { 0.0 } else { self.player.time_s() },
            duration_s: score.take.duration_s.unwrap_or(0.0),
            is_recording: self.pass.is_some(),
            is_waiting: self.is_waiting,
            is_streaming: self.receiver.is_streaming(),
            dropped: self.receiver.dropped(),
            joints: Vec::from_iter(
                matrices.iter().map(|matrix| to_world * matrix).map(|own| std::array::from_fn(|n| own[n])),
            ),
            place: root.position.into(),
            tracks: tracks.chain(self.pass.iter().map(|pass| (pass.name.clone(), pass.activity.clone()))).collect(),
            pads: pads.collect(),
        }
    }
}
