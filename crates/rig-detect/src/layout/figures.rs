//! One figure among all that a file holds.

use anim_math::Vec3;
use anim_scene::{Note, NoteCode};
use muscle_space::Bone;

use super::Layout;
use crate::evidence::proportion;
use crate::overrides::find_joint;
use crate::probe::Probe;
use crate::shape::Shape;
use crate::{DetectError, Overrides, bones, joint_label};

const MOST_FIGURES: usize = 32;
/// No humanoid has fewer.
const BODY_JOINTS: usize = 14;

/// What a user is told of a choice among figures.
pub(super) struct Choice {
    /// Of those that are someone, in the file's order.
    pub names: Vec<String>,
    pub note: Option<Note>,
}

/// The figure that comes [first](rank), among all that the hierarchy shows.
pub(super) fn choose(probe: &Probe, overrides: &Overrides, follows_motion: bool) -> Result<Layout, DetectError> {
    let (mut own, mut figures) = (probe.clone(), all(probe));
    let Choice { names, note } = rank(probe, &mut figures, overrides, follows_motion)?;
    for other in figures.iter().skip(1).filter(|other| !probe.skeleton.is_within(hips(&figures[0]), hips(other))) {
        own.leave_out(hips(other));
    }
    let mut chosen = match figures.into_iter().next().filter(|_| overrides.bones.is_empty()) {
        Some(first) => first,
        None => one(&own, overrides)?,
    };
    chosen.notes.extend(note);
    Ok(Layout { figures: names, ..chosen })
}

/// Puts first the character that the user names; or else the one that the motion moves, or that the file shows.
pub(super) fn rank(
    probe: &Probe,
    figures: &mut [Layout],
    overrides: &Overrides,
    follows_motion: bool,
) -> Result<Choice, DetectError> {
    let skeleton = probe.skeleton;
    let wanted = overrides.figure.as_ref().map(|label| find_joint(skeleton, label, "the figure")).transpose()?;
    let given = overrides.bones.iter().find_map(|(bone, label)| find_joint(skeleton, label.as_ref()?, bone).ok());
    let has = |figure: &Layout, joint: Option<usize>| {
        joint.is_some_and(|joint| skeleton.is_within(joint, hips(figure)) || skeleton.is_within(hips(figure), joint))
    };
    // The sort is stable, so among equals the most human one stays first.
    figures.sort_by_key(|figure| {
        let is_shown = !probe.scene.hidden_roots.iter().any(|&root| skeleton.is_within(hips(figure), root));
        let (is_moved, is_skinned) = (is_moved(probe, figure), probe.is_skinned[hips(figure)]);
        let is_performer = is_moved && follows_motion;
        std::cmp::Reverse([has(figure, wanted), has(figure, given), is_performer, is_skinned, is_shown, is_moved])
    });
    let name_of = |figure: &Layout| name(probe, hips(figure), figures.iter().map(hips));
    let names = Vec::from_iter(figures.iter().map(name_of));
    let Some((first, others)) = figures.split_first() else { return Ok(Choice { names, note: None }) };
    if let Some(label) = overrides.figure.as_ref().filter(|_| !has(first, wanted)) {
        return Err(DetectError::NoSuchFigure { wanted: label.clone(), names });
    }

    // Controls carry no skin. So a figure without any is someone only if it moves, and away from those that have.
    let is_someone = |figure: &&Layout| {
        let mut skinned = figures.iter().filter(|other| probe.is_skinned[hips(other)]);
        probe.is_skinned[hips(figure)]
            || is_moved(probe, figure)
                && skinned.all(|other| is_moved(probe, other) && !is_double(probe, figure, other))
    };
    let has_choice = wanted.is_none() && others.iter().filter(is_someone).any(|other| !is_double(probe, first, other));
    let note = has_choice.then(|| {
        let text = format!("of several characters, {:?} is taken, and not one of {:?}", names[0], &names[1..]);
        Note::new(NoteCode::SeveralFigures, text)
    });
    let is_seen = |figure: &&Layout| !probe.scene.meshes.is_empty() || is_moved(probe, figure);
    let mut characters = Vec::from_iter(figures.iter().filter(is_someone).filter(is_seen));
    characters.sort_by_key(|figure| hips(figure));
    Ok(Choice { names: characters.into_iter().map(name_of).collect(), note })
}

/// The branches at the top of a file that are large enough to be a character each.
pub(super) fn branches(probe: &Probe) -> Vec<usize> {
    let skeleton = probe.skeleton;
    let is_large =
        |&top: &usize| skeleton.subtree(top).into_iter().filter(|&own| probe.is_joint(own)).count() >= BODY_JOINTS;
    let mut tops = Vec::from_iter((0..probe.rest.len()).filter(|&own| skeleton.parent(own).is_none()).filter(is_large));
    // Under a joint that turns or carries skin, the branches are limbs.
    while let [only] = tops[..]
        && !probe.is_animated(only)
        && probe.carried[only] == 0
    {
        tops = skeleton.children(only).iter().copied().filter(is_large).collect();
    }
    if (2..=MOST_FIGURES).contains(&tops.len()) && probe.scene.bone_hints.is_empty() { tops } else { Vec::new() }
}

pub(super) fn hips(figure: &Layout) -> usize {
    figure.bones[Bone::Hips].unwrap_or(0)
}

fn is_moved(probe: &Probe, figure: &Layout) -> bool {
    figure.bones.mapped().any(|(_, joint)| probe.is_animated(joint))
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
        rest.leave_out(hips(&figure));
        figures.push(figure);
    }
    figures
}

/// Whether two figures are one, as a body is with its controls or with a skeleton for its clothes. They rest in one
/// place, and stay together if both move.
pub(super) fn is_double(probe: &Probe, figure: &Layout, other: &Layout) -> bool {
    let near = proportion::SAME_PLACE * Shape { bones: &figure.bones, positions: &probe.rest }.leg_length();
    let are_together = |positions: &Vec<Vec3>| {
        let [own, other] = [figure, other].map(|own| Shape { bones: &own.bones, positions });
        [Bone::Head, Bone::LeftHand, Bone::RightFoot]
            .into_iter()
            .all(|bone| (own.at(bone) - other.at(bone)).norm() <= near)
    };
    let both_move = is_moved(probe, figure) && is_moved(probe, other);
    are_together(&probe.rest) && (!both_move || probe.moving.iter().any(are_together))
}

/// The label of the highest joint that holds one character's `hips` and no other's.
fn name(probe: &Probe, hips: usize, all_hips: impl Iterator<Item = usize> + Clone) -> String {
    let is_own = |&top: &usize| all_hips.clone().all(|other| other == hips || !probe.skeleton.is_within(other, top));
    joint_label(probe.skeleton, probe.skeleton.ancestors(hips).take_while(is_own).last().unwrap_or(hips))
}
