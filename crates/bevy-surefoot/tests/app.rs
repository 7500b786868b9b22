//! The plugin on a real `App`, with no window.
#![allow(clippy::unwrap_used)]

use std::sync::Mutex;
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_surefoot::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests");

#[derive(Resource, Default)]
struct Slope(f32);

#[derive(SystemParam)]
struct Ramp<'w>(Res<'w, Slope>);

impl GroundQuery for Ramp<'_> {
    fn under(&self, point: Vec3) -> Option<Surface> {
        (self.0.0 != 0.0).then(|| Surface {
            normal: Vec3::new(0.0, 1.0, -self.0.0).normalize(),
            ..Surface::level(self.0.0 * point.z)
        })
    }
}

struct Game {
    app: App,
    walk: Handle<ClipAsset>,
}

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            TransformPlugin,
            AssetPlugin { file_path: FILES.into(), ..Default::default() },
        ))
        .add_plugins(SurefootPlugin::<Ramp>::with_ground())
        .init_resource::<Slope>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
        let mut game = Self { app, walk: Handle::default() };
        game.walk = game.loaded("golden/v1_walk.muscle");
        game
    }

    fn loaded<A: bevy_asset::Asset>(&mut self, path: &'static str) -> Handle<A> {
        let server = self.app.world().resource::<AssetServer>().clone();
        let handle = server.load(path);
        while !server.is_loaded(&handle) {
            assert!(!server.load_state(&handle).is_failed());
            self.app.update();
        }
        handle
    }

    fn character(&mut self, extra: impl Bundle) -> Entity {
        self.app.world_mut().spawn((Humanoid::default(), Playing::looping(self.walk.clone()), extra)).id()
    }

    /// Spawns a mannequin's nodes as Bevy's loader does, under one more entity.
    fn load(&mut self, character: Entity, name: &str, turn: Quat) {
        let file =
            gltf_io::Gltf::read(&std::fs::read(format!("{FILES}/reference/{name}.glb")).unwrap(), &Default::default())
                .unwrap();
        let (world, mut entities) = (self.app.world_mut(), Vec::new());
        let top = world.spawn((Transform::from_rotation(turn), ChildOf(character))).id();
        for joint in file.skeleton().joints() {
            let transform = Transform {
                translation: joint.rest.translation.into(),
                rotation: joint.rest.rotation.into(),
                scale: joint.rest.scale.into(),
            };
            entities.push(
                world
                    .spawn((
                        Name::new(joint.name.clone()),
                        transform,
                        ChildOf(joint.parent.map_or(top, |parent| entities[parent])),
                    ))
                    .id(),
            );
        }
    }

    fn with(name: &str, extra: impl Bundle) -> (Self, Entity) {
        let mut game = Self::new();
        let character = game.character(extra);
        game.load(character, name, Quat::IDENTITY);
        (game, character)
    }

    fn joint(&mut self, name: &str) -> Entity {
        let world = self.app.world_mut();
        world.query::<(Entity, &Name)>().iter(world).find(|(_, own)| own.as_str() == name).unwrap().0
    }

    fn global(&self, entity: Entity) -> GlobalTransform {
        *self.app.world().get(entity).unwrap()
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// Where the left toes stand still for a fifth of a second, over five seconds.
    fn footholds(&mut self, mut each_frame: impl FnMut(&mut World)) -> Vec<Vec3> {
        let (toes, mut track) = (self.joint("LeftToes"), Vec::new());
        for _ in 0..300 {
            each_frame(self.app.world_mut());
            self.app.update();
            track.push(self.global(toes).translation());
        }
        let mut still: Vec<Vec3> =
            track.windows(12).filter(|run| run[0].distance(run[11]) < 0.003).map(|run| run[0]).collect();
        still.dedup_by(|a, b| a.distance(*b) < 0.1);
        still
    }
}

