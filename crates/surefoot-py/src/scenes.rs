//! Skeletons and motions as arrays, and what a job takes as an input.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anim_scene::{Influence, Joint, JointKind, Mesh, Motion, Scene, Skeleton};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use surefoot::{File, Source, Watcher};

use crate::arrays::{self, Floats};
use crate::{failure, refusal};

const KINDS: [(&str, JointKind); 3] =
    [("joint", JointKind::Joint), ("tip", JointKind::Tip), ("holder", JointKind::Holder)];

/// Python's `Skeleton`, as a dict.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct FlatSkeleton {
    names: Vec<String>,
    parents: Vec<i64>,
    kinds: Vec<String>,
    rest: Floats,
    metres_per_unit: Option<f32>,
    up: Option<[f32; 3]>,
    is_modelled: bool,
    skins: Vec<FlatSkin>,
}

/// Positions, the corners of triangles, and four joints and weights for each position.
#[derive(FromPyObject, IntoPyObject)]
struct FlatSkin(Floats, Vec<u32>, Vec<u16>, Floats);

impl FlatSkin {
    fn mesh(Self(positions, corners, joints, weights): Self) -> Mesh {
        let mut mesh = Mesh::new("skin");
        mesh.positions = positions.points();
        mesh.triangles = corners.as_chunks().0.to_vec();
        let influences = joints.into_iter().zip(weights.0).map(|(joint, weight)| Influence { joint, weight });
        mesh.influences = Vec::from_iter(influences).as_chunks().0.to_vec();
        mesh
    }
}

/// A name, a rate, and every joint's transform in every frame.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct FlatMotion(String, f64, Floats);

impl FlatSkeleton {
    pub(crate) fn of(scene: &Scene) -> Self {
        let (joints, mut rest) = (scene.skeleton.joints(), Floats::default());
        rest.push_transforms(scene.skeleton.rest_pose());
        let kind = |joint: &Joint| {
            KINDS.iter().find(|(_, kind)| *kind == joint.kind).map_or("joint", |(name, _)| name).to_owned()
        };
        Self {
            names: joints.iter().map(|joint| joint.name.clone()).collect(),
            parents: joints.iter().map(|joint| joint.parent.map_or(-1, |parent| parent as i64)).collect(),
            kinds: joints.iter().map(kind).collect(),
            rest,
            metres_per_unit: scene.metres_per_unit,
            up: scene.up.map(Into::into),
            is_modelled: !scene.meshes.is_empty() || !scene.bone_hints.is_empty(),
            skins: Vec::new(),
        }
    }

    fn scene(self, motion: Option<FlatMotion>) -> PyResult<Scene> {
        let Self { names, parents, kinds, rest, metres_per_unit, up, is_modelled, skins } = self;
        let kinds = kinds
            .iter()
            .map(|own| KINDS.iter().find(|(name, _)| name == own).map_or(JointKind::Joint, |(_, kind)| *kind));
        let parts = names.into_iter().zip(arrays::parents(&parents)).zip(rest.transforms().zip(kinds));
        let joints = parts.map(|((name, parent), (rest, kind))| Joint::new(name, parent, rest).of_kind(kind));
        let mut scene = Scene::new(Skeleton::new(joints.collect()).map_err(refusal)?);
        scene.metres_per_unit = metres_per_unit;
        scene.up = up.map(Into::into);
        scene.rest_is_modelled = is_modelled;
        scene.meshes = skins.into_iter().map(FlatSkin::mesh).collect();
        scene.meshes.iter().try_for_each(|mesh| mesh.check(&scene.skeleton)).map_err(refusal)?;
        if let Some(FlatMotion(name, fps, poses)) = motion {
            let (frames, mut transforms) = (poses.0.len() / rest.0.len(), poses.transforms());
            let fill =
                |_, pose: &mut [_]| pose.iter_mut().zip(&mut transforms).for_each(|(out, transform)| *out = transform);
            scene
                .motions
                .push(Motion::record(name, arrays::frame_rate(fps)?, frames, &scene.skeleton, fill).map_err(refusal)?);
        }
        Ok(scene)
    }
}

impl FlatMotion {
    pub(crate) fn of(skeleton: &Skeleton, motion: &Motion) -> Self {
        let mut poses = Floats::default();
        (0..motion.frame_count()).for_each(|frame| poses.push_transforms(&motion.local_pose(skeleton, frame)));
        Self(motion.name.clone(), motion.rate().hertz(), poses)
    }
}

#[derive(FromPyObject)]
pub(crate) enum Content {
    Path(PathBuf),
    Bytes(PathBuf, PyBackedBytes),
    Arrays(FlatSkeleton, Option<FlatMotion>),
}

/// Python's `Source`, as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Input {
    content: Content,
    rig: Option<Content>,
    contacts: Option<Content>,
    allow_outside_files: bool,
    /// As JSON.
    options: String,
}

impl Content {
    pub(crate) fn open(self) -> PyResult<Source> {
        Ok(match self {
            Self::Path(path) => Source::new(File::read(path).map_err(failure)?),
            Self::Bytes(path, bytes) => Source::new(File { path, bytes: bytes.to_vec() }),
            Self::Arrays(skeleton, motion) => Source::of_scene(skeleton.scene(motion)?),
        })
    }
}

impl Input {
    pub(crate) fn open(self) -> PyResult<Source> {
        let file =
            |content: Option<Content>| content.map(|content| content.open().map(|source| source.file)).transpose();
        let mut source = self.content.open()?;
        source.rig = file(self.rig)?;
        source.contacts = file(self.contacts)?;
        source.allow_outside_files = self.allow_outside_files;
        source.options =
            source.options.with(&serde_json::from_str(&self.options).map_err(refusal)?).map_err(refusal)?;
        // So Ctrl-C ends a long job.
        let is_interrupted = || Python::attach(|py| py.check_signals().is_err());
        let watch = move |_: surefoot::Progress| {
            if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        source.watcher = Some(Watcher::new(watch));
        Ok(source)
    }
}

#[pyfunction]
pub(crate) fn read_scene(py: Python, input: Input) -> PyResult<(FlatSkeleton, Vec<FlatMotion>)> {
    py.detach(|| {
        let scene = surefoot::read_scene(&input.open()?).map_err(failure)?;
        Ok((
            FlatSkeleton::of(&scene),
            scene.motions.iter().map(|motion| FlatMotion::of(&scene.skeleton, motion)).collect(),
        ))
    })
}

#[pyfunction]
pub(crate) fn world_positions(py: Python, skeleton: FlatSkeleton, motion: FlatMotion) -> PyResult<Floats> {
    py.detach(|| {
        let Scene { skeleton, motions, .. } = skeleton.scene(Some(motion))?;
        let poses = (0..motions[0].frame_count())
            .flat_map(|frame| skeleton.world_pose(&motions[0].local_pose(&skeleton, frame)));
        Ok(Floats(poses.flat_map(|joint| <[f32; 3]>::from(joint.translation)).collect()))
    })
}
