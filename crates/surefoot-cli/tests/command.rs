//! The command, as a user calls it.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds the demo's files.
struct Desk(TempDir);

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let said = desk.ok("demo -o .");
        assert!(said.contains("Now they slide 0.") && said.contains("\n\nWatch it"), "{said}");
        desk
    }

    fn run(&self, words: &str) -> Outcome {
        let done = Command::new(env!("CARGO_BIN_EXE_surefoot"))
            .args(words.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: done.status.code().unwrap(), out, err }
    }

    fn ok(&self, words: &str) -> String {
        let outcome = self.run(words);
        assert_eq!(outcome.status, 0, "{words}: {}", outcome.err);
        outcome.out
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{words} --json"))).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn each_command_feeds_the_next() {
    let desk = Desk::new();
    desk.ok("contacts walk.bvh -o labels.csv --plot");
    desk.ok("rig walk.bvh -o walk.toml");
    desk.ok("clean walk.bvh --contacts labels.csv --source-rig walk.toml --method lock -o clean.gltf");
    desk.ok("bake clean.gltf --contacts labels.csv -o clips/walk.muscle");
    desk.ok("bake clips/walk.muscle -o walk.anim");
    let report = desk.json("retarget clips/walk.muscle walk.anim --to stout.glb --fps 60 -o OUT.GLB");
    assert_eq!([&report["clips"][0]["frames"], &report["clips"][1]["frames"]], [133, 133]);
    assert!(report["clips"][0]["feet"]["after"]["slide_cm_s"].as_f64().unwrap() < 0.2);
    assert_eq!(desk.json("rig OUT.GLB")["bones"]["LeftUpperLeg"], "LeftUpperLeg");
    assert!(desk.ok("inspect clips/walk.muscle").contains("kB/s loaded"));
    assert!(desk.text("labels.svg").contains("Left toe speed"));
}

#[test]
fn a_file_with_several_animations_asks_which_where_only_one_fits() {
    let desk = Desk::new();
    desk.write("stroll.bvh", desk.read("walk.bvh"));
    desk.ok("retarget walk.bvh stroll.bvh --to stout.glb -o both.glb");
    assert!(desk.run("bake both.glb -o x.muscle").err.contains("choose with --animation among \"walk\", \"stroll\""));
    assert_eq!(desk.json("bake both.glb --animation stroll -o x.muscle")["clips"][0]["name"], "stroll");
}

#[test]
fn bad_input_gets_status_1_with_its_file_and_cause_and_leaves_the_old_output() {
    let desk = Desk::new();
    desk.write("cut.bvh", &desk.read("walk.bvh")[..9000]);
    desk.write("cut.glb", &desk.read("stout.glb")[..9000]);
    desk.write("page.bvh", "<!DOCTYPE html>");
    desk.write(
        "stick.bvh",
        "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 1\n0\n",
    );
    desk.write("labels.csv", "joint,start_s,end_s\nLeftToes,0,soon\n");
    desk.write("out.glb", "earlier");
    let cases = [
        ("gone.bvh --to stout.glb", "gone.bvh: can't be read"),
        ("cut.bvh --to stout.glb", "channel values"),
        ("walk.bvh --to cut.glb", "cut.glb: byte "),
        ("page.bvh --to stout.glb", "page.bvh: is a web page"),
        ("walk.bvh --to stick.bvh", "stick.bvh: the skeleton is not a humanoid"),
        ("stout.glb --to walk.bvh", "stout.glb: has no motion"),
        ("walk.bvh --to walk.muscle", "walk.muscle: is a muscle clip"),
        ("walk.bvh --to stout.glb --contacts labels.csv", "labels.csv: line 2: end_s is \"soon\""),
    ];
    for (words, message) in cases {
        let outcome = desk.run(&format!("retarget {words} -o out.glb"));
        assert!(
            outcome.status == 1 && outcome.err.contains(message) && outcome.out.is_empty(),
            "{words}: {}",
            outcome.err
        );
    }
    assert_eq!(desk.text("out.glb"), "earlier");
}

