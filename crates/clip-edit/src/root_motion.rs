//! Root motion: the body's centre of mass and heading, projected on the ground.

use clip_format::{MuscleClip, Row};
use std::f32::consts::FRAC_PI_2;

use anim_math::{FrameRate, Quat, Rigid, Transform, Vec3, filter, horizontal, rotation};
use anim_scene::Motion;
use muscle_space::{Bone, MusclePose, Rig};

use crate::{EditError, frame_times};

/// A loop that travels within this angle of straight ahead, aside or back is meant to go exactly so.
const CRAB: f32 = 0.35;

/// Which parts of the body's motion are root motion. The others are baked into the pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootParts {
    /// The rise of the centre of mass over its height in the T-pose.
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
    pub fn of_clip(self, clip: &MuscleClip) -> Self {
        let kept = clip.info().in_pose;
        Self {
            height: self.height && !kept.height,
            travel: self.travel && !kept.travel,
            heading: self.heading && !kept.heading,
        }
    }
}

/// The heading of a body in each frame, given its rotations. It never jumps, so it may pass ±π.
///
/// Upside down, a body has no heading. So through a cartwheel it goes evenly from the one before to the one after.
pub fn headings(bodies: impl IntoIterator<Item = Quat>) -> Vec<f32> {
    /// The height of the body's up axis. Past this, its heading turns much faster than it does itself.
    const LEAST_UPRIGHT: f32 = -0.2;
    let read = |body: Quat| (rotation::heading(body), (body * Vec3::y()).y < LEAST_UPRIGHT);
    let (mut headings, is_inverted): (Vec<f32>, Vec<bool>) = bodies.into_iter().map(read).unzip();
    let mut last = None;
    for (heading, _) in headings.iter_mut().zip(&is_inverted).filter(|(_, is_inverted)| !**is_inverted) {
        *heading = rotation::unwrap(*heading, last.unwrap_or(0.0));
        last = Some(*heading);
    }
    for run in filter::runs(&is_inverted) {
        let before = run.start.checked_sub(1).map(|frame| headings[frame]);
        let after = headings.get(run.end).copied().or(before).unwrap_or(headings[run.start]);
        let before = before.unwrap_or(after);
        for frame in run.clone() {
            headings[frame] = before + (after - before) * (frame + 1 - run.start) as f32 / (run.len() + 1) as f32;
        }
    }
    headings
}

/// The root of one pose, in the source's leg lengths. [`MusclePose::carry`] by its inverse leaves the pose in place.
///
/// `heading` is the pose's among the [`headings`] of its clip. Without it, the pose is judged alone.
pub fn root_of(pose: &MusclePose, parts: RootParts, heading: Option<f32>) -> Rigid {
    let heading = heading.unwrap_or_else(|| rotation::heading(pose.body.rotation));
    let above_stance = Vec3::y() * (pose.body.position.y - 1.0);
    Rigid {
        position: (horizontal(pose.body.position) * f32::from(parts.travel) + above_stance * f32::from(parts.height))
            * pose.proportions.mass_height,
        rotation: rotation::about(Vec3::y(), heading * f32::from(parts.heading)),
    }
}

/// The heading of a loop that goes from the root `first` to `last`. An engine repeats its travel, so the body's sway
/// at the first frame must not become a drift to one side.
pub fn squared_up(first: Rigid, last: Rigid) -> Quat {
    let cycle = first.inverse() * last;
    let bearing = rotation::signed_angle(Vec3::z(), cycle.position, Vec3::y());
    let crab = bearing - (bearing / FRAC_PI_2).round() * FRAC_PI_2;
    let goes_straight = rotation::angle(cycle.rotation) < 0.01 && cycle.position.norm() > 0.1 && crab.abs() < CRAB;
    if goes_straight { first.rotation * rotation::about(Vec3::y(), crab) } else { first.rotation }
}

/// The root in each frame of a motion, in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct RootTrack(pub(crate) Vec<Rigid>);

impl RootTrack {
    /// Follows the body through a motion of `rig`.
    pub fn new(rig: &Rig, motion: &Motion, parts: RootParts) -> Self {
        let (mut places, mut bodies) = (Vec::new(), Vec::new());
        rig.each_frame(motion, |_, posture, _| {
            let pose = rig.extract(posture);
            places.push(root_of(&pose, parts, None).position * rig.leg_length_m());
            bodies.push(pose.body.rotation);
        });
        Self::facing(places, bodies, parts)
    }

    /// Follows the body through a clip, in its leg lengths.
    pub fn of_clip(clip: &MuscleClip, parts: RootParts) -> Self {
        Self::of_clip_at(clip, None, 1.0, parts)
    }

    /// The same in each frame at `rate`, where a leg length is `unit_m`.
    pub fn of_clip_at(clip: &MuscleClip, rate: Option<FrameRate>, unit_m: f32, parts: RootParts) -> Self {
        let mut pose = clip.frame(0).pose;
        let read = |time_s: f64| {
            pose.body = Row::of(clip, Row::locate(clip, time_s)).body();
            (root_of(&pose, parts, Some(0.0)).position * unit_m, pose.body.rotation)
        };
        let (places, bodies) = frame_times(clip, rate).1.map(read).unzip();
        Self::facing(places, bodies, parts)
    }

    fn facing(places: Vec<Vec3>, bodies: Vec<Quat>, parts: RootParts) -> Self {
        let root = |(position, heading): (Vec3, f32)| Rigid {
            position,
            rotation: rotation::about(Vec3::y(), heading * f32::from(parts.heading)),
        };
        Self(places.into_iter().zip(headings(bodies)).map(root).collect())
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
                    rotation: squared_up(first, last),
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
    pub fn removed_from(&self, rig: &Rig, motion: &Motion) -> Result<Motion, EditError> {
        self.redistribute(rig, motion.clone(), None)
    }

    /// The same world poses, with the root motion on the joint above the hips and only the rest on the hips.
    pub fn moved_to_root_joint(&self, rig: &Rig, motion: &Motion) -> Result<Motion, EditError> {
        let root_joint = rig.skeleton().parent(rig.top_joint());
        self.redistribute(rig, motion.clone(), Some(root_joint.ok_or(EditError::NoRootJoint)?))
    }

    /// The same track, on the ground where that is `heights_m` high.
    #[must_use]
    pub fn on_ground(mut self, heights_m: &[f32]) -> Self {
        self.0.iter_mut().zip(heights_m).for_each(|(root, height_m)| root.position.y = *height_m);
        self
    }

    /// [`moved_to_root_joint`](Self::moved_to_root_joint) for any joint above the hips.
    pub fn moved_to(&self, root_joint: usize, rig: &Rig, motion: Motion) -> Result<Motion, EditError> {
        self.redistribute(rig, motion, Some(root_joint))
    }

    fn redistribute(&self, rig: &Rig, motion: Motion, root_joint: Option<usize>) -> Result<Motion, EditError> {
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
        // Only these and what they hang from are looked at, parents first.
        let moved = tops.iter().copied().chain(root_joint);
        let mut joints = Vec::from_iter(moved.flat_map(|joint| skeleton.ancestors(joint).chain([joint])));
        joints.sort_unstable();
        joints.dedup();
        Ok(motion.edited(skeleton, &joints, |frame, pose| {
            for &joint in &joints {
                world[joint] = skeleton.parent(joint).map_or(to_model, |parent| world[parent]) * pose[joint];
            }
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
