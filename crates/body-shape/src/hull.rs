//! A convex collider as its extent along fixed axes, which takes no search to build and suits SIMD.
//!
//! No sum runs across lanes, so every instruction set gives the same bits.

use anim_math::Vec3;
use anim_math::lanes::{self, Lane, MOST_LANES};
use fearless_simd::{Level, dispatch};

/// Each axis stands for two faces. The first 13 alone make a coarser hull.
pub(crate) const AXIS_COUNT: usize = 37;
pub(crate) const COARSE_AXIS_COUNT: usize = 13;
/// The next multiple of the SIMD width. The spare places repeat the first axes.
const PADDED: usize = 40;

#[rustfmt::skip]
const LATTICE: [[i8; 3]; AXIS_COUNT] = [
    [1, 0, 0], [0, 1, 0], [0, 0, 1],
    [1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1], [0, 1, 1], [0, 1, -1],
    [1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1],
    // In the T-pose limbs and trunk lie along X or Y, so these round off their cross-sections.
    [2, 1, 0], [2, -1, 0], [1, 2, 0], [1, -2, 0], [2, 0, 1], [2, 0, -1],
    [1, 0, 2], [1, 0, -2], [0, 2, 1], [0, 2, -1], [0, 1, 2], [0, 1, -2],
    // And these a head.
    [2, 1, 1], [2, 1, -1], [2, -1, 1], [2, -1, -1], [1, 2, 1], [1, 2, -1],
    [1, -2, 1], [1, -2, -1], [1, 1, 2], [1, 1, -2], [1, -1, 2], [1, -1, -2],
];

/// The x, y and z of every unit axis.
static COMPONENTS: [[f32; PADDED]; 3] = {
    const LENGTHS: [f32; 7] = [0.0, 1.0, std::f32::consts::SQRT_2, 1.732_050_8, 2.0, 2.236_068, 2.449_489_8];
    let (mut components, mut index) = ([[0.0; PADDED]; 3], 0);
    while index < PADDED {
        let [x, y, z] = LATTICE[index % AXIS_COUNT];
        let length = LENGTHS[(x * x + y * y + z * z) as usize];
        components[0][index] = x as f32 / length;
        components[1][index] = y as f32 / length;
        components[2][index] = z as f32 / length;
        index += 1;
    }
    components
};

#[inline(always)]
pub(crate) fn axis(index: usize) -> Vec3 {
    Vec3::from(COMPONENTS.each_ref().map(|components| components[index]))
}

/// How far along each axis a point lies.
#[inline(always)]
pub(crate) fn projections(point: Vec3) -> [f32; PADDED] {
    let [x, y, z] = &COMPONENTS;
    let mut along = [0.0; PADDED];
    for index in 0..PADDED {
        along[index] = x[index] * point.x + y[index] * point.y + z[index] * point.z;
    }
    along
}

/// One face of a hull, as seen from a point.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// It points out.
    pub normal: Vec3,
    /// Negative if the point is behind it.
    pub distance_m: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hull {
    pub low: [f32; PADDED],
    pub high: [f32; PADDED],
}

/// Unlike `f32::max`, it needs no care for NaN, and so is one SIMD instruction.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A value for each face: those that look along the axes, and then those that look back.
pub(crate) type PerFace = [f32; 2 * PADDED];

/// How squarely each face looks along `direction`.
#[inline(always)]
pub(crate) fn facing(direction: Vec3) -> PerFace {
    let (along, mut facing) = (projections(direction), [0.0; 2 * PADDED]);
    for index in 0..PADDED {
        (facing[index], facing[PADDED + index]) = (along[index], -along[index]);
    }
    facing
}

#[inline(always)]
pub(crate) fn greatest<L: Lane>(lanes: L, values: &PerFace) -> f32 {
    let (mut most, mut each) = (lanes.constant(f32::MIN), [0.0; MOST_LANES]);
    for chunk in values.chunks_exact(L::WIDTH) {
        most = lanes.load(chunk).greater(most);
    }
    most.store(&mut each);
    // By halves, which makes a shorter chain than one after the other.
    for half in [8, 4, 2, 1].into_iter().filter(|&half| half < L::WIDTH) {
        (0..half).for_each(|lane| each[lane] = greater(each[lane], each[lane + half]));
    }
    each[0]
}

/// The faces that score at least so much, in their order.
#[inline(always)]
fn scoring<L: Lane>(lanes: L, scores: &PerFace, least: f32) -> impl Iterator<Item = usize> {
    const AXES: u128 = (1 << AXIS_COUNT) - 1;
    let mut faces = 0;
    for (index, chunk) in scores.chunks_exact(L::WIDTH).enumerate() {
        faces |= u128::from(L::bits(lanes.load(chunk).under(least))) << (index * L::WIDTH);
    }
    faces = !faces & (AXES << PADDED | AXES);
    std::iter::from_fn(move || {
        let face = (faces != 0).then(|| faces.trailing_zeros() as usize)?;
        faces &= faces - 1;
        Some(face)
    })
}

