//! Reads skeletons, skinned meshes and animations from binary and ASCII FBX, through ufbx.
//!
//! A scene stays in its file's own units and axes. The crate opens no file: [`Fbx::find_images`] asks for those.
//!
//! ```
//! let text = r#"; FBX 7.4.0 project file
//! Objects: { Model: 1, "Model::Hips", "LimbNode" { } }
//! Connections: { C: "OO", 1, 0 }"#;
//!
//! let file = fbx_io::Fbx::read(text.as_bytes())?;
//! assert_eq!(file.scene().skeleton.name(0), "Hips");
//! # Ok::<(), fbx_io::FbxError>(())
//! ```

mod animation;
mod images;
mod layout;
mod materials;
mod mesh;
mod nodes;

use anim_math::{Transform, Vec3, rotation};
use anim_scene::{Scene, SceneError, Skeleton};
use ufbx::{CoordinateAxis, ErrorType, LoadOpts, SceneRoot};

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use fbx_write;

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

/// Why a file can't be read as FBX.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FbxError {
    #[error("the FBX ends too soon; it was probably cut off, so copy it again")]
    CutOff,
    #[error("the FBX asks for far more memory than a file of its size can need; it is damaged, so export it again")]
    Memory,
    #[error("the FBX can't be read ({0}); it is damaged or cut off, so copy or export it again")]
    Damaged(String),
    #[error("the FBX has no animation {0}")]
    NoSuchAnimation(usize),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// A whole FBX file in memory.
pub struct Fbx {
    root: SceneRoot,
    skeleton: Skeleton,
    /// The place among ufbx's nodes of each joint.
    node_of_joint: Vec<usize>,
    takes: Vec<usize>,
    /// The images that lie outside it, each by the path that it states.
    images: Vec<(String, std::sync::Arc<[u8]>)>,
    /// Whether its meshes were too damaged to be read.
    lacks_geometry: bool,
}

impl Fbx {
    /// Whether `bytes` begin as an FBX file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        let start = saved_text::decode(&bytes[..bytes.len().min(4096)]);
        bytes.starts_with(BINARY_MAGIC)
            || start.trim_start().starts_with("; FBX")
            || start.lines().any(|line| line.starts_with("FBXHeaderExtension:"))
    }

    /// Reads a binary or an ASCII file.
    pub fn read(bytes: &[u8]) -> Result<Self, FbxError> {
        let text = (!bytes.starts_with(BINARY_MAGIC)).then(|| saved_text::decode(bytes));
        let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
        let (mut root, lacks_geometry) = match load(bytes, LoadOpts::default()) {
            Err(damage @ FbxError::Damaged(_)) => {
                (load(bytes, LoadOpts { ignore_geometry: true, ..LoadOpts::default() }).or(Err(damage))?, true)
            }
            loaded => (loaded?, false),
        };
        let axes = root.settings.axes;
        if direction(axes.right).cross(&direction(axes.up)).dot(&direction(axes.front)) < 0.0 {
            // Read as it stands, a left-handed file would have its sides exchanged.
            let mirrored = LoadOpts {
                target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
                space_conversion: ufbx::SpaceConversion::AdjustTransforms,
                handedness_conversion_axis: ufbx::MirrorAxis::Z,
                ignore_geometry: lacks_geometry,
                ..LoadOpts::default()
            };
            root = load(bytes, mirrored)?;
        }
        let (skeleton, node_of_joint) = nodes::skeleton(&root)?;
        Ok(Self { takes: animation::takes(&root), root, skeleton, node_of_joint, images: Vec::new(), lacks_geometry })
    }

    /// The skeleton and the meshes. A skinned skeleton rests in its bind pose. Motions are read one at a time with
    /// [`motion`](Self::motion).
    pub fn scene(&self) -> Scene {
        let (mut scene, settings) = (Scene::new(self.skeleton.clone()), &self.root.settings);
        mesh::read_all(self, &mut scene);
        scene.metres_per_unit = Some(settings.unit_meters as f32).filter(|unit| unit.is_normal() && *unit > 0.0);
        scene.up = Some(if self.is_mirrored() { Vec3::y() } else { direction(settings.axes.up) })
            .filter(|up| *up != Vec3::zeros());
        scene
    }

    /// Whether the file is left-handed, and so was mirrored as it was read.
    pub fn is_mirrored(&self) -> bool {
        self.root.metadata.mirror_axis != ufbx::MirrorAxis::None
    }

    fn nodes(&self) -> impl Iterator<Item = &ufbx::Node> {
        self.node_of_joint.iter().map(|&node| &self.root.nodes[node])
    }
}

fn load(bytes: &[u8], options: LoadOpts) -> Result<SceneRoot, FbxError> {
    // Compressed keys and indices grow a lot, but not without bound.
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: bytes.len().saturating_mul(400).saturating_add(64 << 20),
        ..Default::default()
    };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: Skeleton::MAX_DEPTH as u32,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..options
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::TruncatedFile | ErrorType::EmptyFile => FbxError::CutOff,
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => FbxError::Memory,
        ErrorType::NodeDepthLimit => SceneError::TooDeep { joint: "?".into() }.into(),
        _ => FbxError::Damaged(saved_text::excerpt(&error.description).to_lowercase()),
    })
}

/// Zero if it is unknown.
fn direction(axis: CoordinateAxis) -> Vec3 {
    let index = axis as usize;
    if index < 6 { Vec3::ith(index / 2, [1.0, -1.0][index % 2]) } else { Vec3::zeros() }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn transform(ufbx::Transform { translation, rotation: q, scale }: ufbx::Transform) -> Transform {
    let rotation = rotation::try_from_xyzw([q.x, q.y, q.z, q.w].map(|part| part as f32)).unwrap_or_default();
    Transform { translation: vector(translation), rotation, scale: vector(scale) }
}

impl std::fmt::Debug for Fbx {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Fbx").field("skeleton", &self.skeleton).finish_non_exhaustive()
    }
}
