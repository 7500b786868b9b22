//! A parsed file of any format that we read.

use anim_math::Transform;
use anim_scene::{Motion, Scene};
use clip_format::MuscleClip;
use gltf_io::{Gltf, ReadSettings};

use crate::{Cause, File, Format};

pub(crate) enum Content {
    Skeletal(Box<Document>),
    Clip(Box<MuscleClip>),
}

/// A file with a skeleton, and what is needed to write it back as it was.
pub(crate) struct Document {
    /// It holds no motion until one is chosen.
    pub scene: Scene,
    origin: Origin,
    stem: String,
}

enum Origin {
    Bvh(bvh_io::Layout, Option<Motion>),
    Gltf(Gltf),
}

impl Content {
    pub(crate) fn parse(file: &File, allow_outside_folder: bool) -> Result<Self, Cause> {
        let (scene, origin) = match &file.bytes[..] {
            bytes if MuscleClip::recognizes(bytes) => return Ok(Self::Clip(MuscleClip::from_bytes(bytes)?.into())),
            bytes if unity_anim::recognizes(bytes) => return Ok(Self::Clip(unity_anim::read(bytes)?.into())),
            bytes if bvh_io::recognizes(bytes) => {
                let (mut scene, layout) = bvh_io::read(bytes)?;
                let motion = scene.motions.pop();
                (scene, Origin::Bvh(layout, motion))
            }
            bytes if Gltf::recognizes(bytes) => {
                let mut settings = ReadSettings::default();
                (settings.folder, settings.allow_outside_folder) =
                    (file.path.parent().map(Into::into), allow_outside_folder);
                let gltf = Gltf::read(bytes, &settings)?;
                (gltf.scene(), Origin::Gltf(gltf))
            }
            bytes => {
                return Err(Cause::WrongKind {
                    found: describe(bytes),
                    wanted: "a BVH, glTF, VRM, .muscle or .anim file",
                });
            }
        };

        Ok(Self::Skeletal(Document { scene, origin, stem: file.stem() }.into()))
    }
}

/// What a file that we don't read seems to be.
fn describe(bytes: &[u8]) -> &'static str {
    let start = saved_text::decode(&bytes[..bytes.len().min(256)]).trim_start().to_ascii_lowercase();
    let signs = [
        ("version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the real file)"),
        ("<", "a web page or XML (a download may have failed)"),
        ("pk\x03\x04", "a ZIP archive"),
        ("kaydara fbx", "FBX"),
        ("; fbx", "FBX"),
        ("blender", "a Blender project"),
    ];
    match signs.into_iter().find(|(sign, _)| start.starts_with(sign)) {
        Some((_, kind)) => kind,
        None if start.is_empty() => "empty",
        None => "of an unknown format, or damaged at its start",
    }
}

impl Document {
    pub(crate) fn format_name(&self) -> &'static str {
        match self.origin {
            Origin::Bvh(..) => "BVH",
            Origin::Gltf(_) => "glTF",
        }
    }

    /// The name of each animation in the file. One that has none goes by its number.
    pub(crate) fn animation_names(&self) -> Vec<String> {
        let label = |(index, name): (usize, &str)| {
            if name.is_empty() { format!("animation {}", index + 1) } else { name.to_owned() }
        };
        match &self.origin {
            Origin::Bvh(_, motion) => {
                vec![self.stem.clone(); usize::from(motion.is_some() || !self.scene.motions.is_empty())]
            }
            Origin::Gltf(gltf) => gltf.animation_names().into_iter().enumerate().map(label).collect(),
        }
    }

    /// Makes one animation the scene's motion. A file's only animation is named after the file, since exporters call
    /// them all "mixamo.com" or "Take 001".
    pub(crate) fn choose(&mut self, index: usize) -> Result<(), Cause> {
        let mut names = self.animation_names();
        let mut motion = match &mut self.origin {
            Origin::Bvh(_, motion) => motion.take().or(self.scene.motions.pop()).ok_or(Cause::NoMotion)?,
            Origin::Gltf(gltf) => gltf.motion(index, None)?,
        };
        motion.name = if names.len() > 1 { names.swap_remove(index) } else { self.stem.clone() };
        self.scene.motions = vec![motion];
        Ok(())
    }

    /// The file with `motions`: appended to a glTF's own, or in place of a BVH's. `to_model` is used where a new glTF
    /// needs metres and +Y up.
    pub(crate) fn encode(&self, motions: &[Motion], format: Format, to_model: Transform) -> Result<Vec<u8>, Cause> {
        if format == Format::Bvh {
            let [motion] = motions else {
                return Err(if motions.is_empty() { Cause::NoMotion } else { Cause::SeveralMotions });
            };
            let layout = if let Origin::Bvh(layout, _) = &self.origin { layout } else { &bvh_io::Layout::default() };
            return Ok(bvh_io::write(&self.scene.skeleton, motion, layout).into_bytes());
        }
        if format == Format::Vrm && self.scene.bone_hints.is_empty() {
            return Err(Cause::WrongKind { found: "no VRM", wanted: "one, for a .vrm result," });
        }
        let mut gltf = match &self.origin {
            Origin::Gltf(gltf) => gltf.clone(),
            Origin::Bvh(..) => Gltf::from_scene(&self.scene, to_model),
        };
        motions.iter().for_each(|motion| gltf.append(motion));
        Ok(if format == Format::Gltf { gltf.to_gltf().into_bytes() } else { gltf.to_glb()? })
    }
}
