//! What frames are compared by. Lengths are in leg lengths, and all is in the root's own heading.

use anim_math::{Side, Vec3, lanes, rotation};
use animator::Clip;
use motion_match::Group;
use muscle_space::{Bone, Placement, Posture, Rig};

/// The rate of the frames that are matched, whatever that of the clips.
pub(crate) const HERTZ: f64 = 30.0;
/// The times ahead at which paths are compared.
pub(crate) const AHEAD_S: [f32; 3] = [1.0 / 3.0, 2.0 / 3.0, 1.0];

/// Where each group begins. The pose comes before the path.
const FEET: usize = 0;
const FOOT_VELOCITIES: usize = 6;
const HIPS_VELOCITY: usize = 12;
pub(crate) const PLACES: usize = 15;
const FACINGS: usize = 21;
/// It is 1 in a frame that is not of a loop, and 0 in a query, so that a steady gait wins over one that will end.
const WILL_END: usize = 27;
const WIDTH: usize = 28;
const WILL_END_WEIGHT: f32 = 0.45;

pub(crate) type Features = [f32; WIDTH];

/// How much each thing counts in a match. The first three make motion smooth, and the last two make it obey.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// Where the feet are.
    pub feet: f32,
    /// How they move.
    pub foot_velocities: f32,
    /// How the hips move.
    pub hips_velocity: f32,
    /// Where the root will be within the next second.
    pub path: f32,
    /// How it will face.
    pub facing: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self { feet: 0.75, foot_velocities: 1.0, hips_velocity: 1.0, path: 1.0, facing: 1.5 }
    }
}

impl Weights {
    pub(crate) fn groups(&self) -> [Group; 6] {
        [
            Group::new(FOOT_VELOCITIES - FEET, self.feet),
            Group::new(HIPS_VELOCITY - FOOT_VELOCITIES, self.foot_velocities),
            Group::new(PLACES - HIPS_VELOCITY, self.hips_velocity),
            Group::new(FACINGS - PLACES, self.path),
            Group::new(WILL_END - FACINGS, self.facing),
            Group::as_given(WIDTH - WILL_END, WILL_END_WEIGHT),
        ]
    }
}

/// The features of a path alone, from its step and its turn at each time ahead.
pub(crate) fn of_path(path: [(Vec3, f32); 3]) -> Features {
    let mut features = [0.0; WIDTH];
    for (index, (step, turn)) in path.into_iter().enumerate() {
        (features[PLACES + 2 * index], features[PLACES + 2 * index + 1]) = (step.x, step.z);
        (features[FACINGS + 2 * index], features[FACINGS + 2 * index + 1]) = lanes::sin_cos(turn);
    }
    features
}

/// The root's step and turn over `span_s`. A clip that ends before then is taken to go straight on.
pub(crate) fn travel(clip: &Clip, from_s: f64, span_s: f32) -> (Vec3, f32) {
    const LAST_S: f64 = 0.1;
    let looping = clip.muscle_clip().info().looping;
    let (step, turn) = clip.travel(from_s, span_s.into(), looping);
    let beyond_s = (from_s + f64::from(span_s) - clip.duration_s()).min(span_s.into());
    if looping || beyond_s <= 0.0 {
        return (step, turn);
    }
    let last_step = clip.travel(clip.duration_s() - LAST_S, LAST_S, false).0;
    (step + rotation::about(Vec3::y(), turn) * last_step * (beyond_s / LAST_S) as f32, turn)
}

/// Each of the first `count` frames of a clip, as a plain adult plays it.
pub(crate) fn of_clip(clip: &Clip, count: usize) -> impl Iterator<Item = Features> + '_ {
    let (rig, mut posture, mut frame) = (Rig::standard(), Posture::default(), Default::default());
    let points: Vec<[Vec3; 3]> = (0..=count)
        .map(|index| {
            clip.muscle_clip().sample(index as f64 / HERTZ, &mut frame);
            rig.play(&frame.pose, Placement::Pelvis, &mut posture);
            let [left, right] = Side::BOTH.map(|side| Bone::LeftFoot.on(side));
            [left, right, Bone::Hips].map(|bone| posture.position(bone) / rig.leg_length_m())
        })
        .collect();
    (0..count).map(move |index| {
        let time_s = index as f64 / HERTZ;
        let (mut features, to_root) =
            (of_path(AHEAD_S.map(|ahead_s| travel(clip, time_s, ahead_s))), clip.root_at(time_s).inverse());
        let (before, after) = (index.saturating_sub(1), index + 1);
        let velocity = |n: usize| {
            to_root.rotation * (points[after][n] - points[before][n]) * (HERTZ as f32 / (after - before) as f32)
        };
        let [left, right, _] = points[index].map(|point| to_root.point(point));
        let pose = [left, right, velocity(0), velocity(1), velocity(2)];
        features.iter_mut().zip(pose.iter().flatten()).for_each(|(feature, value)| *feature = *value);
        features[WILL_END] = f32::from(!clip.muscle_clip().info().looping);
        features
    })
}

/// The same frame with left and right exchanged.
pub(crate) fn mirrored(mut features: Features) -> Features {
    for start in [FEET, FOOT_VELOCITIES] {
        features[start..start + 6].rotate_left(3);
    }
    (FEET..PLACES).step_by(3).chain((PLACES..WILL_END).step_by(2)).for_each(|x| features[x] = -features[x]);
    features
}
