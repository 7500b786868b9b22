//! A hand beside the part that it touches, on its own body or on another.

use anim_math::{Quat, Side, Vec3, normalize_or};
use body_shape::surface::Posed;
use clip_format::BodyPart;
use muscle_space::Bone;

use crate::figure::Figure;
use crate::gaps;

/// Of each pair, the first is the body with the hand, and the second that with the part.
#[derive(Clone, Copy)]
pub(crate) struct Reaching<'a> {
    pub bodies: [&'a Posed<'a>; 2],
    pub sources: [&'a Figure; 2],
    pub side: Side,
    pub part: BodyPart,
}

impl Reaching<'_> {
    pub(crate) fn hand(&self) -> Bone {
        Bone::LeftHand.on(self.side)
    }

    /// The bone that carries the part, if that has a collider.
    pub(crate) fn carrier(&self) -> Option<Bone> {
        self.bodies[1].shape.solids().map(|solid| solid.bone()).find(|&bone| gaps::is_of(self.part, bone))
    }

    /// The side of the part on which the source has the palm, once the part has turned by `turn`.
    pub(crate) fn outward(&self, turn: Quat) -> Vec3 {
        let away = self.sources[1].core(self.part).locate(self.sources[0].palms[self.side.index()]).1;
        turn * normalize_or(away, Vec3::x() * self.side.sign())
    }

    /// The palm, and where it would be if it lay on that side of the part with this gap.
    pub(crate) fn palm_and_place(&self, outward: Vec3, gap_m: f32) -> [Vec3; 2] {
        let [own, other] = self.bodies;
        let along = self.sources[1].core(self.part).locate(self.sources[0].palms[self.side.index()]).0;
        let origin = Figure::of_character(other).core(self.part).at(along);
        let palm = Figure::of_character(own).palms[self.side.index()];
        let solids = other.shape.solids().filter(|solid| gaps::is_of(self.part, solid.bone()));
        let surface_m = solids.filter_map(|solid| other.exit_along(solid, origin, outward)).fold(0.0, f32::max);
        let own_solid = own.shape.solids().find(|solid| solid.bone() == self.hand());
        let to_skin_m = own_solid.and_then(|solid| own.exit_along(solid, palm, -outward)).unwrap_or(0.0);
        [palm, origin + outward * (surface_m + to_skin_m + gap_m)]
    }
}
