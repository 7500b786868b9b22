//! Quantised curves as one stream of bytes. It is lossless, and in whole numbers throughout.

mod predict;
mod range_coder;
mod residual;

pub(crate) use predict::Predictor;
use range_coder::{Decoder, Encoder};
use residual::{Magnitude, Model};

use crate::curve::LARGEST_LEVEL;

/// The predictor of each curve, and the stream. No curve is empty.
pub(crate) fn encode(curves: &[&[i32]]) -> (Vec<Predictor>, Vec<u8>) {
    let predictors = predict::choose(curves);
    let (mut encoder, mut model) = (Encoder::default(), Model::default());
    for (index, (levels, predictor)) in curves.iter().zip(&predictors).enumerate() {
        let mut magnitude = Magnitude::default();
        for frame in 0..levels.len() {
            let residual = levels[frame] - predictor.predict(&curves[..index], levels, frame);
            model.code(&mut encoder, magnitude.context(frame), residual);
            magnitude.update(frame, residual);
        }
    }
    (predictors, encoder.finish())
}

/// `None` if a predictor or a level is out of range.
pub(crate) fn decode(predictors: &[Predictor], stream: &[u8], frames: usize) -> Option<Vec<Vec<i32>>> {
    let (mut decoder, mut model) = (Decoder::new(stream), Model::default());
    let mut curves: Vec<Vec<i32>> = Vec::with_capacity(predictors.len());
    for predictor in predictors {
        if !predictor.is_valid(curves.len()) {
            return None;
        }
        let (mut levels, mut magnitude) = (Vec::with_capacity(frames), Magnitude::default());
        for frame in 0..frames {
            let residual = model.code(&mut decoder, magnitude.context(frame), 0);
            magnitude.update(frame, residual);
            levels.push(
                Some(predictor.predict(&curves, &levels, frame) + residual)
                    .filter(|level| level.abs() <= LARGEST_LEVEL)?,
            );
        }
        curves.push(levels);
    }
    Some(curves)
}
