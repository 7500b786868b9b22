//! What an action game's character does: gaits, steps, aim, warps, and the ground.

use anim_math::{Side, horizontal, rotation};
use animator::clip_format::{Channel, ClipBuilder, Track, Value};
use animator::{Animator, Bone, Clip, ClipMix, ClipPlayer, Crowd, Ground, MixTrack, Profile, Rigid, Surface, Vec3};
use controller::{Asset, Controller, Steer};

use surefoot_tests::*;

const HERO: &str = include_str!("../../crates/surefoot/assets/hero.toml");
const TICK_S: f64 = 1.0 / 60.0;
const FLOOR: Surface = Surface { height_m: 0.0, normal: Vec3::new(0.0, 1.0, 0.0), velocity: Vec3::new(0.0, 0.0, 0.0) };

fn clip(name: &str) -> Clip {
    let Asset::Clip(clip) = graph(&format!("state.only.clip = '{name}'")).unwrap().assets()[name].clone() else {
        panic!()
    };
    clip
}

fn alone(player: ClipPlayer) -> Animator {
    let mut animator = Animator::new(rig_of(&scene(&reference("stout.glb").bytes)));
    animator.add_skill(animator.base_layer(), "own", player, Default::default());
    animator.play("own").unwrap();
    animator
}

/// Runs it, and returns how far its planted toes slid in all.
fn slide_m(hero: &mut Controller, ticks: usize, mut each: impl FnMut(&Animator)) -> f32 {
    let toes = |animator: &Animator| {
        Side::BOTH.map(|side| (animator.contact(side) > 0.5).then(|| in_world(animator, Bone::LeftToes.on(side))))
    };
    let mut slid_m = 0.0;
    for _ in 0..ticks {
        let before = toes(&hero.animator);
        hero.update(TICK_S, &FLOOR);
        let both = before.into_iter().zip(toes(&hero.animator)).filter_map(|(before, now)| Some(now? - before?));
        slid_m += both.map(|moved| horizontal(moved).norm()).sum::<f32>();
        each(&hero.animator);
    }
    slid_m
}

fn going(velocity: Vec3, facing: Option<f32>) -> Controller {
    let mut hero = acting(&graph(HERO).unwrap());
    hero.steer(Steer { velocity, facing, ..Steer::default() });
    slide_m(&mut hero, 90, |_| {});
    hero
}

#[test]
fn gaits_follow_any_velocity_with_planted_feet_and_the_head_to_the_front() {
    for (x, z) in [(0.0, 0.2), (0.0, 0.7), (0.0, 1.3), (0.0, 2.6), (0.5, 0.5), (-0.7, 0.0), (0.0, -0.7), (0.4, -0.6)] {
        let (velocity, mut ahead) = (Vec3::new(x, 0.0, z), Vec3::zeros());
        let mut hero = going(velocity, Some(0.0));
        let start = hero.animator.place().position;
        let slid_m = slide_m(&mut hero, 120, |animator| ahead += animator.posture().turn(Bone::Head) * Vec3::z());
        assert!((hero.animator.place().position - start - 2.0 * velocity).norm() < 0.01, "{velocity:?}");
        assert!(slid_m < 0.04 && (ahead.x / ahead.z).abs() < 0.15, "{velocity:?}: {slid_m} {ahead:?}");
    }
}

#[test]
fn a_turn_on_the_spot_is_made_in_steps_one_foot_at_a_time() {
    let (mut hero, mut steps) = (going(Vec3::zeros(), None), 0);
    assert!(slide_m(&mut hero, 120, |animator| assert!(animator.events().is_empty())) < 0.001);
    hero.steer(Steer { facing: Some(2.5), ..Steer::default() });
    let slid_m = slide_m(&mut hero, 180, |animator| {
        assert!(Side::BOTH.into_iter().any(|side| animator.contact(side) > 0.5));
        steps += animator.events().len();
    });
    assert!(
        (hero.animator.heading() - 2.5).abs() < 0.01 && (3..9).contains(&steps) && slid_m < 0.04,
        "{steps} {slid_m}"
    );
}

