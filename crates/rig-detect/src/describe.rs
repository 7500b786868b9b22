//! From a figure's bones to its rig: axes, T-stance, soles and twist.

use anim_math::Transform;
use anim_scene::reading::note;
use anim_scene::{Motion, Scene, Skeleton};
use muscle_space::{BoneMap, Follower, Rig, RigDescription};

use crate::layout::{self, Layout, Link, Rehung};
use crate::probe::Probe;
use crate::{DetectError, Detected, Direction, Overrides, StanceSource, axes, stance, twist};

/// `follows_motion` if the scene is read for its motion, and not as a character.
pub(crate) fn detect(
    scene: &Scene,
    motion: Option<&Motion>,
    overrides: &Overrides,
    follows_motion: bool,
) -> Result<Detected, DetectError> {
    let (stored, probe) = (&scene.skeleton, Probe::new(scene, motion));
    let Layout { bones, certainty, links, followers, mut notes } = layout::find(&probe, overrides, follows_motion)?;
    RigDescription::new(stored, bones).check(stored)?;
    let axes = axes::find(&probe, &bones, overrides, follows_motion, &mut notes)?;
    let given = overrides.given_stance(stored)?;

    // The stance is made by turning bones, so it is made where each carries the next.
    let (mut description, made) = match Rehung::new(stored, &links) {
        None => describe(&probe, bones, axes.to_model(), given, overrides)?,
        Some(rehung) => {
            let (scene, motion) = rehung.scene_and_motion(scene, motion);
            let own_bones = layout::bone_map(|bone| Some(rehung.own_joint(bones[bone]?)));
            let given = given.map(|pose| rehung.own_pose(&pose));
            let (mut description, made) =
                describe(&Probe::new(&scene, motion.as_ref()), own_bones, axes.to_model(), given, overrides)?;
            (description.bones, description.stance) = (bones, rehung.stored_pose(&description.stance));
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
    if made.source == StanceSource::Guess {
        let text = "the T-stance is a guess, because the rest pose is no stance and the motion never stands; a rig file \
                    made from another take of the same skeleton will mend it";
        notes.push(note("stance-guessed", text));
    }
    Ok(Detected {
        rig: Rig::new(stored.clone(), description)?,
        certainty,
        axes,
        stance_source: made.source,
        steps: made.steps,
        calibration_frames: made.calibration_frames,
        is_modelled: probe.is_modelled,
        solid_scales: overrides.solid_scales.clone(),
        notes,
    })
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
    (description.to_model, description.stance, description.soles) =
        (to_model, stance.local.clone(), Some(stance.soles));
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
    let links: Vec<Link> = links.filter(|link| !linked.contains(link)).collect();
    let Some(rehung) = Rehung::new(skeleton, &links) else { return stance };
    let mut pose = rehung.own_pose(&stance);
    for joint in links.iter().map(|&(joint, _)| rehung.own_joint(joint)) {
        pose[joint] = rehung.skeleton.rest_pose()[joint];
    }
    rehung.stored_pose(&pose)
}
