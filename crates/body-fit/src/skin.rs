//! Where a source's own skin is: measured as its clip is baked, and read back as that is fitted.
//!
//! All of it follows from one pose alone. So poses that are equal in the source ask for the same.

use anim_math::{Rigid, Side, Vec3, curve, filter};
use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::{BodyPart, Channel, MuscleClip, Rest, Touch, Track, Value};
use muscle_space::{Bone, Rig};

use crate::figure::Figure;
use crate::gaps::{self, Underside};

/// For a person 1.75 m tall, skin touches up to the first gap, and has let go by the second.
const TOUCHING_M: [f32; 2] = [0.015, 0.045];
/// Stock proportions may be off by this much, so a part that is nearer to touching is taken to touch.
const STOCK_ERROR_M: f32 = 0.035;
/// A body that is deeper than this in the floor is not resting on it. It swims, or falls past.
const SUNK_M: [f32; 2] = [0.08, 0.2];

pub(crate) const HANDS: (BodyPart, Rest) = (BodyPart::Hand(Side::Left), Rest::Part(BodyPart::Hand(Side::Right)));
const BODY: (BodyPart, Rest) = (BodyPart::Body, Rest::Floor);

/// The touches that skin can tell apart.
fn kinds() -> impl Iterator<Item = (BodyPart, Rest)> {
    Touch::kinds().filter(|(_, on)| !matches!(on, Rest::Hold | Rest::Part(BodyPart::Hip(_) | BodyPart::Knee(_))))
}

/// How firmly skin touches across a gap, from 0 to 1.
pub(crate) fn firmness(gap_m: f32) -> f32 {
    1.0 - curve::smoothstep(TOUCHING_M[0], TOUCHING_M[1], gap_m)
}

pub(crate) fn sole_height_m(underside: &Underside, side: Side) -> Option<f32> {
    underside.lowest_m(|patch| Bone::leg(side)[2..].contains(&patch.bone))
}

/// For a person 1.75 m tall.
pub(crate) fn hand_width_m(shape: &Shape) -> f32 {
    let hands = shape.solids().filter(|solid| solid.bone().on(Side::Left) == Bone::LeftHand);
    filter::mean(hands.map(|hand| hand.size_m().yz().mean())).unwrap_or_default() / shape.size()
}

/// Gives `clip` the tracks and the touches of its source's skin. It was baked from `motion`, on a rig of this `shape`.
pub fn with_skin(
    clip: MuscleClip,
    rig: &Rig,
    shape: &Shape,
    motion: &Motion,
) -> Result<MuscleClip, clip_format::ClipError> {
    let of_gaps = kinds().map(|(part, on)| Channel::Gap(part, on));
    let channels: Vec<Channel> = of_gaps.chain(Side::BOTH.map(Channel::Foot)).chain([Channel::Arms]).collect();
    let mut values = vec![Vec::new(); channels.len()];
    rig.each_frame(motion, |frame, posture, _| {
        let mut joints = motion.local_pose(rig.skeleton(), frame);
        rig.skeleton().local_to_world(rig.description().to_model, &mut joints);
        let pelvis = clip.frame(frame).pose.pelvis.unwrap_or_default();
        let floor_m = clip.info().floor.height_under(pelvis.position) * rig.leg_length_m();
        let toes = Side::BOTH.map(|side| rig.toe_point(posture, side));
        let posed = Posed::new(shape, &joints);
        let reading = Reading::new(&posed, pelvis, rig.leg_length_m(), floor_m, toes);
        values.iter_mut().zip(&channels).for_each(|(values, channel)| values.push(reading.value(channel)));
    });
    let matters = |track: &Track| match track.channel {
        Channel::Gap(part, on) if ![BODY, HANDS].contains(&(part, on)) => {
            track.values().iter().any(|value| firmness(value.w) > 0.0)
        }
        _ => true,
    };
    let of_skin = channels.into_iter().zip(values).map(|(channel, values)| Track::new(channel, values)).filter(matters);
    let tracks = clip.tracks().iter().cloned().chain(of_skin).collect();
    let clip = clip.with_tracks(tracks)?;
    let mut info = clip.info().clone();
    info.touches = Some(touches(&clip));
    clip.with_info(info)
}

/// One frame of the source, as it is measured.
struct Reading<'a> {
    posed: &'a Posed<'a>,
    underside: Underside<'a>,
    near: Vec<gaps::Approach<'a>>,
    figure: Figure,
    from_pelvis: Rigid,
    leg_length_m: f32,
    floor_m: f32,
    toes: [Vec3; 2],
}

impl<'a> Reading<'a> {
    fn new(posed: &'a Posed<'a>, pelvis: Rigid, leg_length_m: f32, floor_m: f32, toes: [Vec3; 2]) -> Self {
        let mut near = Vec::new();
        let reach_m = (TOUCHING_M[1] + error_m(posed.shape)) * posed.shape.size();
        gaps::each_intrusion(posed, reach_m, |approach| near.push(approach));
        let (underside, figure) = (Underside::new(posed), Figure::of_character(posed));
        Self { posed, underside, near, figure, from_pelvis: pelvis.inverse(), leg_length_m, floor_m, toes }
    }

