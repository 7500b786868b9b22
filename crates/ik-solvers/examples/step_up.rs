//! Puts a leg's toes on a step.

use ik_solvers::{Leg, LegSettings, Reach, Surface, Vec3, solve_leg};

fn main() {
    let leg = Leg {
        hip: Vec3::new(0.1, 0.92, 0.0),
        knee: Vec3::new(0.1, 0.5, 0.05),
        ankle: Vec3::new(0.1, 0.08, 0.0),
        toe: Vec3::new(0.1, 0.02, 0.14),
        toe_end: Vec3::new(0.1, 0.02, 0.2),
        hinge: Vec3::x(),
    };
    let step = Surface::level(0.2);
    let solved = solve_leg(&leg, Vec3::new(0.1, 0.0, 0.4), Some(step), &LegSettings::default());

    assert_eq!(solved.reach, Reach::Reached);
    assert!((solved.leg.toe.y - 0.22).abs() < 1e-4);
    println!("the knee moves to {:?}", solved.leg.knee);
}
