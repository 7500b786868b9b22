//! Our results in other people's readers: three.js, three-vrm and the glTF validator.

use std::path::{Path, PathBuf};

use anim_scene::{Motion, Scene};
use anyhow::{Context, Result};
use gltf_io::Gltf;
use serde_json::{Value, json};
use surefoot::{File, Format, JobOptions, Source};

/// The frames that are compared in each result.
const SAMPLES: usize = 12;

/// `characters` is a folder of more characters to try.
pub(crate) fn run(characters: Option<&Path>) -> Result<()> {
    let own = |name: &str| crate::workspace().join("tests").join(name);
    let mut paths: Vec<PathBuf> =
        ["reference/stout.glb", "reference/walk.bvh", "golden/stout_by_blender.fbx", "golden/stout_by_gltfpack.glb"]
            .map(own)
            .into();
    paths.extend(
        characters
            .map(crate::files_under)
            .transpose()?
            .into_iter()
            .flatten()
            .filter(|path| crate::corpus::is_readable(path)),
    );
    let mut files = paths.into_iter().map(File::read).collect::<Result<Vec<_>, _>>()?;
    files.push(plain_vrm(&files[0])?);

    let (folder, motion) =
        (crate::workspace().join("target/interop"), [Source::new(File::read(own("reference/turn.bvh"))?)]);
    let mut cases = Vec::new();
    for (index, character) in files.into_iter().map(Source::new).enumerate() {
        let name = character.file.path.file_name().unwrap_or_default().to_string_lossy();
        let save = |suffix: &str, bytes: &[u8]| {
            let path = folder.join(format!("{index}_{name}{suffix}"));
            surefoot::write_whole(&path, bytes, &Default::default()).map(|()| path)
        };
        // Without stretch, every format can hold the same poses.
        let mut settings = JobOptions::default();
        settings.stretch = surefoot::Percent(0.0);
        let result = |format, settings: &JobOptions| {
            crate::retarget_under(&motion, &character, format, settings).map(|output| output.bytes)
        };
        let (glb, is_vrm) = (result(Format::Glb, &settings)?, Format::of(&character.file.path) == Some(Format::Vrm));
        let (expected, main) = (poses(&glb)?, save(if is_vrm { ".vrm" } else { ".glb" }, &glb)?);
        let original =
            character.file.bytes.starts_with(b"glTF").then(|| save("", &character.file.bytes)).transpose()?;
        cases.push(json!({"file": main, "original": original, "poses": expected}));
        if is_vrm {
            cases.push(json!({"file": save(".vrma", &result(Format::Vrma, &settings)?)?, "character": main, "poses": expected}));
        }
        let bvh = result(Format::Bvh, &settings)?;
        cases.push(json!({"file": save(".bvh", &bvh)?, "poses": poses(&bvh)?}));
        settings.reduce = Some(surefoot::Millimetres(0.5));
        cases.push(
            json!({"file": save(".thin.glb", &result(Format::Glb, &settings)?)?, "original": main, "poses": expected}),
        );
    }
    std::fs::write(folder.join("cases.json"), Value::from(cases).to_string())?;
    crate::run(crate::node::node("interop.js")?.arg(folder.join("cases.json")))
}

/// The character's bones as a VRM 1.0.
pub(crate) fn plain_vrm(character: &File) -> Result<File> {
    let rig = rig_detect::detect(&Gltf::read(&character.bytes, &Default::default())?.scene(), &Default::default())?.rig;
    let bare =
        retarget::on_bare_bones(&rig, rig.stance(), &Motion::new("", anim_math::FrameRate::THIRTY, 1, Vec::new())?)?;
    let mut file: Value = serde_json::from_str(
        &Gltf::vrm_animation(&bare, &bare.motions[0], &Default::default())?
            .0
            .to_gltf()
            .replace("VRMC_vrm_animation", "VRMC_vrm"),
    )?;
    file["extensions"]["VRMC_vrm"]["meta"] =
        json!({"name": "plain", "authors": ["Surefoot"], "licenseUrl": "https://vrm.dev/licenses/1.0/"});
    Ok(File {
        path: "plain.vrm".into(),
        bytes: Gltf::read(file.to_string().as_bytes(), &Default::default())?.to_glb()?,
    })
}

/// Where we see the bones of a result, in its own space, and the length of its unit at human size.
fn poses(bytes: &[u8]) -> Result<Value> {
    let scene: Scene = if bvh_io::recognizes(bytes) {
        bvh_io::read(bytes)?.0
    } else {
        let file = Gltf::read(bytes, &Default::default())?;
        let mut scene = file.scene();
        scene.motions.push(
            file.motion(file.animation_names().iter().position(|name| *name == "turn").context("it is not there")?)?,
        );
        scene
    };
    let (rig, motion) = (rig_detect::detect(&scene, &Default::default())?.rig, &scene.motions[0]);
    let sample = |frame: usize| {
        let world = scene.skeleton.world_pose(&motion.local_pose(&scene.skeleton, frame));
        let joints = rig
            .bones()
            .mapped()
            .map(|(_, joint)| (scene.skeleton.name(joint).to_owned(), json!(world[joint].translation.as_slice())));
        json!({"time": motion.rate().time_s(frame), "joints": joints.collect::<serde_json::Map<_, _>>()})
    };
    let frames: Vec<Value> =
        (0..motion.frame_count()).step_by(motion.frame_count().div_ceil(SAMPLES)).map(sample).collect();
    Ok(json!({"animation": "turn", "metresPerUnit": rig.description().to_model.scale.x / rig.size(), "frames": frames}))
}
