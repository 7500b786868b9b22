//! Measuring a source's skin as its clip is baked.

use anim_math::{Rigid, Side, Vec3, curve, filter};
use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::{BodyPart, Channel, MuscleClip, Rest, Touch, Track, Value};
use muscle_space::{Bone, Rig};

use crate::figure::Figure;
use crate::gaps::{self, Underside};
use crate::skin::{HANDS, NEAR_M, Skin, TOUCHING_M, bears, hand_width_m, pull, quarter, sole_height_m};

/// A stock shape that is nearer to the floor than the first of these is taken to be on it, and at the second it is believed.
const STOCK_ERROR_M: [f32; 2] = [0.01, 0.04];
/// A plain adult's hip joints are this far apart, and the trunk is twice this thick.
const HIP_WIDTH_M: f32 = 0.18;
const HALF_THICKNESS_M: f32 = 0.1;

/// The touches that skin can tell apart.
fn kinds() -> impl Iterator<Item = (BodyPart, Rest)> {
    Touch::kinds().filter(|(_, on)| !matches!(on, Rest::Hold | Rest::Part(BodyPart::Hip(_) | BodyPart::Knee(_))))
}

/// Gives `clip` the tracks and the touches of its source's skin. It was baked from `motion`, on a rig of this `shape`.
///
/// A stock shape only tells of the floor, and what the hands touch is then found from the joints. Touches that the clip
/// has been given overrule all but the soles.
pub fn with_skin(
    clip: MuscleClip,
    rig: &Rig,
    shape: &Shape,
    motion: &Motion,
) -> Result<MuscleClip, clip_format::ClipError> {
    let has_skin = clip.info().touches.is_none();
    let on_floor = kinds().filter(|&(_, on)| on == Rest::Floor).map(|(part, on)| Channel::Gap(part, on));
    let on_body = kinds().filter(|&(_, on)| on != Rest::Floor).map(|(part, on)| Channel::Gap(part, on));
    let mut channels = Vec::from(Side::BOTH.map(Channel::Foot));
    channels.extend(on_floor.chain([Channel::Sunk]).filter(|_| has_skin));
    channels.extend(on_body.chain([Channel::Depths]).filter(|_| has_skin && !is_stock(shape)));
    let mut values = vec![Vec::new(); channels.len()];
    rig.each_frame(motion, |frame, posture, _| {
        let joints = rig.in_model_space(motion.local_pose(rig.skeleton(), frame));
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
    let mut info = clip.info().clone();
    if has_skin {
        let mut all = touches(&clip);
        if is_stock(shape) {
            all.extend(crate::find_touches(&clip).into_iter().filter(|touch| touch.on != Rest::Floor));
        }
        all.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
        info.touches = Some(all);
    }
    clip.with_info(info)
}

fn is_stock(shape: &Shape) -> bool {
    shape.solids().all(|solid| solid.is_stock())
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
    touches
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
        if !is_stock(posed.shape) {
            gaps::each_intrusion(posed, reach_m, |approach| near.push(approach));
        }
        let (underside, figure) = (Underside::new(posed), Figure::of_character(posed));
        Self { posed, underside, near, figure, from_pelvis: pelvis.inverse(), leg_length_m, floor_m, toes }
    }

    /// What is believed of a height over the floor. A trunk that is wide for its height is thicker than the stock one too.
    fn believed_m(&self, height_m: f32, is_of_trunk: bool) -> f32 {
        let shape = self.posed.shape;
        if !is_stock(shape) {
            return height_m;
        }
        let hips_m = (self.figure.at(Bone::LeftUpperLeg) - self.figure.at(Bone::RightUpperLeg)).norm() / shape.size();
        let girth = if is_of_trunk && height_m > 0.0 { (hips_m / HIP_WIDTH_M).max(1.0) } else { 0.0 };
        let [from_m, to_m] = STOCK_ERROR_M.map(|error_m| error_m + HALF_THICKNESS_M * (girth - 0.8).max(0.0));
        height_m * curve::smoothstep(from_m, to_m.max(2.0 * from_m), height_m.abs())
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
                place(self.toes[side.index()]).push(self.believed_m(sole_m, false))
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
                let is_of_trunk = matches!(part, BodyPart::Seat | BodyPart::Body);
                place(self.figure.joint_of(part)).push(self.believed_m(height_m(lowest_m), is_of_trunk))
            }
            Channel::Sunk => {
                let mut sunk_m = Value::zeros();
                for (index, patch) in self.posed.patches().iter().enumerate() {
                    let deepest_m = &mut sunk_m[quarter(patch.bone)];
                    *deepest_m = deepest_m.max(self.underside.depth_under(index, self.floor_m) / size);
                }
                sunk_m.map(|sunk_m| self.believed_m(sunk_m, false))
            }
            _ => {
                let [left, right] =
                    Side::BOTH.map(|side| -gap_m(&|near| near.patch.bone.side() == Some(side)).min(0.0));
                Value::new(left, right, hand_width_m(shape), 0.0)
            }
        }
    }
}
