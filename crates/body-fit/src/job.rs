//! What every stage of the fit works from.

use crate::encounter::Encounter;
use anim_math::{Side, Transform, Vec3, curve, filter, horizontal, normalize_or, rotation};
use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::{Patch, Posed};
use clip_format::{BodyPart, Channel, Touch};
use muscle_space::{Bone, Limb, Posture};

use crate::gaps;
use crate::grid::Grid;
use crate::grips::Grips;
use crate::hinges::Hinges;
use crate::moment::Moment;
use crate::performer::{Performance, Performer};
use crate::script::Script;
use crate::skin::{self, HANDS, firmness};
use crate::{FitError, Played, find_touches};

/// The offsets are smooth, so they are solved only so often and interpolated. Faults are measured twice as often.
const NODES_HZ: f32 = 12.0;
/// A foot takes and gives up its weight over twice this time.
const PLANTING_S: f32 = 0.07;
/// The feet pass from their own clean-up to the solve, and back, over this time.
const HANDING_OVER_S: f32 = 0.5;
/// With 0.85 m legs, no joint is further than this from where it began in a clip that nearly loops.
const NEARLY_MEETING_M: f32 = 0.03;
/// What depends on other frames comes in over this time after a pinned end.
const LEAVING_END_S: f32 = 0.2;
/// A source that is further than this under its floor has fallen past it, and the floor goes down with it.
const FALLEN_M: f32 = 0.25;

pub(crate) struct Job<'a> {
    pub played: Played<'a>,
    pub shape: &'a Shape,
    pub hinges: Hinges,
    pub script: Script,
    grips: Grips,
    performer: Performer<'a>,
    /// The moments that are solved, and those that are measured. Every other one of the second is one of the first.
    pub nodes: Grid,
    pub samples: Grid,
    /// What may move at each node, once that is known.
    pub freedoms: Vec<Freedom>,
    pub company: Option<Company<'a>>,
}

/// The scene that a character is in, and its place among that scene's members.
#[derive(Clone, Copy)]
pub(crate) struct Company<'a> {
    pub encounter: &'a Encounter,
    pub member: usize,
}

impl<'a> Job<'a> {
    pub(crate) fn new(played: &Played<'a>, shape: &'a Shape) -> Result<Self, FitError> {
        let Played { clip, rig, motion, footholds, .. } = *played;
        motion.check_skeleton(rig.skeleton())?;
        let expected = motion.frame_count();
        let mut lengths = footholds.planted.iter().map(Vec::len).chain(footholds.ground_m.iter().map(Vec::len));
        if let Some(found) = lengths.find(|&length| length != expected) {
            return Err(FitError::Footholds { found, expected });
        }
        if let Some(unplanted) = played.unplanted {
            unplanted.check_skeleton(rig.skeleton())?;
            if unplanted.frame_count() != expected {
                return Err(FitError::Unplanted { found: unplanted.frame_count(), expected });
            }
        }
        if shape.joint_count() != rig.skeleton().joints().len() {
            return Err(FitError::Shape { found: shape.joint_count(), expected: rig.skeleton().joints().len() });
        }
        let performer = Performer::new(clip);
        let nodes = Grid::new(played, NODES_HZ);
        let grips = Grips::find(played, &performer, nodes.halved());
        let mut touches = clip.info().touches.clone().unwrap_or_else(|| find_touches(clip));
        touches.retain(|touch| !grips.explains(touch, played, &performer));
        Ok(Self {
            played: *played,
            shape,
            hinges: Hinges::new(rig),
            script: Script::new(crate::seat::off_the_floor(touches, played), &performer, clip.duration_s()),
            grips,
            performer,
            nodes,
            samples: nodes.halved(),
            freedoms: Vec::new(),
            company: None,
        })
    }

    /// The time in the clip of a frame of the motion.
    pub(crate) fn time_s(&self, frame: usize) -> f32 {
        self.played.time_s(frame) as f32
    }

    /// Whether the first and the last frame depend on their own poses alone.
    pub(crate) fn pins_ends(&self) -> bool {
        self.played.clip.is_keyed()
    }

