//! Rounded figures and poses over the reference clips. Review changes with `cargo xtask snapshot`.
#![allow(clippy::unwrap_used)]

use muscle_space::Bone;
use surefoot::report::Report;
use surefoot::{CleanMethod, FeetMethod, Format, JobOptions};
use surefoot_tests::{CLIPS, Played, sliding, source};

fn footing(title: String, report: &Report) -> String {
    let feet = report.clips[0].feet.as_ref().unwrap();
    let (before, after) = (&feet.before, &feet.after);
    format!(
        "{title:<22} slide {:5.1} → {:4.1} cm/s, sink {:3.1} → {:3.1} cm\n",
        before.slide_cm_s, after.slide_cm_s, before.sink_cm, after.sink_cm
    )
}

/// Some joints in every `step`th frame, in whole centimetres.
fn poses(played: &Played, step: usize) -> String {
    let bones = [Bone::Hips, Bone::Head, Bone::LeftLowerLeg, Bone::LeftToes, Bone::RightToes, Bone::RightHand];
    let cell = |position: anim_math::Vec3| {
        // A planted toe is 2.5 cm high, where the last bit would decide the rounding.
        position.iter().map(|value| format!("{:5}", (100.0 * value - 0.07).round() as i32)).collect::<String>()
    };
    let row = |posture: &muscle_space::Posture| bones.map(|bone| cell(posture.position(bone))).join(" |") + "\n";
    bones.map(|bone| format!("{bone:>15}")).join(" |")
        + "\n"
        + &played.postures.iter().step_by(step).map(row).collect::<String>()
}

#[test]
fn feet_after_retargeting() {
    let mut text = String::new();
    for (clip, feet) in CLIPS
        .into_iter()
        .flat_map(|clip| [FeetMethod::Clean, FeetMethod::Lock, FeetMethod::Goals].map(|feet| (clip, feet)))
    {
        let mut settings = JobOptions::default();
        settings.feet = feet;
        let output = surefoot_tests::retarget_under(
            &[source(&format!("{clip}.bvh"))],
            &source("stout.glb"),
            Format::Glb,
            &settings,
        )
        .unwrap();
        text += &footing(format!("{clip}, {feet:?}"), &output.report);
    }
    insta::assert_snapshot!(text);
}

#[test]
fn feet_after_cleaning() {
    let mut text = String::new();
    for (clip, method) in CLIPS
        .into_iter()
        .flat_map(|clip| [CleanMethod::Direct, CleanMethod::Sweeps, CleanMethod::Lock].map(|method| (clip, method)))
    {
        text += &footing(format!("{clip}, {method:?}"), &surefoot_tests::cleaned(&sliding(clip, 1.2), method).report);
    }
    insta::assert_snapshot!(text);
}

#[test]
fn contacts() {
    let labels = |clip| format!("# {clip}\n{}", surefoot::contacts(&source(&format!("{clip}.bvh"))).unwrap().csv);
    insta::assert_snapshot!(CLIPS.map(labels).concat());
}

#[test]
fn poses_on_the_stout_mannequin() {
    let table = |clip| {
        let output = surefoot::retarget(&[source(&format!("{clip}.bvh"))], &source("stout.glb"), Format::Glb);
        format!("# {clip}\n{}", poses(&Played::of(&output.unwrap().bytes), 10))
    };
    insta::assert_snapshot!(CLIPS.map(table).concat());
}

#[test]
fn rig_file() {
    insta::assert_snapshot!(surefoot::rig(&source("stout.glb")).unwrap().rig_file);
}

#[test]
fn walk_to_run_to_turn_under_a_wave() {
    let take = surefoot::File::read(concat!(env!("CARGO_MANIFEST_DIR"), "/reference/stroll.toml")).unwrap();
    let performance = surefoot::perform(
        &surefoot::Source::new(take),
        &surefoot::Character::open(&source("stout.glb")).unwrap(),
        Format::Glb,
        false,
    )
    .unwrap();
    insta::assert_snapshot!(poses(&Played::of(&performance.output.bytes), 15));
}
