//! The page's long lists of numbers, packed. `content.js` unpacks them.
//!
//! Each component of a list is rounded to a step. Its second differences, which smooth motion keeps small, are
//! written as zigzag varints, and all lists are deflated together.

use base64::Engine;
use serde_json::{Value, json};

#[derive(Default)]
pub(crate) struct Numbers(Vec<u8>);

impl Numbers {
    /// Stores `items` to the nearest `step`, and returns what the page needs to find them.
    pub(crate) fn add<const N: usize>(
        &mut self,
        step: f32,
        items: impl IntoIterator<Item = impl Into<[f32; N]>>,
    ) -> Value {
        // Script numbers are exact to 2⁵³.
        const LARGEST: f64 = 1e14;
        let (items, at, step): (Vec<[f32; N]>, _, _) =
            (items.into_iter().map(Into::into).collect(), self.0.len(), f64::from(step));
        for component in 0..N {
            let (mut level, mut slope) = (0, 0);
            for next in
                items.iter().map(|item| (f64::from(item[component]) / step).round().clamp(-LARGEST, LARGEST) as i64)
            {
                let bend = next - level - slope;
                (level, slope) = (next, next - level);
                let mut zigzag = (bend << 1 ^ bend >> 63) as u64;
                while zigzag >= 128 {
                    self.0.push(zigzag as u8 | 128);
                    zigzag >>= 7;
                }
                self.0.push(zigzag as u8);
            }
        }
        json!({"at": at, "count": items.len(), "width": N, "step": step})
    }

    pub(crate) fn finish(self) -> String {
        text(&miniz_oxide::deflate::compress_to_vec_zlib(&self.0, 6))
    }
}

pub(crate) fn text(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}
