//! What the cross-crate tests share.
#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

use std::path::Path;

use anim_math::{Transform, Vec3};
use anim_scene::{Motion, Scene};
use gltf_io::{Gltf, ReadSettings};
use muscle_space::{Bone, Posture, Rig};
use surefoot::{CleanMethod, File, Format, JobOptions, Output, Source};

/// The reference clips that travel.
pub const CLIPS: [&str; 4] = ["walk", "run", "turn", "jump"];

/// A file of `tests/reference`.
pub fn reference(name: &str) -> File {
    File {
        path: name.into(),
        bytes: std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("reference").join(name)).unwrap(),
    }
}

/// A file of `tests/reference`, as an input.
pub fn source(name: &str) -> Source {
    Source::new(reference(name))
}

/// Bytes as an input.
pub fn in_memory(name: &str, bytes: impl Into<Vec<u8>>) -> Source {
    Source::new(File { path: name.into(), bytes: bytes.into() })
}

/// A BVH, FBX or glTF file, with its last animation.
pub fn scene(bytes: &[u8]) -> Scene {
    if bvh_io::recognizes(bytes) {
        return bvh_io::read(bytes).unwrap().0;
    }
    if bytes.starts_with(b"Kaydara") {
        let mut scene = surefoot::read_scene(&in_memory("result.fbx", bytes)).unwrap();
        scene.motions.drain(..scene.motions.len().saturating_sub(1));
        return scene;
    }
    let file = Gltf::read(bytes, &ReadSettings::default()).unwrap();
    let mut scene = file.scene();
    scene.motions.extend(file.animation_names().len().checked_sub(1).map(|last| file.motion(last).unwrap()));
    scene
}

/// The rig that is found in a scene.
pub fn rig_of(scene: &Scene) -> Rig {
    rig_detect::detect(scene, &Default::default()).unwrap().rig
}

/// A motion on its rig, as it shows.
#[derive(Debug)]
pub struct Played {
    /// The rig.
    pub rig: Rig,
    /// The motion.
    pub motion: Motion,
    /// Each frame.
    pub postures: Vec<Posture>,
}

impl Played {
    /// Plays `motion`.
    pub fn new(rig: &Rig, motion: Motion) -> Self {
        let mut postures = Vec::new();
        rig.each_frame(&motion, |_, posture, _| postures.push(posture.clone()));
        Self { rig: rig.clone(), motion, postures }
    }

    /// Plays the last animation of a file.
    pub fn of(bytes: &[u8]) -> Self {
        let mut scene = scene(bytes);
        Self::new(&rig_of(&scene), scene.motions.remove(0))
    }

    /// Where a bone is in each frame.
    pub fn track(&self, bone: Bone) -> Vec<Vec3> {
        self.postures.iter().map(|posture| posture.position(bone)).collect()
    }

    /// The furthest that any bone is from the same one in `other`, which must be as long.
    pub fn furthest_from(&self, other: &Self) -> f32 {
        assert_eq!(self.postures.len(), other.postures.len());
        let apart = |(bone, _)| self.track(bone).into_iter().zip(other.track(bone)).map(|(a, b)| (a - b).norm());
        self.rig.bones().mapped().flat_map(apart).fold(0.0, f32::max)
    }
}

/// A motion with its feet repaired, as BVH.
pub fn cleaned(motion: &Source, method: CleanMethod) -> Output {
    surefoot::clean(&motion.clone().with(|options| options.clean_method = method), Format::Bvh).unwrap()
}

/// A motion as a BVH input.
pub fn as_bvh(rig: &Rig, motion: &Motion) -> Source {
    in_memory("motion.bvh", bvh_io::write(rig.skeleton(), motion, &Default::default()).unwrap())
}

/// A reference clip with each frame's local pose changed. Its first joint is the hips.
pub fn changed(clip: &str, mut change: impl FnMut(usize, &mut [Transform])) -> Source {
    let Played { rig, motion, .. } = Played::of(&reference(&format!("{clip}.bvh")).bytes);
    let recorded = Motion::record(clip, motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame, pose);
        change(frame, pose);
    });
    as_bvh(&rig, &recorded.unwrap())
}

/// A reference clip with its travel multiplied by `stride`, so that its feet slide.
pub fn sliding(clip: &str, stride: f32) -> Source {
    changed(clip, |_, pose| pose[0].translation.component_mul_assign(&Vec3::new(stride, 1.0, stride)))
}

/// A motion on a character, as a GLB.
pub fn put_on(character: &Source, motion: Source, change: impl FnOnce(&mut JobOptions)) -> Output {
    surefoot::retarget(&[motion.with(change)], character, Format::Glb).unwrap()
}

