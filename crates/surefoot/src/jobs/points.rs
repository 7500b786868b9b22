use anim_math::Vec3;

use super::clean::mend;
use crate::error::Blame;
use crate::formats::points::PointTakes;
use crate::report::Report;
use crate::stages::capture::Capture;
use crate::{Cause, Error, Format, Source};

/// Bare points with their feet planted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlantedPoints {
    /// For each take, every point, frame after frame, in the file's own order, unit and axes.
    pub takes: Vec<Vec<Vec3>>,
    /// Notes and figures.
    pub report: Report,
}

/// [`clean`](crate::clean) for a file of bare points, whose result is those same points.
pub fn plant_points(source: &Source) -> Result<PlantedPoints, Error> {
    let (mut report, mut takes) = (Report::default(), Vec::new());
    let mut document = source.open_skeletal("a muscle clip", &mut report)?;
    let not_points = || {
        Error::new(source.path(), Cause::WrongKind { found: "a file with a skeleton", wanted: "one of bare points" })
    };
    document.origin::<PointTakes>().ok_or_else(not_points)?;
    for take in source.animations_for(&document, Format::Glb)? {
        let capture = Capture::of(source, &mut document, take, None, &mut report)?;
        let mended =
            mend(&capture, source.options.clean_method, &mut report.about(source.path())).blame(source.path())?;
        let steadied = document.take_motion(take).blame(source.path())?;
        let points = document.origin::<PointTakes>().ok_or_else(not_points)?;
        takes.push(points.build.carry(&points.takes[take], &steadied, &mended.motion));
        report.clips.push(mended.report);
    }
    Ok(PlantedPoints { takes, report })
}