#[test]
fn one_clip_walks_each_body_with_its_feet_planted_however_it_is_modelled_and_placed() {
    let odd_place =
        Transform::from_xyz(3.0, 1.0, 0.0).with_scale(Vec3::splat(2.0)).with_rotation(Quat::from_rotation_y(1.0));
    for (name, modelled, place) in [
        ("slim", Quat::IDENTITY, Transform::IDENTITY),
        ("stout", Quat::from_rotation_y(std::f32::consts::PI), odd_place),
    ] {
        let mut game = Game::new();
        let parent = game.app.world_mut().spawn(place).id();
        let character = game.character(ChildOf(parent));
        game.load(character, name, modelled);
        let footholds = game.footholds(|_| {});
        let way = game.global(character).translation() - place.translation;
        assert!(footholds.len() >= 4 && way.length() > 4.0, "{name}: {footholds:?}");
        assert!(way.normalize().dot(place.rotation * modelled * Vec3::Z) > 0.999, "{name}: {way}");
    }
}

#[test]
fn root_motion_that_is_handed_over_sums_to_what_would_be_applied_and_the_feet_hold_at_another_speed() {
    let ((mut applied, mover), (mut handed, character)) =
        (Game::with("slim", ()), Game::with("slim", RootMotion::handed_over()));
    applied.run(300);
    let footholds = handed.footholds(|world| {
        let step = world.get::<RootMotion>(character).unwrap().translation;
        world.get_mut::<Transform>(character).unwrap().translation += 0.9 * step;
    });
    assert!(footholds.len() >= 4);
    assert!(handed.global(character).translation().distance(0.9 * applied.global(mover).translation()) < 0.05);
}

#[test]
fn the_feet_stand_on_the_games_ground_and_footsteps_say_where() {
    let (mut game, character) = Game::with("slim", ());
    game.app.insert_resource(Slope(0.15));
    let mut steps: Vec<Footstep> = Vec::new();
    let footholds = game.footholds(|world| steps.extend(world.resource_mut::<Messages<Footstep>>().drain()));
    assert!(
        footholds.len() >= 4 && footholds.iter().all(|toe| (0.0..0.04).contains(&(toe.y - 0.15 * toe.z))),
        "{footholds:?}"
    );
    assert!(
        steps.len() >= 8
            && steps.windows(2).all(|pair| pair[0].side != pair[1].side && pair[0].position.z < pair[1].position.z)
    );
    assert_eq!(steps[0].character, character);
}

#[test]
fn the_head_turns_to_an_entity_and_back() {
    let (mut game, character) = Game::with("slim", RootMotion::handed_over());
    let (head, lamp) = (game.joint("Head"), game.app.world_mut().spawn(Transform::from_xyz(5.0, 1.6, 5.0)).id());
    game.app.world_mut().entity_mut(character).insert(LooksAt::Entity(lamp));
    game.run(30);
    assert!((game.global(head).rotation() * Vec3::Z).x > 0.5);
    game.app.world_mut().despawn(lamp);
    game.run(30);
    assert!((game.global(head).rotation() * Vec3::Z).x.abs() < 0.2);
}

#[test]
fn a_scene_may_load_late_lose_a_joint_and_be_replaced() {
    let mut game = Game::new();
    let character = game.character(());
    game.app.world_mut().spawn((Name::new("collider"), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(character)));
    game.run(10);
    assert!(game.app.world().get::<Animated>(character).is_none());
    game.load(character, "slim", Quat::IDENTITY);
    game.run(10);
    let arm = game.joint("LeftLowerArm");
    game.app.world_mut().despawn(arm);
    assert!(game.footholds(|_| {}).len() >= 4);

    game.app.world_mut().entity_mut(character).despawn_related::<Children>();
    game.load(character, "stout", Quat::IDENTITY);
    assert!(game.footholds(|_| {}).len() >= 4);
}