#[test]
fn a_take_is_performed_and_its_clips_are_not_overwritten() {
    let desk = Desk::new();
    desk.write("take.toml", "duration = 1\n[[track]]\n[[track.trigger]]\nat = 0\nclip = 'walk.bvh'\n");
    assert_eq!(desk.json("perform take.toml --to stout.glb -o take.glb")["clips"][0]["frames"], 31);
    assert!(desk.run("perform take.toml --to stout.glb -o walk.bvh").err.contains("is also an input"));
}

#[test]
fn what_cannot_be_done_is_not_passed_over_in_silence() {
    let desk = Desk::new();
    desk.ok("bake walk.bvh --no-goals -o bare.muscle");
    assert!(
        desk.run("retarget bare.muscle --to stout.glb --feet goals -o x.glb").err.contains("is a clip without goals")
    );
    assert!(desk.run("retarget walk.bvh --to stout.glb -o x.vrm").err.contains("stout.glb: is no VRM"));
    assert_eq!(desk.json("retarget walk.bvh walk.muscle --to stout.glb -o x.glb")["clips"][1]["name"], "walk_2");
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::new();
    let before = desk.read("stout.glb");
    for output in ["./stout.glb", "new/../stout.glb", "a/b/../../stout.glb"] {
        assert_eq!(desk.run(&format!("retarget walk.bvh --to stout.glb -o {output}")).status, 1, "{output}");
    }
    assert!(desk.read("stout.glb") == before);
}

#[test]
fn text_is_never_written_over_a_model_or_a_motion() {
    let desk = Desk::new();
    desk.write("model.dat", desk.read("stout.glb"));
    for (command, name) in [("rig", "stout.glb"), ("contacts", "walk.muscle"), ("contacts", "model.dat")] {
        let before = desk.read(name);
        assert_ne!(desk.run(&format!("{command} walk.bvh -o {name}")).status, 0);
        assert!(desk.read(name) == before, "{name}");
    }
}

