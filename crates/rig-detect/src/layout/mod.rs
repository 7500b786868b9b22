//! What hangs from what. Exporters put limbs under controls, clothes on a second skeleton, and several figures in one
//! file, so the hierarchy that a file stores is not always the body's.

mod figures;
mod followers;
mod rehung;
mod skin;

use anim_scene::Scene;
use muscle_space::{Bone, BoneMap, Follower, PerBone};
pub(crate) use rehung::Rehung;
use skin::Skin;

use crate::probe::Probe;
use crate::{Certainty, DetectError, Overrides};

/// A joint, and the joint that it should hang from.
pub(crate) type Link = (usize, usize);

/// One figure of a scene, by the joints of the scene's own skeleton.
pub(crate) struct Layout {
    pub bones: BoneMap,
    pub certainty: PerBone<Option<Certainty>>,
    /// What puts each of its bones under the one above it.
    pub links: Vec<Link>,
    pub followers: Vec<Follower>,
    pub notes: Vec<String>,
}

/// With `follows_motion`, the figure that the motion moves comes before the one that the file shows.
pub(crate) fn find(probe: &Probe, overrides: &Overrides, follows_motion: bool) -> Result<Layout, DetectError> {
    let (scene, skin) = (probe.scene, Skin::new(probe));
    let skin_links = skin.links(probe);
    let figure = |probe: &Probe| figures::choose(probe, overrides, follows_motion);
    let rehung_figure = |links: &[Link]| {
        let rehung = Rehung::new(&scene.skeleton, links)?;
        let (scene, motion) = rehung.scene_and_motion(scene, probe.motion);
        let found = figure(&Probe::new(&scene, motion.as_ref())).ok()?;
        let bones = bone_map(|bone| Some(rehung.stored_joint(found.bones[bone]?)));
        Some(Layout { bones, links: links.to_vec(), ..found })
    };

    // The stored hierarchy is believed unless another gives limbs that carry more of the skin.
    let carrying = |layout: &Layout| {
        let required = layout.bones.mapped().filter(|(bone, _)| bone.is_required() && bone.side().is_some());
        required.filter(|&(_, joint)| skin.is_carried_by(joint)).count()
    };
    let by_skin = rehung_figure(&skin_links.all);
    let mut layout = match (figure(probe), by_skin) {
        (Ok(stored), Some(by_skin)) if carrying(&by_skin) > carrying(&stored) => by_skin,
        (Ok(stored), _) => stored,
        (Err(DetectError::NotHumanoid { .. }), Some(by_skin)) => by_skin,
        (Err(refusal @ DetectError::NotHumanoid { .. }), None) => {
            rehung_figure(&links_by_name(probe)).ok_or(refusal)?
        }
        (Err(error), _) => return Err(error),
    };
    layout.links = links_of_body(scene, &layout, &skin_links.sure);
    layout.followers = followers::find(probe, &skin, &layout);
    Ok(layout)
}

/// Of the links that found the figure, those that lead to its bones; the skin's sure ones that join it; and one for
/// each bone that still does not hang from its parent.
fn links_of_body(scene: &Scene, layout: &Layout, sure: &[Link]) -> Vec<Link> {
    let (stored, bones) = (&scene.skeleton, &layout.bones);
    let hips = bones[Bone::Hips].unwrap_or(0);
    let leads_to_bone = |top: usize| bones.mapped().any(|(_, joint)| stored.is_within(joint, top));
    let mut links: Vec<Link> =
        layout.links.iter().copied().filter(|&(top, _)| leads_to_bone(top) && !stored.is_within(hips, top)).collect();
    let hangs_from = |links: &[Link], joint: usize, top: usize| {
        let parent =
            |&joint: &usize| links.iter().find(|link| link.0 == joint).map(|link| link.1).or(stored.parent(joint));
        std::iter::successors(Some(joint), parent).take(stored.joints().len()).any(|above| above == top)
    };
    for (bone, joint) in bones.mapped() {
        if let Some(parent) = bones.parent_of(bone).and_then(|parent| bones[parent])
            && !hangs_from(&links, joint, parent)
            && !hangs_from(&links, parent, joint)
        {
            links.retain(|link| link.0 != joint);
            links.push((joint, parent));
        }
    }
    for &(top, parent) in sure {
        if !hangs_from(&links, top, hips) && !hangs_from(&links, hips, top) && hangs_from(&links, parent, hips) {
            links.push((top, parent));
        }
    }
    links
}

/// For a skeleton with no skin to go by: each limb's joint that is plainly named, under the one that is named above it.
fn links_by_name(probe: &Probe) -> Vec<Link> {
    let named = |bone: Bone| {
        let fits = |&joint: &usize| {
            let name = &probe.names[joint];
            probe.is_joint(joint)
                && name.is(crate::bones::role(bone))
                && name.side == bone.side()
                && name.roles[0] == crate::bones::role(bone)
        };
        (0..probe.rest.len()).find(fits)
    };
    let link = |bone: Bone| {
        let mut above = std::iter::successors(bone.parent(), |bone| bone.parent());
        let (joint, parent) = (named(bone)?, above.find_map(named)?);
        (probe.fork(joint, parent).is_none_or(|fork| fork != joint && fork != parent)).then_some((joint, parent))
    };
    Bone::ALL.into_iter().filter(|bone| bone.is_required() && bone.side().is_some()).filter_map(link).collect()
}

pub(crate) fn bone_map(joint_of: impl Fn(Bone) -> Option<usize>) -> BoneMap {
    let mut bones = BoneMap::default();
    Bone::ALL.into_iter().for_each(|bone| bones[bone] = joint_of(bone));
    bones
}
