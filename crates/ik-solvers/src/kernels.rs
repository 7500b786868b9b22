//! The limb solvers, written once over lanes.
#![allow(missing_docs, missing_debug_implementations)]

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
    /// The length of `end`.
    pub span: L,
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
    if !L::any(start.below(value)) {
        return value;
    }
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
    let is_lost = side.dot(side).under(1e-8);
    let side = if L::any(is_lost) {
        V3::select(is_lost, along.any_perpendicular(), side.normalize_or_zero())
    } else {
        side.normalize_or_zero()
    };
    let trust = lanes::smoothstep(0.02, 0.15, normal.dot(side)).greater(lanes::smoothstep(0.35, 0.5, normal.length()));
    let (normal, is_doubted) = (normal.normalize_or(side), trust.under(1.0));
    if L::any(is_doubted) { V3::select(is_doubted, side.mix(normal, trust).normalize_or(side), normal) } else { normal }
}

/// The sine and cosine of half the angle of (x, y), which has this `length`. The origin has no angle.
#[inline(always)]
fn half_angle<L: Lane>(y: L, x: L, length: L) -> (L, L) {
    let (is_obtuse, sum) = (x.under(0.0), length + x.abs() + TINY);
    let per_length = x.constant(1.0) / (y * y + sum * sum).sqrt();
    let (sine, cosine) =
        (L::select(is_obtuse, L::select(y.under(0.0), -sum, sum), y), L::select(is_obtuse, y.abs(), sum));
    (sine * per_length, cosine * per_length)
}

/// Moves the hinge so that the limb spans `wanted`, keeping the direction from its root to its end.
#[inline(always)]
pub fn bend<L: Lane>(upper: V3<L>, lower: V3<L>, side: V3<L>, wanted: L, settings: &ReachSettings) -> Bent<L> {
    let axis = hinge(upper, lower, side);
    let (flat_upper, flat_lower) = (upper.across(axis), lower.across(axis));
    let lengths = flat_upper.length() * flat_lower.length();
    let (sine, cosine) = half_angle(flat_upper.cross(flat_lower).dot(axis), flat_upper.dot(flat_lower), lengths);
    let span = (upper + lower).length();
    let allowed = allowed_span(wanted, span, upper.length() + lower.length(), settings);

    // The cosine rule on the half angle's sine, which keeps its precision in a straight limb. Stopping a degree short
    // of folded leaves the limb a direction to aim.
    let change = (span - allowed) * (span + allowed) / (lengths * 4.0).at_least(TINY);
    let square = (sine * sine + change).at_least(0.0).lesser((sine * sine).at_least(0.999_924));
    let (mut new_sine, mut new_cosine) = (square.sqrt(), (-square + 1.0).at_least(0.0).sqrt());
    // A hinge that is past straight starts from its own side, and crosses over as the bend grows.
    let is_past = sine.under(0.0);
    if L::any(is_past) {
        let (past, forward) = (lanes::atan2(-sine, cosine), lanes::atan2(new_sine, new_cosine));
        let crossed = ((forward - past) / (past * 2.0).at_least(5e-7)).within(0.0, 1.0);
        let crossing = lanes::sin_cos(-forward + forward * crossed * 2.0);
        new_sine = L::select(is_past, crossing.0, new_sine);
        new_cosine = L::select(is_past, crossing.1, new_cosine);
    }

    let fold = Q { v: axis * (new_sine * cosine - new_cosine * sine), w: new_cosine * cosine + new_sine * sine };
    let (end, line) = (upper + fold.rotate(lower), upper + lower);
    let stretch = (wanted / end.length().at_least(TINY)).within(1.0, 1.0 + settings.stretch.max(0.0));
    let (swing, new_span) = (Q::arc(end, line), end.length() * stretch);
    // Taking the end from the old line lets what follows start before the swing is known.
    let mut aimed = line * (new_span / span);
    if L::any(span.under(1e-6)) {
        aimed = V3::select(span.under(1e-6), swing.rotate(end) * stretch, aimed);
    }
    Bent { upper_turn: swing, lower_turn: swing * fold, end: aimed, span: new_span, stretch }
}

/// A [`Leg`](crate::Leg) in each lane.
#[derive(Clone, Copy)]
pub struct LegLanes<L> {
    pub hip: V3<L>,
    pub knee: V3<L>,
    pub ankle: V3<L>,
    pub toe: V3<L>,
    pub toe_end: V3<L>,
    pub hinge: V3<L>,
}

pub struct SolvedLeg<L> {
    pub leg: LegLanes<L>,
    pub turns: [Q<L>; 4],
    pub stretch: L,
    /// The toe's target, as raised to the ground.
    pub target: V3<L>,
}

