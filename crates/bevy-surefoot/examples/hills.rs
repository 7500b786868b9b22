//! The two mannequins walk over uneven ground, with one clip between them.
//!
//! `cargo run --package bevy-surefoot --example hills --features window`

use bevy::ecs::system::SystemParam;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_surefoot::{GroundQuery, Humanoid, LooksAt, Playing, SurefootPlugin, Surface};

/// The ground repeats after this far, and so the walk can.
const LAP: f32 = 12.0;

fn height(x: f32, z: f32) -> f32 {
    let along = z * std::f32::consts::TAU / LAP;
    0.22 * (2.0 * along).sin() + 0.05 * (5.0 * along + 2.0 * x).sin()
}

#[derive(SystemParam)]
struct Hills;

impl GroundQuery for Hills {
    fn under(&self, Vec3 { x, z, .. }: Vec3) -> Option<Surface> {
        let normal =
            Vec3::new(height(x - 0.05, z) - height(x + 0.05, z), 0.1, height(x, z - 0.05) - height(x, z + 0.05));
        Some(Surface { normal: normal.normalize(), ..Surface::level(height(x, z)) })
    }
}

fn main() {
    let assets = AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests").into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), SurefootPlugin::<Hills>::with_ground()))
        .insert_resource(ClearColor(Color::srgb(0.75, 0.83, 0.9)))
        .add_systems(Startup, set_up)
        .add_systems(Update, follow)
        .run();
}

fn set_up(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut ground = Plane3d::default().mesh().size(3.0 * LAP, 3.0 * LAP).subdivisions(240).build();
    if let Some(VertexAttributeValues::Float32x3(points)) = ground.attribute_mut(Mesh::ATTRIBUTE_POSITION) {
        points.iter_mut().for_each(|[x, y, z]| *y = height(*x, *z));
    }
    commands.spawn((
        Mesh3d(meshes.add(ground.with_computed_normals())),
        MeshMaterial3d(materials.add(Color::srgb(0.4, 0.5, 0.33))),
    ));
    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let camera = commands.spawn((Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None)).id();

    // The shorter legs take quicker steps, so that the two keep together.
    for (name, place, speed) in [("slim", Vec3::new(-0.5, 0.0, 0.6), 0.8), ("stout", Vec3::new(0.5, 0.0, -0.6), 1.4)] {
        let mut playing = Playing::looping(server.load("golden/v1_walk.muscle"));
        playing.speed = speed;
        let scene = WorldAssetRoot(server.load(GltfAssetLabel::Scene(0).from_asset(format!("reference/{name}.glb"))));
        commands.spawn((
            scene,
            Transform::from_translation(place),
            Humanoid::default(),
            playing,
            LooksAt::Entity(camera),
        ));
    }
}

fn follow(
    mut walkers: Query<&mut Transform, With<Humanoid>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Humanoid>)>,
) {
    let middle = walkers.iter().map(|walker| walker.translation).sum::<Vec3>() / 2.0;
    let back = if middle.z > LAP / 2.0 { Vec3::Z * LAP } else { Vec3::ZERO };
    walkers.iter_mut().for_each(|mut walker| walker.translation -= back);
    let focus = middle - back + Vec3::Y * 0.8;
    **camera = Transform::from_translation(focus + Vec3::new(3.8, 0.5, 1.2)).looking_at(focus, Vec3::Y);
}
