//! Where a source's own skin is: measured as its clip is baked, and read back as that is fitted.
//!
//! All of it follows from one pose alone. So poses that are equal in the source ask for the same.

use anim_math::{Rigid, Side, Vec3, curve, filter, horizontal};
use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::{Patch, Posed};
use clip_format::{BodyPart, Channel, MuscleClip, Rest, Touch, Track, Value};
use muscle_space::{Bone, Rig};

use crate::figure::Figure;
use crate::gaps::{self, Underside};

/// For a person 1.75 m tall, skin touches up to the first gap, and has let go by the second.
const TOUCHING_M: [f32; 2] = [0.015, 0.045];
/// Skin that is nearer than the first of these stays near, and at the second it is free.
const NEAR_M: [f32; 2] = [0.05, 0.1];
/// A gap may be so many times the source's. So a part leaves what it touched gradually, however far it has to go.
const GAP_GROWTH: f32 = 1.8;
/// A stock sole that is nearer to the floor than the first of these is taken to be on it.
const STOCK_SOLE_ERROR_M: [f32; 2] = [0.01, 0.04];
/// A body that is deeper than this in the floor is not resting on it. It swims, or falls past.
const SUNK_M: [f32; 2] = [0.15, 0.3];

pub(crate) const HANDS: (BodyPart, Rest) = (BodyPart::Hand(Side::Left), Rest::Part(BodyPart::Hand(Side::Right)));

/// The touches that skin can tell apart.
fn kinds() -> impl Iterator<Item = (BodyPart, Rest)> {
    Touch::kinds().filter(|(_, on)| !matches!(on, Rest::Hold | Rest::Part(BodyPart::Hip(_) | BodyPart::Knee(_))))
}

/// How firmly skin touches across a gap, from 0 to 1.
pub(crate) fn firmness(gap_m: f32) -> f32 {
    1.0 - curve::smoothstep(TOUCHING_M[0], TOUCHING_M[1], gap_m)
}

fn pull(gap_m: f32) -> f32 {
    1.0 - curve::smoothstep(NEAR_M[0], NEAR_M[1], gap_m)
}

pub(crate) fn sole_height_m(underside: &Underside, side: Side) -> Option<f32> {
    underside.lowest_m(|patch| Bone::leg(side)[2..].contains(&patch.bone))
}

/// Feet, seat and limbs each tell their own height. So here the body stands for what is left: the chest and the head.
pub(crate) fn bears(patch: &Patch, part: BodyPart) -> bool {
    if part == BodyPart::Body { Bone::SPINE[2..].contains(&patch.bone) } else { gaps::bears(patch, part) }
}

/// A bone's place in [`Channel::Sunk`].
fn quarter(bone: Bone) -> usize {
    match bone.side() {
        Some(side) if Bone::leg(side).contains(&bone) => 2,
        Some(side) if Bone::arm(side)[1..].contains(&bone) => side.index(),
        _ => 3,
    }
}

fn is_stock(shape: &Shape) -> bool {
    shape.solids().all(|solid| solid.is_stock())
}

/// For a person 1.75 m tall.
pub(crate) fn hand_width_m(shape: &Shape) -> f32 {
    let hands = shape.solids().filter(|solid| solid.bone().on(Side::Left) == Bone::LeftHand);
    filter::mean(hands.map(|hand| hand.size_m().yz().mean())).unwrap_or_default() / shape.size()
}

/// Gives `clip` the tracks and the touches of its source's skin. It was baked from `motion`, on a rig of this `shape`.
///
/// A stock shape only tells of the soles, and the touches are then found from the joints. Touches
/// that the clip has been given overrule the skin too.
pub fn with_skin(
    clip: MuscleClip,
    rig: &Rig,
    shape: &Shape,
    motion: &Motion,
) -> Result<MuscleClip, clip_format::ClipError> {
    let has_skin = !is_stock(shape) && clip.info().touches.is_none();
    let of_body =
        kinds().map(|(part, on)| Channel::Gap(part, on)).chain([Channel::Depths, Channel::Sunk]).filter(|_| has_skin);
    let channels: Vec<Channel> = of_body.chain(Side::BOTH.map(Channel::Foot)).collect();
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
        Channel::Gap(part, on) if (part, on) != HANDS => track.values().iter().any(|value| pull(value.w) > 0.0),
        _ => true,
    };
    let of_skin = channels.into_iter().zip(values).map(|(channel, values)| Track::new(channel, values)).filter(matters);
    let tracks = clip.tracks().iter().cloned().chain(of_skin).collect();
    let clip = clip.with_tracks(tracks)?;
    let tracks = clip.tracks().iter().cloned().chain(ground_track(&clip)).collect();
    let clip = clip.with_tracks(tracks)?;
    let mut info = clip.info().clone();
    info.touches = has_skin.then(|| touches(&clip)).or(info.touches);
    clip.with_info(info)
}

