//! Where a source's own skin is, as its clip tells.
//!
//! All of it follows from one pose alone. So poses that are equal in the source ask for the same.

use anim_math::{Rigid, Side, Vec3, curve, filter};
use body_shape::Shape;
use body_shape::surface::Patch;
use clip_format::{BodyPart, Channel, MuscleClip, Rest, Touch, Track, Value};
use muscle_space::Bone;

use crate::gaps::{self, Underside};

/// For a person 1.75 m tall, skin touches up to the first gap, and has let go by the second.
pub(crate) const TOUCHING_M: [f32; 2] = [0.015, 0.045];
/// Skin that is nearer than the first of these stays near, and at the second it is free.
pub(crate) const NEAR_M: [f32; 2] = [0.05, 0.1];
/// A gap may be so many times the source's. So a part leaves what it touched gradually, however far it has to go.
const GAP_GROWTH: f32 = 1.8;
/// A body that is deeper than this in the floor is not resting on it. It swims, or falls past.
const SUNK_M: [f32; 2] = [0.15, 0.3];

pub(crate) const HANDS: (BodyPart, Rest) = (BodyPart::Hand(Side::Left), Rest::Part(BodyPart::Hand(Side::Right)));

/// How firmly skin touches across a gap, from 0 to 1.
pub(crate) fn firmness(gap_m: f32) -> f32 {
    1.0 - curve::smoothstep(TOUCHING_M[0], TOUCHING_M[1], gap_m)
}

pub(crate) fn pull(gap_m: f32) -> f32 {
    1.0 - curve::smoothstep(NEAR_M[0], NEAR_M[1], gap_m)
}

pub(crate) fn sole_height_m(underside: &Underside, side: Side) -> Option<f32> {
    underside.lowest_m(|patch| gaps::is_of_shoe(patch, side))
}

/// Feet, seat and limbs each tell their own height. So here the body stands for what is left: the chest and the head.
pub(crate) fn bears(patch: &Patch, part: BodyPart) -> bool {
    if part == BodyPart::Body { Bone::SPINE[2..].contains(&patch.bone) } else { gaps::bears(patch, part) }
}

/// A bone's place in [`Channel::Sunk`].
pub(crate) fn quarter(bone: Bone) -> usize {
    match bone.side() {
        Some(side) if Bone::leg(side).contains(&bone) => 2,
        Some(side) if Bone::arm(side)[1..].contains(&bone) => side.index(),
        _ => 3,
    }
}

/// For a person 1.75 m tall.
pub(crate) fn hand_width_m(shape: &Shape) -> f32 {
    let hands = shape.solids().filter(|solid| solid.bone().on(Side::Left) == Bone::LeftHand);
    filter::mean(hands.map(|hand| hand.size_m().yz().mean())).unwrap_or_default() / shape.size()
}

/// A part and what it may rest on, at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Nearness {
    pub kind: (BodyPart, Rest),
    /// How firmly it touches, and how firmly it is kept near, from 0 to 1.
    pub firmness: f32,
    pub pull: f32,
    pub gap_m: f32,
    /// Where a part that rests on the floor is, in leg lengths.
    pub place: Vec3,
}

impl Nearness {
    /// The widest that the character's gap may be. What the source has sunk may sink, and need not.
    pub(crate) fn widest_gap_m(&self) -> f32 {
        self.gap_m.max(0.0) * if self.kind == HANDS { 1.0 } else { GAP_GROWTH }
    }
}

/// The source's skin at one moment, for a person 1.75 m tall.
pub(crate) struct Skin {
    pub near: Vec<Nearness>,
    sunk_m: Value,
    /// A stock shape says nothing of them.
    pub arms: Option<Arms>,
}

#[derive(Clone, Copy)]
pub(crate) struct Arms {
    /// How deep each arm is in the body.
    pub depths_m: [f32; 2],
    /// From the left palm to the right one.
    pub between_palms: Vec3,
    pub hand_width_m: f32,
}

impl Skin {
    /// `None` if the clip doesn't tell.
    pub(crate) fn at(clip: &MuscleClip, time_s: f64, pelvis: Option<Rigid>) -> Option<Self> {
        let pelvis = pelvis?;
        let value = |channel| clip.track(&channel).map(|track| track.at(clip, time_s));
        let sunk_m = value(Channel::Sunk)?;
        let is_on_floor = 1.0 - curve::smoothstep(SUNK_M[0], SUNK_M[1], sunk_m.max());
        let nearness = |track: &Track| {
            let Channel::Gap(part, on) = track.channel else { return None };
            let value = track.at(clip, time_s);
            let share = if on == Rest::Floor { is_on_floor } else { 1.0 };
            let [firmness, pull] = [firmness(value.w), pull(value.w)].map(|own| own * share);
            let place = pelvis.point(value.xyz());
            (pull > 0.0).then_some(Nearness { kind: (part, on), firmness, pull, gap_m: value.w, place })
        };
        let arms = value(Channel::Depths).zip(value(Channel::Gap(HANDS.0, HANDS.1))).map(|(depths, between)| Arms {
            depths_m: [depths.x, depths.y],
            between_palms: pelvis.rotation * between.xyz(),
            hand_width_m: depths.z,
        });
        Some(Self { near: clip.tracks().iter().filter_map(nearness).collect(), sunk_m, arms })
    }

    /// Whether it says when there is a touch of this kind, so that labels are not asked.
    pub(crate) fn tells_of(&self, touch: &Touch) -> bool {
        touch.on == Rest::Floor || self.arms.is_some()
    }

    pub(crate) fn nearness(&self, kind: (BodyPart, Rest)) -> Option<&Nearness> {
        self.near.iter().find(|near| near.kind == kind)
    }

    /// The floor gives way to a bone by as much as to the source's, and gets out of the way of a body that is far under it.
    pub(crate) fn floor_m(&self, bone: Bone) -> f32 {
        /// Real skin that lies just on the floor is not yet pushed by it.
        const SLACK_M: f32 = 0.003;
        let slack_m = if self.arms.is_some() { SLACK_M } else { 0.0 };
        -self.sunk_m[quarter(bone)] - 2.0 * (self.sunk_m.max() - SUNK_M[1]).max(0.0) - slack_m
    }
}