#[inline(always)]
fn normal(face: usize) -> Vec3 {
    if face < PADDED { axis(face) } else { -axis(face - PADDED) }
}

impl Face {
    /// The mean of those that score within `blur` of the best. Unlike the best alone, it doesn't jump at an edge.
    #[inline(always)]
    pub(crate) fn blended<L: Lane>(lanes: L, distances: &PerFace, scores: &PerFace, blur: f32) -> Self {
        let (least, mut sum, mut distance_m, mut total) = (greatest(lanes, scores) - blur, Vec3::zeros(), 0.0, 1e-20);
        for face in scoring(lanes, scores, least) {
            let weight = (scores[face] - least).powi(2);
            sum += normal(face) * weight;
            distance_m += distances[face] * weight;
            total += weight;
        }
        Self { normal: sum / total, distance_m: distance_m / total }
    }
}

impl Hull {
    pub(crate) const EMPTY: Self = Self { low: [f32::MAX; PADDED], high: [f32::MIN; PADDED] };

    pub(crate) fn add(&mut self, point: Vec3) {
        for ((low, high), along) in self.low.iter_mut().zip(&mut self.high).zip(projections(point)) {
            *low = -greater(-*low, -along);
            *high = greater(*high, along);
        }
    }

    pub(crate) fn centre(&self) -> Vec3 {
        Vec3::from_fn(|axis, _| (self.low[axis] + self.high[axis]) / 2.0)
    }

    pub(crate) fn size(&self) -> Vec3 {
        Vec3::from_fn(|axis, _| self.high[axis] - self.low[axis])
    }

    pub(crate) fn scale(&mut self, factor: f32) {
        let middle = projections(self.centre());
        for bounds in [&mut self.low, &mut self.high] {
            bounds.iter_mut().zip(middle).for_each(|(bound, middle)| *bound = middle + (*bound - middle) * factor);
        }
    }

    /// The distance to its box, which is never more than [`distance`](Self::distance) and much quicker.
    #[inline]
    pub(crate) fn box_distance(&self, point: Vec3) -> f32 {
        let beyond = |axis: usize| greater(point[axis] - self.high[axis], self.low[axis] - point[axis]);
        greater(beyond(0), greater(beyond(1), beyond(2)))
    }

    /// From `point` to the plane of each face. It is negative behind that.
    #[inline(always)]
    pub(crate) fn distances(&self, point: Vec3) -> PerFace {
        let (along, mut distances) = (projections(point), [0.0; 2 * PADDED]);
        for index in 0..PADDED {
            distances[index] = along[index] - self.high[index];
            distances[PADDED + index] = self.low[index] - along[index];
        }
        distances
    }

    /// To the plane of the nearest face. It is negative inside.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        dispatch!(Level::new(), simd => greatest(lanes::widest(simd), &self.distances(point)))
    }

    /// That face, if it is nearer than `limit_m`.
    pub(crate) fn face_within(&self, point: Vec3, limit_m: f32) -> Option<Face> {
        dispatch!(Level::new(), simd => {
            let (lanes, distances) = (lanes::widest(simd), self.distances(point));
            let distance_m = Some(greatest(lanes, &distances)).filter(|&own_m| own_m < limit_m)?;
            Some(Face { normal: normal(scoring(lanes, &distances, distance_m).next()?), distance_m })
        })
    }

    /// How far along a ray it ends. `None` if the ray misses it.
    pub(crate) fn exit_along(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (from, rates) = (projections(origin), projections(direction));
        let (mut enters, mut leaves) = (0.0, f32::MAX);
        for index in 0..AXIS_COUNT {
            let rate = rates[index].abs().max(1e-6).copysign(rates[index]);
            let [low, high] = [self.low[index], self.high[index]].map(|bound| (bound - from[index]) / rate);
            enters = low.min(high).max(enters);
            leaves = low.max(high).min(leaves);
        }
        (enters <= leaves).then_some(leaves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_has_its_own_distances_and_exits() {
        let mut cube = Hull::EMPTY;
        (0..8).for_each(|corner| cube.add(Vec3::from_fn(|axis, _| (corner >> axis & 1) as f32)));
        assert!((0..AXIS_COUNT).all(|index| (axis(index).norm() - 1.0).abs() < 1e-6));
        assert!((cube.distance(Vec3::new(0.5, 0.9, 0.5)) + 0.1).abs() < 1e-6);
        assert!((cube.distance(Vec3::repeat(2.0)) - 3f32.sqrt()).abs() < 1e-5);
        assert_eq!(cube.exit_along(Vec3::new(-1.0, 0.5, 0.5), Vec3::x()), Some(2.0));
        assert_eq!(cube.exit_along(Vec3::new(-1.0, 0.5, 0.5), Vec3::y()), None);
    }
}
