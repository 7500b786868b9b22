//! Feet that move over the ground as the source's do. One that stood stands, and one that the animator slid slides.

use anim_math::banded::Banded;
use anim_math::{Quat, Side, Vec3, curve};
use anim_scene::{Motion, SceneError};
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::{Channel, Frame};
use ik_solvers::{ReachSettings, TwoBone, solve_two_bone};
use muscle_space::kernels::with_legs_changed;
use muscle_space::{Bone, Limb, Posture};

use crate::Played;
use crate::gaps::Underside;
use crate::skin::{firmness, sole_height_m};

/// A correction's speed counts as much as the correction that it would make in this time: in the air, and on the ground.
const SWINGING_S: f32 = 0.1;
const STANDING_S: f32 = 10.0;
/// For a person 1.75 m tall, a sole has the source's height up to the first of these, and its own from the second.
const NEAR_FLOOR_M: [f32; 2] = [0.02, 0.25];
/// Of two feet, one that is this much higher has a third of the say over the height of the hips.
const LESS_SAY_M: f32 = 0.04;
/// The most that the hips come down for the feet to reach, in leg lengths.
const MOST_DROP: f32 = 0.1;

/// One foot in one frame.
struct Foot {
    /// From the source's toes, at this character's size, to its own.
    astray: Vec3,
    /// How firmly it is on the ground, from 0 to 1.
    firmness: f32,
    /// The height of the source's sole, for a person 1.75 m tall.
    height_m: f32,
    /// How far it must rise to be as high.
    rise_m: f32,
}

impl Foot {
    fn nearness(&self) -> f32 {
        1.0 - curve::smoothstep(NEAR_FLOOR_M[0], NEAR_FLOOR_M[1], self.height_m.abs())
    }
}

/// Takes out the slide and the sink that the change of body adds to those of the source. The clip must
/// [have a skin](clip_format::MuscleClip::has_skin), and a leg length of its travel is `unit_m` on the character.
///
/// Its first and last frames depend on their own poses alone, so loops close and clips join as they did.
pub fn follow_feet(played: &Played, shape: &Shape, unit_m: f32) -> Result<Motion, SceneError> {
    let Played { rig, motion, .. } = *played;
    let feet = read_feet(played, shape, unit_m);
    let step_s = motion.rate().step_s() as f32;
    let corrections = [0, 1].map(|side| corrections(&Vec::from_iter(feet.iter().map(|feet| &feet[side])), step_s));
    let mut reaching = ReachSettings::default();
    reaching.softening_m = 0.0;
    with_legs_changed(rig, motion.clone(), |frame, posture, changes| {
        let legs = [Limb::LeftLeg, Limb::RightLeg].map(|limb| leg(posture, limb));
        let rise_m = rise_of_hips_m(&feet[frame], &legs);
        let targets = [0, 1].map(|side| {
            let (foot, correction) = (&feet[frame][side], corrections[side][frame]);
            let lift_m = correction.y + rise_m + (foot.rise_m - correction.y - rise_m) * foot.nearness();
            legs[side].end + Vec3::new(correction.x, lift_m, correction.z)
        });
        let drop_m = [0, 1].map(|side| drop_to_reach_m(&legs[side], targets[side] - Vec3::y() * rise_m));
        let shift = Vec3::y() * (rise_m - drop_m[0].max(drop_m[1]).min(MOST_DROP * rig.leg_length_m()));
        changes.add(Bone::Hips, posture.position(Bone::Hips) + shift, Quat::identity());
        for (side, (leg, target)) in Side::BOTH.into_iter().zip(legs.iter().zip(targets)) {
            let ([thigh, shin, foot, _], solved) = (Bone::leg(side), solve_two_bone(leg, target - shift, &reaching));
            changes.add(thigh, leg.root + shift, solved.upper_turn);
            changes.add(shin, solved.middle + shift, solved.lower_turn);
            changes.add(foot, solved.end + shift, Quat::identity());
        }
    })
}

fn leg(posture: &Posture, limb: Limb) -> TwoBone {
    let [root, middle, end] = limb.bones().map(|bone| posture.position(bone));
    TwoBone { root, middle, end, hinge: posture.turn(limb.bones()[0]) * limb.hinge() }
}

