//! Flat `float32` arrays, both ways.

use anim_math::{FrameRate, Quat, Rigid, Transform, Vec3, rotation};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::refusal;

/// It is a copy, so no Python thread can change it while the interpreter is released.
#[derive(Default)]
pub(crate) struct Floats(pub Vec<f32>);

impl<'py> FromPyObject<'_, 'py> for Floats {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(array.extract::<PyReadonlyArray1<'py, f32>>()?.as_array().to_vec()))
    }
}

impl<'py> IntoPyObject<'py> for Floats {
    type Target = PyArray1<f32>;
    type Output = Bound<'py, Self::Target>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

impl Floats {
    pub(crate) fn points(&self) -> Vec<Vec3> {
        self.0.as_chunks::<3>().0.iter().map(|&point| point.into()).collect()
    }

    pub(crate) fn transforms(&self) -> impl Iterator<Item = Transform> {
        let transform = |&[x, y, z, i, j, k, w, a, b, c]: &[f32; 10]| Transform {
            translation: Vec3::new(x, y, z),
            rotation: turn([i, j, k, w]),
            scale: Vec3::new(a, b, c),
        };
        self.0.as_chunks().0.iter().map(transform)
    }

    pub(crate) fn place(&self, index: usize) -> Option<Rigid> {
        let &[x, y, z, i, j, k, w] = self.0.as_chunks().0.get(index)?;
        Some(Rigid { position: Vec3::new(x, y, z), rotation: turn([i, j, k, w]) })
    }

    pub(crate) fn push_place(&mut self, place: Rigid) {
        self.0.extend(place.position.iter().chain(&place.rotation.coords));
    }

    pub(crate) fn push_transforms(&mut self, transforms: &[Transform]) {
        self.0.extend(
            transforms.iter().flat_map(|own| own.translation.iter().chain(&own.rotation.coords).chain(&own.scale)),
        );
    }
}

fn turn(xyzw: [f32; 4]) -> Quat {
    rotation::try_from_xyzw(xyzw).unwrap_or_default()
}

pub(crate) fn frame_rate(fps: f64) -> PyResult<FrameRate> {
    FrameRate::new(fps).ok_or_else(|| refusal(format!("expected a positive, finite fps, found {fps}")))
}

/// A negative parent is none.
pub(crate) fn parents(indices: &[i64]) -> Vec<Option<usize>> {
    indices.iter().map(|&parent| parent.try_into().ok()).collect()
}