#[test]
fn over_a_run_the_aim_is_within_a_degree_and_the_second_hand_within_a_centimetre() {
    let (mut hero, target) = (going(Vec3::z() * 2.2, None), Vec3::new(6.0, 3.0, 20.0));
    hero.set("target", <[f32; 3]>::from(target)).unwrap();
    hero.set("aiming", true).unwrap();
    slide_m(&mut hero, 20, |_| {});
    slide_m(&mut hero, 120, |animator| {
        let (hand, turn) =
            (in_world(animator, Bone::RightHand), animator.place().rotation * animator.posture().turn(Bone::RightHand));
        assert!(rotation::angle_between_directions(turn * -Vec3::x(), target - hand).to_degrees() < 1.0);
        let off_m = (hand + turn * Vec3::new(0.03, -0.07, -0.04) - in_world(animator, Bone::LeftHand)).norm();
        assert!(off_m < 0.01, "{off_m}");
    });
}

#[test]
fn a_hand_that_cannot_reach_its_grip_stays_as_animated() {
    let wrist = |grip: &str| {
        let mut hero = acting(&graph(&format!("state.aim = {{ clip = 'aim'{grip} }}")).unwrap());
        slide_m(&mut hero, 30, |_| {});
        in_world(&hero.animator, Bone::LeftHand)
    };
    assert!((wrist(", grip.offset = [-0.5, 0, 0]") - wrist("")).norm() < 0.002);
    assert!((wrist(", grip.offset = [0.1, -0.1, 0]") - wrist("")).norm() > 0.02);
}

#[test]
fn a_steady_upper_body_does_not_sway_with_the_hips() {
    let sway = |steady: bool| {
        let text = format!(
            "state.move.gaits = ['run']\nlayer.arms.mask = 'upper-body'\nlayer.arms.state.aim = {{ clip = 'aim', steady = {steady} }}"
        );
        let (mut hero, mut turns) = (acting(&graph(&text).unwrap()), Vec::new());
        hero.steer(Steer { velocity: Vec3::z() * 2.0, ..Steer::default() });
        slide_m(&mut hero, 90, |animator| turns.push(animator.posture().turn(Bone::RightHand)));
        turns[30..].iter().map(|&turn| rotation::angle_between(turn, turns[30]).to_degrees()).fold(0.0, f32::max)
    };
    let [steady, loose] = [true, false].map(sway);
    assert!(steady < 0.2 && loose > 3.0, "{steady} {loose}");
}

#[test]
fn a_warp_of_thirty_centimetres_ends_on_its_place_with_planted_feet() {
    let ended = |warp: &str, target: Vec3| {
        let text =
            format!("parameters.spot = {:?}\n[state.jump]\nclip = 'jump'\nroot = 'clip'\n{warp}", target.as_slice());
        let mut hero = acting(&graph(&text).unwrap());
        (slide_m(&mut hero, 125, |_| {}), hero.animator.place().position, hero.animator.heading())
    };
    let (plain_m, end, _) = ended("", Vec3::zeros());
    for change in [Vec3::x(), Vec3::z(), -Vec3::z()] {
        let (slid_m, found, heading) =
            ended("warp = { to = 'spot', facing = 20, from = 0.7, until = 2 }", end + 0.3 * change);
        assert!(
            (found - end - 0.3 * change).norm() < 0.01 && (heading.to_degrees() - 20.0).abs() < 0.5,
            "{found:?} {heading}"
        );
        assert!(slid_m < plain_m + 0.02, "{slid_m} {plain_m}");
    }
}