/// Motions on a character, all under the same options.
pub fn retarget_under(
    motions: &[Source],
    character: &Source,
    format: Format,
    options: &JobOptions,
) -> Result<Output, surefoot::Error> {
    let motions = motions.iter().map(|motion| motion.clone().with(|own| own.clone_from(options)));
    surefoot::retarget(&Vec::from_iter(motions), character, format)
}

/// A take, whose clips are those of `tests/reference`, on a character of that folder.
pub fn performed(take: impl Into<Vec<u8>>, character: &str, format: Format) -> Result<Output, surefoot::Error> {
    let take = in_memory(concat!(env!("CARGO_MANIFEST_DIR"), "/reference/take.toml"), take);
    Ok(surefoot::perform(&take, &surefoot::Character::open(&source(character))?, format, false)?.output)
}

/// A graph whose library is the demo's clips.
pub fn graph(text: &str) -> Result<surefoot::controller::PackedGraph, surefoot::Error> {
    let mut source = surefoot::samples::hero();
    source.file.bytes = text.into();
    surefoot::graph(&source).map(|loaded| loaded.graph)
}

/// The stout mannequin, with its own skin, as it starts a graph.
pub fn acting(graph: &surefoot::controller::PackedGraph) -> surefoot::controller::Controller {
    let character = surefoot::Character::open(&source("stout.glb")).unwrap();
    let mut controller = surefoot::controller::Controller::new(character.rig().clone());
    controller.shape = Some(character.shape().clone().into());
    controller.play_graph("own", graph).unwrap();
    controller
}

/// Where a bone of a character is in the world.
pub fn in_world(animator: &surefoot::animator::Animator, bone: Bone) -> Vec3 {
    animator.place().point(animator.posture().position(bone))
}

/// The code of each note.
pub fn codes(output: &Output) -> Vec<&str> {
    output.report.notes.iter().map(|note| note.code.name()).collect()
}

/// The bones of SMPL's 22 joints, in its order.
pub const AS_SMPL: [Bone; 22] = {
    use Bone::*;
    [
        Hips,
        LeftUpperLeg,
        RightUpperLeg,
        Spine,
        LeftLowerLeg,
        RightLowerLeg,
        Chest,
        LeftFoot,
        RightFoot,
        UpperChest,
        LeftToes,
        RightToes,
        Neck,
        LeftShoulder,
        RightShoulder,
        Head,
        LeftUpperArm,
        RightUpperArm,
        LeftLowerArm,
        RightLowerArm,
        LeftHand,
        RightHand,
    ]
};

/// A motion as SMPL's joints in each frame.
pub fn smpl_points(motion: &Source) -> Vec<[Vec3; 22]> {
    Played::of(&motion.file.bytes).postures.iter().map(|posture| AS_SMPL.map(|bone| posture.position(bone))).collect()
}

/// A `.npy` file with this header, and `values` in single precision.
pub fn npy_with(kind: &str, order: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let sizes: String = shape.iter().map(|size| format!("{size},")).collect();
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({sizes}), }}\n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    start.into_iter().chain(values.into_iter().flat_map(f32::to_le_bytes)).collect()
}

/// A `.npy` file.
pub fn npy(shape: &[usize], values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    npy_with("<f4", "False", shape, values)
}

/// A `.npy` file as an input at the reference clips' rate.
pub fn at_30_hz(bytes: Vec<u8>) -> Source {
    let mut source = in_memory("points.npy", bytes);
    source.options.source_fps = Some(anim_math::FrameRate::THIRTY);
    source
}

/// SMPL's joints as an input.
pub fn as_npy(points: &[[Vec3; 22]]) -> Source {
    at_30_hz(npy(&[points.len(), 22, 3], points.iter().flatten().flatten().copied()))
}

/// A performer who walks on, as datagrams of VMC at 60 Hz.
pub fn walking_stream() -> impl Iterator<Item = Vec<u8>> {
    use surefoot::animator::{Animator, Clip, ClipPlayer, Surface};
    let walk = Clip::from_bytes(include_bytes!("golden/v1_walk.muscle")).unwrap();
    let (mut actor, mut sender) = (Animator::new(Rig::standard()), surefoot::puppetry::Sender::default());
    actor.add_skill(actor.base_layer(), "walk", ClipPlayer::looping(&walk), Default::default());
    actor.play("walk").unwrap();
    (0u32..).map(move |frame| {
        actor.update(if frame == 0 { 0.0 } else { 1.0 / 60.0 }, &Surface::level(0.0));
        sender.datagram(&actor, f64::from(frame) / 60.0)
    })
}
