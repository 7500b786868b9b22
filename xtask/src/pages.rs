//! Writes pages for `pages.test.js` to drive, with where the library has each joint.

use anyhow::Result;
use serde_json::{Value, json};
use surefoot::stage::{Act, Staging};
use surefoot::{Character, File, Format, Source};

/// What a joint and a file are called in the pages. It must stay text.
const MARKUP: &str = "</script><img src=x onerror=alert(1)>";
/// Where some of the files are said to lie. No page may hold it.
const FOLDER: &str = "secret-project";
const FRAME: usize = 41;

pub(crate) fn run() -> Result<()> {
    let reference = |name: &str| File::read(crate::workspace().join("tests/reference").join(name));
    let turn = String::from_utf8(reference("turn.bvh")?.bytes)?;
    let renamed = turn.replace("JOINT Head", &format!("JOINT {MARKUP}"));
    let motion = Source::new(File { path: "<!--<script>&amp;.bvh".into(), bytes: renamed.into() });
    let target = Character::open(&Source::new(reference("stout.glb")?))?;
    let mut views = target.retarget_with_views(&motion, Format::Glb)?.1;
    let clip = surefoot::bake(&Source::new(reference("run.bvh")?), surefoot::ClipFormat::Muscle)?;
    for file in [
        File { path: "run.muscle".into(), bytes: clip.bytes },
        with_a_loss(reference("walk.bvh")?)?,
        reference("slim.glb")?,
    ] {
        views.extend(surefoot::view(&Source::new(file))?);
    }
    let pushing = Source::new(File { path: format!("/{FOLDER}/push_up.bvh").into(), ..reference("push_up.bvh")? });
    views.extend(target.retarget_with_views(&pushing, Format::Glb)?.1);
    let mut walk = Source::new(File { path: format!("{FOLDER}/walk.bvh").into(), ..reference("walk.bvh")? });
    // This gives it a note, which begins with its path.
    walk.options.steady = surefoot::When::Always;
    views.extend(surefoot::view(&walk)?);
    views.extend(on_stairs()?);
    views.extend(surefoot::view(&Source::new(painted(&reference("stout.glb")?)?))?);

    let first = Staging::of(&views[0]);
    let expected = json!({
        "markup": MARKUP,
        "folder": FOLDER,
        "frame": FRAME,
        "source": first.source.as_ref().map(joints),
        "result": joints(&first.result),
        "before": first.before.as_ref().map(joints),
        "worstFrame": views[0].report.feet.as_ref().map(|feet| feet.before.worst_frame),
        "lossFrame": views[2].report.losses.first().map(|loss| loss.frame),
    });
    let folder = crate::workspace().join("target/pages");
    let page = viewer::page(&views, &[format!("/home/{FOLDER}/torn.bvh: is empty")]);
    for (name, text) in [("page.html", page), ("expected.json", expected.to_string())] {
        surefoot::write_whole(&folder.join(name), text.as_bytes(), &Default::default())?;
    }
    crate::run(crate::node::node("pages.test.js")?.arg(folder))?;
    crate::run(crate::node::node("stage.test.js")?.args([crate::program()?, reference("stout.glb")?.path]))
}

/// The motion with the left toes rolled in one frame, which no muscle holds.
fn with_a_loss(File { path, bytes }: File) -> Result<File> {
    let (scene, layout) = bvh_io::read(&bytes)?;
    let (skeleton, motion) = (&scene.skeleton, &scene.motions[0]);
    let changed = anim_scene::Motion::record("walk", motion.rate(), motion.frame_count(), skeleton, |frame, pose| {
        motion.write_local_pose(skeleton, frame, pose);
        if let Some(toes) = skeleton.find("LeftToes").filter(|_| frame == 17) {
            pose[toes].rotation *= anim_math::rotation::about(anim_math::Vec3::z(), 0.5);
        }
    })?;
    Ok(File { path, bytes: bvh_io::write(skeleton, &changed, &layout)?.into() })
}

/// A take that is too long for the timeline to show at once.
fn on_stairs() -> Result<Option<surefoot::View>> {
    let text = "fps = 30\nduration = 16\n[[track]]\n[[track.trigger]]\nat = 0\nclip = 'walk.bvh'\nloop = true\n\
                [ground]\nprofile = [[1, 0], [1, 0.1], [1.5, 0.1], [1.5, 0.2], [2, 0.2], [4, 0.6]]";
    let take = Source::in_memory(File { path: "stairs.toml".into(), bytes: text.into() }, [surefoot::samples::walk()]);
    let character = Character::open(&Source::new(surefoot::samples::stout_mannequin()))?;
    Ok(surefoot::perform(&take, &character, Format::Glb, true)?.view)
}

/// The character with green vertices whose alpha is zero, in a material that is opaque.
fn painted(character: &File) -> Result<File> {
    let mut file: Value = serde_json::from_str(&gltf_io::Gltf::read(&character.bytes, &Default::default())?.to_gltf())?;
    let count = |list: &str| file[list].as_array().map_or(0, Vec::len);
    let (buffer, view, mut accessors) = (count("buffers"), count("bufferViews"), file["accessors"].clone());
    let greens = 20_000;
    // In base64, each of these is three times the bytes 0, 255, 0 and 0.
    let uri = format!("data:application/octet-stream;base64,{}", "AP8AAAD/AAAA/wAA".repeat(greens / 3));
    let push = |list: &mut Value, item: Value| list.as_array_mut().map(|list| (list.len(), list.push(item)).0);
    push(&mut file["buffers"], json!({"uri": uri, "byteLength": 4 * (greens / 3 * 3)}));
    push(&mut file["bufferViews"], json!({"buffer": buffer, "byteLength": 4 * (greens / 3 * 3)}));
    for primitive in file["meshes"][0]["primitives"].as_array_mut().into_iter().flatten() {
        let count = &accessors[primitive["attributes"]["POSITION"].as_u64().unwrap_or(0) as usize]["count"];
        let colours =
            json!({"bufferView": view, "componentType": 5121, "normalized": true, "type": "VEC4", "count": count});
        (primitive["attributes"]["COLOR_0"], primitive["material"]) = (json!(push(&mut accessors, colours)), json!(0));
    }
    (file["accessors"], file["materials"]) = (accessors, json!([{"alphaMode": "OPAQUE"}]));
    Ok(File { path: "painted.gltf".into(), bytes: file.to_string().into() })
}

fn joints(act: &Act) -> Value {
    let mut pose = act.motion.local_pose(&act.figure.skeleton, FRAME);
    act.figure.skeleton.local_to_world(act.to_stage, &mut pose);
    pose.iter().map(|joint| joint.translation.as_slice()).collect()
}
