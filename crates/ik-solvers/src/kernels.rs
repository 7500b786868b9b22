//! The limb solvers, written once over lanes. Plumbing between Surefoot's crates, with no promise of stability.
#![allow(missing_docs)]

use anim_math::Vec3;
use anim_math::lanes::{self, Lane, Q, V3};

use crate::{Extension, LegSettings, ReachSettings};

const TINY: f32 = 1e-12;
/// Of the reach that a bent limb has in hand, what [`Extension::Gradual`] gives out. Allowing a leg all of it doubled
/// the knee's sharpest acceleration.
const GRADUAL_SHARE: f32 = 0.2;

/// A limb after its hinge has moved. `end` is relative to its root.
#[derive(Clone, Copy)]
pub struct Bent<L> {
    pub upper_turn: Q<L>,
    pub lower_turn: Q<L>,
    pub end: V3<L>,
    pub stretch: L,
}

impl<L: Lane> Bent<L> {
    #[inline(always)]
    pub fn aimed(self, direction: V3<L>) -> Self {
        let swing = Q::arc(self.end, direction);
        Self {
            upper_turn: swing * self.upper_turn,
            lower_turn: swing * self.lower_turn,
            end: swing.rotate(self.end),
            ..self
        }
    }
}

/// `value` up to `start`, and from there easing towards `start + room`.
#[inline(always)]
fn soft_limit<L: Lane>(value: L, start: L, room: L) -> L {
    let beyond = (value - start).at_least(0.0);
    value.lesser(start) + room * (-lanes::exp_negative(beyond / room.at_least(TINY)) + 1.0)
}

/// The distance that a limb of `length`, now spanning `span`, goes to when asked for `wanted`.
#[inline(always)]
fn allowed_span<L: Lane>(wanted: L, span: L, length: L, settings: &ReachSettings) -> L {
    let softening = span.constant(settings.softening_m.max(0.0)).lesser(span);
    let (start, limit) = match settings.extension {
        Extension::Published => (span - softening, span),
        Extension::Full => (span.greater(length - softening), length),
        Extension::Gradual => (span, span.mix(length, span.constant(GRADUAL_SHARE))),
    };
    soft_limit(wanted, start, (limit - start).at_least(0.0))
}

/// The axis to bend about: the true normal of the limb's plane where it plainly has one, and the side vector as it
/// straightens.
#[inline(always)]
fn hinge<L: Lane>(upper: V3<L>, lower: V3<L>, side: V3<L>) -> V3<L> {
    let along = upper.normalize_or(lower.normalize_or_zero());
    let normal = along.cross(lower.normalize_or_zero());
    let side = side.across(along);
    let side = V3::select(side.dot(side).over(1e-8), side.normalize_or_zero(), along.any_perpendicular());
    let trust = lanes::smoothstep(0.02, 0.15, normal.dot(side)).greater(lanes::smoothstep(0.35, 0.5, normal.length()));
    side.mix(normal.normalize_or(side), trust).normalize_or(side)
}

/// Moves the hinge so that the limb spans `wanted`, keeping the direction from its root to its end.
#[inline(always)]
pub fn bend<L: Lane>(upper: V3<L>, lower: V3<L>, side: V3<L>, wanted: L, settings: &ReachSettings) -> Bent<L> {
    let axis = hinge(upper, lower, side);
    let (flat_upper, flat_lower) = (upper.across(axis), lower.across(axis));
    let angle = lanes::atan2(flat_upper.cross(flat_lower).dot(axis), flat_upper.dot(flat_lower));
    let span = (upper + lower).length();
    let allowed = allowed_span(wanted, span, upper.length() + lower.length(), settings);

    // The cosine rule on the half angle's sine, which keeps its precision in a straight limb. Stopping a degree short
    // of folded leaves the limb a direction to aim.
    let half_sine = lanes::sin_cos(angle * 0.5).0;
    let change = (span - allowed) * (span + allowed) / (flat_upper.length() * flat_lower.length() * 4.0).at_least(TINY);
    let square = (half_sine * half_sine + change).at_least(0.0).lesser((half_sine * half_sine).at_least(0.999_924));
    let forward = lanes::atan2(square.sqrt(), (-square + 1.0).at_least(0.0).sqrt()) * 2.0;
    // A hinge that is past straight starts from its own side, and crosses over as the bend grows.
    let past = (-angle).at_least(0.0);
    let crossed = ((forward - past) / (past * 2.0).at_least(1e-6)).within(0.0, 1.0);
    let solved = L::select(past.over(0.0), -forward + forward * crossed * 2.0, forward);

    let fold = Q::about(axis, solved - angle);
    let end = upper + fold.rotate(lower);
    let stretch = (wanted / end.length().at_least(TINY)).within(1.0, 1.0 + settings.stretch.max(0.0));
    Bent { upper_turn: Q::identity(span), lower_turn: fold, end: end * stretch, stretch }.aimed(upper + lower)
}

