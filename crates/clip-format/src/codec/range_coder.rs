//! A binary arithmetic coder that narrows a 32-bit interval and never carries.

/// The chance that a bit is set, in 4096ths.
pub(super) type Chance = u16;
pub(super) const EVEN: Chance = 2048;

/// Either direction, so that a format is described once.
pub(super) trait Coder {
    /// An encoder writes `bit` and returns it. A decoder ignores it, and returns what it reads.
    fn code(&mut self, chance: Chance, bit: bool) -> bool;
}

struct Interval {
    low: u32,
    high: u32,
}

impl Default for Interval {
    fn default() -> Self {
        Self { low: 0, high: u32::MAX }
    }
}

impl Interval {
    fn split(&self, chance: Chance) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 12) as u32
    }

    /// Keeps the part that `bit` chose, and hands over each leading byte that is thereby settled.
    fn narrow(&mut self, split: u32, bit: bool, mut settled: impl FnMut(u8)) {
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
        while (self.low ^ self.high) >> 24 == 0 {
            settled((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xFF);
        }
    }
}

#[derive(Default)]
pub(super) struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Encoder {
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(self.interval.low.to_be_bytes());
        self.bytes
    }
}

impl Coder for Encoder {
    fn code(&mut self, chance: Chance, bit: bool) -> bool {
        self.interval.narrow(self.interval.split(chance), bit, |byte| self.bytes.push(byte));
        bit
    }
}

/// Past the end of its bytes it reads zeros.
pub(super) struct Decoder<'a> {
    interval: Interval,
    point: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let mut bytes = bytes.iter();
        let point = u32::from_be_bytes(std::array::from_fn(|_| bytes.next().copied().unwrap_or(0)));
        Self { interval: Interval::default(), point, bytes }
    }
}

impl Coder for Decoder<'_> {
    #[inline]
    fn code(&mut self, chance: Chance, _: bool) -> bool {
        let split = self.interval.split(chance);
        let bit = self.point <= split;
        self.interval
            .narrow(split, bit, |_| self.point = self.point << 8 | u32::from(self.bytes.next().copied().unwrap_or(0)));
        bit
    }
}
