//! What the examples share: a course with stairs and slopes, and the light on it.

use std::sync::LazyLock;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_surefoot::animator::{Ground, Profile};
use bevy_surefoot::{GroundQuery, Humanoid, SurefootPlugin, Surface};

/// The ground repeats after this far, and so a walk can.
const LAP: f32 = 16.0;
const HALF_WIDTH: f32 = 200.0;

/// Stairs up, a landing and stairs down, and then a slope up and a slope down.
static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let flight = |from_z: f32, from_y: f32, rise: f32| {
        (0..5u8)
            .map(f32::from)
            .flat_map(move |step| [step, step + 1.0].map(|up| [from_z + 0.3 * step, from_y + rise * up]))
    };
    let slopes = [[8.0, 0.0], [10.5, 0.8], [11.5, 0.8], [14.0, 0.0], [LAP, 0.0]];
    let lap = || flight(1.5, 0.0, 0.15).chain(flight(4.5, 0.75, -0.15)).chain(slopes);
    let corners = [-2.0, -1.0, 0.0, 1.0].into_iter().flat_map(|laps| lap().map(move |[z, y]| [z + laps * LAP, y]));
    Profile::new(corners.collect()).expect("the corners are in order")
});

/// A game would cast a ray here.
#[derive(SystemParam)]
struct Course;

impl GroundQuery for Course {
    fn under(&self, point: Vec3) -> Option<Surface> {
        let found = PROFILE.under(point.into())?;
        Some(Surface { normal: found.normal.into(), ..Surface::level(found.height_m) })
    }
}

pub(crate) fn app() -> App {
    let assets = AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests").into(), ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(assets), SurefootPlugin::<Course>::with_ground()))
        .insert_resource(ClearColor(Color::srgb(0.75, 0.83, 0.9)))
        .add_systems(Startup, set_up)
        .add_systems(Update, follow);
    app
}

pub(crate) fn mannequin(server: &AssetServer, name: &str, place: Vec3) -> impl Bundle {
    let scene = server.load(GltfAssetLabel::Scene(0).from_asset(format!("reference/{name}.glb")));
    (WorldAssetRoot(scene), Transform::from_translation(place), Humanoid::default())
}

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let strip = |pair: &[[f32; 2]]| {
        let corner = |end: usize, side: f32| [side * HALF_WIDTH, pair[end][1], pair[end][0]];
        [corner(0, -1.0), corner(1, -1.0), corner(1, 1.0), corner(0, -1.0), corner(1, 1.0), corner(0, 1.0)]
    };
    let ground = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(PROFILE.corners().windows(2).flat_map(strip)))
        .with_computed_flat_normals();
    commands.spawn((Mesh3d(meshes.add(ground)), MeshMaterial3d(materials.add(Color::srgb(0.4, 0.5, 0.33)))));
    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None));
}

/// The camera watches from the side, and the walkers are kept within one lap.
fn follow(
    mut walkers: Query<&mut Transform, With<Humanoid>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Humanoid>)>,
) {
    let middle = walkers.iter().map(|walker| walker.translation).sum::<Vec3>() / walkers.iter().len().max(1) as f32;
    let back = Vec3::Z * LAP * ((middle.z + 1.0) / LAP).floor();
    walkers.iter_mut().for_each(|mut walker| walker.translation -= back);
    let focus = middle - back + Vec3::Y * 0.8;
    **camera = Transform::from_translation(focus + Vec3::new(4.2, 0.6, 0.0)).looking_at(focus, Vec3::Y);
}
