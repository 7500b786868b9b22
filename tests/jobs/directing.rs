//! Seats, pins and art direction.

use anim_math::{Vec3, rotation};
use muscle_space::Bone;
use serde_json::{Value, json};
use surefoot::animator::{Animator, Clip, ClipPlayer, Surface};
use surefoot::{Character, File, Output, Source};
use surefoot_tests::{Played, changed, codes, in_memory, put_on, reference, source};

fn under(motion: Source, options: Value) -> Output {
    put_on(&source("slim.glb"), motion, |own| *own = own.with(options.as_object().unwrap()).unwrap())
}

fn host() -> Source {
    Source::new(surefoot::samples::handshake()[0].clone())
}

fn walk(options: Value) -> Played {
    let result = under(source("walk.bvh"), options.clone());
    let slide_cm_s = result.report.clips[0].feet.as_ref().unwrap().after.slide_cm_s;
    assert!(slide_cm_s < 0.5, "{options}: {slide_cm_s}");
    Played::of(&result.bytes)
}

fn mean(played: &Played, from: Bone, to: Bone) -> Vec3 {
    played.track(to).iter().zip(played.track(from)).map(|(to, from)| to - from).sum::<Vec3>()
        / played.postures.len() as f32
}

#[test]
fn each_plain_setting_goes_the_way_of_its_name_and_the_feet_hold() {
    use Bone::*;
    let plain = walk(json!({}));
    let cases = [
        ("arms_out=15", RightLowerArm, LeftLowerArm, Vec3::x()),
        ("arms_forward=20", Hips, RightLowerArm, Vec3::z()),
        ("elbows_bent=40", LeftLowerArm, LeftHand, Vec3::y()),
        ("shoulders_up=20", Hips, LeftUpperArm, Vec3::y()),
        ("chin_up=40", Head, Neck, Vec3::z()),
        ("lean_forward=10", Hips, Head, Vec3::z()),
        ("toes_out=20", LeftFoot, LeftToes, Vec3::x()),
        ("hip_height=-0.05", Hips, LeftFoot, Vec3::y()),
        ("stance_width=0.1", RightFoot, LeftFoot, Vec3::x()),
    ];
    for (setting, from, to, way) in cases {
        let change = mean(&walk(json!({"direction": setting})), from, to) - mean(&plain, from, to);
        assert!(change.dot(&way) > 0.015, "{setting}: {change}");
    }
}

#[test]
fn a_stride_scales_the_travel_and_a_gain_the_swing() {
    let figures = |played: Played| {
        let (hips, hand) = (played.track(Bone::Hips), played.track(Bone::LeftHand));
        let swing = hand.iter().zip(&hips).map(|(hand, hips)| hand.z - hips.z);
        [hips[hips.len() - 1].z - hips[0].z, swing.clone().fold(f32::MIN, f32::max) - swing.fold(f32::MAX, f32::min)]
    };
    let [plain, directed] = [json!({}), json!({"direction": {"stride": 1.2, "arms_gain": 0.5}})].map(walk).map(figures);
    assert!((directed[0] / plain[0] - 1.2).abs() < 0.02 && directed[1] / plain[1] < 0.7, "{plain:?} {directed:?}");
}

#[test]
fn a_rig_files_direction_is_the_options_and_plays_at_run_time() {
    let mut slim = source("slim.glb");
    slim.rig = Some(File { path: "slim.toml".into(), bytes: "[direction]\narms_out = 20\nstride = 1.2".into() });
    let by_file = Played::of(&put_on(&slim, source("walk.bvh"), |_| {}).bytes);
    assert!(by_file.furthest_from(&walk(json!({"direction": "arms_out=20,stride=1.2"}))) < 1e-5);

    let clip = Clip::from_bytes(include_bytes!("../golden/v1_walk.muscle")).unwrap();
    let [plain, directed] = [source("slim.glb"), slim].map(|character| {
        let mut animator = Animator::new(Character::open(&character).unwrap().rig().clone());
        animator.add_skill(animator.base_layer(), "walk", ClipPlayer::looping(&clip), Default::default());
        animator.play("walk").unwrap();
        (0..120).for_each(|_| animator.update(1.0 / 60.0, &Surface::level(0.0)));
        (animator.place().position.z, animator.posture().position(Bone::LeftHand).x)
    });
    assert!((directed.0 / plain.0 - 1.2).abs() < 0.02 && directed.1 > plain.1 + 0.1, "{plain:?} {directed:?}");
}

