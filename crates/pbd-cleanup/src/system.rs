//! Least squares over the offsets of three particles in each frame.

use anim_math::banded::Banded;
use anim_math::nalgebra::{UnitQuaternion, Vector3};

use crate::BodyTracks;

pub(crate) type Wide3 = Vector3<f64>;

pub(crate) const PER_FRAME: usize = 9;

/// One part of a residual: `factor` times the offset of a particle in a frame.
pub(crate) type Part = (usize, usize, f64);

/// Frames past a loop's end are those at its start, turned, and moved by however far its ends fail to meet.
struct Seam {
    turn: UnitQuaternion<f64>,
    gaps: [Wide3; 3],
}

pub(crate) struct System {
    /// The frames that have unknowns of their own.
    frames: usize,
    seam: Option<Seam>,
    matrix: Banded<f64, 4>,
    values: Vec<f64>,
}

impl System {
    pub(crate) fn new(clip: &BodyTracks) -> Self {
        let last = clip.pelvis.len() - 1;
        let seam = clip.cycle.map(|cycle| Seam {
            turn: cycle.rotation.cast(),
            gaps: clip.particles().map(|track| (cycle.point(track[0]) - track[last]).cast()),
        });
        // An acceleration joins frames two apart, which in a folded loop lie up to four slots apart.
        let (frames, half_bandwidth) =
            if seam.is_some() { (last, 4 * PER_FRAME + 2) } else { (last + 1, 2 * PER_FRAME) };
        Self {
            frames,
            seam,
            matrix: Banded::new(frames * PER_FRAME, half_bandwidth),
            values: vec![0.0; frames * PER_FRAME],
        }
    }

    /// The frames at which a difference across `span` more frames can start.
    pub(crate) fn starts(&self, span: usize) -> std::ops::Range<usize> {
        0..if self.seam.is_some() { self.frames } else { self.frames.saturating_sub(span) }
    }

    /// A loop is laid out as 0, last, 1, last − 1 and so on, which keeps its two ends inside the band.
    #[inline]
    fn column(&self, frame: usize, particle: usize) -> usize {
        let slot = match self.seam {
            None => frame,
            Some(_) if 2 * frame < self.frames => 2 * frame,
            Some(_) => 2 * (self.frames - frame) - 1,
        };
        slot * PER_FRAME + 3 * particle
    }

    /// Asks that the sum of `parts`, taken along `direction`, be `wanted`.
    #[inline]
    pub(crate) fn ask<const N: usize>(&mut self, weight: f32, parts: [Part; N], direction: Wide3, mut wanted: f64) {
        let (mut terms, mut count) = ([(0, 0.0); 9], 0);
        for (frame, particle, factor) in parts {
            let (frame, along) = match &self.seam {
                Some(seam) if frame >= self.frames => {
                    wanted -= factor * direction.dot(&seam.gaps[particle]);
                    (frame - self.frames, seam.turn.inverse() * direction)
                }
                _ => (frame, direction),
            };
            for axis in (0..3).filter(|&axis| along[axis] != 0.0) {
                terms[count] = (self.column(frame, particle) + axis, f64::from(weight) * factor * along[axis]);
                count += 1;
            }
        }
        for &(row, a) in &terms[..count] {
            self.values[row] += a * f64::from(weight) * wanted;
            terms[..count]
                .iter()
                .filter(|(column, _)| *column >= row)
                .for_each(|&(column, b)| self.matrix.add(row, column, a * b));
        }
    }

    /// Asks that the sum of `parts` be zero, with a weight for each axis.
    #[inline(always)]
    pub(crate) fn ask_for_none<const N: usize>(&mut self, weights: [f32; 3], parts: [Part; N]) {
        if parts.iter().any(|part| part.0 >= self.frames) {
            return (0..3).for_each(|axis| self.ask(weights[axis], parts, Wide3::ith(axis, 1.0), 0.0));
        }
        let terms = parts.map(|(frame, particle, factor)| (self.column(frame, particle), factor));
        for (axis, square) in weights.map(|weight| f64::from(weight).powi(2)).into_iter().enumerate() {
            for (row, a) in terms {
                let entries = self.matrix.row_mut(row + axis);
                // An entry left of the diagonal is not kept.
                for (column, b) in terms {
                    if let Some(entry) = entries.get_mut(column.wrapping_sub(row)) {
                        *entry += a * b * square;
                    }
                }
            }
        }
    }

    /// Solves what was asked into one offset for each frame and particle, and starts afresh.
    pub(crate) fn solve(&mut self, offsets: &mut [[Wide3; 3]]) {
        self.matrix.solve::<{ 2 * PER_FRAME }>(&mut self.values);
        for (frame, offsets) in offsets.iter_mut().enumerate() {
            *offsets = [0, 1, 2].map(|particle| {
                let own = Wide3::from_column_slice(&self.values[self.column(frame % self.frames, particle)..][..3]);
                self.seam
                    .as_ref()
                    .filter(|_| frame >= self.frames)
                    .map_or(own, |seam| seam.turn * own + seam.gaps[particle])
            });
        }
        self.matrix.clear();
        self.values.fill(0.0);
    }
}
