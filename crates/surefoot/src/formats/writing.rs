//! Each format's writer, and the notes on what it can't hold.

use std::collections::HashSet;
use std::path::Path;

use anim_scene::NoteCode;
use gltf_io::GAZES;
use muscle_space::Bone;

use super::{bvh, fbx_result, gltf, vrma};
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::notes::listed;
use crate::report::Report;
use crate::{Cause, Error, Format, Output};

impl Export<'_> {
    /// The file with `animations`: among a glTF's own, or in place of any other file's.
    /// Errors and notes are of `path`, which is the skeleton's.
    pub(crate) fn write(&self, animations: Vec<Animation>, mut report: Report, path: &Path) -> Result<Output, Error> {
        let is_bare = animations.iter().any(|animation| animation.is_bare);
        if is_bare && self.format != Format::Fbx {
            report.about(path).add(NoteCode::OptionUnused, "only an FBX result can be written without its mesh");
        }
        if self.format == Format::Bvh && animations.iter().any(|animation| animation.reduce.is_some()) {
            report.about(path).add(NoteCode::OptionUnused, "a BVH file has a key in every frame, so none are reduced");
        }
        let has_mesh = self.format.keeps_a_gltf() || self.format == Format::Fbx && !is_bare;
        let shapes = self.document.scene.meshes.iter().flat_map(|mesh| &mesh.shapes);
        let shapes: HashSet<&str> = shapes.map(|shape| shape.name.as_str()).collect();
        let has_eyes = self.rig.is_some_and(|rig| rig.has(Bone::LeftEye));
        let is_kept = |name: &str| {
            let has_shape = || shapes.contains(name) || self.document.gltf().is_some_and(|file| file.has_morph(name));
            self.format == Format::Vrma || has_mesh && has_shape() || has_eyes && GAZES.contains(&name)
        };
        for Animation { morphs, report: clip, .. } in &animations {
            if let Some(lost) = listed(morphs.keys().filter(|name| !is_kept(name))) {
                let text =
                    format!("the result has no place for these morphs and expressions of {:?}: {lost}", clip.name);
                report.about(path).of_clip(&clip.name).add(NoteCode::ChannelsDropped, text);
            }
        }
        self.output(animations, report, path).blame(path)
    }

    fn output(&self, mut animations: Vec<Animation>, mut report: Report, path: &Path) -> Result<Output, Cause> {
        self.check()?;
        let mut names = crate::Names::default();
        for animation in &mut animations {
            animation.report.name = names.unique(&animation.report.name);
            animation.motion.name.clone_from(&animation.report.name);
        }
        let bytes = match (self.format, &mut animations[..]) {
            (Format::Glb | Format::Vrm, all) => gltf::write_binary(self, all)?,
            (Format::Gltf, all) => gltf::write_text(self, all)?,
            (Format::Fbx, all) => fbx_result::write(self, all, &mut report.about(path))?,
            (Format::Bvh, [only]) => bvh::write(self, only)?,
            (Format::Vrma, [only]) => vrma::write(self, only)?,
            (Format::Bvh | Format::Vrma, []) => return Err(Cause::NoMotion),
            (Format::Bvh | Format::Vrma, _) => return Err(Cause::SeveralMotions),
        };
        let replacing = animations.iter().filter(|animation| animation.report.replaces && self.is_new_motion);
        if let Some(names) = listed(replacing.map(|animation| &animation.report.name)) {
            report.about(path).add(
                NoteCode::ClipReplaced,
                format!("in the result, its own {names} gave way to the new motion of that name"),
            );
        }
        let (motions, clips): (_, Vec<_>) =
            animations.into_iter().map(|animation| (animation.motion, animation.report)).unzip();
        report.clips.extend(clips);
        Ok(Output { bytes, motions, skeleton: Some(self.document.scene.skeleton.clone()), report })
    }
}