#[test]
fn another_clip_fades_in_and_removing_it_stops_the_walk() {
    let (mut game, character) = Game::with("slim", ());
    game.run(40);
    let clip = animator::Clip::from_bytes(&std::fs::read(format!("{FILES}/golden/v1_walk.muscle")).unwrap()).unwrap();
    let mut faster =
        Playing::looping(game.app.world_mut().resource_mut::<bevy_asset::Assets<ClipAsset>>().add(ClipAsset(clip)));
    faster.speed = 2.0;
    let speed = |game: &Game| game.app.world().get::<RootMotion>(character).unwrap().translation.length() * 60.0;
    let walking = speed(&game);
    game.app.world_mut().entity_mut(character).insert(faster);
    game.run(1);
    assert!(speed(&game) < 1.2 * walking);
    game.run(20);
    assert!(speed(&game) > 1.6 * walking);
    game.app.world_mut().entity_mut(character).remove::<Playing>();
    game.run(20);
    assert_eq!(speed(&game), 0.0);
}

#[test]
fn a_skeleton_that_is_no_humanoid_logs_one_clear_error() {
    struct Errors(Mutex<Vec<String>>);
    impl log::Log for Errors {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    static ERRORS: Errors = Errors(Mutex::new(Vec::new()));
    log::set_logger(&ERRORS).unwrap();
    log::set_max_level(log::LevelFilter::Error);

    let mut game = Game::new();
    let mut last = game.character(Name::new("snake"));
    for _ in 0..8 {
        last = game.app.world_mut().spawn((Transform::from_xyz(0.0, 0.0, 0.2), ChildOf(last))).id();
        game.run(3);
    }
    let errors = ERRORS.0.lock().unwrap().clone();
    assert!(
        errors.len() == 1 && errors[0].starts_with("\"snake\" can't be animated: the skeleton is not a humanoid"),
        "{errors:?}"
    );
}

#[test]
fn a_clip_that_has_ended_can_be_started_again() {
    let (mut game, character) = Game::with("slim", ());
    game.app.world_mut().entity_mut(character).insert(Playing::once(game.walk.clone()));
    let travel = |game: &mut Game| {
        let before = game.global(character).translation();
        game.run(240);
        game.global(character).translation().distance(before)
    };
    assert!(travel(&mut game) > 0.5 && travel(&mut game) < 1e-3);
    game.app.world_mut().get_mut::<Playing>(character).unwrap().restart();
    assert!(travel(&mut game) > 0.5);
}

#[test]
fn messages_tell_of_a_clips_end_and_of_the_air() {
    let (mut game, character) = Game::with("slim", RootMotion::handed_over());
    game.app.insert_resource(Slope(0.1)).world_mut().entity_mut(character).insert(Playing::once(game.walk.clone()));
    let (mut ends, mut changes, mut frame) = (Vec::<ClipEnded>::new(), Vec::<GroundChanged>::new(), 0);
    game.footholds(|world| {
        frame += 1;
        world.get_mut::<Transform>(character).unwrap().translation.y = f32::from((30..60).contains(&frame));
        ends.extend(world.resource_mut::<Messages<ClipEnded>>().drain());
        changes.extend(world.resource_mut::<Messages<GroundChanged>>().drain());
    });
    assert_eq!(Vec::from_iter(ends.iter().map(|end| (end.character, end.clip))), [(character, Some(game.walk.id()))]);
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.is_airborne)), [true, false]);
}

#[test]
fn a_set_steers_a_scaled_character_until_a_clip_takes_over_and_again_after_it() {
    let (mut game, character) = Game::with("stout", Transform::from_scale(Vec3::splat(2.0)));
    let mut steered = Steered::by(game.loaded("reference/mannequin.moves"));
    steered.velocity = Vec3::X * 1.5;
    game.app.world_mut().entity_mut(character).insert(steered).remove::<Playing>();
    let velocity = |game: &mut Game| {
        game.run(180);
        let before = game.global(character).translation();
        game.run(120);
        (game.global(character).translation() - before) / 2.0
    };
    assert!(velocity(&mut game).distance(Vec3::X * 1.5) < 0.15);
    game.app.world_mut().get_mut::<Steered>(character).unwrap().velocity = Vec3::ZERO;
    game.app.world_mut().entity_mut(character).insert(Playing::looping(game.walk.clone()));
    assert!(velocity(&mut game).x > 1.0);
    game.app.world_mut().entity_mut(character).remove::<Playing>();
    assert!(velocity(&mut game).length() < 0.02);
}