#[test]
fn strict_turns_a_note_into_status_1_unless_its_code_is_allowed() {
    let desk = Desk::new();
    desk.write("miscounted.bvh", desk.text("walk.bvh").replace("Frames: ", "Frames: 1"));
    for job in ["retarget miscounted.bvh --to stout.glb -o x.glb", "rig miscounted.bvh", "inspect miscounted.bvh"] {
        assert_eq!(desk.json(job)["note_codes"], serde_json::json!(["frame-count"]), "{job}");
        assert_eq!(desk.run(&format!("{job} --strict")).status, 1, "{job}");
        desk.ok(&format!("{job} --strict --allow frame-count"));
    }
    desk.ok("retarget walk.bvh --to stout.glb -o x.glb --strict");
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_no_hidden_file_behind() {
    let desk = Desk::new();
    let names = || fs::read_dir(desk.0.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    command.args("convert walk.bvh --fps 1000 -o big.bvh".split(' ')).current_dir(desk.0.path());
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    // The signal is sent as soon as the hidden file shows, or else just too late.
    while child.try_wait().unwrap().is_none() {
        if names().any(|name| name.starts_with('.')) {
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
            child.wait().unwrap();
        }
    }
    assert!(names().all(|name| !name.starts_with('.')));
    desk.ok("inspect big.bvh");
}

#[test]
fn a_wrong_call_gets_status_2() {
    let desk = Desk::new();
    let calls = [
        "retarget walk.bvh",
        "retarget walk.bvh --to stout.glb -o x.obj",
        "bake walk.bvh -o x.muscle --tolerance-mm nan",
        "dance",
    ];
    assert_eq!(calls.map(|words| desk.run(words).status), [2; 4]);
}

#[test]
fn names_stay_text_in_every_output() {
    let desk = Desk::new();
    desk.write("b&amp;.bvh", desk.text("walk.bvh").replace("JOINT Neck", "JOINT \x1b[2J\"\\=#"));
    assert!(!desk.ok("rig b&amp;.bvh -o rig.toml").contains('\x1b'));
    assert_eq!(desk.json("rig b&amp;.bvh --source-rig rig.toml")["bones"]["Neck"], "\x1b[2J\"\\=#");
    desk.ok("contacts b&amp;.bvh -o labels.csv --plot plot.svg");
    assert!(desk.text("plot.svg").contains(">b&amp;amp;<"));
}

#[test]
fn a_folder_becomes_one_library_and_a_bad_file_stops_nothing() {
    let desk = Desk::new();
    fs::create_dir_all(desk.0.path().join("takes/more")).unwrap();
    for name in ["takes/B.BVH", "takes/a.bvh", "takes/more/a.bvh", "takes/.hidden.bvh", "takes/notes.txt"] {
        desk.write(name, desk.read("walk.bvh"));
    }
    desk.write("takes/bad.fbx", "<html>");
    desk.write("takes/hero.glb", desk.read("stout.glb"));
    // The second run finds the first one's result in the folder.
    for _ in 0..2 {
        let outcome =
            desk.run("retarget takes --to takes/hero.glb --loop --root-motion in-place --reduce -o takes/all.glb");
        assert!(
            outcome.status == 1
                && outcome.err.contains("bad.fbx: is a web page")
                && outcome.err.contains("1 of 4 files failed"),
            "{}",
            outcome.err
        );
        assert!(outcome.out.contains("move the character at 0.") && outcome.out.contains("nothing strays"));
    }
    let names = desk.json("inspect takes/all.glb")["clips"]
        .as_array()
        .unwrap()
        .iter()
        .map(|clip| clip["name"].clone())
        .collect::<Vec<_>>();
    assert_eq!(names, ["B", "a", "a_2"]);
    let summary: Value =
        serde_json::from_str(&desk.run("bake takes/bad.fbx takes/all.glb -o clips --json").out).unwrap();
    assert_eq!(
        (summary["written"].as_array().unwrap().len(), &summary["failures"][0]["file"]),
        (3, &"takes/bad.fbx".into())
    );
    assert!(desk.ok("inspect clips/a_2.muscle").contains("a loop"));
}

#[test]
fn an_animations_name_never_leaves_the_output_folder() {
    let desk = Desk::new();
    desk.ok("retarget walk.bvh walk.muscle --to stout.glb -o both.gltf");
    desk.write("both.gltf", desk.text("both.gltf").replace("\"walk_2\"", "\"../escaped\""));
    desk.ok("retarget both.gltf --to stout.glb --format bvh -o out/");
    let mut names: Vec<_> =
        fs::read_dir(desk.0.path().join("out")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["_escaped.bvh", "walk.bvh"]);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_half_way_leaves_the_earlier_output_whole() {
    let desk = Desk::new();
    desk.write("out.glb", "earlier");
    // Past the size limit a write fails as on a full disk, or else the signal ends the run as an interruption does.
    for signal in ["trap '' XFSZ;", ""] {
        let script =
            format!("{signal} ulimit -c 0; ulimit -f 20; exec \"$0\" retarget walk.bvh --to stout.glb -o out.glb");
        let done = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_surefoot")])
            .current_dir(desk.0.path())
            .output()
            .unwrap();
        assert!(!done.status.success() && desk.text("out.glb") == "earlier");
        assert!(signal.is_empty() || String::from_utf8_lossy(&done.stderr).contains("out.glb: can't be written"));
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let desk = Desk::new();
    fs::File::create(desk.0.path().join("huge.bvh")).unwrap().set_len(4_000_000_001).unwrap();
    assert!(desk.run("inspect huge.bvh").err.contains("is over 4 GB"));
}

#[test]
fn completions_know_the_options() {
    assert!(Desk::new().ok("completions bash").contains("--root-motion"));
}

#[test]
fn pages_are_written_by_demo_view_and_retarget() {
    let desk = Desk::new();
    desk.ok("view walk.bvh walk.muscle stout.glb -o all.html");
    desk.ok("retarget walk.bvh --to stout.glb --loop -o x.glb --report x.html");
    for (page, clips) in [("demo.html", 1), ("all.html", 3), ("x.html", 1)] {
        assert_eq!(desk.text(page).matches("\"report\":").count(), clips, "{page}");
    }
}

#[test]
fn a_page_shows_a_take_and_all_of_a_folder_with_what_failed() {
    let desk = Desk::new();
    desk.write("take.toml", "duration = 1\n[[track]]\n[[track.trigger]]\nat = 0\nclip = 'walk.bvh'");
    desk.ok("perform take.toml --to stout.glb -o take.glb --report take.html");
    assert!(desk.text("take.html").contains(r#""title":"take""#));

    fs::create_dir(desk.0.path().join("private")).unwrap();
    desk.write("private/torn.bvh", "HIERARCHY");
    desk.write("private/avatar.vrm", desk.read("stout.glb"));
    assert_eq!(desk.run("view private -o all.html").status, 1);
    let page = desk.text("all.html");
    assert!(!page.contains("private"));
    assert!(page.contains(r#""title":"avatar""#) && page.contains(r#""failures":["torn.bvh: "#));
}

#[test]
#[cfg(unix)]
fn without_an_output_the_page_goes_to_the_browser() {
    let desk = Desk::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    command.args(["view", "walk.bvh"]).current_dir(desk.0.path()).env("TMPDIR", desk.0.path());
    let done = command.env("BROWSER", "no such browser").output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(done.status.success() && err.contains("open the page yourself"), "{err}");
    assert!(fs::read_to_string(out.trim().strip_prefix("wrote ").unwrap()).unwrap().starts_with("<!doctype html>"));
}

#[test]
fn in_a_folder_only_a_result_of_the_same_source_is_replaced_unasked() {
    let desk = Desk::new();
    fs::create_dir(desk.0.path().join("other")).unwrap();
    desk.write("other/walk.bvh", desk.read("walk.bvh"));
    let formats = ["glb", "bvh", "fbx"].map(|format| format!("retarget --to stout.glb --format {format}"));
    for job in formats.iter().map(String::as_str).chain(["bake", "bake --format anim"]) {
        desk.ok(&format!("{job} walk.bvh -o out/"));
        desk.ok(&format!("{job} walk.bvh --mirror -o out/"));
        let refused = desk.run(&format!("{job} other/walk.bvh -o out/"));
        assert!(refused.status == 1 && refused.err.contains("--replace"), "{job}: {}", refused.err);
        desk.ok(&format!("{job} other/walk.bvh --replace -o out/"));
    }
    assert!(
        desk.ok("inspect out/walk.bvh").contains("at 30 fps") && desk.ok("inspect out/walk.fbx").contains("at 30 fps")
    );
}

#[test]
fn no_job_replaces_a_file_of_another_kind_or_a_motion_of_its_own_folder() {
    let desk = Desk::new();
    let manifest = "[[clip]]\nfile = 'walk.bvh'\n";
    desk.write("library.toml", manifest);
    assert_eq!(desk.run("rig stout.glb -o library.toml").status, 1);
    assert_eq!(desk.text("library.toml"), manifest);

    let walk = desk.read("walk.bvh");
    assert!(desk.run("retarget . --to stout.glb -o walk.bvh").err.contains("is also an input"));
    assert!(desk.read("walk.bvh") == walk);
}

#[test]
fn a_clip_that_fails_is_named_and_stops_no_other() {
    let desk = Desk::new();
    desk.write("library.toml", "[[clip]]\nfile = 'walk.bvh'\nname = 'late'\nstart = 9\n[[clip]]\nfile = 'walk.bvh'\n");
    let outcome = desk.run("retarget library.toml --to stout.glb -o library.glb");
    assert!(outcome.status == 1 && outcome.err.contains("\"late\" is left out"), "{}", outcome.err);
    assert_eq!(desk.json("inspect library.glb")["clips"][0]["name"], "walk");
}
