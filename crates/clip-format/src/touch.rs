//! What a body rests on and touches, besides what its feet stand on.

use std::fmt;

use anim_math::Side;

/// A part of the body that rests on something, or is touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named as in everyday speech")]
pub enum BodyPart {
    /// Whatever part is lowest.
    Body,
    Seat,
    Head,
    Chest,
    Hip(Side),
    Thigh(Side),
    Knee(Side),
    UpperArm(Side),
    Elbow(Side),
    Forearm(Side),
    Hand(Side),
}

/// What a part rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rest {
    /// The floor.
    Floor,
    /// Something fixed above the floor, such as a rung or a table.
    Hold,
    /// Another part of the same body.
    Part(BodyPart),
}

/// A time during which a part rests on something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The part.
    pub part: BodyPart,
    /// What it rests on.
    pub on: Rest,
    /// When it arrives, counted from the first frame.
    pub start_s: f32,
    /// When it leaves.
    pub end_s: f32,
}

impl Touch {
    /// A touch of one of the [`kinds`](Self::kinds). A clip refuses any other.
    pub fn new((part, on): (BodyPart, Rest), start_s: f32, end_s: f32) -> Self {
        Self { part, on, start_s, end_s }
    }

    /// Each part with each thing that it can rest on. Files count on this order, so it is only added to at its end.
    pub fn kinds() -> impl Iterator<Item = (BodyPart, Rest)> + Clone {
        use BodyPart::*;
        let of_side = |side: Side| {
            let other = side.opposite();
            let touched = [Head, Chest, Hip(side), Thigh(side), Thigh(other), Knee(side), Knee(other)];
            let touched = touched.into_iter().chain([UpperArm(other), Forearm(other)]).map(Rest::Part);
            let of_hand = [Rest::Floor, Rest::Hold].into_iter().chain(touched).map(move |on| (Hand(side), on));
            of_hand.chain([(Elbow(side), Rest::Floor), (Knee(side), Rest::Floor)])
        };
        let unsided = [(Body, Rest::Floor), (Seat, Rest::Floor), (Hand(Side::Left), Rest::Part(Hand(Side::Right)))];
        unsided.into_iter().chain(Side::BOTH.into_iter().flat_map(of_side))
    }

    /// Its place among the kinds.
    pub(crate) fn kind(&self) -> Option<usize> {
        Self::kinds().position(|kind| kind == (self.part, self.on))
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.kind().is_some() && self.start_s.is_finite() && self.end_s.is_finite() && self.start_s <= self.end_s
    }

    /// With left and right exchanged.
    #[must_use]
    pub fn mirrored(self) -> Self {
        let on = match self.on {
            Rest::Part(BodyPart::Hand(_)) => return self,
            Rest::Part(part) => Rest::Part(part.mirrored()),
            on => on,
        };
        Self { part: self.part.mirrored(), on, ..self }
    }

    /// What lies of it between `from_s` and `to_s`, counted from the first of those.
    pub fn within(self, from_s: f32, to_s: f32) -> Option<Self> {
        let (start_s, end_s) = (self.start_s.max(from_s) - from_s, self.end_s.min(to_s) - from_s);
        (start_s <= end_s).then_some(Self { start_s, end_s, ..self })
    }
}

impl BodyPart {
    /// The side that it is on, or `None` on the midline.
    pub fn side(mut self) -> Option<Side> {
        self.side_mut().copied()
    }

    fn mirrored(mut self) -> Self {
        if let Some(side) = self.side_mut() {
            *side = side.opposite();
        }
        self
    }

    fn side_mut(&mut self) -> Option<&mut Side> {
        use BodyPart::*;
        match self {
            Body | Seat | Head | Chest => None,
            Hip(side) | Thigh(side) | Knee(side) | UpperArm(side) | Elbow(side) | Forearm(side) | Hand(side) => {
                Some(side)
            }
        }
    }
}

/// As in "LeftHand".
impl fmt::Display for BodyPart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Body => "Body",
            Self::Seat => "Seat",
            Self::Head => "Head",
            Self::Chest => "Chest",
            Self::Hip(_) => "Hip",
            Self::Thigh(_) => "Thigh",
            Self::Knee(_) => "Knee",
            Self::UpperArm(_) => "UpperArm",
            Self::Elbow(_) => "Elbow",
            Self::Forearm(_) => "Forearm",
            Self::Hand(_) => "Hand",
        };
        write!(out, "{}{name}", self.side().map_or("", Side::name))
    }
}

/// "Floor", "Hold", or the part's name.
impl fmt::Display for Rest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floor => out.write_str("Floor"),
            Self::Hold => out.write_str("Hold"),
            Self::Part(part) => part.fmt(out),
        }
    }
}
