//! The upright pose from which the T-pose starts. Its torso and head are kept.

use anim_math::{Quat, Transform, Vec3, curve, filter, horizontal, rotation};
use muscle_space::Bone::{self, *};
use muscle_space::{BoneMap, Limb};

use super::{Poser, StanceSource};
use crate::Direction;
use crate::evidence::{bearing, movement};
use crate::probe::{self, Probe};
use crate::shape::Shape;

const MOST_FRAMES: usize = 400;
/// Frames times joints, for skeletons far larger than any real one.
const MOST_TRANSFORMS: usize = 400_000;

/// Frames from across the motion, in model space.
pub(super) struct Samples<'a> {
    pub rest: Poser<'a>,
    pub frames: Vec<Poser<'a>>,
    /// Where each of `frames` is in the motion.
    pub indices: Vec<usize>,
}

impl<'a> Samples<'a> {
    pub(super) fn new(probe: &Probe<'a>, bones: &'a BoneMap, to_model: Transform) -> Self {
        let rest = Poser::new(probe.skeleton, bones, to_model, probe.skeleton.rest_pose().to_vec());
        let most = MOST_FRAMES.min(MOST_TRANSFORMS / probe.rest.len());
        let frame =
            |motion: &anim_scene::Motion, index| (rest.with_pose(motion.local_pose(probe.skeleton, index)), index);
        let (frames, indices) = probe
            .motion
            .iter()
            .flat_map(|motion| probe::sample_frames(motion, most).map(|index| frame(motion, index)))
            .unzip();
        Self { rest, frames, indices }
    }
}

/// How many frames at the start are a T-pose or the rest pose, and the jump or the blend from there into the motion.
pub(super) fn calibration_frames(probe: &Probe, bones: &BoneMap) -> usize {
    let is_dense = |motion: &&anim_scene::Motion| motion.rate().hertz() >= movement::LEAST_CALIBRATED_HERTZ;
    let Some(motion) = probe.motion.filter(is_dense) else { return 0 };
    let longest = motion.rate().whole_frames(movement::LONGEST_CALIBRATION_S);
    let pose =
        |frame| Poser::new(probe.skeleton, bones, Transform::default(), motion.local_pose(probe.skeleton, frame));
    let poses: Vec<Poser> = (0..motion.frame_count().min(2 * longest + 2)).map(pose).collect();
    let limb_change = |a: Shape, b: Shape| {
        let segments = Limb::ALL.into_iter().flat_map(|limb| a.segments(limb).into_iter().zip(b.segments(limb)));
        segments.map(|(a, b)| rotation::angle_between_directions(a, b)).sum::<f32>() / 8.0
    };
    let is_set_up = poses[0].shape().is_t_pose()
        || limb_change(poses[0].shape(), Shape { bones, positions: &probe.rest }) < movement::SAME_AS_REST;
    let steps: Vec<f32> = poses.windows(2).map(|pair| limb_change(pair[0].shape(), pair[1].shape())).collect();
    let [first, second, third, ..] = steps[..] else { return 0 };
    let is_jump = first > movement::LEAST_JUMP.max(movement::LEAST_JUMP_RATIO * second.max(third));
    // A blend sets off at speed, as no performer does, and goes far faster than what follows it.
    let usual = filter::median(steps[steps.len() / 2..].iter().copied()).unwrap_or(0.0);
    let fast = (movement::LEAST_JUMP_RATIO * usual).max(movement::LEAST_BLEND_SPEED / motion.rate().hertz() as f32);
    let blend = steps.iter().take_while(|&&step| step > fast).count();
    let is_blend = blend <= longest && limb_change(poses[0].shape(), poses[blend].shape()) > movement::LEAST_BLEND;
    match (is_set_up, is_jump, is_blend) {
        (true, true, _) => 1,
        (true, false, true) => blend,
        _ => 0,
    }
}