#[test]
fn a_roll_stays_above_the_floor_and_goes_with_a_slope() {
    let character = surefoot::Character::open(&source("stout.glb")).unwrap();
    let deepest_m = |mut hero: Controller, ground: &dyn Ground| {
        let (mut joints, mut deepest_m) = (character.rig().skeleton().rest_pose().to_vec(), 0f32);
        for _ in 0..84 {
            hero.update(TICK_S, ground);
            hero.animator.write_model_pose(&mut joints);
            let posed = animator::body_shape::surface::Posed::new(character.shape(), &joints);
            let trunk =
                posed.patches().iter().filter(|patch| patch.bone.side().is_none()).flat_map(|patch| &patch.points);
            for point in trunk.map(|point| hero.animator.place().point(posed.point(point))) {
                deepest_m = deepest_m.max(ground.under(point).unwrap().height_m - point.y);
            }
        }
        deepest_m
    };
    let rolling = || acting(&graph("state.roll = { clip = 'roll', root = 'clip' }").unwrap());
    let mut bare = Controller::new(character.rig().clone());
    bare.animator = alone(ClipPlayer::once(&clip("roll")));
    let slope = Profile::new(vec![[-10.0, -3.0], [10.0, 3.0]]).unwrap();
    let found = [deepest_m(bare, &FLOOR), deepest_m(rolling(), &FLOOR), deepest_m(rolling(), &slope)];
    assert!(found[0] > 0.05 && found[1] < 0.01 && found[2] < 0.05, "{found:?}");
}

#[test]
fn a_body_that_lies_with_its_head_in_the_floor_is_tipped_and_not_only_lifted() {
    let (idle, character) = (clip("idle"), surefoot::Character::open(&source("stout.glb")).unwrap());
    let mut frame = idle.muscle_clip().frame(0);
    frame.grounding = Some(Default::default());
    frame.pose.pelvis = Some(Rigid { position: Vec3::y() * 0.25, rotation: rotation::about(Vec3::x(), -2.1) });
    let mut builder = ClipBuilder::new(idle.muscle_clip().info().clone());
    idle.muscle_clip().frames().for_each(|_| builder.push(&frame));
    let lying = Clip::new(builder.finish().unwrap()).unwrap();
    let mut player = ClipPlayer::once(&lying);
    player.clearance = Some(animator::Clearance::new(player.clip(), character.rig(), character.shape()));
    let mut animator = alone(player);
    animator.update(TICK_S, &FLOOR);
    let mut bare = alone(ClipPlayer::once(&lying));
    bare.update(TICK_S, &FLOOR);
    let [[head_m, hips_m], [bare_head_m, bare_hips_m]] =
        [&animator, &bare].map(|own| [Bone::Head, Bone::Hips].map(|bone| in_world(own, bone).y));
    // A lift alone would raise both alike.
    assert!(bare_head_m < 0.0 && head_m > 0.1 && hips_m - bare_hips_m < (head_m - bare_head_m) / 2.0);
}

#[test]
fn a_cycle_that_plays_in_place_goes_at_its_grounds_speed_and_has_both_its_steps() {
    let walk = clip("walk");
    let (own, velocity) = (walk.muscle_clip(), walk.travel(0.0, walk.duration_s(), false).0 / walk.duration_s() as f32);
    // It begins as the left foot lands, and its last frame is found to be just before that.
    let first = (walk.footsteps().iter().find(|(side, _)| *side == Side::Left).unwrap().1 * 30.0).ceil() as usize;
    let cycle = (own.frame_count() - 1) / 2;
    let mut builder = ClipBuilder::new(own.info().clone());
    for index in 0..=cycle {
        let mut frame = own.frame((first + index) % (2 * cycle));
        let gone = velocity * ((first + index) % (2 * cycle)) as f32 / 30.0;
        frame.pose.carry(Rigid { position: -gone, ..Rigid::default() });
        frame.grounding = own.frame((first + index.min(cycle - 1)) % (2 * cycle)).grounding;
        builder.push(&frame);
    }
    let in_place = builder.finish().unwrap();
    let ground = in_place.frames().map(|frame| (frame.pose.pelvis.unwrap().rotation.inverse() * -velocity).push(0.0));
    let tracks = vec![Track::new(Channel::Ground, ground), Track::new(Channel::StillRoot, [Value::zeros()])];
    let in_place = Clip::new(in_place.with_tracks(tracks).unwrap()).unwrap();
    let rig = animator::Rig::standard();
    assert!((in_place.velocity_m_s(&rig) - walk.velocity_m_s(&rig)).norm() < 0.01);
    assert_eq!(Vec::from_iter(in_place.footsteps().iter().map(|(side, _)| *side)), Side::BOTH);
}

