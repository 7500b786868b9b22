//! Holds a toe that its animation drags along the floor.

use foot_lock::{FootLock, LockInput, LockSettings, Surface, Vec3};

fn main() {
    let (mut lock, settings, floor) = (FootLock::default(), LockSettings::default(), Surface::level(0.0));
    for tick in 0..30 {
        let dragged = Vec3::new(0.0, 0.02, 0.005 * tick as f32);
        let output = lock.update(1.0 / 60.0, &LockInput::new(dragged, true), &floor, &settings);
        assert!(output.is_locked && output.toe.z == 0.0);
    }
    println!("the animation slid 14 cm, and the toe stayed at {:?}", lock.toe());
}
