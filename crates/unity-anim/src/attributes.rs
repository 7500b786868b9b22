//! The body and the goals under Unity's names, and in its left-handed space.

use anim_math::{Quat, Rigid, Vec3, rotation};

/// The class of an Animator, which owns every humanoid curve.
pub(crate) const ANIMATOR: u32 = 95;

/// The body, then the goals in their order.
pub(crate) const PLACES: [&str; 5] = ["Root", "LeftFoot", "RightFoot", "LeftHand", "RightHand"];
pub(crate) const COMPONENTS: [&str; 7] = ["T.x", "T.y", "T.z", "Q.x", "Q.y", "Q.z", "Q.w"];

/// From either space to the other, since the conversion is its own inverse. `place` indexes [`PLACES`].
pub(crate) fn convert(place: usize, Rigid { position, rotation }: Rigid) -> Rigid {
    let frame: Quat = rotation::from_xyzw_unchecked(match PLACES[place] {
        "Root" => [0.0, 0.0, 0.0, 1.0],
        "LeftHand" => [0.0, 0.0, 1.0, 0.0],
        _ => [0.0, 1.0, 0.0, 0.0],
    });
    Rigid { position: Vec3::new(-position.x, position.y, position.z), rotation: rotation::mirror(rotation * frame) }
}

/// A curve that belongs to something other than the Animator keeps its owner in its name, as "class:path:attribute".
pub(crate) fn curve_name(class: u32, path: &str, attribute: &str) -> String {
    if class == ANIMATOR && path.is_empty() { attribute.to_owned() } else { format!("{class}:{path}:{attribute}") }
}

/// The inverse of [`curve_name`].
pub(crate) fn owner_of(name: &str) -> (u32, &str, &str) {
    let owned = || {
        let (class, rest) = name.split_once(':')?;
        let (path, attribute) = rest.rsplit_once(':')?;
        Some((class.parse().ok()?, path, attribute))
    };
    owned().unwrap_or((ANIMATOR, "", name))
}