    /// Whether the source ends almost as it begins, which was meant as a loop.
    pub(crate) fn ends_nearly_meet(&self) -> bool {
        let [first, last] = [0, self.played.motion.frame_count() - 1].map(|frame| self.source(frame).figure);
        let travel = horizontal(last.at(Bone::Hips) - first.at(Bone::Hips));
        first.joints.iter().zip(&last.joints).all(|(first, last)| (last - travel - first).norm() < NEARLY_MEETING_M)
    }

    /// How much a frame may depend on other frames: 0 at a pinned end, and 1 well away from those.
    pub(crate) fn inwardness(&self, frame: usize) -> f32 {
        let motion = self.played.motion;
        let from_end_s = motion.rate().time_s(frame.min(motion.frame_count() - 1 - frame)) as f32;
        if self.pins_ends() { curve::smoothstep(0.0, LEAVING_END_S, from_end_s) } else { 1.0 }
    }

    /// How surely the two hands hold one thing, from 0 to 1.
    pub(crate) fn grip(&self, frame: usize, source: &Performance) -> f32 {
        let together = source.skin.as_ref().and_then(|skin| skin.nearness(HANDS)).map_or(0.0, |near| near.firmness);
        let steady = self.grips.at(frame) * self.inwardness(frame);
        // Hands that rest on the floor, on the face or on a partner are steady too, and hold nothing.
        let rests = |touch: &Touch| matches!(touch.part, BodyPart::Hand(_)) && (touch.part, touch.on) != HANDS;
        let cues = if steady > 0.0 { self.script.cues(self.time_s(frame), 0.0, source) } else { Vec::new() };
        let resting = cues
            .iter()
            .filter(|cue| rests(&cue.touch))
            .map(|cue| cue.weight * firmness(cue.gap_m).max((!cue.is_of_skin).into()));
        let on_partner = self.company.iter().flat_map(|Company { encounter, member }| {
            let own = encounter.cues(self.time_s(frame)).filter(move |(meeting, _)| meeting.has_hand_of(*member));
            own.map(|(_, cue)| cue.weight)
        });
        together.max(steady * (1.0 - resting.chain(on_partner).fold(0.0, f32::max).sqrt()))
    }

    /// The greater of those of the two nodes that a frame lies between.
    pub(crate) fn freedom(&self, frame: usize) -> Freedom {
        let near = self.freedoms.iter().skip(self.nodes.place(frame) as usize).take(2);
        near.copied().max().unwrap_or(Freedom::None)
    }

    /// From 0 where the whole body begins or ceases to be solved, to 1 well within that stretch.
    pub(crate) fn wholeness(&self, frame: usize) -> f32 {
        let (place, reach) = (self.nodes.place(frame), self.nodes.steps_in(HANDING_OVER_S));
        let near = self.freedoms.iter().enumerate().skip((place as usize).saturating_sub(reach)).take(2 * reach + 2);
        let to_others =
            near.filter(|(_, freedom)| **freedom < Freedom::Whole).map(|(node, _)| (node as f64 - place).abs());
        if self.freedom(frame) < Freedom::Whole {
            0.0
        } else {
            curve::smoothstep(0.0, reach as f32, to_others.fold(f64::MAX, f64::min).min(reach as f64) as f32)
        }
    }

    /// Writes the local pose that the offsets of a frame are added to.
    pub(crate) fn write_start(&self, frame: usize, pose: &mut [Transform]) {
        let (skeleton, share) = (self.played.rig.skeleton(), self.wholeness(frame));
        self.played.motion.write_local_pose(skeleton, frame, pose);
        let Some(unplanted) = self.played.unplanted.filter(|_| share > 0.0 && !self.pins_ends()) else { return };
        for (joint, other) in
            pose.iter_mut().zip(unplanted.local_pose(skeleton, frame)).filter(|(joint, other)| **joint != *other)
        {
            joint.rotation = rotation::nlerp(joint.rotation, other.rotation, share);
            joint.translation = joint.translation.lerp(&other.translation, share);
        }
    }

