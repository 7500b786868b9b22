//! What a keyed clip says of its own root. That comes before the way that its body goes.

use anim_math::{Rigid, Vec3, horizontal, rotation};
use clip_edit::{RootParts, RootTrack};
use clip_format::{Channel, MuscleClip};
use muscle_space::{Placement, Rig};

/// A body that ends so near to its start, in leg lengths and radians, was keyed to end there.
const CLOSED: f32 = 0.01;
/// A keyed root that strays no further than this is still, but for the error of its storage.
const KEYED_STILL: f32 = 0.02;
/// One that ends on its feet and further off than this has left a still root behind.
const LEFT_BEHIND: (f32, f32) = (0.3, 0.5);
/// The height of the up axis of a body that is on its feet.
const UPRIGHT: f32 = 0.7;

/// X, z and a heading that is not wrapped, for each root.
fn flattened(roots: &RootTrack, unit: f32) -> Vec<Vec3> {
    let mut heading = 0.0;
    let flat = |&Rigid { position, rotation }: &Rigid| {
        heading = rotation::unwrap(rotation::heading(rotation), heading);
        Vec3::new(position.x / unit, position.z / unit, heading)
    };
    roots.roots().iter().map(flat).collect()
}

/// X, z and heading of the body in each frame, in leg lengths.
pub(crate) fn of_body(clip: &MuscleClip) -> Vec<Vec3> {
    flattened(&RootTrack::of_clip(clip, RootParts::default().of_clip(clip)), 1.0)
}

/// The same of the root that the clip states, if it does. `body` is what [`of_body`] gives.
pub(crate) fn stated(clip: &MuscleClip, body: &[Vec3]) -> Option<Vec<Vec3>> {
    let (first, change) = (body[0], body[body.len() - 1] - body[0]);
    let held = |root: Vec3| Some(vec![root; body.len()]);
    if RootParts::default().of_clip(clip) != RootParts::default() {
        return None;
    }
    let keyed = clip.track(&Channel::RootPlace).and_then(|_| {
        let rig = Rig::standard();
        Some(flattened(&RootTrack::of_source(clip, &rig, None, Placement::Pelvis)?, rig.leg_length_m()))
    });
    // A root that is keyed to one place only poses the body there, as for a strafe that is a turned run.
    let moves = |roots: &Vec<Vec3>| roots.iter().any(|root| (root - roots[0]).norm() > KEYED_STILL);
    if keyed.as_ref().is_some_and(moves) {
        return keyed;
    }
    let is_upright = (clip.frame(body.len() - 1).pose.body.rotation * Vec3::y()).y > UPRIGHT;
    let walks_off = is_upright && (change.xy().norm() > LEFT_BEHIND.0 || change.z.abs() > LEFT_BEHIND.1);
    let plays_in_place =
        [Channel::StillRoot, Channel::RootPlace, Channel::Ground].iter().any(|channel| clip.track(channel).is_some());
    if plays_in_place && !walks_off && first.xy().norm() < 1.0 {
        return held(Vec3::zeros());
    }
    let stays = change.norm() < CLOSED && body.iter().all(|root| (root - first).xy().norm() < 1.0);
    held(first).filter(|_| stays)
}

/// How far a cycle that plays in place would go in each frame, if its ground stood still.
pub(crate) fn treadmill(clip: &MuscleClip) -> Vec3 {
    let Some(ground) = clip.track(&Channel::Ground) else { return Vec3::zeros() };
    let velocity = clip.frame(0).pose.pelvis.unwrap_or_default().rotation * ground.vector_at(clip, 0.0);
    -horizontal(velocity) / clip.info().rate.hertz() as f32
}