/// The ground moves where the feet that are on it mostly go one way, and the body stays.
fn ground_track(clip: &MuscleClip) -> Option<Track> {
    /// In leg lengths a second. Anything slower is a shuffle.
    const SLOWEST: f32 = 0.2;
    let pelvises: Vec<Rigid> = clip.frames().map(|frame| frame.pose.pelvis.unwrap_or_default()).collect();
    let (mut velocities, mut seam) = (Vec::new(), 0.0f32);
    for side in Side::BOTH {
        let foot = clip.track(&Channel::Foot(side))?;
        let values = clip.frame_times().map(|time_s| foot.at(clip, time_s));
        let toes = Vec::from_iter(values.zip(&pelvises).map(|(value, pelvis)| (pelvis.point(value.xyz()), value.w)));
        seam = seam.max((toes.last()?.0 - toes[0].0).norm());
        let on_floor = toes.windows(2).filter(|pair| pair.iter().all(|&(_, height_m)| firmness(height_m.abs()) > 0.5));
        velocities.extend(on_floor.map(|pair| horizontal(pair[1].0 - pair[0].0) * clip.info().rate.hertz() as f32));
    }
    let usual = Vec3::from_fn(|axis, _| filter::median(velocities.iter().map(|own| own[axis])).unwrap_or(0.0));
    let spread = filter::median(velocities.iter().map(|own| (own - usual).norm()))?;
    // The feet of a cycle in place come back to where they began, but for a frame that may be missing.
    let travel = seam.max((pelvises.last()?.position - pelvises[0].position).norm());
    let moves = usual.norm() > SLOWEST.max(3.0 * spread) && travel < 0.2 * usual.norm() * clip.duration_s() as f32;
    moves.then(|| {
        Track::new(Channel::Ground, pelvises.iter().map(|pelvis| (pelvis.rotation.inverse() * usual).push(0.0)))
    })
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
        let reach_m = NEAR_M[1] * posed.shape.size();
        gaps::each_intrusion(posed, reach_m, |approach| near.push(approach));
        let (underside, figure) = (Underside::new(posed), Figure::of_character(posed));
        Self { posed, underside, near, figure, from_pelvis: pelvis.inverse(), leg_length_m, floor_m, toes }
    }

    fn value(&self, channel: &Channel) -> Value {
        let (shape, size) = (self.posed.shape, self.posed.shape.size());
        let place = |point: Vec3| self.from_pelvis.point(point / self.leg_length_m);
        let height_m = |lowest_m: Option<f32>| lowest_m.map_or(1.0, |lowest_m| (lowest_m - self.floor_m) / size);

        let gap_m = |wanted: &dyn Fn(&gaps::Approach) -> bool| {
            let gaps_m = self.near.iter().filter(|near| wanted(near)).map(|near| near.distance_m / size);
            gaps_m.fold(NEAR_M[1], f32::min)
        };
        match *channel {
            Channel::Foot(side) => {
                let sole_m = height_m(sole_height_m(&self.underside, side));
                let [from_m, to_m] = STOCK_SOLE_ERROR_M;
                let sureness = if is_stock(shape) { curve::smoothstep(from_m, to_m, sole_m.abs()) } else { 1.0 };
                place(self.toes[side.index()]).push(sole_m * sureness)
            }
            Channel::Gap(BodyPart::Hand(side), Rest::Part(part)) => {
                let hand = Bone::LeftHand.on(side);
                let [left, right] = self.figure.palms;
                let between = self.from_pelvis.rotation * (right - left) / size;
                let between = if matches!(part, BodyPart::Hand(_)) { between } else { Vec3::zeros() };
                between.push(gap_m(&|near| near.patch.bone == hand && gaps::is_of(part, near.solid.bone())))
            }
            Channel::Gap(part, _) => {
                let lowest_m = self.underside.lowest_m(|patch| bears(patch, part));
                place(self.figure.joint_of(part)).push(height_m(lowest_m))
            }
            Channel::Sunk => {
                let mut sunk_m = Value::zeros();
                for (index, patch) in self.posed.patches().iter().enumerate() {
                    let deepest_m = &mut sunk_m[quarter(patch.bone)];
                    *deepest_m = deepest_m.max(self.underside.depth_under(index, self.floor_m) / size);
                }
                sunk_m
            }
            _ => {
                let [left, right] =
                    Side::BOTH.map(|side| -gap_m(&|near| near.patch.bone.side() == Some(side)).min(0.0));
                Value::new(left, right, hand_width_m(shape), 0.0)
            }
        }
    }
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
        let arms = value(Channel::Depths)?;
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
        Some(Self {
            near: clip.tracks().iter().filter_map(nearness).collect(),
            sunk_m,
            depths_m: [arms.x, arms.y],
            between_palms: pelvis.rotation * value(Channel::Gap(HANDS.0, HANDS.1))?.xyz(),
            hand_width_m: arms.z,
        })
    }

    pub(crate) fn nearness(&self, kind: (BodyPart, Rest)) -> Option<&Nearness> {
        self.near.iter().find(|near| near.kind == kind)
    }

    /// The floor gives way to a bone by as much as to the source's, and gets out of the way of a body that is far under it.
    pub(crate) fn floor_m(&self, bone: Bone) -> f32 {
        /// Skin that lies just on the floor is not yet pushed by it.
        const SLACK_M: f32 = 0.003;
        -self.sunk_m[quarter(bone)] - 2.0 * (self.sunk_m.max() - SUNK_M[1]).max(0.0) - SLACK_M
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
        // What the animator left deep in the body or the floor is not touching it.
        let touches_now =
            |skin: &Skin| skin.nearness(kind).is_some_and(|near| near.firmness > 0.5 && near.gap_m > -TOUCHING_M[0]);
        let flags: Vec<bool> = skins.iter().map(touches_now).collect();
        let runs = filter::runs(&flags).map(|run| Touch::new(kind, time_s(run.start), time_s(run.end - 1)));
        touches.extend(runs.filter(|touch| touch.end_s - touch.start_s >= SHORTEST_S.min(clip.duration_s() as f32)));
    }
    touches.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    touches
}