#[test]
fn a_still_root_is_believed_unless_the_body_walks_off_it() {
    let with_still_root = |name| {
        let tracks = vec![Track::new(Channel::StillRoot, [Value::zeros()])];
        Clip::new(clip(name).muscle_clip().clone().with_tracks(tracks).unwrap()).unwrap()
    };
    assert_eq!(with_still_root("attack").travel(0.0, 0.5, false), (Vec3::zeros(), 0.0));
    assert_eq!(with_still_root("walk").travel(0.0, 0.5, false), clip("walk").travel(0.0, 0.5, false));
}

#[test]
fn a_root_that_only_turns_is_part_of_the_pose_unless_the_clip_leads() {
    let own = clip("idle").muscle_clip().clone();
    let roots = Vec::from_iter(own.frames().map(|frame| frame.pose.pelvis.unwrap().inverse()));
    let places = Track::new(Channel::RootPlace, roots.iter().map(|root| root.position.push(0.0)));
    let turns = Track::new(Channel::RootTurn, roots.iter().map(|root| root.rotation.coords));
    for (first, root, in_pose) in [(0.8, "clip", 0.8), (0.0, "game", 0.8), (0.0, "clip", 0.0)] {
        let mut builder = ClipBuilder::new(own.info().clone());
        for (index, mut frame) in own.frames().enumerate() {
            let angle = f32::min(first + 0.05 * index as f32, 0.8);
            frame.pose.carry(Rigid { rotation: rotation::about(Vec3::y(), angle), ..Rigid::default() });
            builder.push(&frame);
        }
        let turned = Clip::new(builder.finish().unwrap().with_tracks(vec![places.clone(), turns.clone()]).unwrap());
        let text = controller::GraphText::parse(&format!("state.own = {{ clip = 'own', root = '{root}' }}")).unwrap();
        let mut hero = acting(&text.pack([("own".into(), Asset::Clip(turned.unwrap()))].into()).unwrap());
        slide_m(&mut hero, 60, |_| {});
        let hips = rotation::heading(hero.animator.posture().turn(Bone::Hips));
        assert!((hips - in_pose).abs() < 0.02 && (hips + hero.animator.heading() - 0.8).abs() < 0.02, "{first} {root}");
    }
}

#[test]
fn a_dash_up_a_slope_leaves_the_hips_above_it() {
    let text =
        "parameters.spot = [0, 0, 4]\nstate.own = { clip = 'jump', warp = { to = 'spot', from = 0.8, until = 1.2 } }";
    let (mut hero, slope) = (acting(&graph(text).unwrap()), Profile::new(vec![[-10.0, -3.0], [10.0, 3.0]]).unwrap());
    for _ in 0..120 {
        hero.update(TICK_S, &slope);
        let hips = in_world(&hero.animator, Bone::Hips);
        assert!(hips.y - 0.3 * hips.z > 0.3 * hero.animator.rig().leg_length_m(), "{hips:?}");
    }
}

