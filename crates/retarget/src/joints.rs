//! What muscle space drops of each joint, kept for a rig that has a joint of the same name.

use std::collections::HashMap;

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::Motion;
use clip_format::{Channel, Event, JointPart, MuscleClip, Track, Value};
use muscle_space::{Bone, Rig};

use crate::RetargetError;
use crate::play::{PlaySettings, play_muscles};

/// A joint that differs by less has no track. It is a share of the head's height, or about half an angle.
const SLIGHT: f32 = 2e-4;

/// A rig's joints as their tracks see them.
struct Joints<'a> {
    rig: &'a Rig,
    /// In model space.
    stance: Vec<Transform>,
    head_height_m: f32,
    /// For each joint, how its rotation and its translation are kept.
    parts: Vec<[JointPart; 2]>,
}

impl<'a> Joints<'a> {
    fn of(rig: &'a Rig) -> Self {
        let mut parts = vec![[JointPart::LocalTurn, JointPart::LocalShift]; rig.skeleton().joints().len()];
        rig.bones().mapped().for_each(|(_, joint)| parts[joint][0] = JointPart::Turn);
        let loose = rig.loose_joints().iter().map(|&(joint, _)| joint);
        for joint in loose.chain(rig.bones()[Bone::Hips]).chain([rig.top_joint()]) {
            parts[joint] = [JointPart::Turn, JointPart::Shift];
        }
        let stance = rig.in_model_space(rig.description().stance.clone());
        Self { rig, stance, head_height_m: rig.stance().position(Bone::Head).y.max(rig.leg_length_m()), parts }
    }

    /// Each joint that may have tracks, by its name without a namespace. The root has its own track.
    fn by_name(&self) -> HashMap<&'a str, usize> {
        let (skeleton, top) = (self.rig.skeleton(), self.rig.top_joint());
        let mut joints = HashMap::new();
        for joint in (0..self.parts.len()).filter(|&joint| joint == top || !skeleton.is_within(top, joint)) {
            // A name that two joints have tells neither.
            joints.entry(bare_name(skeleton.name(joint))).and_modify(|only| *only = None).or_insert(Some(joint));
        }
        let is_usable = |name: &str| (1..=Event::LONGEST_NAME).contains(&name.len());
        joints.into_iter().filter_map(|(name, only)| Some((name, only.filter(|_| is_usable(name))?))).collect()
    }

    fn parent(&self, world: &[Transform], joint: usize) -> Transform {
        self.rig.skeleton().parent(joint).map_or(self.rig.description().to_model, |parent| world[parent])
    }

    fn turn(&self, world: &[Transform], joint: usize) -> Quat {
        world[joint].rotation * self.stance[joint].rotation.inverse()
    }

    /// What must be added to `played` to give `source`. Each is a local pose, and the same in model space.
    fn lack(&self, joint: usize, part: JointPart, source: &[Vec<Transform>; 2], played: &[Vec<Transform>; 2]) -> Value {
        let ([local, world], [played_local, played_world]) = (source, played);
        let (own, played_own) = (local[joint], played_local[joint]);
        let undo = self.turn(played_world, joint).inverse();
        let stance = self.stance[joint].rotation;
        let in_heads = |shift: Vec3| (shift / self.head_height_m).push(0.0);
        match part {
            JointPart::Turn => (undo * self.turn(world, joint)).coords,
            JointPart::Shift => in_heads(undo * (world[joint].translation - played_world[joint].translation)),
            JointPart::LocalTurn => (stance * played_own.rotation.inverse() * own.rotation * stance.inverse()).coords,
            JointPart::LocalShift => {
                in_heads(axes_of(self.parent(&self.stance, joint)).point(own.translation - played_own.translation))
            }
            _ => own
                .scale
                .zip_map(&played_own.scale, |own, played| if played.abs() > 1e-6 { own / played - 1.0 } else { 0.0 })
                .push(0.0),
        }
    }
}

