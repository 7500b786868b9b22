//! Both solvers on a made-up walk that slides.
#![allow(clippy::unwrap_used)]

use std::f32::consts::TAU;

use anim_math::{Quat, horizontal, rotation};
use pbd_cleanup::*;
use proptest::prelude::*;

/// Three strides at 1 m/s, whose toes are planted for the first half of each and drift at 0.2 m/s.
struct Walk {
    hertz: usize,
    pelvis: Vec<Vec3>,
    toes: [Vec<Vec3>; 2],
    contacts: [Vec<bool>; 2],
    heights: [Vec<f32>; 2],
}

impl Walk {
    fn new(hertz: usize, stair: f32, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self::of_strides(3, hertz, stair, place)
    }

    fn of_strides(strides: usize, hertz: usize, stair: f32, place: impl Fn(Vec3) -> Vec3) -> Self {
        let times = |delay: f32| (0..=strides * hertz).map(move |frame| frame as f32 / hertz as f32 + delay);
        let toe = |time: f32, delay: f32| {
            let swing = (2.0 * time.fract() - 1.0).max(0.0);
            let strides = time.floor() + swing - (TAU * swing).sin() / TAU;
            place(Vec3::new(
                0.0,
                0.01 + 0.05 * (1.0 - (TAU * swing).cos()) + stair * strides,
                0.8 * strides + 0.2 * time - delay,
            ))
        };
        Self {
            hertz,
            pelvis: times(0.0).map(|time| place(Vec3::new(0.0, 0.9 + stair * time, time - 0.2))).collect(),
            toes: [0.25, 0.75].map(|delay| times(delay).map(|time| toe(time, delay)).collect()),
            contacts: [0.25, 0.75].map(|delay| times(delay).map(|time| time.fract() <= 0.5).collect()),
            heights: [0.25, 0.75].map(|delay| times(delay).map(|time| stair * time.floor()).collect()),
        }
    }

    fn clip(&self) -> BodyTracks<'_> {
        let leg = |n: usize| LegTracks {
            toe: &self.toes[n],
            planted: &self.contacts[n],
            min_height_m: &self.heights[n],
            reach: None,
        };
        BodyTracks::new(&self.pelvis, [leg(0), leg(1)], FrameRate::new(self.hertz as f64).unwrap()).unwrap()
    }

    fn fastest_slide(&self, solution: &Solution) -> f32 {
        let planted = (1..self.pelvis.len()).filter(|&n| self.contacts[0][n - 1] && self.contacts[0][n]);
        planted
            .map(|n| horizontal(solution.toes[0][n] - solution.toes[0][n - 1]).norm() * self.hertz as f32)
            .fold(0.0, f32::max)
    }
}

fn few_sweeps() -> SweepSettings {
    let mut settings = SweepSettings::default();
    settings.sweeps = 2000;
    settings
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn heading_units_and_rate_make_no_difference(heading in -3.0f32..3.0, unit in 0.1f32..100.0, times in 1..5usize) {
        let turn = rotation::about(Vec3::y(), heading);
        let plain = solve_directly(&Walk::new(60, 0.0, |point| point).clip(), &DirectSettings::default());
        let moved = solve_directly(&Walk::new(60 * times, 0.0, |point| turn * point * unit).clip(), &DirectSettings::default());
        for (plain, moved) in plain.toes[0].iter().zip(moved.toes[0].iter().step_by(times)) {
            prop_assert!((turn * plain - moved / unit).norm() < 4e-3);
        }
    }
}

#[test]
fn both_methods_plant_the_toes_on_their_stairs() {
    let walk = Walk::new(60, 0.3, |point| point);
    for (solution, limit) in
        [(solve_directly(&walk.clip(), &DirectSettings::default()), 1e-3), (sweep(&walk.clip(), &few_sweeps()), 0.04)]
    {
        assert!(walk.fastest_slide(&solution) < limit);
        assert!((solution.toes[0][120].y - 0.6).abs() < 1e-3);
    }
}