pub(super) fn choose<'a>(
    probe: &Probe,
    samples: &Samples<'a>,
    has_calibration: bool,
    given: Option<Vec<Transform>>,
) -> (Poser<'a>, StanceSource) {
    let rest = &samples.rest;
    if let Some(local) = given {
        return (upright(rest.with_pose(local)), StanceSource::Given);
    }
    let is_natural = rest.shape().is_stance();
    let first_frame = probe.motion.filter(|_| has_calibration && !(is_natural && probe.is_modelled));
    if let Some(frame) = first_frame
        .map(|motion| rest.with_pose(motion.local_pose(probe.skeleton, 0)))
        .filter(|frame| frame.shape().is_t_pose())
    {
        let pose = with_hips_turned(rest, frame.local.clone(), frame.rotation(Hips));
        return (upright(pose), StanceSource::CalibrationFrame);
    }
    if is_natural {
        return (upright(rest.clone()), StanceSource::RestPose);
    }
    from_motion(rest, if samples.frames.is_empty() { std::slice::from_ref(rest) } else { &samples.frames })
}

/// `local` under the hips, with everything else at rest and the hips at the origin.
fn with_hips_turned<'a>(rest: &Poser<'a>, mut local: Vec<Transform>, hips_rotation: Quat) -> Poser<'a> {
    let hips = rest.bones[Hips].unwrap_or(0);
    for joint in (0..local.len()).filter(|&joint| joint == hips || !rest.skeleton.is_within(joint, hips)) {
        local[joint] = rest.local[joint];
    }
    let mut poser = rest.with_pose(local);
    poser.set_rotation(Hips, hips_rotation);
    poser.shift_body(-horizontal(poser.at(Hips)));
    poser
}

/// The turn about Y that lays `left` along +X.
fn facing_turn(left: Vec3) -> Quat {
    rotation::about(Vec3::y(), rotation::signed_angle(left, Vec3::x(), Vec3::y()))
}

/// Stands a stance on its nearest axis, so that it keeps its own slight lean, and faces it along +Z.
fn upright(mut poser: Poser) -> Poser {
    let body = poser.at(Head) - poser.shape().middle(LeftFoot);
    let axis = Direction::nearest(body).vector();
    let raise = rotation::arc(
        if rotation::angle_between_directions(body, axis) < bearing::OWN_LEAN { axis } else { body },
        Vec3::y(),
    );
    let turn = facing_turn(raise * poser.shape().left()) * raise;
    poser.turn(Hips, turn);
    poser.note(rotation::angle(turn), || "turned the body to stand up and face forward".into());
    poser
}

/// The mean of the most upright frames, with its trunk made plumb and square.
fn from_motion<'a>(rest: &Poser<'a>, frames: &[Poser<'a>]) -> (Poser<'a>, StanceSource) {
    let trunk = |frame: &Poser| frame.shape().trunk().y;
    let legs = |frame: &Poser| {
        frame
            .shape()
            .direction(LeftUpperLeg, LeftLowerLeg)
            .y
            .max(frame.shape().direction(RightUpperLeg, RightLowerLeg).y)
    };
    let score = |frame: &Poser| movement::TRUNK_WEIGHT * trunk(frame) - legs(frame);
    let threshold =
        filter::percentile(frames.iter().map(score), movement::MOST_UPRIGHT).unwrap_or(0.0) - movement::UPRIGHT_SLACK;
    let chosen: Vec<&Poser> = frames.iter().filter(|frame| score(frame) >= threshold).collect();
    let stands =
        chosen.iter().any(|frame| trunk(frame) > movement::STANDING_TRUNK && legs(frame) < -movement::STANDING_THIGHS);

    let squared = |frame: &Poser| {
        let raise = rotation::arc(frame.shape().trunk(), Vec3::y());
        facing_turn(raise * frame.shape().left()) * raise
    };
    let mean = |of: &dyn Fn(&Poser) -> Quat| rotation::mean(chosen.iter().map(|frame| of(frame))).unwrap_or_default();
    let local = (0..rest.local.len())
        .map(|joint| Transform { rotation: mean(&|frame| frame.local[joint].rotation), ..rest.local[joint] });
    let mut poser = with_hips_turned(rest, local.collect(), mean(&|frame| squared(frame) * frame.rotation(Hips)));
    let across = |poser: &Poser, left: Bone| poser.at(left) - poser.at(left.mirrored());
    poser.turn(Hips, rotation::arc(across(&poser, LeftUpperLeg), Vec3::x()));
    let top = poser.bones.parent_of(Neck).unwrap_or(Spine);
    if stands {
        poser.turn(top, rotation::arc(across(&poser, LeftUpperArm), Vec3::x()));
        // A walker leans, but looks ahead.
        poser.set_rotation(Head, mean(&|frame| facing_turn(across(frame, LeftUpperArm)) * frame.rotation(Head)));
        raise_bowed_head(rest, &mut poser);
    } else {
        guess_spine(rest, &mut poser);
        poser.turn(top, facing_turn(across(&poser, LeftUpperArm)));
    }
    (poser, if stands { StanceSource::Motion } else { StanceSource::Guess })
}

