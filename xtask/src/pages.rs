//! Writes pages for `pages.test.js` to drive, with where the library has each joint.

use anyhow::Result;
use serde_json::{Value, json};
use surefoot::stage::{Act, Staging};
use surefoot::{File, Format, RetargetSettings, Source, Target};

/// What a joint and a file are called in the pages. It must stay text.
const MARKUP: &str = "</script><img src=x onerror=alert(1)>";
const FRAME: usize = 41;

pub(crate) fn run() -> Result<()> {
    let reference = |name: &str| File::read(crate::workspace().join("tests/reference").join(name));
    let turn = String::from_utf8(reference("turn.bvh")?.bytes)?;
    let renamed = turn.replace("JOINT Head", &format!("JOINT {MARKUP}"));
    let motion = Source::new(File { path: "<!--<script>&amp;.bvh".into(), bytes: renamed.into() });
    let target = Target::open(&Source::new(reference("stout.glb")?), Format::Glb, &RetargetSettings::default())?;
    let mut views = target.retarget_with_views(&motion)?.1;
    let clip = surefoot::bake(&Source::new(reference("run.bvh")?), surefoot::ClipFormat::Muscle, &Default::default())?;
    for file in [
        File { path: "run.muscle".into(), bytes: clip.bytes },
        with_a_loss(reference("walk.bvh")?)?,
        reference("slim.glb")?,
    ] {
        views.extend(surefoot::view(&Source::new(file))?);
    }

    let first = Staging::of(&views[0]);
    let expected = json!({
        "markup": MARKUP,
        "frame": FRAME,
        "source": first.source.as_ref().map(joints),
        "result": joints(&first.result),
        "before": first.before.as_ref().map(joints),
        "worstFrame": views[0].report.feet.as_ref().map(|feet| feet.before.worst_frame),
        "lossFrame": views[2].report.losses.first().map(|loss| loss.frame),
    });
    let folder = crate::workspace().join("target/pages");
    for (name, text) in [("page.html", viewer::page(&views)), ("expected.json", expected.to_string())] {
        surefoot::write_whole(&folder.join(name), text.as_bytes(), &Default::default())?;
    }
    crate::run(crate::web::node("pages.test.js")?.arg(folder))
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

fn joints(act: &Act) -> Value {
    let mut pose = act.motion.local_pose(&act.figure.skeleton, FRAME);
    act.figure.skeleton.local_to_world(act.to_stage, &mut pose);
    pose.iter().map(|joint| joint.translation.as_slice()).collect()
}