/// Pivots `toe_to_ankle` about the toe, by `most` at most, until the ankle is `span` from the hip.
#[inline(always)]
fn raise_heel<L: Lane>(toe_to_ankle: V3<L>, toe_to_hip: V3<L>, span: L, most: f32) -> V3<L> {
    let (foot, reach, normal) = (toe_to_ankle.length(), toe_to_hip.length(), toe_to_ankle.cross(toe_to_hip));
    let now = lanes::atan2(normal.length(), toe_to_ankle.dot(toe_to_hip));
    let needed =
        now - lanes::acos((foot * foot + (reach - span) * (reach + span)) / (foot * reach * 2.0).at_least(TINY));
    // In line with the leg the pivot gains nothing and turns wildly, so it eases off well before.
    let limit = (now * 0.8).lesser(now.constant(most));
    let size = soft_limit(needed.abs(), limit * 0.6, limit * 0.4);
    Q::about(normal.normalize_or(toe_to_ankle.any_perpendicular()), L::select(needed.under(0.0), -size, size))
        .rotate(toe_to_ankle)
}

/// The ground under a toe's target.
#[derive(Clone, Copy)]
pub struct Underfoot<L> {
    pub height: L,
    pub normal: V3<L>,
    /// The least heights of ankle, toe and toe end. They stand in for those of the settings.
    pub clearance: Option<[L; 3]>,
}

impl<L: Lane> Underfoot<L> {
    /// Ground that holds nothing up.
    #[inline(always)]
    pub fn none(lanes: L) -> Self {
        Self { height: lanes.constant(0.0), normal: V3::constant(lanes, Vec3::y()), clearance: None }
    }

    /// `point`, which is relative to `target`, lifted to `clearance` above the ground.
    #[inline(always)]
    fn raised(&self, point: V3<L>, target: V3<L>, clearance: L) -> V3<L> {
        let rise = (point.x * self.normal.x + point.z * self.normal.z) / -self.normal.y.at_least(0.1);
        point.with_y(point.y.greater(self.height - target.y + rise + clearance))
    }
}

/// Solves a leg. `turned_foot` is a turn about the toe that the foot takes first.
#[inline(always)]
pub fn leg<L: Lane>(
    leg: &LegLanes<L>,
    turned_foot: Option<Q<L>>,
    mut target: V3<L>,
    ground: &Underfoot<L>,
    settings: &LegSettings,
) -> SolvedLeg<L> {
    let lanes = ground.height;
    let is_sloped = L::any(ground.normal.x.abs().over(0.0) | ground.normal.z.abs().over(0.0));
    let (mut tilt, mut lying) = (Q::identity(lanes), leg.ankle - leg.toe);
    let mut foot_turn = tilt;
    if let Some(turn) = turned_foot {
        (foot_turn, lying) = (turn, turn.rotate(lying));
    }
    if settings.tilt_foot && is_sloped {
        tilt = Q::arc(V3::constant(lanes, Vec3::y()), ground.normal);
        (foot_turn, lying) = (tilt * foot_turn, tilt.rotate(lying));
    }
    // Points are relative to the target, where the ground's height is known.
    let mut ankle = lying;
    if let Some([ankle_clearance, toe_clearance, _]) = ground.clearance {
        target.y = target.y.greater(ground.height + toe_clearance);
        ankle = ground.raised(lying, target, ankle_clearance);
    }
    let is_raised = lying.y.below(ankle.y);
    if settings.heel_rise > 0.0 && L::any(is_raised) {
        ankle = V3::select(is_raised, ankle.normalize_or_zero() * lying.length(), ankle);
    }

    let (thigh, shin, to_hip) = (leg.knee - leg.hip, leg.ankle - leg.knee, leg.hip - target);
    let wanted = (ankle - to_hip).length();
    let bent = lanes.in_own_frame(
        #[inline(always)]
        || bend(thigh, shin, leg.hinge, wanted, &settings.reach),
    );
    let misses = (wanted * 1e-6).below((bent.span - wanted).abs());
    if settings.heel_rise > 0.0 && settings.aim_foot && L::any(misses) {
        let raised = lanes.in_own_frame(
            #[inline(always)]
            || raise_heel(ankle, to_hip, bent.span, settings.heel_rise),
        );
        ankle = V3::select(misses, raised, ankle);
    }
    let bent = bent.aimed(ankle - to_hip);
    let ankle = to_hip + bent.end;

    let foot_turn = if settings.aim_foot { Q::arc(lying, ankle) * foot_turn } else { bent.lower_turn };
    let toe = ankle + foot_turn.rotate(leg.toe - leg.ankle);
    let toes_turn = if settings.aim_toes {
        let level = tilt.rotate(leg.toe_end - leg.toe);
        let lifted =
            ground.clearance.map_or(toe + level, |[.., clearance]| ground.raised(toe + level, target, clearance));
        let sinks = (toe + level).y.below(lifted.y);
        if L::any(sinks) { Q::select(sinks, Q::arc(level, lifted - toe) * tilt, tilt) } else { tilt }
    } else {
        foot_turn
    };
    let solved = LegLanes {
        hip: leg.hip,
        knee: leg.hip + bent.upper_turn.rotate(thigh) * bent.stretch,
        ankle: target + ankle,
        toe: target + toe,
        toe_end: target + toe + toes_turn.rotate(leg.toe_end - leg.toe),
        hinge: bent.lower_turn.rotate(leg.hinge),
    };
    SolvedLeg {
        leg: solved,
        turns: [bent.upper_turn, bent.lower_turn, foot_turn, toes_turn],
        stretch: bent.stretch,
        target,
    }
}