#[test]
fn speed_and_a_hold_change_the_time_and_not_the_poses() {
    let [plain, paced] =
        [json!({}), json!({"speed": 2, "hold": 1})].map(|own| Played::of(&under(source("wave.bvh"), own).bytes));
    assert!((paced.motion.duration_s() - plain.motion.duration_s() / 2.0 - 1.0).abs() < 0.02);
    let [plain, paced] = [plain, paced].map(|own| own.track(Bone::RightHand));
    assert!(paced[paced.len() - 25..].iter().all(|hand| (hand - plain[plain.len() - 1]).norm() < 0.01));
}

/// The first pose of the wave, with both thighs level and the shins upright.
fn sitting() -> Source {
    let Played { rig, .. } = Played::of(&reference("wave.bvh").bytes);
    changed("wave", |_, pose| {
        pose[0].translation.y *= 0.56;
        for side in anim_math::Side::BOTH {
            for (bone, angle) in Bone::leg(side).into_iter().zip([-1.5, 1.5, 0.0]) {
                pose[rig.bones()[bone].unwrap()].rotation = rotation::about(Vec3::x(), angle);
            }
        }
    })
}

#[test]
fn a_seat_has_its_height_and_feet_hang_from_a_high_one() {
    let own_m = under(sitting(), json!({})).report.clips[0].seat_height_m.unwrap();
    let [(low, low_toes), (high, high_toes)] = [own_m - 0.1, own_m + 0.3].map(|height_m| {
        let result = under(sitting(), json!({"seat_height": height_m}));
        assert!((result.report.clips[0].seat_height_m.unwrap() - height_m).abs() < 0.01);
        let played = Played::of(&result.bytes);
        (played.track(Bone::Hips)[10].y, played.track(Bone::LeftToes)[10].y)
    });
    assert!(
        (high - low - 0.4).abs() < 0.03 && low_toes < 0.05 && high_toes > 0.15,
        "{low} {high} {low_toes} {high_toes}"
    );
}

#[test]
fn a_seat_in_centimetres_is_refused() {
    let motion = sitting().with(|own| *own = own.with(json!({"seat_height": 45}).as_object().unwrap()).unwrap());
    let error = surefoot::retarget(&[motion], &source("slim.glb"), surefoot::Format::Glb).unwrap_err();
    assert!(error.to_string().contains("the height is in metres"), "{error}");
}

#[test]
fn one_who_never_sits_is_left_alone() {
    let [plain, seated] = [json!({}), json!({"seat_height": 0.4})].map(|own| under(source("jump.bvh"), own));
    assert!(plain.bytes == seated.bytes && plain.report.clips[0].seat_height_m.is_none());
    assert_eq!(codes(&seated), ["option-unused"]);
}

#[test]
fn a_pin_eases_in_and_out_from_an_option_or_a_label_file() {
    let (place, plain) = (Vec3::new(0.3, 1.1, 0.35), Played::of(&under(host(), json!({})).bytes));
    let pinned = under(host(), json!({"pins": "LeftHand,0.8,1.2,0.3,1.1,0.35"}));
    let hand = Played::of(&pinned.bytes).track(Bone::LeftHand);
    // The wrist is half a hand from the palm.
    assert!(hand[24..=36].iter().all(|wrist| (wrist - place).norm() < 0.11 && (wrist - hand[30]).norm() < 0.03));
    assert!((hand[0] - plain.track(Bone::LeftHand)[0]).norm() < 0.02 && codes(&pinned).is_empty());
    assert!(hand.windows(2).all(|pair| (pair[1] - pair[0]).norm() < 0.07));

    let mut labelled = host();
    labelled.contacts = Some(in_memory("pins.csv", "joint,start_s,end_s,x,y,z\nLeftHand,0.8,1.2,0.3,1.1,0.35").file);
    assert!(under(labelled, json!({})).bytes == pinned.bytes);
}

#[test]
fn a_foot_goes_to_its_pin() {
    let pinned =
        under(host(), json!({"pins": [{"joint": "LeftFoot", "start": 0.8, "end": 1.2, "at": [0.1, 0.25, 0.4]}]}));
    let played = Played::of(&pinned.bytes);
    assert!((played.track(Bone::LeftToes)[30] - Vec3::new(0.1, 0.25, 0.4)).norm() < 0.04, "{:?}", pinned.report);
    let standing = played.track(Bone::RightToes);
    assert!(standing.iter().all(|toes| (toes - standing[0]).norm() < 0.005), "{standing:?}");
}

#[test]
fn a_pin_that_is_out_of_reach_gets_a_note_and_no_contortion() {
    let pinned = under(host(), json!({"pins": "LeftHand,0.8,1.2,3,1.2,3"}));
    assert!(codes(&pinned).contains(&"out-of-reach"));
    let hips = Played::of(&pinned.bytes).track(Bone::Hips);
    assert!((hips[30] - hips[0]).norm() < 0.15);
}
