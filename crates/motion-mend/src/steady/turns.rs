//! Steadying the rotations of a skeleton.

use anim_math::nalgebra::Vector4;
use anim_math::{FrameRate, Quat, Vec3, filter, rotation};
use anim_scene::{Motion, Track};
use muscle_space::{Bone, Rig};

use super::{Steadied, gaps, noise};
use crate::{Mended, When};

/// A joint that jumps less, in radians or in metres, is only noisy.
const LEAST_TURN: f32 = 0.9;
const LEAST_JUMP_M: f32 = 0.15;
/// The noise is measured in so many stretches of the motion, on so many frames of each.
const STRETCHES: usize = 3;
const MEASURED_FRAMES: usize = 70;
/// A sensor shakes most joints by more than this, in radians. A recoil shakes one, and the rest only ride on it.
const LEAST_JOINT_NOISE: f32 = 0.002;

/// Bridges spikes and frames in which every joint is suddenly at zero, and filters the noise.
pub fn steady(rig: &Rig, motion: &Motion, when: When) -> Mended<Steadied> {
    motion.check_skeleton(rig.skeleton())?;
    let frames = motion.frame_count();
    if super::at_rate(when, motion.rate()) == When::Never || motion.tracks().is_empty() || frames < 3 {
        return Ok(None);
    }
    let body: Vec<usize> =
        rig.bones().mapped().filter(|&(bone, _)| bone <= Bone::RightHand).map(|(_, joint)| joint).collect();
    let is_lost = lost_frames(motion, &body);
    let mut done = Steadied { lost_frames: is_lost.iter().filter(|&&is_lost| is_lost).count(), ..Steadied::default() };
    let least_jump = LEAST_JUMP_M * rig.size() / rig.description().to_model.scale.x.abs();

    let mut mended: Vec<(usize, Track)> = Vec::new();
    for (joint, track) in motion.tracks().iter().enumerate() {
        let (mut of_turns, mut of_places) = (is_lost.clone(), is_lost.clone());
        let Track { rotations, translations, .. } = track;
        if body.contains(&joint) && rotations.len() == frames {
            // It is the angle to within 3% up to 90°, and far quicker.
            let apart = |a: usize, b: usize| (8.0 * (1.0 - rotations[a].dot(&rotations[b]).abs()).max(0.0)).sqrt();
            done.spikes += gaps::mark_spikes(motion.rate(), LEAST_TURN, apart, &mut of_turns);
        }
        if rig.bones()[Bone::Hips].is_some_and(|hips| rig.skeleton().is_within(hips, joint))
            && translations.len() == frames
        {
            let least_jump = least_jump.max(translations[0].norm() * 1e-3);
            let apart = |a: usize, b: usize| (translations[a] - translations[b]).norm();
            done.spikes += gaps::mark_spikes(motion.rate(), least_jump, apart, &mut of_places);
        }
        if of_turns.contains(&true) || of_places.contains(&true) {
            mended.push((joint, bridged(track, &of_turns, &of_places, motion.rate())));
        }
    }
    let with_tracks = |tracks| Motion::new(&motion.name, motion.rate(), frames, tracks);
    let mut bridged = None;
    if !mended.is_empty() {
        let mut tracks = motion.tracks().to_vec();
        mended.into_iter().for_each(|(joint, track)| tracks[joint] = track);
        bridged = Some(with_tracks(tracks)?);
    }

    let motion = bridged.as_ref().unwrap_or(motion);
    done.noise_m = noise_to_filter(rig, motion, &body, when);
    if done.noise_m.is_some() {
        bridged = Some(with_tracks(motion.tracks().iter().map(|track| smoothed(track, motion.rate())).collect())?);
    }
    Ok(bridged.map(|motion| (motion, done)))
}