fn bare_name(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

fn axes_of(transform: Transform) -> Transform {
    Transform { translation: Vec3::zeros(), ..transform }
}

/// The tracks with which `clip`, which was baked from `motion`, gives back every joint of it.
pub fn joint_tracks(rig: &Rig, motion: &Motion, clip: &MuscleClip) -> Result<Vec<Track>, RetargetError> {
    let mut playing = PlaySettings { stand_on_floor: false, ..PlaySettings::default() };
    playing.goals.weights = [0.0; 4];
    let played = play_muscles(clip, rig, &playing)?;
    let joints = Joints::of(rig);
    let mut named = Vec::from_iter(joints.by_name());
    named.sort_unstable();
    let parts_of = |(name, joint): (_, usize)| {
        joints.parts[joint].into_iter().chain([JointPart::Scale]).map(move |part| (name, joint, part, Vec::new()))
    };
    let mut all: Vec<_> = named.into_iter().flat_map(parts_of).collect();
    for frame in 0..motion.frame_count() {
        let [source, played] = [motion, &played].map(|motion| {
            let local = motion.local_pose(rig.skeleton(), frame);
            let world = rig.in_model_space(local.clone());
            [local, world]
        });
        all.iter_mut().for_each(|(_, joint, part, values)| values.push(joints.lack(*joint, *part, &source, &played)));
    }
    let track = |(name, _, part, mut values): (&str, usize, JointPart, Vec<Value>)| {
        if values.iter().all(|value| (value - values[0]).norm() < SLIGHT / 10.0) {
            values.truncate(1);
        }
        let matters = values.iter().any(|value| value.xyz().norm() > SLIGHT);
        matters.then(|| Track::new(Channel::Joint(name.into(), part), values))
    };
    Ok(all.into_iter().filter_map(track).collect())
}

/// Whether `rig` has a joint that takes the tracks of a source's joint of this name.
pub fn shares_joint(rig: &Rig) -> impl Fn(&str) -> bool + '_ {
    let joints = Joints::of(rig).by_name();
    move |name| joints.contains_key(bare_name(name))
}

/// The tracks of a clip that a rig has joints for.
pub(crate) struct SharedJoints<'a> {
    clip: &'a MuscleClip,
    joints: Joints<'a>,
    /// For each joint: its turn, its shift and its scale.
    tracks: Vec<[Option<&'a Track>; 3]>,
}

impl<'a> SharedJoints<'a> {
    /// `None` if there are none.
    pub(crate) fn of(clip: &'a MuscleClip, rig: &'a Rig) -> Option<Self> {
        clip.tracks().first()?;
        let joints = Joints::of(rig);
        let (by_name, mut tracks) = (joints.by_name(), vec![[None; 3]; joints.parts.len()]);
        for track in clip.tracks() {
            let Channel::Joint(name, part) = &track.channel else { continue };
            let Some(&joint) = by_name.get(name.as_str()) else { continue };
            let [turn, shift] = joints.parts[joint];
            if let Some(slot) = [turn, shift, JointPart::Scale].iter().position(|own| own == part) {
                tracks[joint][slot] = Some(track);
            }
        }
        tracks.iter().flatten().any(Option::is_some).then_some(Self { clip, joints, tracks })
    }

    /// Adds them to the local pose that was played at `time_s`.
    pub(crate) fn add_to(&self, pose: &mut [Transform], time_s: f64) {
        let Self { clip, joints, .. } = self;
        let played = joints.rig.in_model_space(pose.to_vec());
        let mut world = played.clone();
        for (joint, (own, [turn, shift, scale])) in pose.iter_mut().zip(&self.tracks).enumerate() {
            let turn = turn.map(|track| track.turn_at(clip, time_s));
            let shift = shift.map(|track| track.vector_at(clip, time_s) * joints.head_height_m);
            let (parent, stance) = (joints.parent(&world, joint), joints.stance[joint].rotation);
            let (played_turn, [turn_part, shift_part]) = (joints.turn(&played, joint), joints.parts[joint]);
            if turn_part == JointPart::Turn {
                let wanted = played_turn * turn.unwrap_or_default() * stance;
                own.rotation = rotation::renormalize(parent.child_rotation(wanted));
            } else if let Some(turn) = turn {
                own.rotation *= stance.inverse() * turn * stance;
            }
            let moved = match (shift_part, shift) {
                (JointPart::Shift, _) => {
                    parent.inverse_point(played[joint].translation + played_turn * shift.unwrap_or_default())
                }
                (_, Some(shift)) => {
                    own.translation + axes_of(joints.parent(&joints.stance, joint)).inverse_point(shift)
                }
                (_, None) => own.translation,
            };
            // Under a joint that is scaled away, any place is as good.
            if moved.iter().all(|part| part.is_finite()) {
                own.translation = moved;
            }
            own.scale += scale.map_or(Vec3::zeros(), |track| own.scale.component_mul(&track.vector_at(clip, time_s)));
            world[joint] = parent * *own;
        }
    }
}
