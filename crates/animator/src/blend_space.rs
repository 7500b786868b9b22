use anim_math::nalgebra::Vector2;
use skill_layers::{Call, Context, Value};

use crate::events::Span;
use crate::sample::{Sample, Turns};
use crate::{AnimatorError, BodyDofs, BodySkill, Clip};

#[derive(Clone, Debug)]
struct Member {
    clip: Clip,
    point: Vector2<f32>,
    weight: f32,
    turns: Option<Turns>,
}

/// The skill that blends looping clips by where a parameter lies among their points, such as by speed and turn.
///
/// The clips stay in step: all their left feet land together, and so do their right feet. One without footfalls, such
/// as an idle, keeps its own time.
#[derive(Clone, Debug)]
pub struct BlendSpace {
    members: Vec<Member>,
    steps: f64,
    played: Option<Span>,
}

impl BlendSpace {
    /// Clips along a line.
    pub fn line(clips: &[(f32, &Clip)]) -> Result<Self, AnimatorError> {
        Self::plane(&clips.iter().map(|&(x, clip)| ([x, 0.0], clip)).collect::<Vec<_>>())
    }

    /// Clips anywhere on a plane. The parameter starts at the first.
    pub fn plane(clips: &[([f32; 2], &Clip)]) -> Result<Self, AnimatorError> {
        let is_own = |index: usize| {
            clips[index].0.iter().all(|x| x.is_finite()) && clips[..index].iter().all(|other| other.0 != clips[index].0)
        };
        if clips.is_empty() || !(0..clips.len()).all(is_own) {
            return Err(AnimatorError::BlendSpace);
        }
        let members = clips.iter().map(|&(point, clip)| Member {
            clip: clip.clone(),
            point: point.into(),
            weight: 0.0,
            turns: None,
        });
        let mut space = Self { members: members.collect(), steps: 0.0, played: None };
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
        for index in 0..self.members.len() {
            let own = self.members[index].point;
            let band = |other: &Member| {
                1.0 - (Vector2::from(point) - own).dot(&(other.point - own)) / (other.point - own).norm_squared()
            };
            self.members[index].weight =
                self.members.iter().filter(|other| other.point != own).map(band).fold(1.0, f32::min).max(0.0);
        }
        let total: f32 = self.weights().sum();
        self.members.iter_mut().for_each(|member| member.weight /= total.max(1e-9));
    }

    /// Each clip's share, in the order that they were given.
    pub fn weights(&self) -> impl Iterator<Item = f32> + '_ {
        self.members.iter().map(|member| member.weight)
    }
}

impl BodySkill for BlendSpace {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        let (dt_s, now_s) = (context.dt_s(), context.active_s());
        let stepping = self.members.iter().filter_map(|member| Some((f64::from(member.weight), member.clip.step_s()?)));
        let (share, step_s) =
            stepping.fold((0.0, 0.0), |(share, sum), (weight, step_s)| (share + weight, sum + weight * step_s));
        let (before, cadence) = (self.steps, if step_s > 0.0 { share / step_s } else { 0.0 });
        self.steps += cadence * dt_s;

        let (mut blended, mut total, mut heaviest) = (Sample::default(), 0.0, 0.0);
        for member in &mut self.members {
            if member.weight <= 0.0 {
                member.turns = None;
                continue;
            }
            let clip = &member.clip;
            let (from_s, to_s) =
                clip.time_at_step(before).zip(clip.time_at_step(self.steps)).unwrap_or((now_s - dt_s, now_s));
            let mut sample = clip.sample(to_s, true, false, clip.step_s().map_or(1.0, |step_s| step_s * cadence));
            let (travel, per_second) = (clip.travel(from_s, to_s, true, false), dt_s.max(1e-9).recip());
            (sample.body.velocity, sample.body.turn_rate) =
                (travel.position() * per_second as f32, (travel.heading * per_second) as f32);
            member
                .turns
                .get_or_insert_with(|| sample.turns_to(&if total > 0.0 { blended } else { body.beneath(context) }))
                .add_to(&mut sample);
            total += member.weight;
            blended.blend(&sample, member.weight / total);
            if member.weight > heaviest {
                (heaviest, self.played) =
                    (member.weight, Some(Span { clip: clip.clone(), from_s, to_s, looping: true }));
            }
        }
        body.write(context, &blended, None);
    }

    fn notify(&mut self, call: Call) {
        if call == Call::Activate {
            self.steps = 0.0;
            self.members.iter_mut().for_each(|member| member.turns = None);
        }
    }

    fn take_played(&mut self) -> Option<Span> {
        self.played.take()
    }
}
