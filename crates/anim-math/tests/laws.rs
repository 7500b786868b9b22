//! The laws that the rest of the workspace relies on.

use anim_math::{FrameRate, Inertializer, Quat, Transform, Vec3, curve, filter, lanes, rotation};
use proptest::prelude::*;

fn vector() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-2.0f32..2.0).prop_map(Vec3::from)
}

proptest! {
    #[test]
    fn trigonometry_matches_double_precision(angle in -20.0f32..20.0, x in -3.0f32..3.0, y in -3.0f32..3.0) {
        let (sine, cosine) = lanes::sin_cos(angle);
        prop_assert!((f64::from(sine) - f64::from(angle).sin()).abs() < 3e-7);
        prop_assert!((f64::from(cosine) - f64::from(angle).cos()).abs() < 3e-7);
        let (sine, cosine, turns) = lanes::half_angle_ratio(angle);
        let (half, length) = (f64::from(angle) / 2.0, f64::from(sine.hypot(cosine) * lanes::alternating_sign(turns)));
        let missed = (f64::from(sine) / length - half.sin()).hypot(f64::from(cosine) / length - half.cos());
        prop_assert!(missed < 3e-7 + 1e-7 * half.abs());
        prop_assert!((f64::from(lanes::atan2(y, x)) - f64::from(y).atan2(x.into())).abs() < 4e-7);
        prop_assert!((lanes::exp_negative(angle.abs()) - (-angle.abs()).exp()).abs() < 1e-5);
    }

    #[test]
    fn an_arc_arrives_even_near_opposite(from in vector(), nudge in vector(), power in 0..9) {
        prop_assume!(from.norm() > 0.1);
        let to = nudge * 0.1f32.powi(power) - from;
        prop_assert!((rotation::arc(from, to) * from.normalize() - to.normalize()).norm() < 2e-3);
    }

    #[test]
    fn swing_and_twist_rebuild_the_rotation(turn in vector()) {
        let whole = rotation::from_vector(turn);
        let (swing, twist) = rotation::swing_twist(whole, Vec3::x());
        prop_assert!(swing.i.abs() < 1e-5);
        prop_assert!(rotation::angle_between(whole, swing * rotation::about(Vec3::x(), twist)) < 1e-5);
    }

    #[test]
    fn a_product_through_a_mirror_is_exact(a in vector(), b in vector(), point in vector()) {
        let parent = Transform { translation: b, rotation: rotation::from_vector(a), scale: Vec3::new(-2.0, 2.0, 2.0) };
        let child = Transform { rotation: rotation::from_vector(b), ..Transform::from_translation(a) };
        prop_assert!(((parent * child).point(point) - parent.point(child.point(point))).norm() < 1e-4);
        prop_assert!(rotation::angle_between(parent.child_rotation((parent * child).rotation), child.rotation) < 1e-5);
    }

    #[test]
    fn an_offset_decays_at_the_velocity_it_reports(offset in vector(), velocity in vector(), time in 0.0f32..0.3) {
        let blend = Inertializer { offset, velocity };
        let (before, after) = (blend.at(time, 0.2), blend.at(time + 1e-3, 0.2));
        prop_assert!(((after.0 - before.0) / 1e-3 - (before.1 + after.1) / 2.0).norm() < 0.1);
        prop_assert_eq!(blend.at(0.0, 0.2), (offset, velocity));
        prop_assert_eq!(blend.at(0.2, 0.2).0.norm(), 0.0);
    }
}

#[test]
fn degenerate_rotations_are_decided() {
    assert_eq!(rotation::arc(Vec3::zeros(), Vec3::x()), Quat::identity());
    assert_eq!(rotation::arc(Vec3::x(), Vec3::zeros()), Quat::identity());
    assert!((rotation::arc(Vec3::y(), -Vec3::y()) * Vec3::y() + Vec3::y()).norm() < 1e-6);
    assert!((rotation::angle(rotation::arc(Vec3::x(), Vec3::new(1.0, 2e-4, 0.0))) - 2e-4).abs() < 1e-7);
    let turn = rotation::about(Vec3::y(), 1.0);
    assert!(rotation::angle_between(rotation::nlerp(turn, Quat::new_unchecked(-*turn), 0.5), turn) < 1e-6);
}

#[test]
fn rounded_frame_times_give_whole_rates() {
    assert_eq!(FrameRate::from_step(0.008_333_3).unwrap().hertz(), 120.0);
    assert!((FrameRate::from_step(1.001 / 30.0).unwrap().hertz() - 29.97).abs() < 1e-3);
    assert_eq!(FrameRate::from_step(0.0), None);
    assert_eq!(FrameRate::new(f64::NAN), None);
}

#[test]
fn filters_keep_what_is_steady() {
    assert_eq!(filter::gaussian(&[3.0; 9], 2.0), [3.0; 9]);
    let [near, far] = [-0.5f32, -2.0].map(f32::exp);
    let blurred = [1.0 / (1.0 + near + far), near / (1.0 + 2.0 * near), far / (1.0 + near + far)];
    assert!(filter::gaussian(&[1.0, 0.0, 0.0], 1.0).iter().zip(blurred).all(|(a, b)| (a - b).abs() < 1e-6));
    assert_eq!(filter::majority(&[true, true, false, true, true], 1), [true; 5]);
    assert_eq!(filter::runs(&[true, false, true, true]).collect::<Vec<_>>(), [0..1, 2..4]);
    assert_eq!(curve::catmull_rom(&[0.0, 1.0, 4.0, 9.0], 1.5), Some(2.25));
}

#[cfg(feature = "simd")]
#[test]
fn every_lane_gives_the_scalar_result() {
    use fearless_simd::{Level, dispatch, prelude::*};
    use lanes::{Lane, Q, V3};

    fn kernel<L: Lane>(x: L) -> L {
        let (sine, cosine) = lanes::sin_cos(x);
        let turn = Q::arc(V3::new(x, sine, cosine), V3::new(cosine, -x, sine));
        lanes::atan2(turn.v.y, turn.w) + lanes::exp_negative(x.abs())
    }
    fn check<S: Simd>(simd: S) {
        let input = |lane: usize| lane as f32 * 0.9 - 3.0;
        let x = lanes::widest(simd).gather(input);
        let mut matrices = vec![anim_math::Mat4::zeros(); S::f32s::LEN];
        lanes::write_matrices(
            V3::new(x, -x, x * x),
            Q::about(V3::constant(x, Vec3::x()), x),
            V3::constant(x, Vec3::new(1.0, 2.0, 3.0)),
            &mut matrices,
            1,
        );
        for (lane, matrix) in matrices.into_iter().enumerate() {
            let own = input(lane);
            assert_eq!(kernel(x).lane(lane), kernel(own));
            let expected = Vec3::new(own, -own, own * own) + rotation::about(Vec3::x(), own) * Vec3::new(1.0, 2.0, 3.0);
            assert!((matrix * Vec3::repeat(1.0).push(1.0) - expected.push(1.0)).norm() < 1e-4);
        }
    }
    dispatch!(Level::new(), simd => check(simd));
}
