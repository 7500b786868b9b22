//! Contacts on made-up walks, whose truth is known.
#![allow(clippy::unwrap_used)]

use std::f32::consts::TAU;

use anim_math::rotation;
use contact_detect::*;
use proptest::prelude::*;

const SECONDS: f32 = 5.0;

/// A toe that is planted for the first 0.6 s of every second, and climbs `rise` with each stride.
fn toe(time: f32, rise: f32) -> Vec3 {
    let swing = ((time.fract() - 0.6) / 0.4).max(0.0);
    let strides = time.floor() + swing - (TAU * swing).sin() / TAU;
    Vec3::new(0.0, 0.08 * (TAU * swing / 2.0).sin().powi(2) + rise * strides, 1.2 * strides)
}

fn tracks(hertz: f32, at: impl Fn(f32, Side) -> Vec3) -> [Vec<Vec3>; 2] {
    Side::BOTH.map(|side| (0..=(SECONDS * hertz) as usize).map(|frame| at(frame as f32 / hertz, side)).collect())
}

fn walking(time: f32, side: Side, rise: f32) -> Vec3 {
    toe(time + 0.5 * side.index() as f32, rise) + Vec3::new(0.1 * side.sign(), 0.0, -0.6 * side.index() as f32)
}

fn feet(tracks: &[Vec<Vec3>; 2], hertz: f32, unit: f32) -> Feet {
    Feet::new(tracks.clone().map(Foot::toe_only), FrameRate::new(hertz.into()).unwrap(), 0.85 * unit).unwrap()
}

