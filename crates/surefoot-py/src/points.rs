//! Contacts and clean-up on bare positions.

use anim_math::{FrameRate, Side, Vec3};
use contact_detect::{ContactSettings, Contacts, Footholds, Part};
use foot_clean::{CleanError, LegJoints, PointMotion};
use pyo3::prelude::*;
use surefoot::motion_mend::{Markers, When};
use surefoot::report::FootFigures;

use crate::arrays::{self, Floats};
use crate::scenes::Input;
use crate::{failure, refusal, report};

/// The arguments that the three functions share, as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Points {
    /// With +Y up.
    positions: Floats,
    parents: Vec<i64>,
    fps: f64,
    legs: Option<[[usize; 4]; 2]>,
    /// Four for each frame.
    flags: Option<Floats>,
}

impl Points {
    fn with<T>(
        self,
        steadies: bool,
        work: impl FnOnce(&PointMotion, &Contacts, usize) -> Result<T, CleanError>,
    ) -> PyResult<T> {
        let Self { positions, parents, fps, legs, flags } = self;
        let (positions, parents, rate) = (positions.points(), arrays::parents(&parents), arrays::frame_rate(fps)?);
        let legs = legs.map(|legs| legs.map(|[hip, knee, ankle, toe]| LegJoints { hip, knee, ankle, toe }));
        let mut finding = ContactSettings::default();
        let positions = if steadies { steadied(&positions, parents.len(), rate, &mut finding)? } else { positions };
        let motion = PointMotion::new(&positions, &parents, rate, legs).map_err(refusal)?;
        let contacts = match flags {
            Some(flags) => Contacts::from_flags(
                rate,
                &[0, 1, 2, 3].map(|point| flags.0.iter().skip(point).step_by(4).map(|&flag| flag > 0.5).collect()),
            ),
            None => contact_detect::detect(motion.feet(), &finding),
        };
        work(&motion, &contacts, positions.len() / parents.len()).map_err(refusal)
    }
}

fn steadied(positions: &[Vec3], joints: usize, rate: FrameRate, finding: &mut ContactSettings) -> PyResult<Vec<Vec3>> {
    let mut markers = Markers::new(&vec![String::new(); joints], positions, rate).map_err(refusal)?;
    finding.noise_m = markers.steady(When::Needed).noise_m.unwrap_or(0.0);
    // Without names, a skeleton that is all at zero can't be told from one that is lost.
    Ok(markers
        .frames()
        .into_iter()
        .zip(positions)
        .map(|(own, given)| if own.x.is_nan() { *given } else { own })
        .collect())
}

/// Each take's points, and the report.
#[pyfunction]
pub(crate) fn plant_points(py: Python, input: Input) -> PyResult<(Vec<Floats>, String)> {
    py.detach(|| {
        let planted = surefoot::plant_points(&input.open()?).map_err(failure)?;
        Ok((
            planted.takes.iter().map(|take| Floats(take.iter().flatten().copied().collect())).collect(),
            report(&planted.report, &planted.report.notes),
        ))
    })
}

/// The name of the bone that carries each point, if its own name is known.
#[pyfunction]
pub(crate) fn bones_of_points(names: Vec<String>) -> Vec<Option<&'static str>> {
    surefoot::motion_mend::bone_of_marker(&names).into_iter().map(|bone| bone.map(|bone| bone.name())).collect()
}

#[pyfunction]
pub(crate) fn skating_ratio(left_toes: Floats, right_toes: Floats, fps: f64) -> PyResult<f32> {
    Ok(contact_detect::skating_ratio([&left_toes.points(), &right_toes.points()], arrays::frame_rate(fps)?))
}

#[pyfunction]
pub(crate) fn point_contacts(py: Python, points: Points) -> PyResult<Floats> {
    let rate = arrays::frame_rate(points.fps)?;
    py.detach(|| {
        points.with(true, |_, contacts, frames| {
            let flags = [0, 1, 2, 3]
                .map(|point| contacts.flags(Side::BOTH[point % 2], [Part::Toes, Part::Heel][point / 2], rate, frames));
            Ok(Floats((0..frames).flat_map(|frame| flags.each_ref().map(|flags| f32::from(flags[frame]))).collect()))
        })
    })
}

#[pyfunction]
pub(crate) fn clean_points(py: Python, points: Points) -> PyResult<Floats> {
    py.detach(|| {
        points.with(true, |motion, contacts, _| {
            Ok(Floats(motion.clean(contacts, &Default::default())?.iter().flat_map(Vec3::iter).copied().collect()))
        })
    })
}

#[pyfunction]
pub(crate) fn measure_points(py: Python, points: Points) -> PyResult<(usize, String)> {
    let measure = |motion: &PointMotion, contacts: &Contacts, _| {
        let feet = motion.feet();
        Ok((contact_detect::measure(feet, &Footholds::new(feet, contacts)), feet.size()))
    };
    let (footing, size) = py.detach(|| points.with(false, measure))?;
    Ok((footing.stances, serde_json::json!(FootFigures::new(footing, size)).to_string()))
}