    fn value(&self, channel: &Channel) -> Value {
        let (shape, size) = (self.posed.shape, self.posed.shape.size());
        let place = |point: Vec3| self.from_pelvis.point(point / self.leg_length_m);
        let height_m = |lowest_m: Option<f32>| lowest_m.map_or(1.0, |lowest_m| (lowest_m - self.floor_m) / size);
        let surely = |gap_m: f32| gap_m - gap_m.clamp(-error_m(shape), error_m(shape));
        let gap_m = |wanted: &dyn Fn(&gaps::Approach) -> bool| {
            let gaps_m = self.near.iter().filter(|near| wanted(near)).map(|near| surely(near.distance_m / size));
            gaps_m.fold(TOUCHING_M[1], f32::min)
        };
        match *channel {
            Channel::Foot(side) => place(self.toes[side.index()]).push(height_m(sole_height_m(&self.underside, side))),
            Channel::Gap(BodyPart::Hand(side), Rest::Part(part)) => {
                let hand = Bone::LeftHand.on(side);
                let [left, right] = self.figure.palms;
                let between = self.from_pelvis.rotation * (right - left) / size;
                let between = if matches!(part, BodyPart::Hand(_)) { between } else { Vec3::zeros() };
                between.push(gap_m(&|near| near.patch.bone == hand && gaps::is_of(part, near.solid.bone())))
            }
            Channel::Gap(part, _) => {
                let lowest_m = self.underside.lowest_m(|patch| gaps::bears(patch, part));
                place(self.figure.joint_of(part)).push(surely(height_m(lowest_m)))
            }
            _ => {
                let [left, right] =
                    Side::BOTH.map(|side| -gap_m(&|near| near.patch.bone.side() == Some(side)).min(0.0));
                Value::new(left, right, hand_width_m(shape), 0.0)
            }
        }
    }
}

fn error_m(shape: &Shape) -> f32 {
    if shape.solids().all(|solid| solid.is_stock()) { STOCK_ERROR_M } else { 0.0 }
}

/// A part and what it may rest on, at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Nearness {
    pub kind: (BodyPart, Rest),
    /// From 0 to 1.
    pub firmness: f32,
    pub gap_m: f32,
    /// Where a part that rests on the floor is, in leg lengths.
    pub place: Vec3,
}

/// The source's skin at one moment, for a person 1.75 m tall.
pub(crate) struct Skin {
    pub near: Vec<Nearness>,
    pub lowest_m: f32,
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
        let arms = value(Channel::Arms)?;
        let sole_m = |side| Some(value(Channel::Foot(side))?.w);
        let lowest_m = value(Channel::Gap(BODY.0, BODY.1))?.w;
        let is_on_floor = 1.0 - curve::smoothstep(SUNK_M[0], SUNK_M[1], -lowest_m);
        // What stands is brought to the floor by its feet.
        let stands = firmness(sole_m(Side::Left)?.min(sole_m(Side::Right)?) - lowest_m);
        let nearness = |track: &Track| {
            let Channel::Gap(part, on) = track.channel else { return None };
            let value = track.at(clip, time_s);
            let share = match (part, on) {
                BODY => is_on_floor * (1.0 - stands),
                (_, Rest::Floor) => is_on_floor,
                _ => 1.0,
            };
            let firmness = firmness(value.w) * share;
            (firmness > 0.0).then(|| Nearness {
                kind: (part, on),
                firmness,
                gap_m: value.w,
                place: pelvis.point(value.xyz()),
            })
        };
        Some(Self {
            near: clip.tracks().iter().filter_map(nearness).collect(),
            lowest_m,
            depths_m: [arms.x, arms.y],
            between_palms: pelvis.rotation * value(Channel::Gap(HANDS.0, HANDS.1))?.xyz(),
            hand_width_m: arms.z,
        })
    }

    pub(crate) fn nearness(&self, kind: (BodyPart, Rest)) -> Option<&Nearness> {
        self.near.iter().find(|near| near.kind == kind)
    }

    /// The floor gives way by as much as the source is in it, and gets out of the way of one that is far under it.
    pub(crate) fn floor_m(&self) -> f32 {
        /// Skin that lies just on the floor is not yet pushed by it.
        const SLACK_M: f32 = 0.003;
        self.lowest_m.min(0.0) + 2.0 * (self.lowest_m + SUNK_M[1]).min(0.0) - SLACK_M
    }
}

/// The times during which the skin touches.
fn touches(clip: &MuscleClip) -> Vec<Touch> {
    /// What is briefer only brushes past.
    const SHORTEST_S: f32 = 0.15;
    let skin = |(time_s, frame): (f64, clip_format::Frame)| Skin::at(clip, time_s, frame.pose.pelvis);
    let skins: Vec<Skin> = clip.frame_times().zip(clip.frames()).filter_map(skin).collect();
    let time_s = |frame: usize| clip.info().rate.time_s(frame) as f32;
    let mut touches = Vec::new();
    for kind in kinds() {
        // An arm that the animator left deep in the body is not touching it.
        let touches_now =
            |skin: &Skin| skin.nearness(kind).is_some_and(|near| near.firmness > 0.5 && near.gap_m > -TOUCHING_M[1]);
        let flags: Vec<bool> = skins.iter().map(touches_now).collect();
        let runs = filter::runs(&flags).map(|run| Touch::new(kind, time_s(run.start), time_s(run.end - 1)));
        touches.extend(runs.filter(|touch| touch.end_s - touch.start_s >= SHORTEST_S.min(clip.duration_s() as f32)));
    }
    touches.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    touches
}
