//! Contacts and clean-up on bare positions.

use anim_math::{Side, Vec3};
use contact_detect::{Contacts, Footholds, Part};
use foot_clean::{CleanError, LegJoints, PointMotion};
use pyo3::prelude::*;
use surefoot::report::FootFigures;

use crate::arrays::{self, Floats};
use crate::{json, refusal};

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
    fn with<T>(self, work: impl FnOnce(&PointMotion, &Contacts, usize) -> Result<T, CleanError>) -> PyResult<T> {
        let Self { positions, parents, fps, legs, flags } = self;
        let (positions, parents, rate) = (positions.points(), arrays::parents(&parents), arrays::frame_rate(fps)?);
        let legs = legs.map(|legs| legs.map(|[hip, knee, ankle, toe]| LegJoints { hip, knee, ankle, toe }));
        let motion = PointMotion::new(&positions, &parents, rate, legs).map_err(refusal)?;
        let contacts = match flags {
            Some(flags) => Contacts::from_flags(
                rate,
                &[0, 1, 2, 3].map(|point| flags.0.iter().skip(point).step_by(4).map(|&flag| flag > 0.5).collect()),
            ),
            None => contact_detect::detect(motion.feet(), &Default::default()),
        };
        work(&motion, &contacts, positions.len() / parents.len()).map_err(refusal)
    }
}

#[pyfunction]
pub(crate) fn point_contacts(py: Python, points: Points) -> PyResult<Floats> {
    let rate = arrays::frame_rate(points.fps)?;
    py.detach(|| {
        points.with(|_, contacts, frames| {
            let flags = [0, 1, 2, 3]
                .map(|point| contacts.flags(Side::BOTH[point % 2], [Part::Toes, Part::Heel][point / 2], rate, frames));
            Ok(Floats((0..frames).flat_map(|frame| flags.each_ref().map(|flags| f32::from(flags[frame]))).collect()))
        })
    })
}

#[pyfunction]
pub(crate) fn clean_points(py: Python, points: Points) -> PyResult<Floats> {
    py.detach(|| {
        points.with(|motion, contacts, _| {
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
    let (footing, size) = py.detach(|| points.with(measure))?;
    Ok((footing.stances, json(&FootFigures::new(footing, size))?))
}
