//! One figure among all that a file holds.

use anim_scene::{Note, NoteCode};
use muscle_space::{Bone, BoneMap};

use super::{Layout, Link};
use crate::evidence::proportion;
use crate::overrides::find_joint;
use crate::probe::Probe;
use crate::shape::Shape;
use crate::{DetectError, Overrides, bones, joint_label};

const MOST_FIGURES: usize = 32;

/// The character that the user names; or else the one that the motion moves, or that the file shows.
pub(super) fn choose(probe: &Probe, overrides: &Overrides, follows_motion: bool) -> Result<Layout, DetectError> {
    let (skeleton, mut figures) = (probe.skeleton, all(probe));
    let wanted = overrides.figure.as_ref().map(|label| find_joint(skeleton, label, "the figure")).transpose()?;
    let given = overrides.bones.iter().find_map(|(bone, label)| find_joint(skeleton, label.as_ref()?, bone).ok());
    let hips = |figure: &Layout| figure.bones[Bone::Hips].unwrap_or(0);
    let has = |figure: &Layout, joint: Option<usize>| {
        joint.is_some_and(|joint| skeleton.is_within(joint, hips(figure)) || skeleton.is_within(hips(figure), joint))
    };
    // The sort is stable, so among equals the most human one stays first.
    figures.sort_by_key(|figure| {
        let is_moved = figure.bones.mapped().any(|(_, joint)| probe.is_animated(joint));
        let is_shown = !probe.scene.hidden_roots.iter().any(|&root| skeleton.is_within(hips(figure), root));
        let is_skinned = probe.is_skinned[hips(figure)];
        std::cmp::Reverse([
            has(figure, wanted),
            has(figure, given),
            is_moved && follows_motion,
            is_skinned,
            is_shown,
            is_moved,
        ])
    });
    let names: Vec<String> = figures.iter().map(|figure| name(probe, hips(figure), figures.iter().map(hips))).collect();
    if let (Some(label), Some(first)) = (&overrides.figure, figures.first())
        && !has(first, wanted)
    {
        return Err(DetectError::NoSuchFigure { wanted: label.clone(), names });
    }

    // Controls carry no skin. In a file without any, each skeleton that moves is someone.
    let is_new = |&index: &usize| match probe.scene.meshes.is_empty() {
        true => figures[index].bones.mapped().any(|(_, joint)| probe.is_animated(joint)),
        false => probe.is_skinned[hips(&figures[index])],
    };
    let mut distinct = Vec::from_iter((0..figures.len()).filter(is_new));
    distinct.sort_by_key(|&index| hips(&figures[index]));
    let distinct = Vec::from_iter(distinct.into_iter().map(|index| names[index].clone()));
    let (mut own, mut figures) = (probe.clone(), figures.into_iter());
    let first = figures.next();
    let others: Vec<Layout> = figures.collect();
    // Controls, and a skeleton for clothes, are the same figure again.
    let is_another = |other: &Layout| {
        first.as_ref().is_some_and(|first| !is_double(probe, &first.bones, &other.bones))
            && probe.is_skinned[hips(other)]
    };
    let has_choice = wanted.is_none() && others.iter().any(is_another);
    let is_around_first =
        |other: &&Layout| first.as_ref().is_some_and(|first| skeleton.is_within(hips(first), hips(other)));
    others.iter().filter(|other| !is_around_first(other)).for_each(|other| own.leave_out(hips(other)));
    let mut chosen = match first.filter(|_| overrides.bones.is_empty()) {
        Some(first) => first,
        None => one(&own, overrides)?,
    };
    if has_choice {
        let (taken, others) = (&names[0], &names[1..]);
        let text = format!("of several characters, {taken:?} is taken, and not one of {others:?}");
        chosen.notes.push(Note::new(NoteCode::SeveralFigures, text));
    }
    Ok(Layout { figures: distinct, ..chosen })
}

/// Drops what would hang one character's limb on another, since their joints have the same names.
pub(super) fn keep_apart(probe: &Probe, links: &mut Vec<Link>) {
    let figures = if links.is_empty() { Vec::new() } else { all(probe) };
    let hips = Vec::from_iter(figures.iter().filter_map(|figure| figure.bones[Bone::Hips]));
    let owner = |joint: usize| {
        let is_someone = |own: usize| probe.is_skinned[own] || probe.scene.meshes.is_empty();
        hips.iter().find(|&&own| is_someone(own) && probe.skeleton.is_within(joint, own))
    };
    links.retain(|&(top, parent)| owner(top).zip(owner(parent)).is_none_or(|(own, other)| own == other));
}

fn one(probe: &Probe, overrides: &Overrides) -> Result<Layout, DetectError> {
    let mut notes = Vec::new();
    let (bones, certainty) = bones::find(probe, overrides, &mut notes)?;
    Ok(Layout { bones, certainty, links: Vec::new(), followers: Vec::new(), notes, figures: Vec::new() })
}

/// Every humanoid, the most human first. A file that has its own bone map has only that one.
fn all(probe: &Probe) -> Vec<Layout> {
    let (mut rest, mut figures) = (probe.clone(), Vec::new());
    let most = if probe.scene.bone_hints.is_empty() { MOST_FIGURES } else { 1 };
    while figures.len() < most
        && let Ok(figure) = one(&rest, &Overrides::default())
    {
        rest.leave_out(figure.bones[Bone::Hips].unwrap_or(0));
        figures.push(figure);
    }
    figures
}

/// Whether two figures rest in one place, and stay together.
fn is_double(probe: &Probe, bones: &BoneMap, other_bones: &BoneMap) -> bool {
    let [own, other] = [bones, other_bones].map(|bones| Shape { bones, positions: &probe.rest });
    let ends = [Bone::Head, Bone::LeftHand, Bone::RightFoot];
    let parts = bones[Bone::Hips].zip(other_bones[Bone::Hips]).is_some_and(|(own, other)| probe.goes_apart(other, own));
    !parts
        && ends
            .into_iter()
            .all(|bone| (own.at(bone) - other.at(bone)).norm() <= proportion::SAME_PLACE * own.leg_length())
}

/// The label of the highest joint that holds one character's `hips` and no other's.
fn name(probe: &Probe, hips: usize, all_hips: impl Iterator<Item = usize> + Clone) -> String {
    let is_own = |&top: &usize| all_hips.clone().all(|other| other == hips || !probe.skeleton.is_within(other, top));
    joint_label(probe.skeleton, probe.skeleton.ancestors(hips).take_while(is_own).last().unwrap_or(hips))
}
