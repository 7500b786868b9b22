//! Feet that move over the ground as the source's do. One that stood stands, and one that the animator slid slides.

use anim_math::banded::Banded;
use anim_math::{Quat, Side, Vec3, curve};
use anim_scene::{Motion, SceneError};
use body_shape::Shape;
use body_shape::surface::Posed;
use clip_format::{BodyPart, Channel, Frame, Rest};
use ik_solvers::{ReachSettings, TwoBone, solve_two_bone};
use muscle_space::kernels::with_legs_changed;
use muscle_space::{Bone, Limb, Posture};

use crate::Played;
use crate::gaps::Underside;
use crate::skin::{Nearness, Skin, bears, firmness, sole_height_m};

/// A correction's speed counts as much as the correction that it would make in this time: in the air, and on the ground.
const SWINGING_S: f32 = 0.1;
const STANDING_S: f32 = 10.0;
/// A foot that the source slides this fast is held half as firmly, with 0.85 m legs.
const SLIDING_M_S: f32 = 0.08;
/// For a person 1.75 m tall, a sole has the source's height up to the first of these, and its own from the second.
const NEAR_FLOOR_M: [f32; 2] = [0.02, 0.25];
/// Of two feet, one that is this much higher has a third of the say over the height of the hips.
const LESS_SAY_M: f32 = 0.04;
/// The most that the hips come down for the feet to reach, in leg lengths.
const MOST_DROP: f32 = 0.1;

/// One foot in one frame.
struct Foot {
    toes: Vec3,
    /// At this character's size.
    source_toes: Vec3,
    ground_m_s: Vec3,
    /// How firmly it is on the ground, from 0 to 1.
    firmness: f32,
    /// The height of the source's sole, for a person 1.75 m tall.
    height_m: f32,
    /// How far it must rise to be as high.
    rise_m: f32,
}

impl Foot {
    /// The part of its step to the `next` frame by which it goes further over the ground than the source's does.
    fn excess(&self, next: &Self, step_s: f32) -> Vec3 {
        let own = next.toes - self.toes - self.ground_m_s * step_s;
        let allowed = next.source_toes - self.source_toes - self.ground_m_s * step_s;
        own - own.cap_magnitude(allowed.norm())
    }

    fn nearness(&self) -> f32 {
        1.0 - curve::smoothstep(NEAR_FLOOR_M[0], NEAR_FLOOR_M[1], self.height_m.abs())
    }
}

/// A body that sits or lies. Its hips were put at a height that goes by its legs, which says nothing of its girth.
#[derive(Clone, Copy, Default)]
struct Trunk {
    /// How firmly the source's rests on the floor, from 0 to 1.
    rests: f32,
    /// How far it must come down for its seat or its back to do so.
    drop_m: f32,
}

impl Trunk {
    fn new(skin: &Skin, underside: &Underside, size: f32) -> Self {
        let near = [BodyPart::Seat, BodyPart::Body].map(|part| skin.nearness((part, Rest::Floor)));
        let rests = near.iter().flatten().map(|near| near.pull).fold(0.0, f32::max);
        let drop_m = |near: &Nearness| {
            let gap_m = underside.lowest_m(|patch| bears(patch, near.kind.0))? - near.widest_gap_m() * size;
            // The one that rests less firmly has less say.
            Some(gap_m.max(0.0) + (rests - near.pull) * size)
        };
        Self { rests, drop_m: near.into_iter().flatten().filter_map(drop_m).reduce(f32::min).unwrap_or(0.0) }
    }
}

/// Takes out the slide and the sink that the change of body adds to those of the source. The clip must
/// [be keyed](clip_format::MuscleClip::is_keyed), and a leg length of its travel is `unit_m` on the character.
///
/// Its first and last frames depend on their own poses alone, so loops close and clips join as they did.
pub fn follow_feet(played: &Played, shape: &Shape, unit_m: f32) -> Result<Motion, SceneError> {
    let Played { rig, motion, .. } = *played;
    let (feet, trunks) = read(played, shape, unit_m);
    let step_s = motion.rate().step_s() as f32;
    let corrections =
        [0, 1].map(|side| corrections(&Vec::from_iter(feet.iter().map(|feet| &feet[side])), step_s, rig.size()));
    let mut reaching = ReachSettings::default();
    reaching.softening_m = 0.0;
    with_legs_changed(rig, motion.clone(), |frame, posture, changes| {
        let legs = [Limb::LeftLeg, Limb::RightLeg].map(|limb| leg(posture, limb));
        let Trunk { rests, drop_m } = trunks[frame];
        let rise_m = rise_of_hips_m(&feet[frame], &legs) * (1.0 - rests) - drop_m * rests;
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

pub(crate) fn leg(posture: &Posture, limb: Limb) -> TwoBone {
    let [root, middle, end] = limb.bones().map(|bone| posture.position(bone));
    TwoBone { root, middle, end, hinge: posture.turn(limb.bones()[0]) * limb.hinge() }
}

fn read(played: &Played, shape: &Shape, unit_m: f32) -> (Vec<[Foot; 2]>, Vec<Trunk>) {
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
        let trunk = Skin::at(clip, time_s, source.pose.pelvis).map(|skin| Trunk::new(&skin, &underside, shape.size()));
        let feet = Side::BOTH.map(|side| {
            let value = tracks[side.index()].map(|track| track.at(clip, time_s)).unwrap_or_default();
            let toes = source.pose.pelvis.unwrap_or_default().point(value.xyz()) * unit_m;
            // A foot that the source has sunk may sink as far, and need not.
            let source_m = value.w * shape.size();
            let rise_m = |own_m: f32| own_m.min(source_m.max(0.0)).max(source_m) - own_m;
            let is_planted = footholds.planted[side.index()].get(frame) == Some(&true);
            Foot {
                toes: rig.toe_point(&posture, side),
                source_toes: toes,
                ground_m_s: footholds.ground_m_s.unwrap_or_default(),
                firmness: firmness(value.w).max(is_planted.into()),
                height_m: value.w,
                rise_m: sole_height_m(&underside, side).map_or(0.0, rise_m),
            }
        });
        (feet, trunk.unwrap_or_default())
    };
    (0..motion.frame_count()).map(both).unzip()
}

/// The least and smoothest moves that take the excess out of a foot while it is on the ground. They are zero at both ends.
fn corrections(foot: &[&Foot], step_s: f32, size: f32) -> Vec<Vec3> {
    const FIXED: f64 = 1e12;
    let solve = |axis: usize| {
        let (mut matrix, mut values) = (Banded::<f64, 4>::new(foot.len(), 1), vec![0.0; foot.len()]);
        (0..foot.len()).for_each(|frame| matrix.add(frame, frame, 1.0));
        [0, foot.len() - 1].into_iter().for_each(|end| matrix.add(end, end, FIXED));
        for (frame, pair) in foot.windows(2).enumerate() {
            // A foot that the animator slides is free to give back what it was corrected by.
            let slide_m_s = ((pair[1].source_toes - pair[0].source_toes) / step_s - pair[0].ground_m_s).norm();
            let firmness =
                (pair[0].firmness * pair[1].firmness).powi(2) / (1.0 + (slide_m_s / (SLIDING_M_S * size)).powi(2));
            let standing = f64::from(STANDING_S / step_s * firmness).powi(2);
            let stiffness = standing + f64::from(SWINGING_S / step_s).powi(2);
            let pull = standing * f64::from(pair[0].excess(pair[1], step_s)[axis]);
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