#[test]
fn no_foot_is_left_behind_by_a_hitch_or_a_teleport() {
    let furthest_m = |animator: &Animator| {
        [Bone::LeftToes, Bone::RightToes]
            .map(|bone| horizontal(animator.posture().position(bone)).norm())
            .into_iter()
            .fold(0.0, f32::max)
    };
    for (moved_m, is_told) in [(1.0, false), (0.2, true)] {
        let mut animator = alone(ClipPlayer::looping(&clip("idle")));
        (0..30).for_each(|_| animator.update(TICK_S, &FLOOR));
        let before_m = furthest_m(&animator);
        if is_told {
            animator.teleport(Vec3::z() * moved_m, 0.0)
        } else {
            animator.set_place(Vec3::z() * moved_m, 0.0)
        }
        for _ in 0..10 {
            animator.update(TICK_S, &FLOOR);
            assert!((furthest_m(&animator) - before_m).abs() < 0.01);
        }
    }
    for ticks in 30..60 {
        let mut animator = alone(ClipPlayer::looping(&clip("run")));
        (0..ticks).for_each(|_| animator.update(TICK_S, &FLOOR));
        animator.update(0.5, &FLOOR);
        assert!(furthest_m(&animator) < 0.65, "{ticks}: {}", furthest_m(&animator));
    }
}

#[test]
fn a_jump_that_the_game_leads_is_the_same_over_any_level_ground() {
    let hips_m = |ground: &dyn Ground| {
        let mut animator = alone(ClipPlayer::looping(&clip("idle")));
        animator.settings.moves_itself = false;
        let height = |tick: u8| {
            let time_s = (f32::from(tick) - 20.0) / 60.0;
            animator.set_place(Vec3::y() * (time_s * (4.0 - 4.9 * time_s)).max(0.0), 0.0);
            animator.update(TICK_S, ground);
            in_world(&animator, Bone::Hips).y
        };
        Vec::from_iter((0..100).map(height))
    };
    let (level, asked) = (hips_m(&FLOOR), hips_m(&|_: Vec3| Some(FLOOR)));
    assert!(level.iter().zip(&asked).all(|(a, b)| (a - b).abs() < 0.005), "{level:?} {asked:?}");
}

#[test]
fn a_member_becomes_an_animator_and_goes_back_with_no_jump_and_may_skip_ticks() {
    let rig = std::sync::Arc::new(animator::Rig::standard());
    let mut crowds = [1, 1, 3].map(|every| {
        let mut crowd = Crowd::new(rig.clone());
        crowd.settings.every = every;
        crowd.join(ClipMix::in_step([MixTrack::looping(&clip("walk"))]), Vec3::zeros(), 0.3);
        crowd
    });
    let (mut footsteps, mut matrices) = ([0; 3], crowds[0].matrices().to_vec());
    let mut run = |crowds: &mut [Crowd], ticks| {
        for (crowd, count) in crowds.iter_mut().zip(&mut footsteps) {
            for _ in 0..ticks {
                crowd.update(TICK_S, &FLOOR);
                *count += crowd.members().iter().flat_map(|member| member.events()).count();
            }
        }
    };
    let same = |a: &[animator::Mat4], b: &[animator::Mat4]| a.iter().zip(b).all(|(a, b)| (a - b).amax() < 1e-3);
    run(&mut crowds, 50);
    let mut near = Animator::new(rig.clone());
    let id = crowds[1].members()[0].id();
    let mix = near.take_over(crowds[1].leave(id).unwrap(), "walk");
    for _ in 0..24 {
        run(&mut crowds, 1);
        near.update(TICK_S, &FLOOR);
        near.write_model_matrices(&mut matrices);
        assert!(same(&matrices, crowds[0].matrices()));
    }
    crowds[1].rejoin(near.to_member(near.skill(mix).unwrap().clone()));
    for _ in 0..25 {
        run(&mut crowds, 1);
        assert!(same(crowds[1].matrices(), crowds[0].matrices()));
    }
    let [every_tick, _, every_third] = crowds.each_ref().map(|crowd| crowd.members()[0].place().position);
    assert!(
        (every_tick - every_third).norm() < 1e-3 && footsteps[0] == footsteps[2] && footsteps[0] > 1,
        "{footsteps:?} {every_tick:?} {every_third:?}"
    );
}