/// A tracker that loses its subject writes zeros. A keyed clip may rest too, but it doesn't jump there and back.
fn lost_frames(motion: &Motion, body: &[usize]) -> Vec<bool> {
    let moving = || body.iter().map(|&joint| &motion.tracks()[joint].rotations).filter(|turns| turns.len() > 1);
    let is_zero = |frame: usize| moving().all(|turns| turns[frame].imag() == Vec3::zeros());
    let zeros: Vec<bool> = (0..motion.frame_count()).map(is_zero).collect();
    let is_far = |frame: usize| moving().any(|turns| rotation::angle(turns[frame]) > LEAST_TURN / 2.0);
    let mut is_lost = vec![false; zeros.len()];
    for run in filter::runs(&zeros).filter(|run| 2 * run.len() < zeros.len()) {
        let mut neighbours = run.start.checked_sub(1).into_iter().chain((run.end < zeros.len()).then_some(run.end));
        let is_sudden = neighbours.all(is_far);
        is_lost[run].fill(is_sudden);
    }
    is_lost
}

/// Noise is in most joints and lasts throughout, which tells it from a recoil or a fit of shivering.
fn noise_to_filter(rig: &Rig, motion: &Motion, body: &[usize], when: When) -> Option<f32> {
    let of_joint = |&joint: &usize| {
        let mut rotations = motion.tracks()[joint].rotations.clone();
        let mut noise = None;
        if rotations.len() > 1 {
            as_vectors(&mut rotations, |_| false, |vectors| noise = noise::of_track(vectors));
        }
        noise.map(|noise| 2.0 * noise)
    };
    let stretches = (motion.frame_count() / (MEASURED_FRAMES / 3)).clamp(1, STRETCHES);
    let length = motion.frame_count() / stretches;
    let in_stretch = |stretch: usize| {
        let frames = (stretch * length..).take(length).skip(length.saturating_sub(MEASURED_FRAMES) / 2);
        let tracks = positions(rig, motion, body, frames.take(MEASURED_FRAMES));
        noise::to_filter(&tracks, rig.size().recip(), motion.rate(), when)
    };
    let noise_m = filter::median((0..stretches).map(in_stretch).collect::<Option<Vec<f32>>>()?)?;
    (when == When::Always || filter::median(body.iter().filter_map(of_joint))? > LEAST_JOINT_NOISE).then_some(noise_m)
}

fn positions(rig: &Rig, motion: &Motion, joints: &[usize], frames: impl Iterator<Item = usize>) -> Vec<Vec<Vec3>> {
    let (mut tracks, mut pose) = (vec![Vec::new(); joints.len()], rig.skeleton().rest_pose().to_vec());
    for frame in frames {
        motion.write_local_pose(rig.skeleton(), frame, &mut pose);
        rig.skeleton().local_to_world(rig.description().to_model, &mut pose);
        tracks.iter_mut().zip(joints).for_each(|(track, &joint)| track.push(pose[joint].translation));
    }
    tracks
}

/// Calls `change` with the rotations as vectors, each with the sign that is nearest to the last one that is not lost.
fn as_vectors(turns: &mut [Quat], is_lost: impl Fn(usize) -> bool, change: impl FnOnce(&mut [Vector4<f32>])) {
    let mut last = turns[0];
    let aligned = |(frame, &turn): (usize, &Quat)| {
        last = if is_lost(frame) { last } else { rotation::nearest_sign(turn, last) };
        last.coords
    };
    let mut vectors: Vec<Vector4<f32>> = turns.iter().enumerate().map(aligned).collect();
    change(&mut vectors);
    turns
        .iter_mut()
        .zip(vectors)
        .for_each(|(turn, vector)| *turn = rotation::try_from_xyzw(vector.into()).unwrap_or(*turn));
}

fn bridged(track: &Track, of_turns: &[bool], of_places: &[bool], rate: FrameRate) -> Track {
    let mut track = track.clone();
    if track.rotations.len() > 1 {
        as_vectors(&mut track.rotations, |frame| of_turns[frame], |vectors| gaps::bridge(vectors, of_turns, rate));
    }
    if track.translations.len() > 1 {
        gaps::bridge(&mut track.translations, of_places, rate);
    }
    track
}

fn smoothed(track: &Track, rate: FrameRate) -> Track {
    let mut track = track.clone();
    if track.rotations.len() > 1 {
        as_vectors(&mut track.rotations, |_| false, |vectors| noise::smooth(vectors, rate));
    }
    noise::smooth(&mut track.translations, rate);
    track
}
