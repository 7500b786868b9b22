//! Takes, from their text to the motion.

use muscle_space::Bone;
use surefoot::{File, Format};
use surefoot_tests::*;

fn perform(text: impl Into<Vec<u8>>) -> Result<Vec<u8>, surefoot::Error> {
    let take = File { path: concat!(env!("CARGO_MANIFEST_DIR"), "/reference/take.toml").into(), bytes: text.into() };
    Ok(surefoot::perform(
        &surefoot::Source::new(take),
        &surefoot::Character::open(&source("stout.glb")).unwrap(),
        Format::Glb,
        false,
    )?
    .output
    .bytes)
}

fn stroll() -> String {
    String::from_utf8(reference("stroll.toml").bytes).unwrap()
}

#[test]
fn the_same_take_gives_the_same_bytes_however_it_is_saved() {
    let saved = format!(
        "\u{feff}{}",
        stroll().replace('\n', "\r\n").replace("fade_in", "Fade-In").replace("upper-body", "Upper Body")
    );
    assert!(perform(saved).unwrap() == perform(stroll()).unwrap());
}

#[test]
fn a_take_is_continuous_and_alike_at_any_rate() {
    let [slow, fast] =
        [60, 240].map(|fps| Played::of(&perform(stroll().replace("fps = 60", &format!("fps = {fps}"))).unwrap()));
    assert!((slow.track(Bone::Hips)[420] - fast.track(Bone::Hips)[1680]).norm() < 0.03);
    for bone in [Bone::RightHand, Bone::LeftFoot, Bone::RightLowerLeg] {
        let longest =
            |played: &Played| played.track(bone).windows(2).map(|pair| (pair[1] - pair[0]).norm()).fold(0.0, f32::max);
        assert!(longest(&fast) < 0.45 * longest(&slow), "{bone}");
    }
}

#[test]
fn a_mask_keeps_a_track_off_the_legs() {
    let without_wave = stroll().split("[[track]]\nname = \"wave\"").next().unwrap().to_owned();
    let [waving, plain] = [stroll(), without_wave].map(|text| Played::of(&perform(text).unwrap()));
    assert!(waving.track(Bone::RightHand)[120].y > plain.track(Bone::RightHand)[120].y + 0.4);
    assert!(waving.track(Bone::LeftFoot).iter().zip(plain.track(Bone::LeftFoot)).all(|(a, b)| (a - b).norm() < 1e-4));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        ("fade_in = 0.3", "fadein = 0.3", "line 34: there is no key \"fadein\"; did you mean \"fade_in\"?"),
        ("run.bvh", "jog.bvh", "line 15: "),
        ("at = 2.2", "at = -2.2", "line 14: at is a time, and can't be negative"),
        ("until = 2.5", "until = 0.5", "line 31: `until` must be later"),
        ("upper-body", "uper-body", "line 27: there is no mask \"uper-body\"; did you mean \"upper-body\"?"),
        ("duration = 7.0", "duration = 7e9", "line 3: the take would have more"),
    ];
    for (right, wrong, expected) in cases {
        let message = perform(stroll().replace(right, wrong)).unwrap_err().to_string();
        assert!(message.contains(&format!("take.toml: {expected}")), "{message}");
    }
}

#[test]
fn a_trigger_that_can_show_nothing_is_named_in_a_note() {
    for trigger in ["at = 3", "at = 0\nstart = 60"] {
        let text = format!("duration = 1\n[[track]]\n[[track.trigger]]\nclip = 'walk.bvh'\n{trigger}");
        let take = surefoot::Source::in_memory(in_memory("take.toml", text).file, [reference("walk.bvh")]);
        let output =
            surefoot::perform(&take, &surefoot::Character::open(&source("stout.glb")).unwrap(), Format::Glb, false)
                .unwrap()
                .output;
        assert!(codes(&output) == ["trigger-idle"] && output.report.notes[0].to_string().contains("\"walk.bvh\""));
    }
}

#[test]
fn a_character_stops_at_a_step_that_is_too_high() {
    let text = "duration = 5\n[ground]\nprofile = [[2, 0], [2, 0.6]]\n[[track]]\n[[track.trigger]]\nat = 0\nclip = 'walk.bvh'\nloop = true";
    let hips = Played::of(&perform(text).unwrap()).track(Bone::Hips);
    assert!((1.4..2.0).contains(&hips[hips.len() - 1].z));
}
