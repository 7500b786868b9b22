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
        assert_eq!(put_on(&source("stout.glb"), sliding(clip, 1.2), |_| {}).report.notes, [""; 0], "{clip}");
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
    noisy.mending.steady = surefoot::When::Never;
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
    let dragged = put_on(&source("slim.glb"), held_throughout, |settings| settings.edits.end_s = Some(2.0));
    assert!(codes(&dragged).contains(&"moved-far"));
    let in_frames = with_labels(source("walk.bvh"), "LeftToes,0,13\nRightToes,13,30");
    let error = surefoot::retarget(&[in_frames], &source("slim.glb"), Format::Glb, &Default::default()).unwrap_err();
    assert!(error.to_string().starts_with("labels.csv: line 2") && error.to_string().contains("frames"), "{error}");
}

#[test]
fn a_loop_of_what_does_not_repeat_gets_a_note() {
    let looped = |motion, end_s| {
        put_on(&source("slim.glb"), motion, |settings| (settings.edits.find_loop, settings.edits.end_s) = (true, end_s))
    };
    assert_eq!(codes(&looped(source("turn.bvh"), Some(3.0))), ["poor-loop"]);
    assert!(codes(&looped(source("jump.bvh"), Some(1.0))).contains(&"poor-loop"));
    assert_eq!(codes(&looped(source("walk.bvh"), Some(2.0))), [""; 0]);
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

/// The first argument of each call that makes a note, in the files under `folder`.
fn codes_in(folder: &Path, found: &mut BTreeSet<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            codes_in(&path, found);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text: String = std::fs::read_to_string(path).unwrap().split_whitespace().collect();
            let calls = ["note(\"", ".add(\""].into_iter().flat_map(|call| text.split(call).skip(1));
            let words = calls.filter_map(|rest| rest.split_once("\",")).map(|(code, _)| code.to_owned());
            found.extend(words.filter(|word| word.starts_with(char::is_lowercase)));
        }
    }
}

#[test]
fn the_manual_lists_exactly_the_codes_that_notes_have() {
    let (workspace, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), BTreeSet::new());
    for member in std::fs::read_dir(workspace.join("crates")).unwrap() {
        codes_in(&member.unwrap().path().join("src"), &mut found);
    }
    let page = std::fs::read_to_string(workspace.join("docs/notes.md")).unwrap();
    let listed =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |")).map(|(code, _)| code.to_owned());
    assert_eq!(listed.collect::<BTreeSet<_>>(), found);
    let by_symptom = std::fs::read_to_string(workspace.join("docs/troubleshooting.md")).unwrap();
    assert_eq!(found.iter().find(|code| !by_symptom.contains(&format!("`{code}`"))), None);
}
