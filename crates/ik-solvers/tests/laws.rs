//! What each solver promises.

use anim_math::rotation;
use ik_solvers::*;
use proptest::prelude::*;

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

/// A leg in the air, with its knee bent by `bend` radians.
fn leg(bend: f32) -> Leg {
    let (hip, knee) = (Vec3::new(0.1, 1.5, 0.0), Vec3::new(0.1, 1.05, 0.0));
    let ankle = knee + rotation::about(Vec3::x(), bend) * Vec3::new(0.0, -0.4, 0.0);
    let toe = ankle + Vec3::new(0.0, -0.06, 0.14);
    Leg { hip, knee, ankle, toe, toe_end: toe + Vec3::z() * 0.06, hinge: Vec3::x() }
}

fn limb(leg: &Leg) -> TwoBone {
    TwoBone { root: leg.hip, middle: leg.knee, end: leg.ankle, hinge: leg.hinge }
}

fn lengths(leg: &Leg) -> Vec3 {
    Vec3::new((leg.knee - leg.hip).norm(), (leg.ankle - leg.knee).norm(), (leg.toe - leg.ankle).norm())
}

proptest! {
    #[test]
    fn a_reachable_target_is_hit(bend in 0.0f32..2.5, direction in vector(1.0), distance in 0.1f32..0.84, off_side in vector(0.3)) {
        prop_assume!(direction.norm() > 0.1);
        let limb = TwoBone { hinge: Vec3::x() + off_side, ..limb(&leg(bend)) };
        let target = limb.root + direction.normalize() * distance;
        let solved = solve_two_bone(&limb, target, &ReachSettings::default());
        prop_assert_eq!(solved.reach, Reach::Reached);
        let by_turns = limb.root + solved.upper_turn * (limb.middle - limb.root) + solved.lower_turn * (limb.end - limb.middle);
        prop_assert!((by_turns - target).norm() < 1e-4);
    }

    #[test]
    fn an_unchanged_target_changes_nothing(bend in -0.3f32..2.0) {
        let leg = leg(bend);
        let solved = solve_leg(&leg, leg.toe, Some(Surface::level(0.0)), &LegSettings::default());
        prop_assert!(solved.turns.iter().all(|&turn| rotation::angle(turn) < 2e-3));
        prop_assert_eq!(solved.reach, Reach::Reached);
    }

    #[test]
    fn bones_keep_their_lengths(bend in -0.3f32..2.5, target in vector(2.0)) {
        let solved = solve_leg(&leg(bend), target, Some(Surface::level(0.5)), &LegSettings::default());
        prop_assert!((lengths(&solved.leg) - lengths(&leg(bend))).amax() < 1e-5);
    }

    #[test]
    fn degenerate_legs_stay_finite(points in prop::array::uniform7(prop::array::uniform3(-1..=1i8)), softening in 0..2u8) {
        let [hip, knee, ankle, toe, toe_end, hinge, target] = points.map(|point| Vec3::from(point.map(f32::from)));
        let mut settings = LegSettings::default();
        settings.reach.softening_m = softening.into();
        settings.reach.stretch = 0.05;
        let ground = Surface { normal: hinge, ..Surface::level(0.0) };
        let solved = solve_leg(&Leg { hip, knee, ankle, toe, toe_end, hinge }, target, Some(ground), &settings);
        prop_assert!(solved.turns.iter().all(|turn| (turn.norm() - 1.0).abs() < 1e-3));
        prop_assert!(anim_math::is_finite(&solved.leg.toe_end));
    }

    #[test]
    fn heading_and_units_make_no_difference(bend in 0.2f32..2.0, nudge in vector(0.3), heading in -3.0f32..3.0, unit in 0.1f32..100.0) {
        let (plain, turn) = (leg(bend), rotation::about(Vec3::y(), heading));
        let [hip, knee, ankle, toe, toe_end, hinge] =
            [plain.hip, plain.knee, plain.ankle, plain.toe, plain.toe_end, plain.hinge].map(|point| turn * point * unit);
        let moved = solve_leg(&Leg { hip, knee, ankle, toe, toe_end, hinge }, toe + turn * nudge * unit, None, &LegSettings::default());
        let solved = solve_leg(&plain, plain.toe + nudge, None, &LegSettings::default());
        prop_assert!((turn * solved.leg.knee - moved.leg.knee / unit).norm() < 1e-3);
    }

    #[test]
    fn a_chain_with_a_free_last_joint_sees_its_target(target in vector(3.0)) {
        prop_assume!((target - Vec3::y() * 1.4).norm() > 1.2);
        let chain = [(1.1, 0.2), (1.5, 0.5), (1.6, 1.0)].map(|(y, weight)| GazeJoint { position: Vec3::y() * y, weight, limit: 4.0 });
        prop_assert!(look_at(&chain, Vec3::new(0.0, 1.7, 0.1), Vec3::z(), target, &mut [Quat::identity(); 3]).reached());
        prop_assert!(look_at(&chain, Vec3::new(0.0, 1.7, 0.1), Vec3::z(), target, &mut []).reached());
    }
}