/// The skeleton's head points to the top of the skull. If that is far from upright, the head was bowed throughout.
fn raise_bowed_head(rest: &Poser, poser: &mut Poser) {
    let Some(head) = poser.bones[Head] else { return };
    // A child that doesn't roughly continue the neck is an eye, a jaw, or an End Site that points nowhere.
    let neck = rest.at(Head) - rest.at(rest.bones.parent_of(Head).unwrap_or(Spine));
    let off_neck =
        |child: usize| rotation::angle_between_directions(rest.world[child].translation - rest.at(Head), neck);
    let top = probe::best(rest.skeleton.children(head).iter().copied(), |&child| -off_neck(child));
    let Some(top) = top.filter(|&top| off_neck(top) < bearing::SKULL_CONTINUES) else { return };
    // One that was drawn lies along an axis. One that was fitted to markers may lean any way on a level head.
    if rest.local[top].translation.normalize().amax() < bearing::DRAWN_SKULL {
        return;
    }
    let raising = rotation::to_vector(rotation::arc(poser.world[top].translation - poser.at(Head), Vec3::y()));
    let [natural, bowed, impossible] = bearing::SKULL_TILTS;
    let raising = raising * curve::smoothstep(natural, bowed, raising.norm()) * f32::from(raising.norm() < impossible);
    poser.turn(Head, rotation::from_vector(raising));
    poser.note(raising.norm(), || "raised the head, which is bowed throughout,".into());
}

/// With no standing frame, the best guess is that a spine is straight, and that a head rests in line with its neck.
fn guess_spine(rest: &Poser, poser: &mut Poser) {
    for bone in &Bone::SPINE[1..5] {
        if let (Some(_), Some(next)) =
            (poser.bones[*bone], poser.bones.next_after(*bone).and_then(|next| poser.bones[next]))
        {
            poser.aim(*bone, next, Vec3::y());
        }
    }
    if let Some(head) = poser.bones[Head] {
        poser.local[head].rotation = rest.local[head].rotation;
        poser.refresh();
    }
}

/// Gives each joint between two bones its mean rotation, and each joint its mean offset. They are held so on playback,
/// and the mean loses least.
pub(super) fn settle_in_between_joints(poser: &mut Poser, frames: &[Poser]) {
    let kept = poser.clone();
    let mut settled = vec![false; poser.local.len()];
    for (bone, joint) in poser.bones.mapped() {
        let Some(top) = poser.bones.parent_of(bone).and_then(|parent| poser.bones[parent]) else { continue };
        for link in [joint].into_iter().chain(poser.skeleton.ancestors(joint).take_while(|&link| link > top)) {
            if std::mem::replace(&mut settled[link], true) {
                continue;
            }
            let offset =
                |axis| filter::median(frames.iter().map(|frame| frame.local[link].translation[axis])).unwrap_or(0.0);
            poser.local[link].translation = Vec3::from_fn(|axis, _| offset(axis));
            if poser.bones.bone_of(link).is_none() {
                let mean = rotation::mean(frames.iter().map(|frame| frame.local[link].rotation)).unwrap_or_default();
                let change = rotation::angle_between(std::mem::replace(&mut poser.local[link].rotation, mean), mean);
                poser.note(change, || {
                    format!("moved the in-between joint {:?} to its mean pose", kept.skeleton.name(link))
                });
            }
        }
    }
    poser.refresh();
    kept.bones.mapped().for_each(|(bone, _)| poser.set_rotation(bone, kept.rotation(bone)));
}
