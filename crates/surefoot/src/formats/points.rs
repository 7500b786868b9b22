//! Arrays and markers: motion from cameras and generators.

use anim_scene::{Motion, Scene};
use anim_scene::{Note, NoteCode};
use motion_mend::{Build, Markers};
use point_io::Points;

use crate::document::{Content, Document, OneMotion, Origin};
use crate::{Cause, Source};

/// Takes of bare points, and the skeleton that they were given.
pub(crate) struct PointTakes {
    pub build: Build,
    pub takes: Vec<Markers>,
    names: Vec<String>,
}

/// Marks a motion as SMPL's poses.
pub(crate) struct Poses;

impl Origin for PointTakes {
    fn animation_names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    fn take_motion(&mut self, index: usize) -> Result<Motion, Cause> {
        Ok(self.build.motion(&self.names[index], &self.takes[index])?)
    }
}

pub(super) fn read(source: &Source) -> Result<Content, Cause> {
    let mut document = match point_io::read(&source.file.bytes)? {
        point_io::Content::Points(points) => of_points(source, points)?,
        point_io::Content::Poses(mut scene) => {
            let origin = OneMotion { motion: scene.motions.pop(), extra: Poses };
            Document::new(*scene, origin, source.file.stem())
        }
        _ => return Err(Cause::NoMotion),
    };
    document.scene.notes.retain(|note| source.options.source_fps.is_none() || note.code != NoteCode::RateGuessed);
    Ok(document.into())
}

fn of_points(
    source: &Source,
    Points { names, takes, rate, metres_per_unit, notes, .. }: Points,
) -> Result<Document, Cause> {
    let takes =
        takes.into_iter().map(|frames| Markers::new(&names, &frames, source.options.source_fps.unwrap_or(rate)));
    let takes: Vec<Markers> = takes.collect::<Result<_, _>>()?;
    let build = Build::of(&takes)?;
    let mut scene = Scene::new(build.skeleton().clone());
    scene.metres_per_unit = metres_per_unit;
    scene.notes = notes;
    let lost: usize = takes.iter().map(Markers::lost_frames).sum();
    if lost > 0 {
        scene.notes.push(Note::new(
            NoteCode::GapsBridged,
            format!("{lost} frames lack a point, and are bridged from those around them"),
        ));
    }
    let names = (1..=takes.len()).map(|number| format!("{}_{number}", source.file.stem())).collect();
    Ok(Document::new(scene, PointTakes { build, takes, names }, source.file.stem()))
}