#[test]
fn a_straight_limb_swept_out_of_reach_and_back_to_the_hip_never_jumps() {
    for limb in [limb(&leg(0.0)), TwoBone { end: Vec3::new(0.1, 0.6, 0.0), ..limb(&leg(0.0)) }] {
        let steps = (850..1000).chain((0..=1000).rev());
        let knee = |mm: i32| {
            solve_two_bone(&limb, limb.root - Vec3::y() * mm as f32 / 1000.0, &ReachSettings::default()).middle
        };
        let knees: Vec<Vec3> = steps.map(knee).collect();
        // A millimetre from straight or from folded, geometry alone moves the knee by up to 6 cm.
        assert!(knees.windows(2).all(|pair| (pair[1] - pair[0]).norm() < 0.07));
        assert!(knees.iter().all(|knee| knee.z >= -1e-6 && (knee.x - 0.1).abs() < 1e-5));
    }
}

#[test]
fn a_knee_that_passes_through_straight_keeps_bending_forward() {
    for degrees in -5..=5 {
        let limb = limb(&leg((degrees as f32).to_radians()));
        assert!(solve_two_bone(&limb, limb.root - Vec3::y() * 0.8, &ReachSettings::default()).middle.z > 0.13);
    }
}

#[test]
fn the_published_clamp_shortens_even_an_unchanged_leg() {
    let leg = leg(0.0);
    let solved = solve_leg(&leg, leg.toe, None, &LegSettings::published());
    assert!((0.85 - (solved.leg.ankle - leg.hip).norm() - 0.005 / std::f32::consts::E).abs() < 1e-5);
}

#[test]
fn stretch_closes_a_small_gap_and_reports_a_large_one() {
    let (limb, mut settings) = (limb(&leg(0.0)), ReachSettings::default());
    settings.stretch = 0.05;
    assert_eq!(solve_two_bone(&limb, limb.root - Vec3::y() * 0.88, &settings).reach, Reach::Reached);
    let far = solve_two_bone(&limb, limb.root - Vec3::y(), &settings);
    assert!(matches!(far.reach, Reach::TooFar { short_by_m } if (short_by_m - 0.1075).abs() < 1e-4));
    assert!(matches!(solve_two_bone(&limb, limb.root, &settings).reach, Reach::TooClose { .. }));
}

#[test]
fn the_heel_rises_to_reach_and_the_foot_tilts_to_a_slope() {
    let leg = leg(0.0);
    let risen = solve_leg(&leg, leg.toe - Vec3::y() * 0.015, None, &LegSettings::default());
    assert_eq!(risen.reach, Reach::Reached);
    assert!(rotation::angle_between(risen.turns[2], risen.turns[3]) > 0.1);

    let slope = Surface { normal: rotation::about(Vec3::x(), -0.3) * Vec3::y(), ..Surface::level(0.8) };
    let tilted = solve_leg(&leg, leg.toe + Vec3::y() * 0.25, Some(slope), &LegSettings::default());
    assert!((tilted.turns[2] * Vec3::y() - slope.normal).norm() < 1e-3);
}

#[test]
fn aim_stops_at_its_limit() {
    assert!((aim(Vec3::z(), Vec3::x(), 1.0).short_by - 0.5708).abs() < 1e-4);
    assert!(aim(Vec3::z(), -Vec3::z(), 4.0).reached());
}
