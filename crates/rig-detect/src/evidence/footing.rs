//! What the floor and the shoes say. Lengths are for a person with 0.85 m legs.

/// For a skeleton that says nothing of its floor.
pub(crate) const USUAL_TOE_HEIGHT_M: f32 = 0.02;
/// The same, for one without toes.
pub(crate) const USUAL_ANKLE_HEIGHT_M: f32 = 0.08;
/// A toe joint under this stands on y = 0, even in a thick sole.
pub(crate) const HIGHEST_TOE_M: f32 = 0.08;
/// The same for an ankle, even in a high heel.
pub(crate) const HIGHEST_ANKLE_M: f32 = 0.2;
/// Riggers put toe joints on the floor, and rounding puts them just under it.
pub(crate) const DEEPEST_JOINT_M: f32 = 0.01;
/// Shoes that end this near to y = 0 were meant to stand on it.
pub(crate) const NEAR_ZERO_M: f32 = 0.05;
/// The share of the ankle's height that counts as sole. Above it a boot may flare, and never touch the floor.
pub(crate) const UNDERSIDE: f32 = 0.4;
/// So that a low ankle still takes in an upturned tip.
pub(crate) const THINNEST_UNDERSIDE_M: f32 = 0.03;
/// Where a foot without a toe joint pivots. It is stiff, so it rolls over its tip.
pub(crate) const PIVOT_ALONG_SHOE: f32 = 0.9;
/// A vertex is a bone's if that has over half its weight, so none is in two parts.
pub(crate) const MOSTLY_CARRIED: f32 = 0.5;
