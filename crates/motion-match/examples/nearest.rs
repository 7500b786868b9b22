//! Finds the frame that is most like a desired velocity.

use motion_match::{Group, Index};

fn main() -> Result<(), motion_match::MatchError> {
    // Each frame has a place on a circle, and a speed.
    let frame = |n: u16| [(f32::from(n) / 50.0).cos(), (f32::from(n) / 50.0).sin(), f32::from(n) / 100.0];
    let frames: Vec<f32> = (0..1000).flat_map(frame).collect();
    let index = Index::new(&frames, &[Group::new(2, 1.0), Group::new(1, 0.5)])?;

    let mut query = frame(420);
    index.scale(&mut query);
    let found = index.search(&query, f32::INFINITY, 0..0);
    assert_eq!(found.map(|found| found.frame), Some(420));
    println!("the nearest is {found:?}");
    Ok(())
}
