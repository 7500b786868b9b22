//! Whole numbers of any width, one after another with the lowest bit first.

use fearless_simd::prelude::*;

/// A number must lie within four bytes, wherever in the first it begins.
pub(super) const WIDEST: u32 = 25;
/// The most bytes in a vector.
const VECTOR_BYTES: usize = 64;

pub(super) fn needed_for(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    waiting: u32,
    waiting_bits: u32,
}

impl BitWriter {
    pub(super) fn push(&mut self, number: u32, width: u32) {
        self.waiting |= number << self.waiting_bits;
        self.waiting_bits += width;
        while self.waiting_bits >= 8 {
            self.bytes.push(self.waiting as u8);
            self.waiting >>= 8;
            self.waiting_bits -= 8;
        }
    }

    pub(super) fn end_byte(&mut self) {
        self.push(0, (8 - self.waiting_bits) % 8);
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// With room at the end, so that a whole vector can be loaded from any byte.
    pub(super) fn finish(mut self) -> Box<[u8]> {
        self.bytes.extend([0; VECTOR_BYTES]);
        self.bytes.into()
    }
}

/// The places of neighbouring numbers, one in each lane.
pub(super) struct Fields<S: Simd> {
    first_byte: usize,
    /// From that on, the four bytes that hold each number.
    bytes: S::u8s,
    shifts: S::u32s,
    pub masks: S::u32s,
}

impl<S: Simd> Fields<S> {
    /// The first begins at the bit `first`, and each one `offsets` bits after that.
    #[inline(always)]
    pub(super) fn new(first: u32, offsets: S::u32s, widths: S::u32s) -> Self {
        let starts = offsets + first % 8;
        let lowest_byte_of_lane = S::u8s::from_fn(widths.token(), |byte| (byte & 12) as u8);
        Self {
            first_byte: first as usize / 8,
            bytes: ((starts >> 3).swizzle_dyn_within_blocks(lowest_byte_of_lane) + 0x0302_0100).bitcast(),
            shifts: starts & 7,
            masks: (S::u32s::splat(widths.token(), 1) << widths) - 1,
        }
    }

    /// The numbers in the row of `bytes` that begins at `row`.
    #[inline(always)]
    pub(super) fn read(&self, bytes: &[u8], row: usize) -> S::u32s {
        let start = row + self.first_byte;
        let window = S::u8s::from_slice(self.masks.token(), &bytes[start..start + S::u8s::LEN]);
        (window.swizzle_dyn(self.bytes).bitcast::<S::u32s>() >> self.shifts) & self.masks
    }
}

/// Each lane plus all before it.
#[inline(always)]
pub(super) fn running_sum<S: Simd>(mut numbers: S::u32s) -> S::u32s {
    numbers += numbers.shift_elements_right::<1>(0);
    numbers += numbers.shift_elements_right::<2>(0);
    numbers += numbers.shift_elements_right::<4>(0);
    numbers + numbers.shift_elements_right::<8>(0)
}
