//! From a capture to the clips that a set keeps of it.

use anim_math::{FrameRate, Rigid, Vec3, filter};
use animator::Clip;
use animator::muscle_space::anim_scene::SourceKind;
use clip_edit::Cycle;
use clip_format::{ClipBuilder, Frame, MuscleClip};
use muscle_space::Rig;

use crate::MovesError;

pub(crate) const SHORTEST_S: f64 = 0.6;
/// A body is on its feet while its hips are this high, in leg lengths, and its trunk leans by less than this cosine.
const LOWEST_HIPS: f32 = 0.5;
const MOST_LEAN: f32 = 0.5;
/// A support that is higher than this is a stair or a ladder, and the run time finds its own.
const HIGHEST_SUPPORT: f32 = 0.16;
/// Lower ones are a floor that drifts, over about this long.
const DRIFT_S: f32 = 0.3;
/// A cycle is steady if no joint is further than this from itself at its ends, and more by this for each leg length
/// a second, and if its speed changes by less than this share.
const WIDEST_SEAM_M: f32 = 0.08;
const SEAM_FOR_SPEED_M: f32 = 0.03;
const MOST_SPEED_CHANGE: f32 = 0.15;
/// A clip that was given as a loop, and turns by more radians than this, is a turn.
const MOST_LOOP_TURN: f32 = 0.3;
/// Anything slower, in leg lengths a second, stands.
pub(crate) const STILL: f32 = 0.08;
/// A stand that is shorter than this would be seen to repeat.
const SHORTEST_STAND_S: f64 = 0.9;
/// A faster capture is brought to 30 Hz, since a set stays in memory.
const FASTEST_HERTZ: f64 = 60.5;
const TOLERANCE_M: f32 = 0.001;

/// What a set keeps of one capture: the parts of it that are on foot, and a loop of each steady gait or stand.
#[derive(Clone, Debug)]
pub struct Footage {
    pub(crate) parts: Vec<MuscleClip>,
    pub(crate) loops: Vec<Loop>,
    left_out_s: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub clip: MuscleClip,
    /// In leg lengths a second, and in its own heading.
    pub velocity: Vec3,
    /// How far closing it bent it, as a share of what is allowed. One that was given as a loop has none.
    pub strain: Option<f32>,
}

impl Footage {
    /// Cuts a clip up. It takes time, so a folder of them is worth doing in parallel.
    pub fn of(clip: &MuscleClip) -> Result<Self, MovesError> {
        // This gives it the pelvis and the contacts that it may lack.
        let clip = Clip::new(clip.clone())?;
        let mut clip = clip_edit::from_origin(clip.muscle_clip())?;
        if !(SLOWEST_HERTZ..=FASTEST_HERTZ).contains(&clip.info().rate.hertz()) {
            clip = clip_edit::resampled(&clip, FrameRate::THIRTY)?;
        }
        let mut footage = Self { parts: Vec::new(), loops: Vec::new(), left_out_s: clip.duration_s() };
        let is_on_foot: Vec<bool> = clip.frames().map(|frame| is_on_foot(&frame)).collect();
        if clip.info().looping && !is_on_foot.contains(&false) && touches_ground(&clip) && clip.duration_s() > 0.2 {
            let looped = Clip::with_smooth_root(clip.clone())?;
            if keeps_going(&looped) {
                let only = Loop { clip: stored(&levelled(&clip)?), velocity: velocity(&looped), strain: None };
                return Ok(Self { loops: vec![only], left_out_s: 0.0, ..footage });
            }
        }
        let mut info = clip.info().clone();
        info.looping = false;
        let clip = clip.with_info(info).map_err(clip_edit::EditError::from)?;
        if clip.duration_s() < SHORTEST_S {
            return Err(MovesError::TooShort);
        }
        for run in filter::runs(&is_on_foot).filter(|run| clip.info().rate.time_s(run.len() - 1) >= SHORTEST_S) {
            let part = levelled(&clip_edit::from_origin(&clip_edit::trimmed(&clip, run.start..=run.end - 1)?)?)?;
            if touches_ground(&part) {
                footage.left_out_s -= part.duration_s();
                // A keyed turn or start may end as it began, and still have a gait in its middle.
                let (found, is_keyed) =
                    (steady_loop(&part, Cycle::of(&part)?)?, part.info().profile.kind == SourceKind::Authored);
                footage.loops.extend(if found.is_none() && is_keyed {
                    steady_loop(&part, Cycle::within(&part)?)?
                } else {
                    found
                });
                footage.parts.push(stored(&part));
            }
        }
        if footage.parts.is_empty() { Err(MovesError::NotOnFoot) } else { Ok(footage) }
    }

