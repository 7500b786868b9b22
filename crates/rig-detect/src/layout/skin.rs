//! What the skin says of the hierarchy.
//!
//! The joints that carry skin form *islands*: each is a top, with the carrying joints that hang from it. A tidy rig is
//! one island. In any other, each top belongs on a joint of another island.

use std::collections::BTreeMap;

use anim_math::Vec3;

use super::Link;
use crate::evidence::{naming, proportion};
use crate::names::Role;
use crate::probe::{Probe, best};

/// It keeps the search small. A face of loose joints has some hundreds.
const MOST_ISLANDS: usize = 600;

pub(super) struct Skin {
    /// The box around the vertices that each joint carries.
    boxes: Vec<Option<[Vec3; 2]>>,
    /// The top of each carrying joint's island.
    tops: Vec<Option<usize>>,
    /// How much weight each two joints have on the same vertices.
    shared: BTreeMap<Link, f32>,
    height: f32,
}

#[derive(Default)]
pub(super) struct SkinLinks {
    pub all: Vec<Link>,
    /// Those that rest on more than nearness, which a prop on the floor has too.
    pub sure: Vec<Link>,
}

/// Why a top may hang from a joint, the weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reason {
    /// It lies at that joint's skin. The value is minus the distance.
    Touches(f32),
    /// The two have so much weight on the same vertices.
    SharesSkin(f32),
    /// It hangs from a control that doubles that joint.
    Control,
}

fn joined([low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]) -> [Vec3; 2] {
    [low.inf(&other_low), high.sup(&other_high)]
}

fn shared_weights(probe: &Probe) -> BTreeMap<Link, f32> {
    let mut shared = BTreeMap::<Link, f32>::new();
    for influences in probe.scene.meshes.iter().flat_map(|mesh| &mesh.influences) {
        let weights = influences.iter().map(|own| (usize::from(own.joint), own.weight));
        let weights = weights.filter(|&(joint, weight)| weight > 0.0 && joint < probe.rest.len());
        for (joint, weight) in weights.clone() {
            for (other, other_weight) in weights.clone().filter(|&(other, _)| other != joint) {
                *shared.entry((joint, other)).or_default() += weight * other_weight;
            }
        }
    }
    shared
}

impl Skin {
    pub(super) fn new(probe: &Probe) -> Self {
        let mut boxes: Vec<Option<[Vec3; 2]>> = vec![None; probe.rest.len()];
        for (position, influences) in probe.scene.meshes.iter().flat_map(|mesh| mesh.vertices()) {
            for influence in influences.iter().filter(|influence| influence.weight >= naming::LEAST_CARRYING_WEIGHT) {
                let joint = usize::from(influence.joint);
                if joint < boxes.len() && probe.is_joint(joint) {
                    boxes[joint] = Some(joined(boxes[joint].unwrap_or([position; 2]), [position; 2]));
                }
            }
        }
        let height = boxes.iter().flatten().copied().reduce(joined).map_or(0.0, |[low, high]| (high - low).amax());
        let mut skin = Self { tops: vec![None; boxes.len()], boxes, shared: shared_weights(probe), height };
        for joint in (0..skin.tops.len()).filter(|&joint| skin.boxes[joint].is_some()) {
            let above = probe.skeleton.ancestors(joint).find(|&above| skin.boxes[above].is_some());
            let island =
                above.filter(|&above| !skin.is_misplaced(probe, joint, above)).and_then(|above| skin.tops[above]);
            skin.tops[joint] = island.or(Some(joint));
        }
        skin
    }

    /// Whether a joint's skin is nowhere near that of the one `above` it, and joins some other that is not under it.
    fn is_misplaced(&self, probe: &Probe, joint: usize, above: usize) -> bool {
        let is_elsewhere =
            |other: usize| !probe.skeleton.is_within(other, joint) && !probe.skeleton.is_within(joint, other);
        !self.meets(joint, above)
            && self.shared.range((joint, 0)..(joint + 1, 0)).any(|(&(_, other), _)| is_elsewhere(other))
    }

