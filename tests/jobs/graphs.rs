//! State graphs: their files, and their way from state to state.

use std::sync::LazyLock;

use animator::{Bone, Surface, Vec3};
use controller::{Controller, PackError, PackedGraph, Steer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot::{ClipFormat, File, Format, Source};

use surefoot_tests::*;

const HERO: &str = include_str!("../../crates/surefoot/assets/hero.toml");
const TICK_S: f64 = 1.0 / 60.0;
static PACKED: LazyLock<PackedGraph> = LazyLock::new(|| graph(HERO).unwrap());
static STARTED: LazyLock<Controller> = LazyLock::new(|| acting(&PACKED));

/// The names of the events.
fn run(hero: &mut Controller, seconds: f64, tick_s: f64) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..(seconds / tick_s).round() as usize {
        hero.update(tick_s, &Surface::level(0.0));
        names.extend(hero.animator.events().iter().map(|event| event.name().to_owned()));
    }
    names
}

fn state(hero: &Controller) -> &str {
    &hero.machine().unwrap().state(0).name
}

fn joints(hero: &Controller) -> [Vec3; 5] {
    [Bone::Hips, Bone::Head, Bone::RightHand, Bone::LeftLowerLeg, Bone::RightFoot]
        .map(|bone| in_world(&hero.animator, bone))
}

fn apart_m(a: [Vec3; 5], b: [Vec3; 5]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).fold(0.0, f32::max)
}

