//! The two mannequins walk up and down stairs and slopes, with one clip between them.
//!
//! `cargo run --package bevy-surefoot --example hills --features window`

mod course;

use bevy::prelude::*;
use bevy_surefoot::Playing;

fn main() {
    course::app().add_systems(Startup, spawn).add_systems(Update, keep_together).run();
}

fn spawn(mut commands: Commands, server: Res<AssetServer>) {
    for (name, place) in [("slim", Vec3::new(-0.5, 0.0, 0.6)), ("stout", Vec3::new(0.5, 0.0, -0.6))] {
        commands
            .spawn((course::mannequin(&server, name, place), Playing::looping(server.load("golden/v1_walk.muscle"))));
    }
}

/// Whoever is behind takes quicker steps.
fn keep_together(mut walkers: Query<(&Transform, &mut Playing)>) {
    let middle = walkers.iter().map(|(walker, _)| walker.translation.z).sum::<f32>() / 2.0;
    for (walker, mut playing) in &mut walkers {
        playing.speed = 1.0 + 0.3 * (middle - walker.translation.z).clamp(-1.0, 1.0);
    }
}
