//! A body that sits, on a seat of a given height. Lengths of the source are for 0.85 m legs.

use anim_math::rest::{Instant, RestTest, under};
use anim_math::{Quat, Vec3, curve, filter, horizontal};
use anim_scene::{Motion, SceneError};
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::{BodyPart, Rest, Touch};
use contact_detect::Footholds;
use ik_solvers::{ReachSettings, solve_two_bone};
use muscle_space::kernels::with_legs_changed;
use muscle_space::{Bone, Limb, Rig};

use crate::figure::Figure;
use crate::performer::Performer;
use crate::{Played, feet, gaps};

const SAMPLES_HZ: f32 = 12.0;
const SITTING: RestTest = RestTest { slower_than: 0.12, over_s: 0.3 };
const SHORTEST_S: f32 = 0.4;
/// Seated hips are between these heights. Lower ones are on the floor.
const HIPS_M: [f32; 2] = [0.27, 0.78];
/// Both thighs drop by less than this share of their length.
const THIGH_DROP: f32 = 0.6;
/// The trunk's middle is further than this behind the ankles. One who squats has it over the feet.
const BEHIND_FEET_M: f32 = 0.2;
/// The body has left its seat once its hips are so high.
const STANDING_M: f32 = 0.86;
/// The skin within this distance of the hips' plumb line bears on the seat. A giant gets no larger a seat.
const BEARING_M: f32 = 0.15;
/// A thigh hangs over the seat's edge by up to this share of its length more than its source's. Then the foot leaves the floor.
const MOST_DROP: f32 = 0.2;
const ROUNDS: usize = 3;
/// The rise changes over about this time.
const ROLLING_S: f32 = 0.15;

/// When a clip's source sits.
#[derive(Clone, Debug)]
pub struct Sitting {
    /// For each sample, from 1 while it sits to 0 where it stands.
    shares: Vec<f32>,
    /// The samples in which it sits still.
    seated: Vec<usize>,
    step_s: f32,
}

/// A motion on its seat.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seated {
    /// With the same frames.
    pub motion: Motion,
    /// Without those of feet that hang.
    pub footholds: Footholds,
    /// How far the body has been raised in each frame.
    pub rises_m: Vec<f32>,
}

fn sits(figure: &Figure) -> f32 {
    let hips = figure.joint_of(BodyPart::Seat);
    let legs = [Limb::LeftLeg, Limb::RightLeg].map(|leg| leg.bones().map(|bone| figure.at(bone)));
    let drop = legs.map(|[hip, knee, _]| (hip.y - knee.y) / (hip - knee).norm().max(1e-6));
    let ahead = anim_math::normalize_or(horizontal(legs[0][1] + legs[1][1] - 2.0 * hips), Vec3::z());
    let behind_m = ((legs[0][2] + legs[1][2]) / 2.0 - figure.core(BodyPart::Chest).at(0.4)).dot(&ahead);
    let is_level = (HIPS_M[0]..HIPS_M[1]).contains(&hips.y) && figure.skull.y > hips.y;
    f32::from(is_level).min(under(drop[0].max(drop[1]), THIGH_DROP)).min(1.0 - under(behind_m, BEHIND_FEET_M))
}

/// A body that has been put on a seat no longer rests on the floor.
pub(crate) fn off_the_floor(mut touches: Vec<Touch>, played: &Played) -> Vec<Touch> {
    touches.retain(|touch| {
        let frame = played.motion.rate().frames((touch.start_s + touch.end_s) / 2.0).round() as usize;
        touch.on != Rest::Floor || played.seat_rises_m.get(frame).is_none_or(|&rise_m| rise_m == 0.0)
    });
    touches
}

impl Sitting {
    /// `None` if it never does.
    pub fn find(clip: &clip_format::MuscleClip) -> Option<Self> {
        let steps = (clip.duration_s() as f32 * SAMPLES_HZ).ceil() as usize;
        let (performer, step_s) = (Performer::new(clip), (clip.duration_s() as f32 / steps.max(1) as f32).max(1e-3));
        let read = |sample: usize| {
            let figure = performer.at((sample as f32 * step_s).into()).figure;
            (figure.joint_of(BodyPart::Seat), sits(&figure))
        };
        let (hips, poses): (Vec<Vec3>, Vec<f32>) = (0..=steps).map(read).unzip();
        let is_seated = |index: usize| {
            poses[index].min(SITTING.weight(Instant { index, count: hips.len(), step_s }, |sample| hips[sample])) > 0.5
        };
        let flags = Vec::from_iter((0..=steps).map(is_seated));
        let (mut shares, mut seated) = (vec![0.0f32; hips.len()], Vec::new());
        for run in
            filter::runs(&flags).filter(|run| run.len() as f32 * step_s >= SHORTEST_S || run.len() == flags.len())
        {
            let seat_m = filter::median(hips[run.clone()].iter().map(|hips| hips.y)).unwrap_or(0.0);
            let (before, after) = (Vec::from_iter((0..run.start).rev()), Vec::from_iter(run.end..hips.len()));
            // It lets go of the seat as the hips rise from it, or go away in any other direction.
            for (way, edge) in [(before, run.start), (after, run.end - 1)] {
                let mut share = 1.0f32;
                for sample in way {
                    let gone_m =
                        (hips[sample].y - seat_m).abs().max(horizontal(hips[sample] - hips[edge]).norm() / 3.0);
                    share = share.min(1.0 - curve::smoothstep(0.02, STANDING_M - seat_m, gone_m));
                    shares[sample] = shares[sample].max(share);
                }
            }
            shares[run.clone()].fill(1.0);
            seated.extend(run);
        }
        (!seated.is_empty()).then(|| Self { shares: filter::gaussian(&shares, 0.06 / step_s), seated, step_s })
    }

