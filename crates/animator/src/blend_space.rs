use anim_math::nalgebra::Vector2;
use muscle_space::Rig;
use skill_layers::{Call, Context};

use crate::{AnimatorError, BodyDofs, BodySkill, Clip, ClipMix, Event, MixTrack};

/// The skill that blends looping clips by where a parameter lies among their points, such as by speed and turn.
///
/// The clips stay in step: all their left feet land together, and so do their right feet. One without footfalls, such
/// as an idle, keeps its own time, and shortens the steps of the others.
#[derive(Clone, Debug)]
pub struct BlendSpace {
    points: Vec<Vector2<f32>>,
    mix: ClipMix,
}

impl BlendSpace {
    /// Clips along a line.
    pub fn line(clips: &[(f32, &Clip)]) -> Result<Self, AnimatorError> {
        Self::plane(&clips.iter().map(|&(x, clip)| ([x, 0.0], clip)).collect::<Vec<_>>())
    }

    /// Clips along a line, each at the speed that it has on `rig`, in metres a second. A stand is at zero.
    pub fn by_speed(clips: &[&Clip], rig: &Rig) -> Result<Self, AnimatorError> {
        let speed_m_s = |clip: &Clip| if clip.step_s().is_some() { clip.speed_m_s(rig) } else { 0.0 };
        Self::line(&clips.iter().map(|&clip| (speed_m_s(clip), clip)).collect::<Vec<_>>())
    }

    /// Clips anywhere on a plane. The parameter starts at the first.
    pub fn plane(clips: &[([f32; 2], &Clip)]) -> Result<Self, AnimatorError> {
        for (index, (point, clip)) in clips.iter().enumerate() {
            if let Some((_, other)) = clips[..index].iter().find(|(other, _)| other == point) {
                return Err(AnimatorError::SamePoint([other.name().into(), clip.name().into()]));
            }
        }
        if clips.is_empty() || !clips.iter().all(|(point, _)| point.iter().all(|x| x.is_finite())) {
            return Err(AnimatorError::BlendSpace);
        }
        let mix = ClipMix::in_step(clips.iter().map(|(_, clip)| MixTrack::looping(clip)));
        let mut space = Self { points: clips.iter().map(|&(point, _)| point.into()).collect(), mix };
        space.set_point(clips[0].0);
        Ok(space)
    }

    /// Moves the parameter along a line.
    pub fn set(&mut self, x: f32) {
        self.set_point([x, 0.0]);
    }

    /// Moves the parameter. Weights are by gradient bands, which on a line is plain interpolation between neighbours.
    pub fn set_point(&mut self, point: [f32; 2]) {
        if !point.iter().all(|x| x.is_finite()) {
            return;
        }
        for (own, track) in self.points.iter().zip(self.mix.tracks_mut()) {
            let band = |other: &Vector2<f32>| {
                1.0 - (Vector2::from(point) - own).dot(&(other - own)) / (other - own).norm_squared()
            };
            track.weight = self.points.iter().filter(|other| *other != own).map(band).fold(1.0, f32::min).max(0.0);
        }
        let total: f32 = self.weights().sum();
        self.mix.tracks_mut().iter_mut().for_each(|track| track.weight /= total.max(1e-9));
    }

    /// The mix that it plays.
    pub fn mix(&self) -> &ClipMix {
        &self.mix
    }

    /// The same, to change.
    pub fn mix_mut(&mut self) -> &mut ClipMix {
        &mut self.mix
    }

    /// Each clip's share, in the order that they were given.
    pub fn weights(&self) -> impl Iterator<Item = f32> + '_ {
        self.mix.tracks().iter().map(|track| track.weight)
    }
}

impl BodySkill for BlendSpace {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        self.mix.update(context, body);
    }

    fn notify(&mut self, call: Call) {
        if call == Call::Activate {
            self.mix.seek(0.0);
        }
        self.mix.notify(call);
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        self.mix.take_events(take);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
