//! Steers the stout mannequin over stairs and slopes. WASD or the arrows walk, Shift runs, and Space keeps it facing
//! the camera. With a pad, the left stick moves it and the right one turns it.
//!
//! `cargo run --package bevy-surefoot --example steer --features window`, or `--features pad`

mod course;

use bevy::prelude::*;
use bevy_surefoot::Steered;

const WALK_M_S: f32 = 0.8;
const RUN_M_S: f32 = 2.0;

fn main() {
    course::app().add_systems(Startup, spawn).add_systems(Update, steer).run();
}

fn spawn(mut commands: Commands, server: Res<AssetServer>) {
    let moves = server.load("reference/mannequin.moves");
    commands.spawn((course::mannequin(&server, "stout", Vec3::ZERO), Steered::by(moves)));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, pads: Query<&Gamepad>, mut steered: Single<&mut Steered>) {
    use KeyCode::*;
    let axis = |more, less| f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less));
    let keyed = Vec2::new(axis([KeyD, ArrowRight], [KeyA, ArrowLeft]), axis([KeyW, ArrowUp], [KeyS, ArrowDown]));
    let speed = if keys.any_pressed([ShiftLeft, ShiftRight]) { RUN_M_S } else { WALK_M_S };
    let wish = keyed.normalize_or_zero() * speed + pads.iter().map(Gamepad::left_stick).sum::<Vec2>() * RUN_M_S;
    let aim = pads.iter().map(Gamepad::right_stick).sum::<Vec2>() - Vec2::Y * f32::from(keys.pressed(Space));

    // The camera looks along -X.
    let in_world = |on_screen: Vec2| Vec3::new(-on_screen.y, 0.0, -on_screen.x);
    (steered.velocity, steered.facing) = (in_world(wish), (aim.length() > 0.5).then(|| in_world(aim)));
}
