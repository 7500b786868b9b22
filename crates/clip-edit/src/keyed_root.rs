//! The root joint that a source keys or holds still, which is then its root motion.

use anim_math::{FrameRate, Rigid, Transform, rotation};
use anim_scene::{JointKind, Motion};
use clip_format::{Channel, Frame, MuscleClip, Track, Value};
use muscle_space::{Placement, Rig};

use crate::{RootTrack, frame_times};

/// A root that strays no further, in leg lengths and radians, is at rest.
const AT_REST: f32 = 1e-4;

/// The joint above the hips that is called a root. A node that holds the meshes too is the whole file's, and is none.
pub fn root_joint(rig: &Rig) -> Option<usize> {
    let skeleton = rig.skeleton();
    let holds_mesh = |&child: &usize| skeleton.joints()[child].kind == JointKind::Holder;
    let is_root = |&joint: &usize| {
        let name = skeleton.name(joint).to_lowercase();
        name.contains("root") && !name.contains("node") && !skeleton.children(joint).iter().any(holds_mesh)
    };
    skeleton.ancestors(rig.top_joint()).find(is_root)
}

/// The tracks of the root of a motion, for the `clip` that was baked from it. There are none if it has no root.
pub fn root_tracks(rig: &Rig, motion: &Motion, clip: &MuscleClip) -> Vec<Track> {
    let skeleton = rig.skeleton();
    let is_keyed = |&joint: &usize| motion.tracks().get(joint).is_some_and(|track| track.translations.len() > 1);
    let keyed = || skeleton.ancestors(rig.top_joint()).find(is_keyed);
    let Some(joint) = root_joint(rig).or_else(keyed) else { return Vec::new() };
    let place = |pose: &[Transform]| {
        let local = skeleton.ancestors(joint).fold(pose[joint], |below, above| pose[above] * below);
        let Transform { translation, rotation, .. } = rig.description().to_model * local;
        Rigid { position: translation / rig.leg_length_m(), rotation }
    };
    let from_rest = place(&rig.description().stance).inverse();
    let root = |frame: usize| place(&motion.local_pose(skeleton, frame)) * from_rest;
    let roots: Vec<Rigid> = (0..motion.frame_count()).map(root).collect();
    if roots.iter().all(|root| root.position.norm() < AT_REST && rotation::angle(root.rotation) < AT_REST) {
        return vec![Track::new(Channel::StillRoot, [Value::zeros()])];
    }
    let from_pelvis = |(frame, root): (Frame, Rigid)| frame.pose.pelvis.unwrap_or_default().inverse() * root;
    let roots: Vec<Rigid> = clip.frames().zip(roots).map(from_pelvis).collect();
    vec![
        Track::new(Channel::RootPlace, roots.iter().map(|root| root.position.push(0.0))),
        Track::new(Channel::RootTurn, roots.iter().map(|root| root.rotation.coords)),
    ]
}

impl RootTrack {
    /// The root of a clip's source at the size of `rig`, in each frame at `rate`. `None` if the source had no root.
    pub fn of_source(clip: &MuscleClip, rig: &Rig, rate: Option<FrameRate>, placement: Placement) -> Option<Self> {
        if clip.track(&Channel::StillRoot).is_some() {
            return Some(Self(vec![Rigid::default()]));
        }
        let (places, turns) = (clip.track(&Channel::RootPlace)?, clip.track(&Channel::RootTurn)?);
        let mut frame = Frame::default();
        let root = |time_s: f64| {
            clip.sample(time_s, &mut frame);
            let from_pelvis = Rigid { position: places.vector_at(clip, time_s), rotation: turns.turn_at(clip, time_s) };
            let root = frame.pose.pelvis.unwrap_or_default() * from_pelvis;
            Rigid { position: root.position * rig.travel_unit_m(&frame.pose, placement), ..root }
        };
        Some(Self(frame_times(clip, rate).1.map(root).collect()))
    }
}
