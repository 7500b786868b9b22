//! To: a muscle clip into a motion of any rig.

use anim_math::{FrameRate, Transform, Vec3, filter, rotation};
use anim_scene::Motion;
use clip_edit::frame_times;
use clip_format::{Frame, MuscleClip};
use muscle_space::kernels::frames::{self, FEW};
use muscle_space::{Bone, GazeWeights, GoalSettings, MusclePose, Placement, Posture, Rig, look_at, reach_goals};

use crate::RetargetError;

const HIP_SMOOTHING_S: f32 = 0.05;

/// How a clip is played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaySettings {
    /// How the body is put in the world.
    pub placement: Placement,
    /// Move the body so that the clip's floor is y = 0. It is on by default.
    pub stand_on_floor: bool,
    /// Which limbs are brought to their goals. By default the feet are, and the hands are not.
    pub goals: GoalSettings,
    /// A point in model space to look at.
    pub look_at: Option<Vec3>,
    /// How that gaze is shared.
    pub gaze: GazeWeights,
    /// The result's frame rate, if not the clip's.
    pub rate: Option<FrameRate>,
}

impl Default for PlaySettings {
    fn default() -> Self {
        Self {
            placement: Placement::default(),
            stand_on_floor: true,
            goals: GoalSettings::default(),
            look_at: None,
            gaze: GazeWeights::default(),
            rate: None,
        }
    }
}

pub(crate) fn play_muscles(clip: &MuscleClip, rig: &Rig, settings: &PlaySettings) -> Result<Motion, RetargetError> {
    let (rate, mut times) = frame_times(clip, settings.rate);
    Motion::check_sampling(clip.frame_count(), clip.duration_s(), rate)?;
    let turning_alike = clip.info().trunk_axes.map_or_else(|| rig.clone(), |axes| rig.with_trunk_axes(&axes));
    let rig = &frames::without_resting_fingers(turning_alike, &clip.frame(0).pose);
    let hip_lines = smooth_hip_lines(clip, rig, settings);
    let (mut sampled, mut postures) = <([Frame; FEW], [Posture; FEW])>::default();
    let (mut poses, mut first) = (std::array::from_fn(|_| rig.description().stance.clone()), None);
    Ok(Motion::record(&clip.info().name, rate, times.len(), rig.skeleton(), |index, joints| {
        if index.is_multiple_of(FEW) {
            for frame in &mut sampled {
                clip.sample(times.next().unwrap_or_default(), frame);
                rig.merge_fingers_of(&mut frame.pose);
                if settings.stand_on_floor {
                    frame.pose.stand_on(&clip.info().floor);
                }
            }
            frames::play(rig, sampled.each_ref().map(|frame| &frame.pose), settings.placement, &mut postures);
            for (lane, posture) in postures.iter_mut().enumerate() {
                adjust(rig, &sampled[lane].pose, hip_lines.get(index + lane), settings, posture);
            }
            frames::write_local_poses(rig, &postures, &mut poses);
        }
        joints.copy_from_slice(&poses[index % FEW]);
        let first = first.get_or_insert_with(|| joints.to_vec());
        joints.iter_mut().zip(first).for_each(|(joint, first)| hold_still(joint, first));
    })?)
}

/// Gives `posture`, which is `pose` as played, its smoothed hips, its gaze and its goals.
fn adjust(rig: &Rig, pose: &MusclePose, hip_line: Option<&Vec3>, settings: &PlaySettings, posture: &mut Posture) {
    if let (Some(&line), Some(pelvis)) = (hip_line, pose.pelvis) {
        turn_hips_alone(rig, posture, rotation::arc(pelvis.rotation * Vec3::x(), line));
    }
    if let Some(target) = settings.look_at {
        look_at(rig, posture, target, &settings.gaze);
    }
    reach_goals(rig, pose, settings.placement, &settings.goals, posture);
}

/// Gives a joint that differs from its `first` pose only by rounding exactly that pose. Fingers that never move would
/// otherwise take half of a motion's memory.
fn hold_still(joint: &mut Transform, first: &Transform) {
    const ROUNDING: f32 = 1e-6;
    if (joint.rotation.coords - first.rotation.coords).norm_squared() < ROUNDING * ROUNDING {
        joint.rotation = first.rotation;
    }
    if (joint.translation - first.translation).norm_squared() < ROUNDING * ROUNDING * first.translation.norm_squared() {
        joint.translation = first.translation;
    }
}

/// Hips that are wide for their legs magnify every tremor of the pelvis, and jolt the knees. The wider they are, the
/// more their line is smoothed. It is empty where there is no need, as in keyed work, which has no tremor.
fn smooth_hip_lines(clip: &MuscleClip, rig: &Rig, settings: &PlaySettings) -> Vec<Vec3> {
    let excess = 1.0 - clip.frame(0).pose.proportions.hip_width / rig.proportions().hip_width;
    if excess < 0.01 || clip.is_keyed() || settings.placement != Placement::Pelvis {
        return Vec::new();
    }
    let ((rate, times), mut frame) = (frame_times(clip, settings.rate), Frame::default());
    let line = |time_s| {
        clip.sample(time_s, &mut frame);
        frame.pose.pelvis.map(|pelvis| pelvis.rotation * Vec3::x())
    };
    let lines: Vec<Vec3> = times.filter_map(line).collect();
    let mut smooth = filter::gaussian(&lines, rate.frames(HIP_SMOOTHING_S * excess));
    if let (true, [first, .., last], &[smooth_first, .., smooth_last]) = (clip.info().looping, &lines[..], &smooth[..])
    {
        let gap = smooth_last - rotation::arc(*first, *last) * smooth_first;
        filter::close_gap(&mut smooth, gap, rate.whole_frames(4.0 * HIP_SMOOTHING_S));
    }
    smooth
}

/// Turns the hips about the midpoint of their joints. The spine and the legs go along, but keep their own turns.
fn turn_hips_alone(rig: &Rig, posture: &mut Posture, turn: anim_math::Quat) {
    let pivot = (posture.position(Bone::LeftUpperLeg) + posture.position(Bone::RightUpperLeg)) / 2.0;
    let moved = |point: Vec3| pivot + turn * (point - pivot);
    for bone in [Bone::Spine, Bone::LeftUpperLeg, Bone::RightUpperLeg] {
        rig.move_bone(posture, bone, moved(posture.position(bone)), posture.turn(bone));
    }
    posture.place(Bone::Hips, moved(posture.position(Bone::Hips)), turn * posture.turn(Bone::Hips));
}