#[test]
fn the_manual_shows_the_demos_graph_and_plays_it_in_thirty_lines() {
    let page = include_str!("../../docs/guides/games.md");
    assert!(page.contains(HERO));
    let code = page.split("```").find_map(|block| block.strip_prefix("rust\n")).unwrap();
    assert!(code.contains("hero.graph") && code.lines().count() <= 30);
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (from, to, line, cause) in [
        ("\"walk\"", "\"wlak\"", 11, "did you mean \"walk\""),
        ("to = \"jump\"", "to = \"jmup\"", 27, "did you mean \"jump\""),
        ("when = \"jump\"", "when = \"jump and sped > 1\"", 28, "did you mean \"speed\""),
        ("to = \"jump\"", "to = \"roll\"", 13, "no transitions lead from the start to the state \"jump\""),
        ("at = \"end\"", "at = \"hti\"", 41, "did you mean \"hit\""),
        ("[\"jump\", \"roll\"", "[\"move\", \"roll\"", 41, "\"move\" has no end"),
        ("at = \"end\"", "at = \"hit\"", 41, "\"jump\" has no event \"hit\""),
        ("fade = 0.1", "fade = 200", 39, "in seconds"),
        ("[0.03, -0.07, -0.04]", "[3, -7, -4]", 50, "in metres"),
        ("at = 0.45", "at = 45", 23, "lasts 1.00 s"),
        ("upper-body", "upperbody", 47, "did you mean \"upper-body\""),
        ("at = \"target\"", "at = \"aiming\"", 50, "needs a point"),
        ("\"run\"]", "\"attack\"]", 10, "\"idle\" and \"attack\" have the same speed"),
        ("clip = \"jump\"\nroot = \"clip\"", "\n", 13, "needs a whole pose"),
    ] {
        let error = graph(&HERO.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.contains(&format!("line {line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_hit_comes_once_at_any_rate_and_not_from_an_attack_that_was_cut_short() {
    let early = graph(&HERO.replace("at = 0.45 }", "at = 0.02 }, { name = \"hit\", at = 1 }")).unwrap();
    for tick_s in [1.0 / 240.0, TICK_S, 0.125] {
        let mut hero = acting(&early);
        run(&mut hero, 0.5, tick_s);
        hero.set("attack", true).unwrap();
        assert_eq!(run(&mut hero, 2.0, tick_s).iter().filter(|name| *name == "hit").count(), 2);
    }
    let mut hero = STARTED.try_clone().unwrap();
    hero.set("attack", true).unwrap();
    run(&mut hero, 0.4, TICK_S);
    hero.set("roll", true).unwrap();
    assert!(!run(&mut hero, 0.5, TICK_S).contains(&"hit".into()));
    assert_eq!(hero.machine().unwrap().to_string(), "roll, arms: free; last any state → roll, when roll (line 35)");
}

#[test]
fn a_state_is_left_at_a_time_an_event_or_a_footfall() {
    for (exit, left_s) in [("0.3", 0.3), ("\"hit\"", 0.45), ("\"end\"", 1.0)] {
        let mut hero =
            acting(&graph(&format!("{HERO}[[transition]]\nfrom = 'attack'\nto = 'move'\nat = {exit}")).unwrap());
        hero.set("attack", true).unwrap();
        run(&mut hero, left_s - TICK_S, TICK_S);
        assert_eq!(state(&hero), "attack");
        run(&mut hero, 3.0 * TICK_S, TICK_S);
        assert_eq!(state(&hero), "move");
    }
    let mut hero = acting(&graph(&HERO.replace("when = \"jump\"", "when = \"jump\"\nat = \"footfall\"")).unwrap());
    hero.steer(Steer { velocity: Vec3::z() * 0.8, ..Steer::default() });
    run(&mut hero, 2.0, TICK_S);
    hero.set("jump", true).unwrap();
    while !run(&mut hero, TICK_S, TICK_S).iter().any(|name| name.ends_with("Footstep")) {
        assert_eq!(state(&hero), "move");
    }
    run(&mut hero, TICK_S, TICK_S);
    assert_eq!(state(&hero), "jump");
}

#[test]
fn a_reload_or_a_change_to_the_same_gaits_shows_nothing() {
    let twin = "[state.twin]\ngaits = ['idle', 'walk', 'run']\n[[transition]]\nfrom = 'move'\nto = 'twin'\nwhen = 'target.x > 0'";
    let mut plain = STARTED.try_clone().unwrap();
    plain.steer(Steer { velocity: Vec3::z() * 0.9, ..Steer::default() });
    run(&mut plain, 1.3, TICK_S);
    let mut changed = plain.try_clone().unwrap();
    changed.play_graph("own", &graph(&format!("{HERO}\n{twin}")).unwrap()).unwrap();
    for tick in 0..90 {
        changed.set("target", [f32::from(tick > 30), 1.0, 9.0]).unwrap();
        [&mut plain, &mut changed].into_iter().for_each(|hero| hero.update(TICK_S, &Surface::level(0.0)));
        assert!(apart_m(joints(&plain), joints(&changed)) < 0.002, "{tick}");
    }
    assert_eq!(state(&changed), "twin");
}

#[test]
fn a_packed_graph_of_version_1_plays_and_damage_is_refused() {
    let golden = include_bytes!("../golden/v1_hero.graph");
    let packed = PackedGraph::from_bytes(golden).unwrap();
    assert_eq!(Vec::from_iter(packed.assets().keys()), ["aim", "attack", "idle", "jump", "roll", "run", "walk"]);
    let mut hero = acting(&packed);
    hero.set("roll", true).unwrap();
    run(&mut hero, 2.0, TICK_S);
    assert!(state(&hero) == "move" && hero.animator.place().position.z > 1.0);
    assert_eq!(PackedGraph::from_bytes(&packed.to_bytes()).unwrap().to_bytes(), packed.to_bytes());

    let mut newer = golden.to_vec();
    newer[8] = 2;
    assert!(matches!(PackedGraph::from_bytes(&newer), Err(PackError::NewerVersion { found: 2, .. })));
    assert!(matches!(PackedGraph::from_bytes(&golden[..999]), Err(PackError::Damaged(_))));
    assert!(matches!(PackedGraph::from_bytes(HERO.as_bytes()), Err(PackError::NotAGraph)));
}

#[test]
fn a_take_plays_a_graph_and_its_view_has_the_states() {
    let packed = surefoot::bake(&surefoot::samples::hero(), ClipFormat::Graph).unwrap().bytes;
    let character = surefoot::Character::open(&source("stout.glb")).unwrap();
    let perform = |set: &str| {
        let text = format!(
            "duration = 2\n[[track]]\n[[track.trigger]]\nat = 0\ngraph = 'hero.graph'\n[[set]]\nat = 0.2\n{set}"
        );
        let linked = [File { path: "hero.graph".into(), bytes: packed.clone() }];
        let take = Source::in_memory(File { path: "take.toml".into(), bytes: text.into() }, linked);
        surefoot::perform(&take, &character, Format::Glb, true)
    };
    let played = perform("roll = true").unwrap();
    let states = &surefoot::stage::Staging::of(played.view.as_ref().unwrap()).states;
    assert_eq!(Vec::from_iter(states.iter().map(|(_, text)| &text[..4])), ["move", "roll", "move"]);
    assert_eq!(perform("attack = true").unwrap().output.report.clips[0].events[0].name, "hit");
    assert!(perform("rol = true").unwrap_err().to_string().contains("line 8: there is no parameter \"rol\""));
    assert!(perform("roll = 2").unwrap_err().to_string().contains("is a trigger"));
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Request(&'static str),
    Aim(bool),
    Steer(f32, f32, Option<f32>),
    Tick(f64),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        2 => prop::sample::select(&["jump", "roll", "attack"][..]).prop_map(Step::Request),
        1 => any::<bool>().prop_map(Step::Aim),
        1 => (-3f32..3.0, -3f32..3.0, prop::option::of(-4f32..4.0)).prop_map(|(x, z, facing)| Step::Steer(x, z, facing)),
        8 => prop_oneof![Just(0.0), 1e-4..0.05, 0.05..0.6].prop_map(Step::Tick),
    ]
}

/// It returns the state that the base layer entered, if any.
fn take_step(hero: &mut Controller, step: Step) -> Option<String> {
    match step {
        Step::Request(name) => hero.set(name, true).unwrap(),
        Step::Aim(is_on) => hero.set("aiming", is_on).unwrap(),
        Step::Steer(x, z, facing) => hero.steer(Steer { velocity: Vec3::new(x, 0.0, z), facing, ..Steer::default() }),
        Step::Tick(dt_s) => {
            hero.update(dt_s, &Surface::level(0.0));
            return hero.machine().unwrap().taken(0).map(|_| state(hero).into());
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(256) })]

    #[test]
    fn nothing_jumps_each_request_is_taken_once_and_a_copy_goes_on_alike(steps in prop::collection::vec(step(), 1..80)) {
        let (mut hero, mut entered) = (STARTED.try_clone().unwrap(), Vec::new());
        run(&mut hero, 0.1, TICK_S);
        let mut copy = None::<Controller>;
        for (index, &step) in steps.iter().enumerate() {
            // Whatever has just been asked for, a moment later the pose is where it was.
            let mut probe = hero.try_clone().unwrap();
            probe.update(1e-4, &Surface::level(0.0));
            prop_assert!(apart_m(joints(&hero), joints(&probe)) < 0.01, "before step {}", index);

            entered.extend(take_step(&mut hero, step));
            if let Some(copy) = &mut copy {
                take_step(copy, step);
                prop_assert_eq!(joints(copy), joints(&hero));
            }
            copy = copy.or_else(|| (index == steps.len() / 3).then(|| hero.try_clone().unwrap()));
        }
        hero.set("aiming", false).unwrap();
        entered.extend((0..40 * steps.len()).filter_map(|_| take_step(&mut hero, Step::Tick(0.1))));
        for name in ["jump", "roll", "attack"] {
            let asked = steps.iter().filter(|step| matches!(step, Step::Request(own) if *own == name)).count();
            prop_assert_eq!(entered.iter().filter(|own| *own == name).count(), asked);
        }
    }
}

#[test]
fn a_roll_has_no_jump_while_aiming_or_steered_or_after_hitches() {
    use Step::*;
    let hitches = [0.4903, 0.5741, 0.37, 0.0, 0.3251, 0.0324, 0.2129, 0.4298].map(Tick);
    for steps in [
        vec![Aim(true), Tick(0.5), Request("roll")],
        vec![Steer(2.0, 2.0, None), Tick(0.3), Tick(0.3), Request("roll")],
        [&[Request("roll"); 2][..], &hitches].concat(),
    ] {
        let mut hero = STARTED.try_clone().unwrap();
        run(&mut hero, 0.1, TICK_S);
        steps.iter().for_each(|&step| drop(take_step(&mut hero, step)));
        for tick in 0..20_000 {
            let before = joints(&hero);
            take_step(&mut hero, Tick(1e-4));
            assert!(apart_m(before, joints(&hero)) < 0.005, "in tick {tick} after {steps:?}");
        }
    }
}

#[test]
fn a_removed_graph_takes_no_parameters() {
    let mut hero = acting(&graph("parameters.go = false\nstate.only.clip = 'idle'").unwrap());
    hero.set("go", true).unwrap();
    hero.send(hero.find("own").unwrap(), surefoot::controller::Command::Remove).unwrap();
    assert!(hero.set("go", true).is_err());
}

#[test]
fn a_stored_clip_is_not_compressed_again_and_labels_are_refused() {
    let stored = surefoot::bake(&source("walk.bvh"), surefoot::ClipFormat::Muscle).unwrap().bytes;
    let files = [in_memory("walk.muscle", stored.clone()).file];
    let mut text = surefoot::Source::in_memory(in_memory("own.toml", "state.only.clip = 'walk'").file, files);
    let packed = surefoot::graph(&text).unwrap().graph;
    let surefoot::controller::Asset::Clip(clip) = &packed.assets()["walk"] else { panic!("no clip") };
    assert!(clip.muscle_clip().frames().eq(clip_format::MuscleClip::from_bytes(&stored).unwrap().frames()));
    text.contacts = Some(reference("walk.csv"));
    assert!(surefoot::graph(&text).unwrap_err().to_string().contains("label file"));
}