    /// Whether the skins of two joints share vertices or touch.
    pub(super) fn meets(&self, joint: usize, other: usize) -> bool {
        let touch = |([low, high], [other_low, other_high]): ([Vec3; 2], [Vec3; 2])| {
            (low - other_high).sup(&(other_low - high)).max() < proportion::TOUCHES_SKIN * self.height
        };
        self.shared.contains_key(&(joint, other)) || self.boxes[joint].zip(self.boxes[other]).is_some_and(touch)
    }

    /// Whether a joint has any weight on vertices that others move too.
    pub(super) fn is_shared_by(&self, joint: usize) -> bool {
        self.shared.range((joint, 0)..(joint + 1, 0)).next().is_some()
    }

    pub(super) fn is_carried_by(&self, joint: usize) -> bool {
        self.boxes[joint].is_some()
    }

    /// Joins the islands, from each figure's trunk outwards and by the strongest reason first.
    pub(super) fn links(&self, probe: &Probe) -> SkinLinks {
        let mut loose: Vec<usize> = (0..self.tops.len()).filter(|&joint| self.tops[joint] == Some(joint)).collect();
        let mut links = SkinLinks::default();
        if !(2..=MOST_ISLANDS).contains(&loose.len()) {
            return links;
        }
        let mut candidates = self.candidates(probe, &loose);
        candidates.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));
        let mut is_placed = vec![false; self.tops.len()];
        while !loose.is_empty() {
            let joins = |(_, (top, parent)): &&(Reason, Link)| {
                !is_placed[*top] && self.tops[*parent].is_some_and(|island| is_placed[island])
            };
            let next = match candidates.iter().find(joins) {
                Some(&(reason, link)) => {
                    links.all.push(link);
                    links.sure.extend((!matches!(reason, Reason::Touches(_))).then_some(link));
                    link.0
                }
                None => self.trunk(probe, &loose),
            };
            is_placed[next] = true;
            loose.retain(|&top| top != next);
        }
        links
    }

    /// The top that is named for the hips or the spine, or else the one with the bulkiest island.
    fn trunk(&self, probe: &Probe, tops: &[usize]) -> usize {
        let bulk = |top: usize| {
            let boxes = probe.skeleton.subtree(top).into_iter().filter_map(|joint| self.boxes[joint]);
            boxes.map(|[low, high]| ((high - low) / self.height).product()).sum::<f32>()
        };
        let is_named = |top: usize| {
            let name = &probe.names[top];
            name.side.is_none() && (name.is(Role::Hips) || name.is(Role::Spine))
        };
        best(tops.iter().copied(), |&top| f32::from(is_named(top)) + bulk(top)).unwrap_or(0)
    }

    fn candidates(&self, probe: &Probe, tops: &[usize]) -> Vec<(Reason, Link)> {
        let is_elsewhere = |top: usize, joint: usize| self.tops[joint].is_some_and(|island| island != top);
        let from_top = |&(&(top, other), _): &(&Link, &f32)| self.tops[top] == Some(top) && is_elsewhere(top, other);
        let mut candidates: Vec<_> =
            self.shared.iter().filter(from_top).map(|(&link, &weight)| (Reason::SharesSkin(weight), link)).collect();

        let same_place = proportion::SAME_PLACE * proportion::LEG_TO_HEIGHT * self.height;
        for &top in tops {
            let others = || (0..self.tops.len()).filter(|&joint| is_elsewhere(top, joint));
            let doubled = |control: usize| super::followers::twin(probe, control, others(), same_place);
            candidates
                .extend(probe.skeleton.ancestors(top).find_map(doubled).map(|joint| (Reason::Control, (top, joint))));
            for (joint, [low, high]) in others().filter_map(|joint| Some((joint, self.boxes[joint]?))) {
                let point = probe.rest[top];
                let outside = (point - point.sup(&low).inf(&high)).norm();
                if outside < proportion::TOUCHES_SKIN * self.height && probe.fork(top, joint).is_some() {
                    candidates.push((Reason::Touches(-outside), (top, joint)));
                }
            }
        }
        candidates
    }
}
