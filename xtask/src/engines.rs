//! Our FBX results in two other readers: ufbx, and Autodesk's own inside fbx2gltf. Each is held to the same job's GLB.

use std::path::Path;
use std::process::Command;

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::{JointKind, Mesh, Motion, Scene, Skeleton};
use anyhow::{Context, Result, ensure};
use surefoot::fbx_io::Fbx;
use surefoot::{File, Format, JobOptions, RootMotion, Source};

const TOLERANCE_MM: f32 = 2.0;
/// Results are made at 24 Hz and compared at 60, so most comparisons fall between keys.
const MADE_HERTZ: f64 = 24.0;
const COMPARED: FrameRate = FrameRate::SIXTY;

struct Case {
    motions: Vec<File>,
    character: File,
    root_motion: RootMotion,
}

/// Takes by name, on a skeleton that `to_metres` stands up along +Y.
struct Takes {
    skeleton: Skeleton,
    meshes: Vec<Mesh>,
    to_metres: Transform,
    motions: Vec<Motion>,
}

pub(crate) fn run(data: Option<&Path>) -> Result<()> {
    let (folder, mut failures) = (crate::workspace().join("target/engines"), 0);
    for (index, Case { motions, character, root_motion }) in cases(data)?.into_iter().enumerate() {
        let title = format!("{} on {}", stem(&motions[0]), stem(&character));
        let (motions, character) = (Vec::from_iter(motions.into_iter().map(Source::new)), Source::new(character));
        let mut settings = JobOptions::default();
        settings.root_motion = root_motion;
        settings.fps = FrameRate::new(MADE_HERTZ);
        let glb = crate::retarget_under(&motions, &character, Format::Glb, &settings)?;
        let fbx = crate::retarget_under(&motions, &character, Format::Fbx, &settings)?.bytes;
        let path = folder.join(format!("{index}.fbx"));
        surefoot::write_whole(&path, &fbx, &Default::default())?;

        let mut ours = of_glb(&glb.bytes)?;
        ours.motions.retain(|own| glb.motions.iter().any(|made| made.name == own.name));
        let [by_ufbx, by_autodesk] = [furthest_mm(&ours, &of_fbx(&fbx)?)?, furthest_mm(&ours, &by_autodesk(&path)?)?];
        let holds = by_ufbx <= TOLERANCE_MM && by_autodesk <= TOLERANCE_MM;
        failures += usize::from(!holds);
        println!(
            "{} {title}: {by_ufbx:.3} mm in ufbx, {by_autodesk:.3} mm in Autodesk's",
            if holds { "ok  " } else { "FAIL" }
        );
    }
    ensure!(failures == 0, "{failures} FBX results differ from their GLB");
    Ok(())
}