    /// How much of the capture was not on foot, or not on level ground.
    pub fn left_out_s(&self) -> f64 {
        self.left_out_s.max(0.0)
    }
}

/// Whether a loop is a stand or a gait. A keyed start, stop or turn often ends in the pose that it began in, and is
/// neither.
fn keeps_going(looped: &Clip) -> bool {
    let (speed, step_s) = (velocity(looped).norm(), looped.muscle_clip().info().rate.time_s(1));
    let speed_at_seam = looped.travel(0.0, step_s, true).0.norm() / step_s as f32;
    let is_straight = (looped.turn_rate() * looped.duration_s() as f32).abs() < MOST_LOOP_TURN;
    let is_steady = if speed < STILL { looped.footsteps().is_empty() } else { speed_at_seam > 0.5 * speed };
    // One that is too short to be cut to is of use only as a loop.
    is_straight && is_steady || looped.duration_s() < SHORTEST_S
}

fn is_on_foot(Frame { pose, grounding, .. }: &Frame) -> bool {
    pose.pelvis.is_some_and(|pelvis| pelvis.position.y > LOWEST_HIPS)
        && (pose.body.rotation * Vec3::y()).y > MOST_LEAN
        && grounding.is_some_and(|feet| feet.supports.iter().all(|&height| height < HIGHEST_SUPPORT))
}

/// The clip with every support on the floor. Otherwise a character would hover for as long as it played.
fn levelled(clip: &MuscleClip) -> Result<MuscleClip, clip_edit::EditError> {
    let support = |frame: Frame| frame.grounding.map_or(0.0, |feet| (feet.supports[0] + feet.supports[1]) / 2.0);
    let heights = filter::gaussian(&Vec::from_iter(clip.frames().map(support)), clip.info().rate.frames(DRIFT_S));
    let mut builder = ClipBuilder::like(clip, clip.info().clone(), clip.frame_times());
    for (mut frame, height) in clip.frames().zip(heights) {
        frame.pose.carry(Rigid { position: -Vec3::y() * height, ..Rigid::default() });
        frame.grounding.iter_mut().for_each(|feet| feet.supports = [0.0; 2]);
        builder.push(&frame);
    }
    Ok(builder.finish()?)
}

fn touches_ground(clip: &MuscleClip) -> bool {
    clip.frames().filter_map(|frame| frame.grounding).any(|feet| feet.contacts.iter().any(|&weight| weight > 0.5))
}

pub(crate) fn velocity(clip: &Clip) -> Vec3 {
    let rig = Rig::standard();
    clip.velocity_m_s(&rig) / rig.leg_length_m()
}

fn stored(clip: &MuscleClip) -> MuscleClip {
    clip.compressed(&Rig::standard(), TOLERANCE_M)
}

fn steady_loop(part: &MuscleClip, cycle: Cycle) -> Result<Option<Loop>, MovesError> {
    let whole = Clip::with_smooth_root(part.clone())?;
    let closed = clip_edit::from_origin(&clip_edit::closed(&clip_edit::trimmed(part, cycle.frames.clone())?)?)?;
    let looped = Clip::new(closed.clone())?;
    let (velocity, rate) = (velocity(&looped), part.info().rate);
    let speed_at = |frame: &usize| {
        whole.travel(rate.time_s(frame.saturating_sub(1)), rate.time_s(1), false).0.norm() * rate.hertz() as f32
    };
    let [first, last] = [cycle.frames.start(), cycle.frames.end()].map(speed_at);
    // A walk from one stand to another has ends that are alike, and is no gait.
    let speed_change = (last - first).abs().max(((first + last) / 2.0 - velocity.norm()).abs());
    let is_steady = if looped.footsteps().is_empty() {
        velocity.norm() < STILL && looped.duration_s() >= SHORTEST_STAND_S
    } else {
        // Steps on the spot are no way to stand.
        velocity.norm() > 3.0 * STILL && speed_change < MOST_SPEED_CHANGE * velocity.norm()
    };
    let strain = cycle.seam_m / (WIDEST_SEAM_M + SEAM_FOR_SPEED_M * velocity.norm());
    Ok((is_steady && cycle.is_straight() && strain < 1.0).then(|| Loop {
        clip: stored(&closed),
        velocity,
        strain: Some(strain),
    }))
}

/// A clip at a slower rate would ask for far more frames to match than its bytes account for.
pub(crate) const SLOWEST_HERTZ: f64 = 5.0;
