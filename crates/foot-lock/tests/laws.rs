//! What the lock promises.

use std::f32::consts::TAU;

use anim_math::rotation;
use foot_lock::*;
use proptest::prelude::*;

/// A one-second stride that is planted for its first half, yet drifts at 0.3 m/s throughout.
fn stride(time: f32) -> LockInput {
    let swing = (2.0 * time.fract() - 1.0).max(0.0);
    let ahead = time.floor() + swing - (TAU * swing).sin() / TAU;
    let toe = Vec3::new(0.0, 0.03 + 0.05 * (1.0 - (TAU * swing).cos()), ahead + 0.3 * time);
    let mut input = LockInput::new(toe, time.fract() < 0.5);
    input.next_contact_s = Some(1.0 - time.fract());
    input
}

fn walk(
    hertz: usize,
    settings: &LockSettings,
    ground: &impl Ground,
    input: impl Fn(f32) -> LockInput,
) -> Vec<LockOutput> {
    let mut lock = FootLock::default();
    (0..=3 * hertz)
        .map(|tick| lock.update(1.0 / hertz as f64, &input(tick as f32 / hertz as f32), ground, settings))
        .collect()
}

fn slide(outputs: &[LockOutput]) -> f32 {
    outputs.windows(2).filter(|pair| pair[0].is_locked).map(|pair| (pair[1].toe - pair[0].toe).norm()).sum()
}

proptest! {
    #[test]
    fn position_and_velocity_are_continuous_across_any_switches(contacts in prop::collection::vec(any::<(bool, bool)>(), 61)) {
        let flickering = |time: f32| {
            let (contact, foreseen) = contacts[(time * 20.0) as usize];
            let mut input = LockInput::new(Vec3::new(0.2 * time, 0.05, 0.1 * (3.0 * time).sin()), contact);
            input.next_contact_s = foreseen.then_some(0.1 - time % 0.05);
            input
        };
        let mut settings = LockSettings::default();
        settings.stay_above_ground = false;
        let outputs = walk(2000, &settings, &Surface::level(0.0), flickering);
        for ticks in outputs[1..].windows(3) {
            let [before, after] = [ticks[1].toe - ticks[0].toe, ticks[2].toe - ticks[1].toe].map(|step| step * 2000.0);
            prop_assert!(after.norm() < 3.0 && (after - before).norm() < 0.6, "{before} to {after}");
        }
    }

    #[test]
    fn heading_units_and_rate_make_no_difference(heading in -3.0f32..3.0, unit in 0.1f32..100.0) {
        let (turn, floor) = (rotation::about(Vec3::y(), heading), Surface::level(0.0));
        let plain = walk(120, &LockSettings::default(), &floor, stride);
        let moved = walk(480, &LockSettings::default().scaled(unit), &floor, |time| {
            let mut input = stride(time);
            input.toe = turn * input.toe * unit;
            input
        });
        for (plain, moved) in plain.iter().zip(moved.iter().step_by(4)) {
            prop_assert!((turn * plain.toe - moved.toe / unit).norm() < 0.02);
        }
    }

    #[test]
    fn any_time_step_stays_finite(steps in prop::collection::vec(prop::sample::select(vec![0.0, -1.0, 1e-9, 0.016, 1e30, 1e300, f64::NAN]), 40)) {
        let mut lock = FootLock::default();
        for (tick, dt_s) in steps.into_iter().enumerate() {
            let output = lock.update(dt_s, &stride(tick as f32 * 0.07), &Surface::level(0.0), &LockSettings::default());
            prop_assert!(anim_math::is_finite(&output.toe) && anim_math::is_finite(&output.velocity));
        }
    }
}

#[test]
fn looking_ahead_lands_at_rest() {
    let floor = Surface::level(0.0);
    assert!(slide(&walk(60, &LockSettings::published(), &floor, stride)) > 0.03);
    assert!(slide(&walk(60, &LockSettings::default(), &floor, stride)) < 1e-3);
}

#[test]
fn a_landing_that_begins_at_its_last_moment_does_not_snap() {
    let (mut lock, floor, settings) = (FootLock::default(), Surface::level(0.0), LockSettings::default());
    let mut input = LockInput::new(Vec3::y() * 0.3, false);
    input.next_contact_s = Some(1e-4);
    let heights = [0.5, 1e-4, 1e-4].map(|dt_s| lock.update(dt_s, &input, &floor, &settings).toe.y);
    assert!(heights.iter().all(|height| (height - 0.3).abs() < 1e-3), "{heights:?}");
}

#[test]
fn a_locked_foot_rides_its_platform() {
    let platform = Surface { velocity: Vec3::x() * 2.0, ..Surface::level(0.0) };
    let riding = |time: f32| LockInput::new(Vec3::new(2.05 * time, 0.02, 0.0), true);
    let last = walk(60, &LockSettings::default(), &platform, riding)[180];
    assert!(last.is_locked && (last.toe.x - 6.0).abs() < 1e-3);
}

#[test]
fn a_teleport_starts_afresh_and_a_shifted_origin_does_not() {
    let (mut lock, floor, settings) = (FootLock::default(), Surface::level(0.0), LockSettings::default());
    let step =
        |lock: &mut FootLock, x| lock.update(0.016, &LockInput::new(Vec3::new(x, 0.02, 0.0), true), &floor, &settings);
    step(&mut lock, 0.0);
    let arrived = step(&mut lock, 50.0);
    assert_eq!((arrived.toe.x, arrived.velocity), (50.0, Vec3::zeros()));
    lock.shift_origin(Vec3::x() * -50.0);
    assert_eq!(step(&mut lock, 0.05).toe.x, 0.0);
}

#[test]
fn a_foot_climbs_stairs_without_entering_them() {
    let tread = |point: Vec3| 0.1 * ((point.z + 0.3) / 0.65).floor();
    let on_stairs = |time| {
        let mut input = stride(time);
        input.animated_floor_m = Some(0.0);
        input
    };
    let outputs = walk(120, &LockSettings::default(), &|point| Some(Surface::level(tread(point))), on_stairs);
    assert!(outputs.iter().all(|output| output.toe.y > tread(output.toe) + 0.019));
    assert!(outputs.iter().filter(|output| output.is_locked).all(|output| output.toe.y < tread(output.toe) + 0.021));
    assert!(outputs.windows(2).all(|pair| (pair[1].toe.y - pair[0].toe.y).abs() < 0.02));
}