    pub(crate) fn posed(&self, motion: &Motion, frame: usize) -> Posed<'a> {
        Posed::new(self.shape, &self.played.rig.in_model_space(motion.local_pose(self.played.rig.skeleton(), frame)))
    }

    pub(crate) fn source(&self, frame: usize) -> Performance {
        self.performer.at(self.time_s(frame).into())
    }

    pub(crate) fn moment(&self, frame: usize) -> Moment<'a> {
        let mut pose = self.played.rig.skeleton().rest_pose().to_vec();
        self.write_start(frame, &mut pose);
        self.moment_of(frame, &self.played.rig.in_model_space(pose))
    }

    pub(crate) fn moment_of(&self, frame: usize, joints: &[Transform]) -> Moment<'a> {
        let (posed, source) = (Posed::new(self.shape, joints), self.source(frame));
        let bent = Limb::ALL.map(|limb| {
            let [root, middle, end] = limb.bones().map(|bone| posed.bone(bone).position);
            let [upper, lower] = [middle - root, end - middle].map(|segment| normalize_or(segment, Vec3::y()));
            // A straight limb has no plane of its own, and takes the source's.
            let (plane, usual) = (upper.cross(&lower), source.hinges[limb as usize]);
            let axis = normalize_or(plane * plane.dot(&usual).signum() + usual * 0.1, usual);
            (axis, rotation::signed_angle(upper, lower, axis))
        });
        let axes = self.hinges.axes(&posed, bent.map(|(axis, _)| axis));
        let mut footholds = [Vec3::zeros(); 2];
        if self.freedom(frame) == Freedom::Whole {
            let (Played { rig, motion, .. }, mut planted) = (self.played, Posture::default());
            rig.read_pose(&mut motion.local_pose(rig.skeleton(), frame), &mut planted);
            footholds = Side::BOTH.map(|side| rig.toe_point(&planted, side));
        }
        Moment { frame, posed, source, footholds, axes, bends: bent.map(|(_, bend)| bend) }
    }

    /// The height of the floor for a bone, at a moment of the source.
    pub(crate) fn floor_m(&self, source: &Performance, bone: Bone) -> f32 {
        if let Some(skin) = &source.skin {
            return skin.floor_m(bone) * self.shape.size();
        }
        // Twice as fast, so that it is soon out of any character's way.
        2.0 * (source.lowest_m + FALLEN_M).min(0.0) * self.played.rig.size()
    }

    /// Whether a patch is one on which `part` rests.
    pub(crate) fn bears(&self, patch: &Patch, part: BodyPart) -> bool {
        if self.played.clip.track(&Channel::Sunk).is_some() {
            skin::bears(patch, part)
        } else {
            gaps::bears(patch, part)
        }
    }

    /// How deep the source has the arm of `bone` in its own body.
    pub(crate) fn allowed_depth_m(&self, source: &Performance, bone: Bone) -> f32 {
        source.arms().zip(bone.side()).map_or(0.0, |(arms, side)| arms.depths_m[side.index()] * self.shape.size())
    }

    /// How firmly a foot is planted around a frame, from 0 to 1.
    pub(crate) fn planted(&self, side: Side, frame: usize) -> f32 {
        let clip = self.played.clip;
        let on_floor =
            clip.track(&Channel::Foot(side)).map(|foot| firmness(foot.at(clip, self.played.time_s(frame)).w.abs()));
        let (flags, reach) =
            (&self.played.footholds.planted[side.index()], self.played.motion.rate().whole_frames(PLANTING_S));
        let near = &flags[frame.saturating_sub(reach)..(frame + reach + 1).min(flags.len())];
        let labelled = filter::mean(near.iter().map(|&flag| f32::from(flag))).unwrap_or_default();
        let is_pinned = self.played.pins.iter().any(|pin| pin.limb.is_leg() && pin.limb.side() == side);
        on_floor.filter(|_| !is_pinned).unwrap_or_default().max(labelled * self.inwardness(frame))
    }

    /// The point of a limb that holds still while it bears weight, with the bone that moves it.
    pub(crate) fn pivot(&self, posed: &Posed, limb: Limb) -> (Bone, Vec3) {
        let end = limb.bones()[2];
        (end, posed.bone(end).point(if limb.is_leg() { self.played.rig.sole(limb.side()).toe } else { Vec3::zeros() }))
    }
}

/// What may move at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Freedom {
    None,
    Arms,
    Whole,
}
