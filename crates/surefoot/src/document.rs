//! A parsed file of any format that we read.

use anim_scene::{Motion, Scene};
use clip_format::MuscleClip;
use gltf_io::{Gltf, ReadSettings};

use crate::{Cause, File};

pub(crate) enum Content {
    Skeletal(Box<Document>),
    Clip(Box<MuscleClip>),
}

/// A file with a skeleton, and what is needed to write it back as it was.
pub(crate) struct Document {
    /// It holds only the motions that a job has put there, for the rig to be found by.
    pub scene: Scene,
    origin: Origin,
    /// What the file is called, and each of its animations.
    stem: String,
    animation_names: Vec<String>,
}

enum Origin {
    Bvh(bvh_io::Layout, Option<Motion>),
    Gltf(Box<Gltf>),
    #[cfg(feature = "fbx")]
    Fbx(fbx_io::Fbx),
}

impl Content {
    pub(crate) fn parse(file: &File, allow_outside_files: bool) -> Result<Self, Cause> {
        let (scene, origin) = match &file.bytes[..] {
            bytes if MuscleClip::recognizes(bytes) => return Ok(Self::Clip(MuscleClip::from_bytes(bytes)?.into())),
            bytes if unity_anim::recognizes(bytes) => return Ok(Self::Clip(unity_anim::read(bytes)?.into())),
            bytes if bvh_io::recognizes(bytes) => {
                let (mut scene, layout) = bvh_io::read(bytes)?;
                let motion = scene.motions.pop();
                (scene, Origin::Bvh(layout, motion))
            }
            #[cfg(feature = "fbx")]
            bytes if fbx_io::Fbx::recognizes(bytes) => {
                let fbx = fbx_io::Fbx::read(bytes)?;
                (fbx.scene(), Origin::Fbx(fbx))
            }
            bytes if Gltf::recognizes(bytes) => {
                let mut settings = ReadSettings::default();
                (settings.folder, settings.allow_outside_files) =
                    (file.path.parent().map(Into::into), allow_outside_files);
                let gltf = Gltf::read(bytes, &settings)?;
                (gltf.scene(), Origin::Gltf(gltf.into()))
            }
            bytes => {
                return Err(Cause::WrongKind {
                    found: describe(bytes),
                    wanted: "a BVH, FBX, glTF, VRM, .muscle or .anim file",
                });
            }
        };

        Ok(Self::Skeletal(Document::new(scene, origin, file.stem()).into()))
    }
}

/// What a file that we don't read seems to be.
fn describe(bytes: &[u8]) -> &'static str {
    const WITHOUT_FBX: &str =
        if cfg!(feature = "fbx") { "FBX that is damaged at its start" } else { "FBX, which this build doesn't read" };
    let start = saved_text::decode(&bytes[..bytes.len().min(256)]).trim_start().to_ascii_lowercase();
    let signs = [
        ("version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the real file)"),
        ("<", "a web page or XML (a download may have failed)"),
        ("pk\x03\x04", "a ZIP archive"),
        ("kaydara fbx", WITHOUT_FBX),
        ("; fbx", WITHOUT_FBX),
        ("blender", "a Blender project"),
    ];
    match signs.into_iter().find(|(sign, _)| start.starts_with(sign)) {
        Some((_, kind)) => kind,
        None if start.is_empty() => "empty",
        None => "of an unknown format, or damaged at its start",
    }
}

impl Document {
    /// It is written as a BVH file would be, which is all that a scene of one motion amounts to.
    pub(crate) fn of_scene(mut scene: Scene) -> Self {
        let motion = std::mem::take(&mut scene.motions).into_iter().next();
        let stem = motion.as_ref().map(|motion| motion.name.clone()).unwrap_or_default();
        Self::new(scene, Origin::Bvh(bvh_io::Layout::default(), motion), stem)
    }

    fn new(scene: Scene, origin: Origin, stem: String) -> Self {
        let names = match &origin {
            Origin::Bvh(_, motion) => motion.iter().map(|_| stem.as_str()).collect(),
            Origin::Gltf(gltf) => gltf.animation_names(),
            #[cfg(feature = "fbx")]
            Origin::Fbx(fbx) => fbx.animation_names(),
        };
        let label = |(index, name): (usize, &str)| {
            if name.is_empty() { format!("animation {}", index + 1) } else { name.to_owned() }
        };
        Self { animation_names: names.into_iter().enumerate().map(label).collect(), scene, origin, stem }
    }
    pub(crate) fn format_name(&self) -> &'static str {
        match self.origin {
            Origin::Bvh(..) => "BVH",
            Origin::Gltf(_) => "glTF",
            #[cfg(feature = "fbx")]
            Origin::Fbx(_) => "FBX",
        }
    }

    /// The name of each animation in the file. One that has none goes by its number.
    pub(crate) fn animation_names(&self) -> &[String] {
        &self.animation_names
    }

    /// One animation, which is not asked for twice. A file's only animation is named after the file, since exporters
    /// call them all "mixamo.com" or "Take 001".
    pub(crate) fn take_motion(&mut self, index: usize) -> Result<Motion, Cause> {
        let mut motion = match &mut self.origin {
            Origin::Bvh(_, motion) => motion.take().ok_or(Cause::NoMotion)?,
            Origin::Gltf(gltf) => gltf.motion(index)?,
            #[cfg(feature = "fbx")]
            Origin::Fbx(fbx) => fbx.motion(index)?,
        };
        motion.name = if self.animation_names.len() > 1 { &self.animation_names[index] } else { &self.stem }.clone();
        Ok(motion)
    }

    pub(crate) fn gltf(&self) -> Option<&Gltf> {
        if let Origin::Gltf(gltf) = &self.origin { Some(gltf) } else { None }
    }

    pub(crate) fn gltf_mut(&mut self) -> Option<&mut Gltf> {
        if let Origin::Gltf(gltf) = &mut self.origin { Some(gltf) } else { None }
    }

    /// The order of channels that a BVH result gets.
    pub(crate) fn layout(&self) -> bvh_io::Layout {
        if let Origin::Bvh(layout, _) = &self.origin { layout.clone() } else { bvh_io::Layout::default() }
    }
}
