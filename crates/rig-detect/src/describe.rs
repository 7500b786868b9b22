//! From a character's bones to its rig: axes, T-pose, soles and twist.

use anim_math::{Transform, Vec3};
use anim_scene::{Motion, Scene, Skeleton, SourceKind};
use anim_scene::{Note, NoteCode};
use muscle_space::{Bone, BoneMap, Follower, Rig, RigDescription};

use crate::evidence::proportion;
use crate::layout::{self, Layout, Link, Rehung};
use crate::probe::Probe;
use crate::{DetectError, Detected, Direction, Overrides, StanceSource, axes, soles, stance, twist};

/// `performer` is the kind of file, if the scene is read for its motion, and not as a character.
pub(crate) fn detect(
    scene: &Scene,
    motion: Option<&Motion>,
    overrides: &Overrides,
    performer: Option<SourceKind>,
) -> Result<Detected, DetectError> {
    let follows_motion = performer.is_some();
    let (stored, mut probe) = (&scene.skeleton, Probe::new(scene, motion));
    let Layout { bones, certainty, links, followers, mut notes, figures } =
        layout::find(&probe, overrides, follows_motion)?;
    RigDescription::new(stored, bones).check(stored)?;
    // Another character's skin says nothing of this one's rest pose.
    probe.is_modelled &= figures.len() < 2 || probe.is_skinned[bones[Bone::Hips].unwrap_or(0)];
    let axes = axes::find(&probe, &bones, overrides, performer, &mut notes)?;
    let to_model = evened(axes.to_model(), stored, &bones);
    let given = overrides.given_stance(stored)?;

    // The stance is made by turning bones, so it is made where each carries the next.
    let (mut description, made) = match Rehung::new(stored, &links) {
        None => describe(&probe, bones, to_model, given, overrides)?,
        Some(rehung) => {
            let (scene, motion) = rehung.scene_and_motion(scene, motion);
            let own_bones = layout::bone_map(|bone| Some(rehung.own_joint(bones[bone]?)));
            let given = given.map(|pose| rehung.own_pose(&pose));
            let (mut description, made) =
                describe(&Probe::new(&scene, motion.as_ref()), own_bones, to_model, given, overrides)?;
            description.bones = bones;
            description.stance = rehung.stored_pose(&description.stance);
            description.twist_joints.iter_mut().for_each(|twist| twist.joint = rehung.stored_joint(twist.joint));
            // One that doesn't hang from its bone can't be turned on it, and follows it instead.
            description
                .twist_joints
                .retain(|twist| bones[twist.bone].is_some_and(|top| stored.is_within(twist.joint, top)));
            (description, made)
        }
    };
    description.stance = with_followers_carried(stored, description.stance, &followers, &links);
    description.followers = followers;
    // A rest pose in another world than the motion's says nothing of its floor.
    description.rest_is_natural &= scene.up.is_none_or(|up| Direction::nearest(up) == axes.up) || !follows_motion;
    let is_rest_elsewhere = follows_motion && soles::is_under_rest_pose(&probe, &bones, to_model);
    description.rest_is_natural &= !is_rest_elsewhere;
    if performer == Some(SourceKind::Authored) && axes.is_up_presumed && !is_rest_elsewhere {
        description.floor_m = soles::stated_floor_m(&probe, &bones, to_model);
    }
    if made.source == StanceSource::Guess {
        let text = "the T-pose is a guess, because the rest pose is no stance and the motion never stands";
        notes.push(Note::new(NoteCode::StanceGuessed, text));
    }
    Ok(Detected {
        rig: Rig::new(stored.clone(), description)?,
        certainty,
        axes,
        stance_source: made.source,
        steps: made.steps,
        calibration_frames: made.calibration_frames,
        is_modelled: probe.is_modelled,
        figures,
        solid_scales: overrides.solid_scales.clone(),
        notes,
    })
}

/// `to_model`, with any uneven scale above the hips undone.
///
/// Such a scale shears the body as it moves, but a planted foot stays planted under it, and a touch stays a touch. So
/// the rig is that of the unscaled body.
fn evened(to_model: Transform, skeleton: &Skeleton, bones: &BoneMap) -> Transform {
    let above_hips = skeleton.ancestors(bones[Bone::Hips].unwrap_or(0));
    let scales = above_hips.map(|joint| skeleton.rest_pose()[joint].scale.abs());
    let scale = scales.fold(Vec3::repeat(1.0), |product, scale| product.component_mul(&scale));
    if scale.max() < proportion::EVEN_SCALE * scale.min() || !scale.product().is_normal() {
        return to_model;
    }
    Transform { scale: to_model.scale.component_div(&scale) * libm::cbrtf(scale.product()), ..to_model }
}

fn describe(
    probe: &Probe,
    bones: BoneMap,
    to_model: Transform,
    given_stance: Option<Vec<Transform>>,
    overrides: &Overrides,
) -> Result<(RigDescription, stance::Stance), DetectError> {
    let mut description = RigDescription::new(probe.skeleton, bones);
    let stance = stance::find(probe, &bones, to_model, given_stance);
    twist::describe(probe, &stance.world, overrides, &mut description)?;
    description.settings.ranges = overrides.ranges.clone();
    description.settings.direction = overrides.direction.clone();
    description.to_model = to_model;
    description.stance = stance.local.clone();
    description.soles = Some(stance.soles);
    description.rest_is_natural = stance.source == StanceSource::RestPose && probe.is_modelled;
    Ok((description, stance))
}

/// `stance` with each follower as it rests on its leader. Those that are `linked` are there already.
fn with_followers_carried(
    skeleton: &Skeleton,
    stance: Vec<Transform>,
    followers: &[Follower],
    linked: &[Link],
) -> Vec<Transform> {
    let links = followers.iter().map(|follower| (follower.joint, follower.leader));
    // One above its leader stays as it rests, since hanging it from that would make a loop.
    let is_loose = |&(joint, leader): &Link| !linked.contains(&(joint, leader)) && !skeleton.is_within(leader, joint);
    let links: Vec<Link> = links.filter(is_loose).collect();
    let Some(rehung) = Rehung::new(skeleton, &links) else { return stance };
    let mut pose = rehung.own_pose(&stance);
    for joint in links.iter().map(|&(joint, _)| rehung.own_joint(joint)) {
        pose[joint] = rehung.skeleton.rest_pose()[joint];
    }
    rehung.stored_pose(&pose)
}
