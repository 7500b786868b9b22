//! Lists the footsteps of a walk that is played in place.

use contact_detect::{ContactSettings, Feet, Foot, FrameRate, Vec3, detect};

/// Slides back along the floor for 0.6 s, then swings forward through the air.
fn toe(time: f32) -> Vec3 {
    match time.fract() {
        phase if phase < 0.6 => Vec3::new(0.0, 0.0, 0.3 - phase),
        phase => Vec3::new(0.0, 0.1 * (7.85 * (phase - 0.6)).sin(), 1.5 * phase - 1.2),
    }
}

fn main() -> Result<(), contact_detect::ContactError> {
    let foot = |delay: f32| Foot::toe_only((0..180).map(|frame| toe(frame as f32 / 60.0 + delay)).collect());
    let feet = Feet::new([foot(0.0), foot(0.5)], FrameRate::SIXTY, 0.85)?;

    let footsteps = detect(&feet, &ContactSettings::default()).footsteps();
    assert_eq!(footsteps.len(), 5);
    footsteps.iter().for_each(|step| println!("{:?} at {:.2} s", step.side, step.time_s));
    Ok(())
}