fn stem(file: &File) -> String {
    file.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn cases(data: Option<&Path>) -> Result<Vec<Case>> {
    let own = |name: &str| File::read(crate::workspace().join("tests").join(name));
    let odd = File { path: "Tänzer \"左\" <1>.bvh".into(), ..own("reference/push_up.bvh")? };
    let mut cases = vec![
        Case {
            motions: vec![own("reference/turn.bvh")?, odd],
            character: own("reference/stout.glb")?,
            root_motion: RootMotion::Root,
        },
        Case {
            motions: vec![own("reference/turn.bvh")?],
            character: own("golden/stout_by_blender.fbx")?,
            root_motion: RootMotion::Root,
        },
    ];
    if let Some(data) = data {
        // An acrobat passes through gimbal lock. The rigs have ik_ bones, centimetres, +Z up and pre-rotations.
        let characters = [
            ("characters/unreal_male.glb", RootMotion::Root),
            ("characters/maya_ascii.fbx", RootMotion::Root),
            ("characters/dressed/dressed.fbx", RootMotion::Source),
            ("characters/knight.glb", RootMotion::Source),
            ("characters/robot_vrm1.vrm", RootMotion::Source),
            ("motion/other/biped_walk.fbx", RootMotion::Hips),
            ("motion/cmu/07_01.fbx", RootMotion::Hips),
            ("motion/cmu/85_02.bvh", RootMotion::Hips),
        ];
        for (character, root_motion) in characters {
            let motions = vec![File::read(data.join("motion/cmu/85_02.bvh"))?];
            cases.push(Case { motions, character: File::read(data.join(character))?, root_motion });
        }
    }
    Ok(cases)
}

fn of_glb(bytes: &[u8]) -> Result<Takes> {
    let file = gltf_io::Gltf::read(bytes, &Default::default())?;
    let motions = (0..file.animation_names().len()).map(|index| file.motion_at_rate(index, COMPARED));
    let Scene { skeleton, meshes, .. } = file.scene();
    Ok(Takes { skeleton, meshes, to_metres: Transform::default(), motions: motions.collect::<Result<_, _>>()? })
}

fn of_fbx(bytes: &[u8]) -> Result<Takes> {
    let file = Fbx::read(bytes)?;
    let (scene, motions) =
        (file.scene(), (0..file.animation_names().len()).map(|index| file.motion_at_rate(index, COMPARED)));
    let to_metres = Transform {
        rotation: rotation::arc(scene.up.context("it has no up axis")?, Vec3::y()),
        scale: Vec3::repeat(scene.metres_per_unit.context("it has no unit")?),
        ..Transform::default()
    };
    Ok(Takes { skeleton: scene.skeleton, meshes: scene.meshes, to_metres, motions: motions.collect::<Result<_, _>>()? })
}

/// It exits with 0 on most faults, so only what it gives tells anything.
fn by_autodesk(fbx: &Path) -> Result<Takes> {
    let file = if cfg!(windows) {
        "Windows_NT/FBX2glTF.exe"
    } else if cfg!(target_os = "macos") {
        "Darwin/FBX2glTF"
    } else {
        "Linux/FBX2glTF"
    };
    let (program, glb) =
        (crate::node::installed(&format!("node_modules/fbx2gltf/bin/{file}"))?, fbx.with_extension("glb"));
    if cfg!(unix) {
        crate::run(Command::new("chmod").arg("+x").arg(&program))?;
    }
    std::fs::write(&glb, [])?;
    crate::output(
        Command::new(program).args(["--binary", "--anim-framerate", "bake60", "-i"]).arg(fbx).arg("-o").arg(&glb),
    )?;
    of_glb(&std::fs::read(glb)?)
}

/// The furthest that any joint or skinned vertex is from ours, at human size. Formats differ in which way is ahead, so the best of the four
/// quarter turns counts.
fn furthest_mm(ours: &Takes, theirs: &Takes) -> Result<f32> {
    let is_written = |joint: &usize| ours.skeleton.joints()[*joint].kind != JointKind::Holder;
    let pair = |joint| Some((joint, theirs.skeleton.find(ours.skeleton.name(joint))?));
    let pairs = Vec::from_iter((0..ours.skeleton.joints().len()).filter(is_written).filter_map(pair));
    let rig = rig_detect::detect(&anim_scene::Scene::new(ours.skeleton.clone()), &Default::default())?.rig;
    ensure!(rig.bones().mapped().all(|(_, joint)| pair(joint).is_some()), "a bone's name is lost");

    let looks = |takes: &Takes| {
        let parts = takes.meshes.iter().filter(|mesh| !mesh.triangles.is_empty());
        let triangles: usize = parts.clone().map(|mesh| mesh.triangles.len()).sum();
        let textured =
            parts.clone().filter(|mesh| mesh.material.textures[0].is_some()).map(|mesh| mesh.triangles.len());
        (triangles, textured.sum::<usize>(), parts.map(|mesh| mesh.shapes.len()).max())
    };
    ensure!(
        looks(ours) == looks(theirs),
        "triangles, textured ones and blend shapes are {:?}, and not {:?}",
        looks(theirs),
        looks(ours)
    );

    let mut furthest_m = [0.0f32; 4];
    for motion in &ours.motions {
        let other = theirs.motions.iter().find(|other| other.name == motion.name);
        let other = other.with_context(|| format!("the take {:?} is lost", motion.name))?;
        ensure!(motion.frame_count().abs_diff(other.frame_count()) <= 1, "{:?} has another length", motion.name);
        // The last frame is wherever a reader puts the end.
        for frame in 0..motion.frame_count().min(other.frame_count()) - 1 {
            let [own, read] = [(ours, motion), (theirs, other)].map(|(takes, motion)| {
                let mut pose = motion.local_pose(&takes.skeleton, frame);
                takes.skeleton.local_to_world(takes.to_metres, &mut pose);
                pose
            });
            for (quarters, furthest_m) in furthest_m.iter_mut().enumerate() {
                let turn = rotation::about(Vec3::y(), quarters as f32 * std::f32::consts::FRAC_PI_2);
                let apart = pairs.iter().map(|&(a, b)| (own[a].translation - turn * read[b].translation).norm());
                *furthest_m = apart.fold(*furthest_m, f32::max);
                // Readers number their vertices in their own ways, so each of some is held against the nearest.
                if frame == motion.frame_count() / 2 {
                    let (own, read) = (skinned(ours, &own), skinned(theirs, &read));
                    let to_nearest = |point: &Vec3| {
                        let point = turn.inverse() * point;
                        read.iter().map(|other| (point - other).norm()).fold(f32::MAX, f32::min)
                    };
                    *furthest_m = own.iter().step_by(own.len() / 500 + 1).map(to_nearest).fold(*furthest_m, f32::max);
                }
            }
        }
    }
    let to_human_size = rig.description().to_model.scale.x / rig.size();
    Ok(1000.0 * to_human_size * furthest_m.into_iter().fold(f32::MAX, f32::min))
}

/// Every vertex in use, in a `world` pose and with all blend shapes at their full weight.
fn skinned(takes: &Takes, world: &[Transform]) -> Vec<Vec3> {
    let rest = takes.skeleton.world_pose(takes.skeleton.rest_pose());
    let of_mesh = |mesh: &Mesh| {
        let mut points = mesh.positions.clone();
        mesh.shapes
            .iter()
            .flat_map(|shape| &shape.offsets)
            .for_each(|&(vertex, offset, _)| points[vertex as usize] += offset);
        let used =
            std::collections::BTreeSet::from_iter(mesh.triangles.as_flattened().iter().map(|&corner| corner as usize));
        let moved = |vertex: usize, joint: usize| world[joint].point(rest[joint].inverse_point(points[vertex]));
        let blended = |vertex: usize| {
            mesh.influences[vertex].iter().map(|own| moved(vertex, own.joint.into()) * own.weight).sum()
        };
        Vec::<Vec3>::from_iter(used.into_iter().map(blended))
    };
    takes.meshes.iter().flat_map(of_mesh).collect()
}
