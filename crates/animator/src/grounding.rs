//! A body that rolls or lies stays above the ground.

use std::sync::Arc;

use anim_math::{Floor, Side, Vec3, curve, filter, horizontal, lanes, normalize_or, rotation};
use body_shape::Shape;
use body_shape::surface::Posed;
use muscle_space::{Bone, Placement, Posture, Rig};

use crate::Clip;
use crate::sample::Sample;
use crate::span::Span;

/// A lift comes and goes over about this long.
const EASE_S: f32 = 0.04;
/// The hips' heights, in leg lengths, between which a body goes from lying to being on its feet.
const HIPS: (f32, f32) = (0.35, 0.6);

/// A body that lies is tipped by up to this many steps of this angle, so that it rests on both its ends.
const TIPS: (i8, f32) = (12, 0.05);
/// A tip must let the hips down by this much for each radian, in leg lengths.
const WORTH_A_TIP: f32 = 0.1;

/// How far one character must be lifted for its skin to stay above the floor, all through one clip.
///
/// It takes a moment to work out, so make it once. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Clearance(Arc<[Frame]>);

#[derive(Clone, Copy, Debug)]
struct Frame {
    /// In leg lengths.
    lift: f32,
    /// A rotation vector in the axes of the pelvis.
    tip: Vec3,
    lying: f32,
}

/// The skin in one frame, seen from the side. Lengths are in leg lengths.
struct Outline {
    /// Each point's distance from the hips towards the head, its height over them, and whether it is of a foot.
    points: Vec<(f32, f32, bool)>,
    hips_height: f32,
    /// In the axes of the pelvis, what a tip that raises the head turns about.
    axis: Vec3,
    lying: f32,
}

impl Outline {
    fn new(frame: &clip_format::Frame, floor: Floor, rig: &Rig, shape: &Shape) -> Self {
        let (mut posture, mut joints) = (Posture::default(), rig.skeleton().rest_pose().to_vec());
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        rig.write_model_pose(&posture, &mut joints);
        let (posed, leg_length_m) = (Posed::new(shape, &joints), rig.leg_length_m());
        let hips =
            (posture.position(Bone::LeftUpperLeg) + posture.position(Bone::RightUpperLeg)) / (2.0 * leg_length_m);
        let (hips_height, pelvis) = (hips.y - floor.height_under(hips), frame.pose.pelvis.unwrap_or_default().rotation);
        let up = pelvis * Vec3::y();
        let lying = curve::smoothstep(0.4, 0.8, 1.0 - up.y) * (1.0 - curve::smoothstep(HIPS.0, HIPS.1, hips_height));

        let (to_head, mut points) = (normalize_or(horizontal(up), Vec3::z()), Vec::new());
        let is_low = |(centre, radius_m): (Vec3, f32)| (centre.y - radius_m) / leg_length_m < hips.y - hips_height;
        for patch in posed.patches().iter().filter(|patch| lying > 0.0 || is_low(posed.bounds(patch))) {
            let is_foot = matches!(patch.bone.on(Side::Left), Bone::LeftFoot | Bone::LeftToes);
            let offsets = patch.points.iter().map(|point| posed.point(point) / leg_length_m - hips);
            points.extend(offsets.map(|offset| (offset.dot(&to_head), offset.y, is_foot)));
        }
        Self { points, hips_height, axis: pelvis.inverse() * to_head.cross(&Vec3::y()), lying }
    }

    /// How deep it is in the floor once it is tipped. The lock keeps the feet up, so they only count against a tip.
    fn depth(&self, tip: f32, with_feet: bool) -> f32 {
        let (sine, cosine) = lanes::sin_cos(tip);
        let points = self.points.iter().filter(|&&(.., is_foot)| with_feet || !is_foot);
        points.map(|(along, above, _)| -(self.hips_height + along * sine + above * cosine)).fold(0.0, f32::max)
    }

    /// Otherwise a body with a large head would balance on that.
    fn best_tip(&self) -> f32 {
        let tips = (-TIPS.0..=TIPS.0).map(|steps| f32::from(steps) * TIPS.1).filter(|_| self.lying > 0.0);
        let costs = tips.map(|tip| (self.depth(tip, tip != 0.0) + WORTH_A_TIP * tip.abs(), tip));
        self.lying * costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, tip)| tip)
    }
}

impl Clearance {
    /// `shape` is that of `rig`.
    pub fn new(clip: &Clip, rig: &Rig, shape: &Shape) -> Self {
        let clip = clip.muscle_clip();
        let outlines = Vec::from_iter(clip.frames().map(|frame| Outline::new(&frame, clip.info().floor, rig, shape)));
        let frames = EASE_S * clip.info().rate.hertz() as f32;
        let eased = |of: fn(&Outline) -> f32| filter::gaussian(&Vec::from_iter(outlines.iter().map(of)), 2.0 * frames);
        let (tips, lying) = (eased(Outline::best_tip), eased(|outline| outline.lying));
        let depths = Vec::from_iter(outlines.iter().zip(&tips).map(|(outline, &tip)| outline.depth(tip, false)));
        let lifts = filter::gaussian(&filter::dilate(&depths, frames.ceil() as usize), frames);
        let frame =
            |at: usize| Frame { lift: lifts[at].max(depths[at]), tip: outlines[at].axis * tips[at], lying: lying[at] };
        Self((0..outlines.len()).map(frame).collect())
    }

    /// Lifts the sample that its clip has at the end of `span`.
    pub(crate) fn apply(&self, clip: &Clip, span: &Span, sample: &mut Sample) {
        let (frame, weight) = clip.moment(span.to_s, span.looping).at;
        let [from, to] = [frame, frame + 1].map(|frame| self.0[frame.min(self.0.len() - 1)]);
        let tip = rotation::from_vector(from.tip.lerp(&to.tip, weight));
        sample.body.pelvis.rotation *= if span.mirror { rotation::mirror(tip) } else { tip };
        sample.body.pelvis.position.y += from.lift + (to.lift - from.lift) * weight;
        sample.body.lying = from.lying + (to.lying - from.lying) * weight;
    }
}