#[test]
fn the_plugin_runs_after_bevys_own_animation() {
    let (mut game, _) = Game::with("slim", ());
    let hips = game.joint("Hips");
    let sink = move |mut transforms: Query<&mut Transform>| transforms.get_mut(hips).unwrap().translation.y = 0.3;
    game.run(5);
    game.app.add_systems(bevy_app::PostUpdate, sink.in_set(bevy_app::AnimationSystems));
    game.run(5);
    assert!(game.global(hips).translation().y > 0.8);
}

#[test]
fn an_eyes_mesh_is_not_taken_for_its_joint() {
    let (mut game, character) = Game::with("slim", ());
    let head = game.joint("Head");
    let world = game.app.world_mut();
    for (side, x) in [("L", 0.03), ("R", -0.03)] {
        let place = Transform::from_xyz(x, 0.08, 0.08);
        let mesh = world.spawn((Name::new(format!("Eye.{side}")), place, ChildOf(head))).id();
        world.spawn((Name::new("Sphere.Material"), Transform::IDENTITY, ChildOf(mesh)));
        world.spawn((Name::new(format!("eye.{side}")), place, ChildOf(head)));
    }
    game.run(5);
    let rig = game.app.world().get::<Animated>(character).unwrap().animator().rig();
    assert_eq!(rig.skeleton().name(rig.bones()[muscle_space::Bone::LeftEye].unwrap()), "eye.L");
}

#[test]
fn the_rig_is_found_before_a_clip_of_bevys_own_moves_the_scene() {
    let shrink = |mut joints: Query<&mut Transform, With<ChildOf>>| {
        joints.iter_mut().for_each(|mut joint| joint.translation *= 0.9)
    };
    let leg_lengths_m = [false, true].map(|is_animated| {
        let mut game = Game::new();
        if is_animated {
            game.app.add_systems(bevy_app::PostUpdate, shrink.in_set(bevy_app::AnimationSystems));
        }
        let character = game.character(());
        game.load(character, "stout", Quat::IDENTITY);
        game.app.update();
        game.app.world().get::<Animated>(character).unwrap().animator().rig().leg_length_m()
    });
    assert_eq!(leg_lengths_m[0], leg_lengths_m[1]);
}

#[test]
fn a_graph_takes_requests_and_follows_its_asset_as_it_runs() {
    let mut game = Game::new();
    let graph: Handle<GraphAsset> = game.loaded("golden/v1_hero.graph");
    let mut acting = Acting::by(graph.clone());
    acting.velocity = Vec3::X;
    acting.set("roll", true);
    let hero = game.app.world_mut().spawn((Humanoid::default(), acting)).id();
    game.load(hero, "stout", Quat::IDENTITY);
    let states =
        |game: &Game| game.app.world().get::<Animated>(hero).unwrap().controller().machine().unwrap().to_string();
    game.run(20);
    assert!(states(&game).starts_with("roll"));

    let mut graphs = game.app.world_mut().resource_mut::<bevy_asset::Assets<GraphAsset>>();
    let text = controller::GraphText::parse("state.other.gaits = ['idle', 'walk']").unwrap();
    let edited = text.pack(graphs.get(&graph).unwrap().0.assets().clone()).unwrap();
    graphs.get_mut(&graph).unwrap().0 = edited;
    game.run(180);
    assert!(states(&game) == "other" && game.global(hero).translation().x > 2.5);
}