fn read_feet(played: &Played, shape: &Shape, unit_m: f32) -> Vec<[Foot; 2]> {
    let Played { clip, rig, motion, footholds, .. } = *played;
    let tracks = Side::BOTH.map(|side| clip.track(&Channel::Foot(side)));
    let (mut posture, mut source) = (Posture::default(), Frame::default());
    let both = |frame: usize| {
        let mut joints = motion.local_pose(rig.skeleton(), frame);
        rig.read_pose(&mut joints, &mut posture);
        let posed = Posed::new(shape, &joints);
        let underside = Underside::new(&posed);
        let time_s = played.time_s(frame);
        clip.sample(time_s, &mut source);
        Side::BOTH.map(|side| {
            let value = tracks[side.index()].map(|track| track.at(clip, time_s)).unwrap_or_default();
            let toes = source.pose.pelvis.unwrap_or_default().point(value.xyz()) * unit_m;
            let is_planted = footholds.planted[side.index()].get(frame) == Some(&true);
            Foot {
                astray: rig.toe_point(&posture, side) - toes,
                firmness: firmness(value.w).max(is_planted.into()),
                height_m: value.w,
                rise_m: sole_height_m(&underside, side).map_or(0.0, |own_m| value.w * shape.size() - own_m),
            }
        })
    };
    (0..motion.frame_count()).map(both).collect()
}

/// The least and smoothest moves with which a foot strays no further while it is on the ground. They are zero at both ends.
fn corrections(foot: &[&Foot], step_s: f32) -> Vec<Vec3> {
    const FIXED: f64 = 1e12;
    let solve = |axis: usize| {
        let (mut matrix, mut values) = (Banded::<f64, 4>::new(foot.len(), 1), vec![0.0; foot.len()]);
        (0..foot.len()).for_each(|frame| matrix.add(frame, frame, 1.0));
        [0, foot.len() - 1].into_iter().for_each(|end| matrix.add(end, end, FIXED));
        for (frame, pair) in foot.windows(2).enumerate() {
            let standing = f64::from(STANDING_S / step_s * (pair[0].firmness * pair[1].firmness).powi(2)).powi(2);
            let stiffness = standing + f64::from(SWINGING_S / step_s).powi(2);
            let pull = standing * f64::from(pair[1].astray[axis] - pair[0].astray[axis]);
            matrix.add(frame, frame, stiffness);
            matrix.add(frame + 1, frame + 1, stiffness);
            matrix.add(frame, frame + 1, -stiffness);
            values[frame] += pull;
            values[frame + 1] -= pull;
        }
        matrix.solve::<1>(&mut values);
        values
    };
    let axes = [0, 1, 2].map(solve);
    (0..foot.len()).map(|frame| Vec3::from_fn(|axis, _| axes[axis][frame] as f32)).collect()
}

/// The hips go with the feet that bear them, so that the knees keep their bend.
fn rise_of_hips_m(feet: &[Foot; 2], legs: &[TwoBone; 2]) -> f32 {
    let (mut sum_m, mut says, mut bearing) = (0.0, 1e-20, 0.0f32);
    for (foot, leg) in feet.iter().zip(legs) {
        let length_m = (leg.middle - leg.root).norm() + (leg.end - leg.middle).norm();
        let bears = foot.nearness() * curve::smoothstep(0.1, 0.4, (leg.root.y - leg.end.y) / length_m);
        let say = bears / (1.0 + 2.0 * (foot.height_m / LESS_SAY_M).powi(2));
        sum_m += say * foot.rise_m;
        says += say;
        bearing = bearing.max(bears);
    }
    sum_m / says * bearing
}

/// How far a hip must come down for its leg to reach `target`, if it is to be hardly straighter than it is.
fn drop_to_reach_m(leg: &TwoBone, target: Vec3) -> f32 {
    let length_m = (leg.middle - leg.root).norm() + (leg.end - leg.middle).norm();
    let reach_m = (leg.end - leg.root).norm().max(0.985 * length_m);
    let to_hip = leg.root - target;
    // Coming down is no help to a leg that points ahead.
    let steepness = to_hip.y / to_hip.norm().max(1e-6);
    (to_hip.norm() - reach_m).max(0.0) * curve::smoothstep(0.2, 0.6, steepness) / steepness.max(0.2)
}
