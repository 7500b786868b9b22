//! What names say, and what the user or the skin does.
//!
//! Names mislead, so their scores stay within what a wrong shape costs.

/// A control or a twist joint often lies exactly on the real one, where only its name tells them apart.
pub(crate) const DECOY_SCORE: f32 = -2.5;
/// A tip is seldom a bone, but some captures end a leg in one.
pub(crate) const TIP_SCORE: f32 = -1.0;
/// A word of one meaning, such as "thigh".
pub(crate) const ONLY_ROLE_SCORE: f32 = 1.2;
/// A word of several, such as "leg". It loses to the plain word on a neighbouring joint.
pub(crate) const POSSIBLE_ROLE_SCORE: f32 = 0.8;
/// Slight, since whole families name each joint after the bone above it.
pub(crate) const OTHER_ROLE_SCORE: f32 = -0.3;
/// Two limbs that are both called left are a limb and its control.
pub(crate) const SAME_SIDE_SCORE: f32 = -2.0;
/// For a branch that is called neck or head. It is more than any shape can earn, as these names are seldom wrong.
pub(crate) const HEAD_REWARD: f32 = 3.0;
/// For a joint whose name may mean toes. It outweighs lying two joints deeper.
pub(crate) const TOES_REWARD: f32 = 3.0;
/// For the word "toe" itself. It outweighs lying one joint deeper, under a forefoot.
pub(crate) const TOE_WORD_REWARD: f32 = 1.5;
/// For a joint that the user gave. Nothing else adds up to it.
pub(crate) const GIVEN_REWARD: f32 = 30.0;
/// For each joint of a limb that moves no vertex. It is more than a right name earns, since controls have those too.
pub(crate) const UNSKINNED_COST: f32 = 2.0;
/// With fewer, the meshes are props or markers, and say nothing of the body.
pub(crate) const LEAST_SKINNED_JOINTS: usize = 8;
/// A joint carries a vertex if it has this much of its weight. Less is what automatic weighting scatters anywhere.
pub(crate) const LEAST_CARRYING_WEIGHT: f32 = 0.2;
