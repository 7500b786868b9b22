//! What a source has beyond its muscles: its root, its other joints, its morphs, and where its skin is.

use anim_math::Side;
use anim_math::nalgebra::Vector4;

use crate::curve::LARGEST_VALUE;
use crate::{BodyPart, Event, Rest, Touch};

/// What a [`Track`] is of. Places are in leg lengths and in the axes of the pelvis, so they go wherever the body is put.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Channel {
    /// What a joint of this name does beyond what the muscles make it do.
    Joint(String, JointPart),
    /// The weight of a morph or an expression of this name.
    Morph(String),
    /// The source has a root joint, which stays at rest.
    StillRoot,
    /// The place of a root joint that is keyed.
    RootPlace,
    /// Its turn.
    RootTurn,
    /// The place of a foot's toes, and the height of its sole. Heights, gaps and depths are for a person 1.75 m tall.
    Foot(Side),
    /// The place of a part, and its skin's gap to what it may rest on. For the two hands it is the way from the left
    /// palm to the right one, for that person.
    Gap(BodyPart, Rest),
    /// How deep the left and the right arm are in the body, and how wide a hand is.
    Depths,
    /// How deep the left arm, the right arm, the legs and the trunk are in the floor.
    Sunk,
    /// The velocity of the ground under a cycle that plays in place, in leg lengths a second.
    Ground,
}

/// Turns and shifts are in the axes of the T-pose, and shifts are in heights of the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointPart {
    /// Added to its turn in the world. It is for a bone, which is turned whatever its parents do.
    Turn,
    /// Added to its place in the world. It is for the hips, and for a joint that doesn't hang from its bone.
    Shift,
    /// Added to its local rotation.
    LocalTurn,
    /// Added to its local translation.
    LocalShift,
    /// The share by which its local scale grows.
    Scale,
}

impl JointPart {
    /// Files count on this order.
    pub const ALL: [Self; 5] = [Self::Turn, Self::Shift, Self::LocalTurn, Self::LocalShift, Self::Scale];
}

impl Channel {
    /// Whether its values are quaternions.
    pub fn is_turn(&self) -> bool {
        matches!(self, Self::RootTurn | Self::Joint(_, JointPart::Turn | JointPart::LocalTurn))
    }

    /// The name of its joint or its morph.
    pub fn name(&self) -> Option<&str> {
        if let Self::Joint(name, _) | Self::Morph(name) = self { Some(name) } else { None }
    }
}

/// Up to four numbers.
pub type Value = Vector4<f32>;

/// One channel through a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What it is of.
    pub channel: Channel,
    /// One for each frame, or only one if it holds still.
    values: Vec<Value>,
}

impl Track {
    /// From a value for each frame.
    pub fn new(channel: Channel, values: impl IntoIterator<Item = Value>) -> Self {
        let mut values = Vec::from_iter(values);
        for frame in (1..values.len()).filter(|_| channel.is_turn()) {
            if values[frame].dot(&values[frame - 1]) < 0.0 {
                values[frame] *= -1.0;
            }
        }
        if values.windows(2).all(|pair| pair[0] == pair[1]) {
            values = vec![values.first().copied().unwrap_or_default()];
        }
        Self { channel, values }
    }

    /// One for each frame, or only one if it holds still.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub(crate) fn is_sound(&self, frames: usize) -> bool {
        let is_known = match self.channel {
            Channel::Gap(part, on) => Touch::kinds().any(|kind| kind == (part, on)),
            _ => self.channel.name().is_none_or(|name| name.len() <= Event::LONGEST_NAME),
        };
        let is_finite = self.values.iter().flatten().all(|number| number.abs() <= LARGEST_VALUE);
        is_known && is_finite && [1, frames].contains(&self.values.len())
    }
}
