//! Root motion: the body's centre of mass and heading, projected on the ground.

use anim_math::{FrameRate, Rigid, Transform, Vec3, curve, horizontal, rotation};
use anim_scene::Motion;
use muscle_space::{Bone, MusclePose, Rig};

use crate::RetargetError;

/// Which parts of the body's motion are root motion. The others are baked into the pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootParts {
    /// The rise of the centre of mass over its height in the T-stance.
    pub height: bool,
    /// Its way over the ground.
    pub travel: bool,
    /// The body's turn about the vertical.
    pub heading: bool,
}

impl Default for RootParts {
    /// Travel and heading.
    fn default() -> Self {
        Self { height: false, travel: true, heading: true }
    }
}

impl RootParts {
    /// These parts, less those that `clip` keeps in its pose.
    #[must_use]
    #[doc(hidden)]
    pub fn of_clip(self, clip: &clip_format::MuscleClip) -> Self {
        let kept = clip.info().in_pose;
        Self {
            height: self.height && !kept.height,
            travel: self.travel && !kept.travel,
            heading: self.heading && !kept.heading,
        }
    }
}

/// The root of one pose, in the source's leg lengths. [`MusclePose::carry`] by its inverse leaves the pose in place.
///
/// Upside down, a body has no heading, so there it stays near `previous_heading`.
pub fn root_of(pose: &MusclePose, parts: RootParts, previous_heading: Option<f32>) -> Rigid {
    let raw = rotation::heading(pose.body.rotation);
    let trust = curve::smoothstep(-0.6, 0.0, (pose.body.rotation * Vec3::y()).y);
    let heading = previous_heading.map_or(raw, |previous| previous + trust * rotation::wrap(raw - previous));
    let above_stance = Vec3::y() * (pose.body.position.y - 1.0);
    Rigid {
        position: (horizontal(pose.body.position) * f32::from(parts.travel) + above_stance * f32::from(parts.height))
            * pose.proportions.mass_height,
        rotation: rotation::about(Vec3::y(), heading * f32::from(parts.heading)),
    }
}

/// The root in each frame of a motion, in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct RootTrack(Vec<Rigid>);

impl RootTrack {
    /// Follows the body through a motion of `rig`.
    pub fn new(rig: &Rig, motion: &Motion, parts: RootParts) -> Self {
        let mut roots: Vec<Rigid> = Vec::with_capacity(motion.frame_count());
        rig.each_frame(motion, |_, posture, _| {
            let root = root_of(&rig.extract(posture), parts, roots.last().map(|root| rotation::heading(root.rotation)));
            roots.push(Rigid { position: root.position * rig.leg_length_m(), ..root });
        });
        Self(roots)
    }

    /// Follows the body through a clip, in its leg lengths.
    pub(crate) fn of_clip(clip: &clip_format::MuscleClip, parts: RootParts) -> Self {
        let mut roots: Vec<Rigid> = Vec::with_capacity(clip.frame_count());
        for frame in clip.frames() {
            roots.push(root_of(&frame.pose, parts, roots.last().map(|root| rotation::heading(root.rotation))));
        }
        Self(roots)
    }

    /// The place on the ground where a motion starts, held throughout.
    pub fn start_of(rig: &Rig, motion: &Motion) -> Self {
        let mut posture = rig.stance().clone();
        rig.read_pose(&mut motion.local_pose(rig.skeleton(), 0), &mut posture);
        Self(vec![Rigid { position: horizontal(rig.centre_of_mass(&posture)), ..Rigid::default() }])
    }

    /// One root for each frame, or only one if it is [held](Self::start_of).
    pub fn roots(&self) -> &[Rigid] {
        &self.0
    }

    /// The motion that takes the first root to the last, which for a loop is one cycle.
    pub fn cycle(&self) -> Rigid {
        self.0.last().zip(self.0.first()).map(|(&last, first)| last * first.inverse()).unwrap_or_default()
    }

    /// The same track at one speed in a straight line, if it ends with the heading that it began with. A game moves a
    /// character that plays in place so, and then the sway of the body has to stay in the pose.
    #[must_use]
    pub fn evened(mut self) -> Self {
        if let &[first, .., last] = &self.0[..]
            && rotation::angle_between(first.rotation, last.rotation) < 0.01
        {
            let steps = (self.0.len() - 1) as f32;
            for (frame, root) in self.0.iter_mut().enumerate() {
                *root = Rigid {
                    position: first.position.lerp(&last.position, frame as f32 / steps),
                    rotation: crate::edit::squared_up(first, last),
                };
            }
        }
        self
    }

    /// The mean speed over the ground, at `rate`. The way is measured in chords of a second, which sway doesn't lengthen.
    pub fn speed_m_s(&self, rate: FrameRate) -> f32 {
        let marks: Vec<Vec3> = self
            .0
            .iter()
            .step_by(rate.whole_frames(1.0))
            .chain(self.0.last())
            .map(|root| horizontal(root.position))
            .collect();
        let length: f32 = marks.windows(2).map(|pair| (pair[1] - pair[0]).norm()).sum();
        length / rate.time_s(self.0.len().max(2) - 1) as f32
    }

    /// `motion` with its root motion taken out, so that it plays in place.
    pub fn removed_from(&self, rig: &Rig, motion: &Motion) -> Result<Motion, RetargetError> {
        self.redistribute(rig, motion, None)
    }

    /// The same world poses, with the root motion on the joint above the hips and only the rest on the hips.
    pub fn moved_to_root_joint(&self, rig: &Rig, motion: &Motion) -> Result<Motion, RetargetError> {
        let root_joint = rig.bones()[Bone::Hips].and_then(|hips| rig.skeleton().parent(hips));
        self.redistribute(rig, motion, Some(root_joint.ok_or(RetargetError::NoRootJoint)?))
    }

    fn redistribute(&self, rig: &Rig, motion: &Motion, root_joint: Option<usize>) -> Result<Motion, RetargetError> {
        let (skeleton, to_model) = (rig.skeleton(), rig.description().to_model);
        motion.check_skeleton(skeleton)?;
        let mut world = skeleton.rest_pose().to_vec();
        let parts: Vec<usize> =
            rig.bones()[Bone::Hips].into_iter().chain(rig.loose_joints().iter().map(|&(joint, _)| joint)).collect();
        // The tops of the body's parts, but for those that the root joint doesn't carry, which stay as they are.
        let is_top = |&joint: &usize| {
            !skeleton.ancestors(joint).any(|above| parts.contains(&above))
                && root_joint.is_none_or(|root_joint| skeleton.is_within(joint, root_joint))
        };
        let tops: Vec<usize> = parts.iter().copied().filter(is_top).collect();
        Ok(Motion::record(&motion.name, motion.rate(), motion.frame_count(), skeleton, |frame, pose| {
            motion.write_local_pose(skeleton, frame, pose);
            world.copy_from_slice(pose);
            skeleton.local_to_world(to_model, &mut world);
            let root = self.0.get(frame).or(self.0.last()).copied().unwrap_or_default();
            let mut carry = |joint: usize, by: Rigid| {
                let parent: Transform = skeleton.parent(joint).map_or(to_model, |parent| world[parent]);
                pose[joint].translation = parent.inverse_point(by.point(world[joint].translation));
                pose[joint].rotation = parent.child_rotation(by.rotation * world[joint].rotation);
            };
            tops.iter().for_each(|&top| carry(top, root.inverse()));
            if let Some(joint) = root_joint {
                carry(joint, root);
            }
        })?)
    }
}
