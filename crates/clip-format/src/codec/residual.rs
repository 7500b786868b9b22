//! A residual as bits: its length in unary, its digits, and its sign. Chances are learned as the stream goes.

use super::range_coder::{Chance, Coder, EVEN};

/// A residual is at most the distance between two levels.
const MOST_DIGITS: usize = 22;
const CONTEXTS: usize = 24;

/// How large a curve's residuals have lately been, in sixteenths.
#[derive(Default)]
pub(super) struct Magnitude(u32);

impl Magnitude {
    /// The first two frames have contexts of their own. The others have two for each octave of the magnitude.
    pub(super) fn context(&self, frame: usize) -> usize {
        let size = self.0 + 2;
        let half_octaves = 2 * size.ilog2() + (size >> (size.ilog2() - 1) & 1);
        if frame < 2 { frame } else { (half_octaves as usize).min(CONTEXTS - 1) }
    }

    pub(super) fn update(&mut self, frame: usize, residual: i32) {
        let size = 16 * residual.unsigned_abs();
        self.0 = match frame {
            0 => 0,
            1 => size / 2 + 8,
            _ => (3 * self.0 + size) / 4,
        };
    }
}

/// A chance that learns quickly at first, and then settles.
#[derive(Clone, Copy)]
struct Learner {
    /// In 65536ths.
    chance: u16,
    seen: u8,
}

impl Learner {
    #[inline]
    fn code(&mut self, coder: &mut impl Coder, bit: bool) -> bool {
        let bit = coder.code((self.chance >> 4).clamp(8, 4088) as Chance, bit);
        self.seen = self.seen.saturating_add(1);
        let gap = if bit { 65_535 } else { 0 } - i32::from(self.chance);
        self.chance = (i32::from(self.chance) + gap / (i32::from(self.seen) + 1)) as u16;
        bit
    }
}

/// Shared by all the curves of a clip.
pub(super) struct Model {
    longer: [[Learner; MOST_DIGITS]; CONTEXTS],
    second_digit: [[Learner; MOST_DIGITS + 1]; CONTEXTS],
}

impl Default for Model {
    fn default() -> Self {
        let even = Learner { chance: 1 << 15, seen: 0 };
        Self { longer: [[even; _]; _], second_digit: [[even; _]; _] }
    }
}

impl Model {
    /// Writes `residual` and returns it, or ignores it and returns what is read.
    #[inline]
    pub(super) fn code(&mut self, coder: &mut impl Coder, context: usize, residual: i32) -> i32 {
        let size = residual.unsigned_abs();
        let mut digits = 0;
        while digits < MOST_DIGITS && self.longer[context][digits].code(coder, size >> digits != 0) {
            digits += 1;
        }
        if digits == 0 {
            return 0;
        }
        let mut coded = 1;
        for place in (0..digits - 1).rev() {
            let bit = size >> place & 1 == 1;
            let bit =
                if coded == 1 { self.second_digit[context][digits].code(coder, bit) } else { coder.code(EVEN, bit) };
            coded = coded << 1 | i32::from(bit);
        }
        if coder.code(EVEN, residual < 0) { -coded } else { coded }
    }
}