/// Every stance is labelled, and nothing more than 0.06 s into a swing.
fn is_true_to_the_walk(contacts: &Contacts) -> bool {
    let flags = contacts.flags(Side::Left, Part::Toes, FrameRate::new(100.0).unwrap(), 490);
    flags.iter().enumerate().all(|(frame, &flag)| match frame % 100 {
        1..60 => flag,
        66..95 => !flag,
        _ => true,
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn labels_hold_for_any_heading_unit_rate_floor_and_slide(
        heading in -3.0f32..3.0,
        unit in 0.1f32..100.0,
        hertz in prop::sample::select(vec![24.0f32, 30.0, 60.0, 120.0]),
        floor in -1.0f32..1.0,
        drift in -1.2f32..0.5,
    ) {
        let turn = rotation::about(Vec3::y(), heading);
        let tracks = tracks(hertz, |time, side| turn * (walking(time, side, 0.0) + Vec3::new(0.0, floor, drift * time)) * unit);
        let feet = feet(&tracks, hertz, unit);
        let contacts = detect(&feet, &ContactSettings::default());
        prop_assert!(is_true_to_the_walk(&contacts), "{contacts:?}");
        prop_assert!((survey(&feet, &contacts).floor_height_m / unit - floor).abs() < 2e-3);
    }
}

#[test]
fn the_published_method_finds_a_clean_walk_and_misses_a_sliding_one() {
    let label = |drift: f32| {
        let tracks = tracks(30.0, |time, side| walking(time, side, 0.0) + Vec3::z() * drift * time);
        let mut settings = ContactSettings::default();
        settings.method = ContactMethod::Published(Thresholds::default());
        detect(&feet(&tracks, 30.0, 1.0), &settings)
    };
    assert!(is_true_to_the_walk(&label(0.0)));
    assert!(label(0.4).intervals().is_empty());
}

#[test]
fn stairs_keep_their_heights_and_a_tilted_floor_is_one_floor() {
    for (rise, support) in [(0.3, 0.9), (0.012, 0.0)] {
        let tracks = tracks(60.0, |time, side| walking(time, side, rise));
        let feet = feet(&tracks, 60.0, 1.0);
        let contacts = detect(&feet, &ContactSettings::default());
        assert!(is_true_to_the_walk(&contacts));
        assert!((survey(&feet, &contacts).supports_m[0][200] - support).abs() < 0.02);
    }
}

#[test]
fn a_foot_held_in_the_air_is_no_contact_and_one_on_a_box_is() {
    for (wobble, is_contact) in [(0.015, false), (0.0, true)] {
        let raised = |time: f32| Vec3::new(0.1, 0.3, wobble * (TAU * time).sin());
        let tracks = tracks(60.0, |time, side| if side == Side::Left { raised(time) } else { Vec3::zeros() });
        let contacts = detect(&feet(&tracks, 60.0, 1.0), &ContactSettings::default());
        assert_eq!(contacts.intervals().iter().any(|contact| contact.side == Side::Left), is_contact);
    }
}

#[test]
fn a_swimmers_slow_kick_is_no_contact() {
    let tracks = tracks(60.0, |time, side| Vec3::new(0.0, 0.9 + 0.04 * side.sign() * (4.0 * time).sin(), 0.0));
    assert_eq!(detect(&feet(&tracks, 60.0, 1.0).on_floor(Some(0.0)), &ContactSettings::default()), Contacts::default());
}

#[test]
fn slide_is_measured_against_the_floor_or_the_belt() {
    for (drift, slide) in [(0.25, 0.25), (-1.2, 0.0)] {
        let tracks = tracks(60.0, |time, side| walking(time, side, 0.0) + Vec3::z() * drift * time);
        let feet = feet(&tracks, 60.0, 1.0);
        let contacts = detect(&feet, &ContactSettings::default());
        let footing = measure(&feet, &Footholds::new(&feet, &contacts));
        assert!((footing.slide_m_s - slide).abs() < 0.025, "{footing:?}");
    }
}

#[test]
fn weights_pass_one_half_where_the_flags_change() {
    let tracks = tracks(60.0, |time, side| walking(time, side, 0.0));
    let (contacts, rate) =
        (detect(&feet(&tracks, 60.0, 1.0), &ContactSettings::default()), FrameRate::new(60.0).unwrap());
    let weights = contacts.weights(Side::Left, Part::Toes, rate, 300);
    assert_eq!(
        weights.iter().map(|&weight| weight > 0.5).collect::<Vec<_>>(),
        contacts.flags(Side::Left, Part::Toes, rate, 300)
    );
    assert!(weights.iter().any(|weight| (0.1..0.9).contains(weight)));
}

#[test]
fn bad_input_is_named_and_one_frame_has_no_contacts() {
    let (two, one, nan) = ([Vec3::zeros(); 2], [Vec3::zeros()], [Vec3::zeros(), Vec3::repeat(f32::NAN)]);
    let feet =
        |tracks: [&[Vec3]; 2], leg| Feet::new(tracks.map(|toe| Foot::toe_only(toe.into())), FrameRate::THIRTY, leg);
    let error = |right, leg| feet([&two, right], leg).unwrap_err().to_string();
    assert_eq!(error(&one, 0.85), "the track of RightToes has 1 frames, and that of LeftToes has 2");
    assert_eq!(error(&nan, 0.85), "the track of RightToes is not finite at frame 1");
    assert_eq!(error(&two, 0.0), "the leg length must be positive and finite, not 0");
    let single = feet([&one; 2], 0.85).unwrap();
    assert_eq!(detect(&single, &ContactSettings::default()), Contacts::default());
}

/// The height of the ground that is found under the left toe, in the middle of each stance.
fn grounds(tracks: &[Vec<Vec3>; 2]) -> Vec<f32> {
    let feet = feet(tracks, 30.0, 1.0);
    let footholds = Footholds::new(&feet, &detect(&feet, &ContactSettings::default()));
    footholds.ground_m[0].iter().skip(9).step_by(30).copied().collect()
}

#[test]
fn low_stairs_and_the_rungs_of_a_ladder_are_each_at_their_own_height_going_up_or_down() {
    for rise in [0.06, 0.1, 0.6, -0.1, -0.6] {
        let level = |side: Side| Vec3::y() * -rise / 2.0 * side.index() as f32;
        let found = grounds(&tracks(30.0, |time, side| walking(time, side, rise) + level(side)));
        let is_own = |(stride, ground): (usize, &f32)| (ground - rise * stride as f32).abs() < 0.031;
        assert!(found.iter().enumerate().all(is_own), "{rise}: {found:?}");
    }
}

#[test]
fn among_pinned_stances_a_foot_that_hovers_beside_the_standing_one_is_no_contact() {
    // The right foot's swing ends at 3.5 s, 6 cm too high, and it then drifts aside.
    let hover = |time: f32| Vec3::new(0.1 * (time - 3.5).max(0.0), 0.06 * (5.0 * (time - 3.2)).clamp(0.0, 1.0), 0.0);
    let tracks = tracks(30.0, |time, side| {
        walking(time.min(3.5), side, 0.0) + if side == Side::Right { hover(time) } else { Vec3::zeros() }
    });
    let contacts = detect(&feet(&tracks, 30.0, 1.0), &ContactSettings::default());
    assert_eq!(Side::BOTH.map(|side| contacts.flags(side, Part::Toes, FrameRate::THIRTY, 150)[130]), [true, false]);
}

#[test]
fn a_shuffle_between_two_pinned_stances_belongs_to_neither() {
    let shuffle = |time: f32| Vec3::x() * 0.04 * (5.0 * (time - 4.0)).clamp(0.0, 1.0);
    let tracks = tracks(60.0, |time, side| walking(time.min(3.5), side, 0.0) + shuffle(time) * side.index() as f32);
    let contacts = detect(&feet(&tracks, 60.0, 1.0), &ContactSettings::default());
    let planted = contacts.flags(Side::Right, Part::Toes, FrameRate::THIRTY, 150);
    assert_eq!([115, 123, 135].map(|frame| planted[frame]), [true, false, true]);
}
