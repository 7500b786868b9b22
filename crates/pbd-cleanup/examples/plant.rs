//! Plants two toes that drift while they stand.

use pbd_cleanup::{BodyTracks, DirectSettings, FrameRate, LegTracks, Vec3, solve_directly};

fn main() -> Result<(), pbd_cleanup::TracksError> {
    let track = |x: f32, y: f32| (0..60).map(|frame| Vec3::new(x, y, 0.002 * frame as f32)).collect::<Vec<_>>();
    let (pelvis, left, right) = (track(0.0, 0.9), track(0.1, 0.03), track(-0.1, 0.01));
    let (planted, min_height_m) = ([true; 60], [0.02; 60]);
    let leg = |toe| LegTracks { toe, planted: &planted, min_height_m: &min_height_m, reach: None };

    let clip = BodyTracks::new(&pelvis, [leg(&left), leg(&right)], FrameRate::SIXTY)?;
    let solved = solve_directly(&clip, &DirectSettings::default());

    let drift = (solved.toes[0][59] - solved.toes[0][0]).norm();
    assert!(drift < 1e-4);
    println!("the toes drifted 118 mm, and now {:.3} mm", 1000.0 * drift);
    Ok(())
}