    /// How high the skin of the seat usually is while `motion` sits.
    pub fn height_m(&self, rig: &Rig, shape: &Shape, motion: &Motion) -> f32 {
        const MOST_SAMPLES: usize = 24;
        let some = self.seated.iter().step_by(self.seated.len() / MOST_SAMPLES + 1);
        filter::median(some.map(|&sample| self.height_in_m(sample, rig, shape, motion))).unwrap_or(0.0)
    }

    fn height_in_m(&self, sample: usize, rig: &Rig, shape: &Shape, motion: &Motion) -> f32 {
        let frame = motion.rate().frames(sample as f32 * self.step_s).round() as usize;
        let posed = Posed::new(shape, &rig.in_model_space(motion.local_pose(rig.skeleton(), frame)));
        let hips = Figure::of_character(&posed).joint_of(BodyPart::Seat);
        let patches = posed.patches().iter().filter(|patch| gaps::bears(patch, BodyPart::Seat));
        let points = patches.flat_map(|patch| &patch.fine_points).map(|point| posed.point(point));
        let under = points.filter(|point| horizontal(point - hips).norm() < BEARING_M * shape.size().min(1.0));
        under.map(|point| point.y).fold(hips.y, f32::min)
    }

    /// Puts the skin of the seat at `height_m`. Feet stay down if they reach, and hang if they don't.
    pub fn seat(&self, played: &Played, shape: &Shape, height_m: f32) -> Result<Seated, SceneError> {
        // A round body rolls on its seat as it leans, so each sample has a rise of its own.
        let mut rises_m = vec![0.0; self.shares.len()];
        let bearing = Vec::from_iter(
            (0..rises_m.len()).filter(|&own| self.shares[own] > 0.98 || self.seated.binary_search(&own).is_ok()),
        );
        let mut seated = self.raised(played, &rises_m)?;
        // The thighs turn as the body rises, and so the skin doesn't rise quite as far.
        for _ in 0..ROUNDS {
            let lacking_m = |&sample: &usize| height_m - self.height_in_m(sample, played.rig, shape, &seated.motion);
            let lacking_m = Vec::from_iter(bearing.iter().map(lacking_m));
            let of_nearest = |sample: usize| {
                let next = bearing.partition_point(|&own| own < sample).min(bearing.len() - 1);
                let before = next.saturating_sub(1);
                lacking_m[if bearing[before].abs_diff(sample) < bearing[next].abs_diff(sample) { before } else { next }]
            };
            let more_m = filter::gaussian(&Vec::from_iter((0..rises_m.len()).map(of_nearest)), ROLLING_S / self.step_s);
            rises_m
                .iter_mut()
                .zip(more_m)
                .zip(&self.shares)
                .for_each(|((rise_m, more_m), share)| *rise_m += more_m * share);
            seated = self.raised(played, &rises_m)?;
        }
        Ok(seated)
    }

    fn raised(&self, played: &Played, by_sample_m: &[f32]) -> Result<Seated, SceneError> {
        let rise_m =
            |frame| curve::catmull_rom(by_sample_m, played.time_s(frame) / f64::from(self.step_s)).unwrap_or(0.0);
        let rises_m = Vec::from_iter((0..played.motion.frame_count()).map(rise_m));
        let mut footholds = played.footholds.clone();
        let motion = with_legs_changed(played.rig, played.motion.clone(), |frame, posture, changes| {
            let rise = Vec3::y() * rises_m[frame];
            changes.add(Bone::Hips, posture.position(Bone::Hips) + rise, Quat::identity());
            for limb in [Limb::LeftLeg, Limb::RightLeg] {
                let (leg, [thigh, shin, foot]) = (feet::leg(posture, limb), limb.bones());
                // A leg that is nearly straight has no bend to give, as its owner stands up.
                let thigh_m = (leg.middle - leg.root).norm();
                let in_hand_m = thigh_m + (leg.end - leg.middle).norm() - (leg.end - leg.root).norm();
                let hang_m = (rise.y - (MOST_DROP * thigh_m).min(0.7 * in_hand_m)).max(0.0);
                footholds.planted[limb.side().index()][frame] &= hang_m == 0.0;
                let solved = solve_two_bone(&leg, leg.end - rise + Vec3::y() * hang_m, &ReachSettings::default());
                changes.add(thigh, leg.root + rise, solved.upper_turn);
                changes.add(shin, solved.middle + rise, solved.lower_turn);
                changes.add(foot, solved.end + rise, Quat::identity());
            }
        })?;
        Ok(Seated { motion, footholds, rises_m })
    }
}
