//! The legs of a skeleton of which only positions are known.

use anim_math::{Vec3, filter};

use crate::CleanError;

/// One leg's joints. Without toes, the ankle stands in for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegJoints {
    /// The index of the joint at the top of the thigh.
    pub hip: usize,
    /// That of the next one down.
    pub knee: usize,
    /// That of the joint at the end of the shin.
    pub ankle: usize,
    /// That of the joint which is held still in a contact.
    pub toe: usize,
}

impl LegJoints {
    pub(super) fn all(self) -> [usize; 4] {
        [self.hip, self.knee, self.ankle, self.toe]
    }
}

/// The left leg and the right. They are the two limbs that end lowest, and in each the thigh and the shin are the two
/// longest bones in a row. `frames` holds every joint, frame after frame.
pub(super) fn find(frames: &[Vec3], parents: &[Option<usize>]) -> Result<[LegJoints; 2], CleanError> {
    let typical =
        |value: &dyn Fn(&[Vec3]) -> f32| filter::median(frames.chunks_exact(parents.len()).map(value)).unwrap_or(0.0);
    let up_from = |joint: usize| std::iter::successors(Some(joint), |&joint| parents[joint]);
    let mut leaves: Vec<(f32, usize)> = (0..parents.len())
        .filter(|&joint| !parents.contains(&Some(joint)))
        .map(|joint| (typical(&|pose| pose[joint].y), joint))
        .collect();
    leaves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let unshared = |own: usize, other: usize| {
        let mut chain: Vec<usize> =
            up_from(own).take_while(|joint| !up_from(other).any(|shared| shared == *joint)).collect();
        chain.reverse();
        chain
    };
    let lowest = leaves.first().ok_or(CleanError::NoLegs)?.1;
    // A heel and a toe of one foot part too late to be two legs.
    let second = leaves
        .iter()
        .map(|leaf| leaf.1)
        .find(|&leaf| unshared(leaf, lowest).len().min(unshared(lowest, leaf).len()) >= 3)
        .ok_or(CleanError::NoLegs)?;

    let leg = |chain: Vec<usize>| {
        let length = |from: usize, to: usize| typical(&|pose| (pose[to] - pose[from]).norm());
        let shorter = |at: &usize| length(chain[*at], chain[at + 1]).min(length(chain[at + 1], chain[at + 2]));
        let at = (0..chain.len() - 2).max_by(|a, b| shorter(a).total_cmp(&shorter(b))).unwrap_or(0);
        let below = (0..parents.len()).filter(|&joint| parents[joint] == Some(chain[at + 2]));
        // Of a heel and a toe, the toe is the further from the ankle.
        let toe = below.max_by(|&a, &b| length(chain[at + 2], a).total_cmp(&length(chain[at + 2], b)));
        let stands = typical(&|pose| pose[chain[at]].y - pose[chain[at + 2]].y) > 0.3 * shorter(&at);
        stands.then(|| LegJoints {
            hip: chain[at],
            knee: chain[at + 1],
            ankle: chain[at + 2],
            toe: toe.unwrap_or(chain[at + 2]),
        })
    };
    let [first, other] = [unshared(lowest, second), unshared(second, lowest)].map(leg);
    let (first, other) = first.zip(other).ok_or(CleanError::NoLegs)?;
    // Knees and toes point forward, and the left is up × forward.
    let leftward = |pose: &[Vec3]| {
        let ahead =
            [first, other].map(|leg| pose[leg.toe] + pose[leg.knee] - pose[leg.ankle] * 1.5 - pose[leg.hip] * 0.5);
        Vec3::y().cross(&(ahead[0] + ahead[1])).dot(&(pose[first.hip] - pose[other.hip]))
    };
    Ok(if typical(&leftward) >= 0.0 { [first, other] } else { [other, first] })
}
