//! A library's clips, each with its own name, trim, loop and root motion.

use surefoot::{Format, Output, Source};
use surefoot_tests::*;

fn library(text: impl Into<Vec<u8>>) -> Result<Output, surefoot::Error> {
    let files = ["walk.bvh", "jump.bvh", "turn.bvh"].map(reference);
    let manifest = Source::in_memory(in_memory("library.toml", text).file, files);
    surefoot::retarget(&[manifest], &source("stout.glb"), Format::Glb)
}

fn listed() -> String {
    String::from_utf8(reference("library.toml").bytes).unwrap()
}

#[test]
fn each_clip_gets_what_the_manifest_says_of_it_however_that_is_saved() {
    let output = library(listed()).unwrap();
    let found = output.report.clips.iter().map(|clip| (&*clip.name, clip.looping, clip.speed_m_s.is_some()));
    assert_eq!(
        Vec::from_iter(found),
        [("stroll", true, true), ("take-off", false, false), ("turn right", false, false)]
    );
    assert_eq!([1, 2].map(|clip| output.motions[clip].frame_count()), [31, 85]);
    assert!(library(format!("\u{feff}{}", listed().replace('\n', "\r\n"))).unwrap().bytes == output.bytes);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        ("loop =", "lop =", "line 5: there is no key \"lop\"; did you mean \"loop\"?"),
        ("take-off", "Stroll", "the clip of line 3 is called \"Stroll\" already"),
        ("jump.bvh", "leap.bvh", "line 9: "),
        ("start = 0.5", "start = 0.5\nend = 0.1", "line 17: `end` comes before `start`"),
    ];
    for (right, wrong, expected) in cases {
        let message = library(listed().replace(right, wrong)).unwrap_err().to_string();
        assert!(message.starts_with("library.toml: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_clip_takes_any_option_of_the_job_by_its_name() {
    let listed =
        library("[[clip]]\nfile = 'walk.bvh'\nfeet = 'Off'\nfps = 15\nroot-parts = ['travel']\nlook_at = [0, 1, 2]");
    let json = r#"{"feet": "off", "fps": "15", "rootParts": "travel", "look-at": "0,1,2"}"#;
    let given =
        put_on(&source("stout.glb"), source("walk.bvh"), |options| *options = serde_json::from_str(json).unwrap());
    assert!(listed.unwrap().bytes == given.bytes && given.report.clips[0].fps == 15.0);
    let message = library("[[clip]]\nfile = 'walk.bvh'\nfeet = 'clen'").unwrap_err().to_string();
    assert!(message.contains("line 3: expected feet to be one of \"clean\""), "{message}");
}