#[test]
fn a_loop_closes_its_seam_even_round_a_bend() {
    for bend in [0.0, 0.3] {
        let turn = |point: Vec3| rotation::about(Vec3::y(), bend * point.z);
        let curved = |point: Vec3| if bend == 0.0 { point } else { turn(point) * Vec3::new(-1.0 / bend, point.y, 0.0) };
        let mut walk = Walk::new(60, 0.0, curved);
        walk.toes[0][180].x += 0.01;
        let cycle = match bend {
            0.0 => Rigid { position: Vec3::z() * 3.0, rotation: Quat::identity() },
            _ => Rigid { position: Vec3::zeros(), rotation: turn(Vec3::z() * 3.0) },
        };
        let clip = walk.clip().looping(cycle);
        let direct = solve_directly(&clip, &DirectSettings::default());
        assert!(walk.fastest_slide(&direct) < 2e-3);
        for solution in [direct, sweep(&clip, &few_sweeps())] {
            for track in [&solution.pelvis, &solution.toes[0], &solution.toes[1]] {
                assert!((cycle.point(track[0]) - track[180]).norm() < 1e-5);
            }
        }
    }
}

#[test]
fn a_leg_is_not_asked_for_more_than_its_length() {
    let (hip, toe, span) = (vec![Vec3::y() * 0.9; 30], vec![Vec3::y() * 0.05; 30], [0.85; 30]);
    let reach = Some(LegReach { hip: &hip, ankle: &toe, span_m: &span, length_m: 0.85 });
    let leg = LegTracks { toe: &toe, planted: &[true; 30], min_height_m: &[0.0; 30], reach };
    let solution =
        solve_directly(&BodyTracks::new(&hip, [leg; 2], FrameRate::THIRTY).unwrap(), &DirectSettings::default());
    assert!(((solution.pelvis[15] - solution.toes[0][15]).norm() - 0.85).abs() < 1e-4);
}

#[test]
fn no_contacts_or_one_frame_changes_nothing() {
    let mut walk = Walk::new(60, 0.0, |point| point - Vec3::y());
    walk.contacts.iter_mut().for_each(|contacts| contacts.fill(false));
    assert_eq!(solve_directly(&walk.clip(), &DirectSettings::default()).toes, walk.toes);
    assert_eq!(sweep(&walk.clip(), &few_sweeps()).toes, walk.toes);
    let leg = LegTracks { toe: &[Vec3::x()], planted: &[true], min_height_m: &[1.0], reach: None };
    assert_eq!(
        solve_directly(
            &BodyTracks::new(&[Vec3::y()], [leg; 2], FrameRate::THIRTY).unwrap(),
            &DirectSettings::default()
        )
        .toes[0],
        [Vec3::x()]
    );
}

#[test]
fn bad_tracks_are_named() {
    let leg = LegTracks { toe: &[Vec3::x()], planted: &[true], min_height_m: &[0.0], reach: None };
    let error = |right| BodyTracks::new(&[Vec3::y()], [leg, right], FrameRate::THIRTY).unwrap_err().to_string();
    assert_eq!(error(LegTracks { planted: &[], ..leg }), "the right planted track has 0 frames, and the pelvis has 1");
    assert_eq!(
        error(LegTracks { min_height_m: &[f32::NAN], ..leg }),
        "the right minimum height track is not finite at frame 0"
    );
}

#[test]
fn a_clip_that_is_solved_in_windows_has_the_same_offsets_in_every_stride() {
    let walk = Walk::of_strides(500, 64, 0.0, |point| point);
    let solution = solve_directly(&walk.clip(), &DirectSettings::default());
    let offset = |frame: usize| solution.pelvis[frame] - walk.pelvis[frame];
    let furthest = (640..30_000).map(|frame| (offset(frame) - offset(frame + 64)).norm()).fold(0.0, f32::max);
    assert!(furthest < 2e-4 && offset(700).norm() > 1e-3, "{furthest}");
    assert!(walk.fastest_slide(&solution) < 0.01);
}