/// A [`Leg`](crate::Leg) in each lane.
#[derive(Clone, Copy)]
pub struct LegLanes<L> {
    pub hip: V3<L>,
    pub knee: V3<L>,
    pub heel: V3<L>,
    pub toe: V3<L>,
    pub toe_end: V3<L>,
    pub side: V3<L>,
}

pub struct SolvedLeg<L> {
    pub leg: LegLanes<L>,
    pub turns: [Q<L>; 4],
    pub stretch: L,
    /// The toe's target, as raised to the ground.
    pub target: V3<L>,
}

/// Pivots `toe_to_heel` about the toe, by `most` at most, until the heel is `span` from the hip.
#[inline(always)]
fn raise_heel<L: Lane>(toe_to_heel: V3<L>, toe_to_hip: V3<L>, span: L, most: f32) -> V3<L> {
    let (foot, reach, normal) = (toe_to_heel.length(), toe_to_hip.length(), toe_to_heel.cross(toe_to_hip));
    let now = lanes::atan2(normal.length(), toe_to_heel.dot(toe_to_hip));
    let needed =
        now - lanes::acos((foot * foot + (reach - span) * (reach + span)) / (foot * reach * 2.0).at_least(TINY));
    // In line with the leg the pivot gains nothing and turns wildly, so it eases off well before.
    let limit = (now * 0.8).lesser(now.constant(most));
    let size = soft_limit(needed.abs(), limit * 0.6, limit * 0.4);
    Q::about(normal.normalize_or(toe_to_heel.any_perpendicular()), L::select(needed.under(0.0), -size, size))
        .rotate(toe_to_heel)
}

/// Solves a leg. `toe_to_heel` is the foot as it should lie, which is the leg's own unless the caller has turned it.
#[inline(always)]
pub fn leg<L: Lane>(
    leg: &LegLanes<L>,
    toe_to_heel: V3<L>,
    target: V3<L>,
    ground_height: L,
    normal: V3<L>,
    settings: &LegSettings,
) -> SolvedLeg<L> {
    let like = ground_height;
    // Points are relative to the target, where the ground's height is known.
    let target =
        settings.clearance.map_or(target, |clear| target.with_y(target.y.greater(ground_height + clear.toe_m)));
    let raised = |point: V3<L>, clearance: f32| {
        let rise = (point.x * normal.x + point.z * normal.z) / -normal.y.at_least(0.1);
        point.with_y(point.y.greater(ground_height - target.y + rise + clearance))
    };
    let tilt = if settings.tilt_foot { Q::arc(V3::constant(like, Vec3::y()), normal) } else { Q::identity(like) };
    let lying = tilt.rotate(toe_to_heel);
    let mut heel = settings.clearance.map_or(lying, |clear| raised(lying, clear.heel_m));
    if settings.heel_rise > 0.0 {
        heel = heel.normalize_or_zero() * lying.length();
    }

    let (thigh, shin, to_hip) = (leg.knee - leg.hip, leg.heel - leg.knee, leg.hip - target);
    let bent = bend(thigh, shin, leg.side, (heel - to_hip).length(), &settings.reach);
    if settings.heel_rise > 0.0 && settings.aim_foot {
        heel = raise_heel(heel, to_hip, bent.end.length(), settings.heel_rise);
    }
    let bent = bent.aimed(heel - to_hip);
    let heel = to_hip + bent.end;

    let foot_turn = if settings.aim_foot {
        Q::arc(-lying, -heel) * tilt * Q::arc(leg.heel - leg.toe, toe_to_heel)
    } else {
        bent.lower_turn
    };
    let toe = heel + foot_turn.rotate(leg.toe - leg.heel);
    let toes_turn = if settings.aim_toes {
        let level = tilt.rotate(leg.toe_end - leg.toe);
        Q::arc(level, settings.clearance.map_or(level, |clear| raised(toe + level, clear.toe_end_m) - toe)) * tilt
    } else {
        foot_turn
    };
    let solved = LegLanes {
        hip: leg.hip,
        knee: leg.hip + bent.upper_turn.rotate(thigh) * bent.stretch,
        heel: target + heel,
        toe: target + toe,
        toe_end: target + toe + toes_turn.rotate(leg.toe_end - leg.toe),
        side: bent.lower_turn.rotate(leg.side),
    };
    SolvedLeg {
        leg: solved,
        turns: [bent.upper_turn, bent.lower_turn, foot_turn, toes_turn],
        stretch: bent.stretch,
        target,
    }
}
