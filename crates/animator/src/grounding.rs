//! A body that rolls or lies stays above the ground.

use std::sync::Arc;

use anim_math::{Side, curve, filter};
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::Row;
use muscle_space::{Bone, Placement, Posture, Rig};

use crate::Clip;
use crate::sample::Sample;

/// A lift comes and goes over about this long.
const EASE_S: f32 = 0.04;
/// The hips' heights, in leg lengths, between which a body goes from lying to being on its feet.
const HIPS: (f32, f32) = (0.35, 0.6);

/// How far one character must be lifted for its skin to stay above the floor, all through one clip.
///
/// It takes a moment to work out, so make it once. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Clearance(Arc<[Frame]>);

#[derive(Clone, Copy, Debug)]
struct Frame {
    /// In leg lengths.
    lift: f32,
    lying: f32,
}

impl Clearance {
    /// `shape` is that of `rig`. The feet are left out, since the lock keeps those up.
    pub fn new(clip: &Clip, rig: &Rig, shape: &Shape) -> Self {
        let (clip, leg_length_m) = (clip.muscle_clip(), rig.leg_length_m());
        let (mut posture, mut joints) = (Posture::default(), rig.skeleton().rest_pose().to_vec());
        let (mut depths, mut lying) = (Vec::new(), Vec::new());
        for frame in clip.frames() {
            rig.play(&frame.pose, Placement::Pelvis, &mut posture);
            rig.write_model_pose(&posture, &mut joints);
            let (posed, hips) = (Posed::new(shape, &joints), posture.position(Bone::Hips));
            let floor_m = clip.info().floor.height_under(hips / leg_length_m) * leg_length_m;
            let is_foot = |bone: Bone| matches!(bone.on(Side::Left), Bone::LeftFoot | Bone::LeftToes);
            let is_low = |(centre, radius_m): (anim_math::Vec3, f32)| centre.y - radius_m < floor_m;
            let patches = posed.patches().iter().filter(|patch| !is_foot(patch.bone) && is_low(posed.bounds(patch)));
            let lowest_m =
                patches.flat_map(|patch| &patch.points).map(|point| posed.height(point)).fold(floor_m, f32::min);
            depths.push((floor_m - lowest_m) / leg_length_m);

            let is_tipped = curve::smoothstep(0.4, 0.8, 1.0 - (posture.turn(Bone::Hips) * anim_math::Vec3::y()).y);
            lying.push(is_tipped * (1.0 - curve::smoothstep(HIPS.0, HIPS.1, (hips.y - floor_m) / leg_length_m)));
        }
        let frames = EASE_S * clip.info().rate.hertz() as f32;
        let lifts = filter::gaussian(&filter::dilate(&depths, frames.ceil() as usize), frames);
        let both = lifts.into_iter().zip(depths).zip(filter::gaussian(&lying, 2.0 * frames));
        Self(both.map(|((lift, depth), lying)| Frame { lift: lift.max(depth), lying }).collect())
    }

    /// Lifts a sample of its clip. `own_s` is the time since that began, or last went round.
    pub(crate) fn apply(&self, clip: &Clip, own_s: f64, sample: &mut Sample) {
        let (frame, weight) = Row::locate(clip.muscle_clip(), own_s);
        let [from, to] = [frame, frame + 1].map(|frame| self.0[frame.min(self.0.len() - 1)]);
        sample.body.pelvis.position.y += from.lift + (to.lift - from.lift) * weight;
        sample.body.lying = from.lying + (to.lying - from.lying) * weight;
    }
}
