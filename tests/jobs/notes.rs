//! The report is true of the result, and says what was guessed or changed much.

use std::collections::BTreeSet;
use std::path::Path;

use anim_math::{Vec3, filter, horizontal, rotation};
use muscle_space::Bone;
use surefoot::{File, Format, Output, Source};
use surefoot_tests::*;

fn on_slim(motion: Source) -> Output {
    put_on(&source("slim.glb"), motion, |_| {})
}

fn with_labels(mut motion: Source, rows: &str) -> Source {
    motion.contacts = Some(File { path: "labels.csv".into(), bytes: format!("joint,start_s,end_s\n{rows}").into() });
    motion
}

#[test]
fn sound_motions_get_no_note() {
    for clip in CLIPS {
        assert_eq!(put_on(&source("stout.glb"), sliding(clip, 1.2), |_| {}).report.notes, [], "{clip}");
    }
}

#[test]
fn a_noisy_walk_with_few_contacts_is_told_of_with_the_speed_that_its_toes_really_have() {
    let mut noisy = changed("walk", |frame, pose| {
        for (joint, local) in pose.iter_mut().enumerate() {
            let noise =
                Vec3::from_fn(|axis, _| (((frame * 97 + joint * 31 + axis * 7) as f32).sin() * 437.585).fract());
            local.rotation *= rotation::about(noise.normalize(), 0.09 * noise.norm());
        }
    });
    noisy.options.steady = surefoot::When::Never;
    let result = on_slim(noisy);
    assert!(codes(&result).contains(&"few-contacts"), "{:?}", result.report);

    let played = Played::of(&result.bytes);
    let [left, right] = [Bone::LeftToes, Bone::RightToes].map(|bone| played.track(bone));
    let speed = |toes: &[Vec3], frame: usize| 3000.0 * horizontal(toes[frame] - toes[frame - 1]).norm();
    let measured = filter::median((1..left.len()).map(|frame| speed(&left, frame).min(speed(&right, frame)))).unwrap();
    let reported = result.report.clips[0].feet.as_ref().unwrap().after.slower_toe_cm_s * played.rig.size();
    assert!(measured > 30.0 && (reported / measured - 1.0).abs() < 0.1, "{reported} for {measured}");
}

#[test]
fn labels_that_drag_the_body_get_a_note_and_labels_in_frames_an_error() {
    let held_throughout = with_labels(source("walk.bvh"), "LeftToes,0,2.2");
    let held_throughout = held_throughout.with(|options| options.source_kind = Some(surefoot::SourceKind::Captured));
    let dragged = put_on(&source("slim.glb"), held_throughout, |settings| settings.end = Some(surefoot::Seconds(2.0)));
    assert!(codes(&dragged).contains(&"moved-far"));
    let in_frames = with_labels(source("walk.bvh"), "LeftToes,0,13\nRightToes,13,30");
    let error = surefoot::retarget(&[in_frames], &source("slim.glb"), Format::Glb).unwrap_err();
    assert!(error.to_string().starts_with("labels.csv: line 2") && error.to_string().contains("frames"), "{error}");
}

#[test]
fn a_loop_of_what_does_not_repeat_gets_a_note() {
    let looped = |motion, end_s| {
        put_on(&source("slim.glb"), motion, |settings| (settings.find_loop, settings.end) = (true, end_s))
    };
    assert_eq!(codes(&looped(source("turn.bvh"), Some(surefoot::Seconds(3.0)))), ["poor-loop"]);
    assert!(codes(&looped(source("jump.bvh"), Some(surefoot::Seconds(1.0)))).contains(&"poor-loop"));
    assert_eq!(codes(&looped(source("walk.bvh"), Some(surefoot::Seconds(2.0)))), [""; 0]);
}

#[test]
fn nan_in_a_small_joint_is_read_as_zero_with_a_note_and_in_the_hips_is_refused() {
    let text = String::from_utf8(reference("walk.bvh").bytes).unwrap();
    let (head, rows) = text.split_at(text.find("Frame Time").unwrap());
    let with = |column: fn(usize) -> usize, word: &str| {
        let row = |row: &str| {
            let mut values: Vec<&str> = row.split_whitespace().collect();
            let count = values.len();
            if count > 3 {
                values[column(count)] = word;
            }
            values.join(" ") + "\n"
        };
        in_memory("walk.bvh", head.to_owned() + &rows.lines().map(row).collect::<String>())
    };
    let [gaps, zeros] = ["nan", "0"].map(|word| on_slim(with(|count| count - 1, word)));
    assert!(codes(&gaps) == ["not-a-number"] && gaps.bytes == zeros.bytes);
    assert!(surefoot::read_scene(&with(|_| 4, "nan")).unwrap_err().to_string().contains("nan"));
}

#[test]
fn the_manual_lists_exactly_the_codes_that_notes_have() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let found = BTreeSet::from_iter(surefoot::NoteCode::ALL.iter().map(|code| code.name().to_owned()));
    let page = std::fs::read_to_string(workspace.join("docs/guides/troubleshooting.md")).unwrap();
    let code_of = |line: &str| Some(line.split('|').nth(2)?.trim().strip_prefix('`')?.strip_suffix('`')?.to_owned());
    assert_eq!(page.lines().filter_map(code_of).collect::<BTreeSet<_>>(), found);
}

#[test]
fn a_note_has_its_clip_and_its_time_and_each_remedy_is_an_option() {
    let mut unreachable = with_labels(source("clap.bvh"), "");
    unreachable.contacts.as_mut().unwrap().bytes = "joint,start_s,end_s,rests_on\nLeftHand,1.7,2.0,RightKnee\n".into();
    let notes = put_on(&source("stout.glb"), unreachable, |_| {}).report.notes;
    let note = notes.iter().find(|note| note.code == surefoot::NoteCode::TouchGivenUp).unwrap();
    assert_eq!((note.file.as_deref(), note.clip.as_deref()), (Some(Path::new("clap.bvh")), Some("clap")));
    assert!((note.time_s.unwrap() - 1.7).abs() < 1e-3 && note.to_string().contains("; --contacts corrects"));

    for remedy in surefoot::NoteCode::ALL.iter().flat_map(|code| code.remedies()) {
        let value =
            remedy.value.map_or(serde_json::Value::Null, |word| if word == "true" { true.into() } else { word.into() });
        let is_a_file = ["contacts", "source_rig"].contains(&remedy.option);
        assert!(is_a_file || surefoot::JobOptions::default().set(remedy.option, &value).is_ok(), "{remedy:?}");
    }
}

#[test]
fn a_watcher_hears_of_each_stage_and_can_cancel() {
    use std::ops::ControlFlow;
    let (sender, stages) = std::sync::mpsc::channel();
    let mut walk = source("walk.bvh");
    walk.watcher = Some(surefoot::Watcher::new(move |progress| {
        sender.send(progress.stage).unwrap();
        if progress.stage == surefoot::Stage::Play { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }));
    let error = surefoot::retarget(&[walk], &source("slim.glb"), Format::Glb).unwrap_err();
    assert!(matches!(*error.cause, surefoot::Cause::Cancelled));
    assert_eq!(Vec::from_iter(stages), [surefoot::Stage::Prepare, surefoot::Stage::Bake, surefoot::Stage::Play]);
}
