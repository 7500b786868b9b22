//! Turns one direction onto another, and takes a rotation apart again.

use anim_math::{Vec3, rotation};

fn main() {
    let raise = rotation::arc(Vec3::x(), Vec3::y());
    assert!((raise * Vec3::x() - Vec3::y()).norm() < 1e-6);

    let (swing, twist) = rotation::swing_twist(raise * rotation::about(Vec3::x(), 0.5), Vec3::x());
    assert!((twist - 0.5).abs() < 1e-5 && rotation::angle_between(swing, raise) < 1e-5);
    println!("a swing of {:.0}° and a twist of {twist:.2} rad", rotation::angle(swing).to_degrees());
}
