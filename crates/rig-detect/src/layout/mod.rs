//! What hangs from what. Exporters put limbs under controls, clothes on a second skeleton, and several characters in one
//! file, so the hierarchy that a file stores is not always the body's.

mod figures;
mod followers;
mod rehung;
mod skin;

use anim_math::Side;
use anim_scene::Note;
use anim_scene::Scene;
use muscle_space::{Bone, BoneMap, Follower, PerBone};
pub(crate) use rehung::Rehung;
use skin::Skin;

use crate::bones::{families, role};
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
    pub notes: Vec<Note>,
    /// The names of all the file's characters.
    pub figures: Vec<String>,
}

/// With `follows_motion`, the character that the motion moves comes before the one that the file shows.
pub(crate) fn find(probe: &Probe, overrides: &Overrides, follows_motion: bool) -> Result<Layout, DetectError> {
    // Characters may rest in one place and have the same names, so each is looked at with the others out of sight.
    let branches = figures::branches(probe);
    let alone = |joint: usize| {
        let mut own = probe.clone();
        branches.iter().filter(|&&top| !probe.skeleton.is_within(joint, top)).for_each(|&top| own.leave_out(top));
        own
    };
    let figure_of = |&top: &usize| {
        let figure = in_one_body(&alone(top), &Overrides::default(), follows_motion).ok()?;
        probe.skeleton.is_within(figures::hips(&figure), top).then_some(figure)
    };
    let mut cast = Vec::from_iter(branches.iter().filter_map(figure_of));
    let has_double = |index: usize| cast[..index].iter().any(|other| figures::is_double(probe, &cast[index], other));
    if cast.len() < 2 || (0..cast.len()).any(has_double) {
        return in_one_body(probe, overrides, follows_motion);
    }
    let figures::Choice { names, note } = figures::rank(probe, &mut cast, overrides, follows_motion)?;
    let mut layout = in_one_body(&alone(figures::hips(&cast[0])), overrides, follows_motion)?;
    layout.notes.extend(note);
    Ok(Layout { figures: names, ..layout })
}

/// Any joint that is in sight may be a part of the figure.
fn in_one_body(probe: &Probe, overrides: &Overrides, follows_motion: bool) -> Result<Layout, DetectError> {
    let (scene, skin) = (probe.scene, Skin::new(probe));
    let skin_links = skin.links(probe);
    let figure = |probe: &Probe| figures::choose(probe, overrides, follows_motion);
    let rehung_figure = |links: &[Link]| {
        let rehung = Rehung::new(&scene.skeleton, links)?;
        let (scene, motion) = rehung.scene_and_motion(scene, probe.motion);
        let mut own = Probe::new(&scene, motion.as_ref());
        own.is_left_out = (0..probe.rest.len()).map(|joint| probe.is_left_out[rehung.stored_joint(joint)]).collect();
        let found = figure(&own).ok()?;
        let bones = bone_map(|bone| Some(rehung.stored_joint(found.bones[bone]?)));
        Some(Layout { bones, links: links.to_vec(), ..found })
    };

    // The stored hierarchy is believed unless another gives bones that carry more of the skin, or other limbs that
    // carry as much and go against no more names.
    let required = |layout: &Layout| Vec::from_iter(layout.bones.mapped().filter(|(bone, _)| bone.is_required()));
    let limbs =
        |layout: &Layout| Vec::from_iter(required(layout).into_iter().filter(|(bone, _)| bone.side().is_some()));
    let carrying = |layout: &Layout| required(layout).iter().filter(|(_, joint)| skin.is_carried_by(*joint)).count();
    let doubts = |layout: &Layout| {
        limbs(layout).iter().filter(|&&(bone, _)| layout.certainty[bone] == Some(Certainty::Doubtful)).count()
    };
    let is_better = |rehung: &Layout, stored: &Layout| {
        let has_other_limbs = limbs(rehung) != limbs(stored) && doubts(rehung) <= doubts(stored);
        carrying(rehung) + usize::from(has_other_limbs) > carrying(stored)
    };
    let mut links = families::limbs(probe).map_or(Vec::new(), |bones| links_by_name(probe, &bones));
    let by_skin = skin_links.all.iter().filter(|link| links.iter().all(|named| named.0 != link.0));
    links.extend(Vec::from_iter(by_skin));
    let mut layout = match (figure(probe), rehung_figure(&links)) {
        (Ok(stored), Some(rehung)) if is_better(&rehung, &stored) => rehung,
        (Ok(stored), _) => stored,
        (Err(DetectError::NotHumanoid { .. }), Some(rehung)) => rehung,
        (Err(refusal @ DetectError::NotHumanoid { .. }), None) => {
            rehung_figure(&links_by_name(probe, &plainly_named(probe))).ok_or(refusal)?
        }
        (Err(error), _) => return Err(error),
    };
    layout.links = links_of_body(scene, &layout, &skin_links.sure);
    layout.followers = followers::find(probe, &skin, &layout);
    Ok(layout)
}

/// Of the links that found the character, those that lead to its bones; the skin's sure ones that join it; and one for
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

/// The first joint that is plainly named for each bone. One that carries skin comes before a control.
fn plainly_named(probe: &Probe) -> BoneMap {
    bone_map(|bone| {
        let fits = |&joint: &usize| {
            let name = &probe.names[joint];
            probe.is_joint(joint) && name.is(role(bone)) && name.side == bone.side() && name.roles[0] == role(bone)
        };
        (0..probe.rest.len()).filter(fits).min_by_key(|&joint| probe.carried[joint] == 0)
    })
}

/// What hangs each joint of the limbs among `bones` under the one above it, and the limbs from the trunk.
fn links_by_name(probe: &Probe, bones: &BoneMap) -> Vec<Link> {
    let (skeleton, trunk) = (probe.skeleton, plainly_named(probe));
    let chest = trunk[Bone::Neck].or(trunk[Bone::Head]).and_then(|top| skeleton.parent(top));
    let link = |(bone, joint): (Bone, usize)| {
        let is_top = |parent: Bone| parent.side().is_none();
        match bones.parent_of(bone).filter(|&parent| !is_top(parent)).and_then(|parent| bones[parent]) {
            Some(above) => {
                (!skeleton.is_within(joint, above) && !skeleton.is_within(above, joint)).then_some((joint, above))
            }
            None if bone.on(Side::Left) == Bone::LeftUpperLeg => {
                let hips = trunk[Bone::Hips]?;
                (!skeleton.is_within(joint, hips) && !skeleton.is_within(hips, joint)).then_some((joint, hips))
            }
            None => {
                // An arm is in its place if it leaves the spine above the legs.
                let from_spine = probe.fork(joint, chest?);
                let of_legs = bones[Bone::LeftUpperLeg].and_then(|thigh| probe.fork(thigh, chest?));
                (from_spine <= of_legs.max(trunk[Bone::Hips])).then_some((joint, chest?))
            }
        }
    };
    let is_of_limb = |bone: Bone| bone.side().is_some() && bone <= Bone::RightHand;
    bones.mapped().filter(|&(bone, _)| is_of_limb(bone)).filter_map(link).collect()
}

pub(crate) fn bone_map(joint_of: impl Fn(Bone) -> Option<usize>) -> BoneMap {
    let mut bones = BoneMap::default();
    Bone::ALL.into_iter().for_each(|bone| bones[bone] = joint_of(bone));
    bones
}
