//! Muscle values as they are blended: all together in a clip, and by body part on the layers.

use std::ops::Range;
use std::sync::LazyLock;

use clip_format::{MuscleClip, Row, Unpacked};
use fearless_simd::Simd;
use muscle_space::kernels::{mirror, whole_turns_to};
use muscle_space::{Muscle, MuscleSet, Rig};
use skill_layers::Value;

/// The muscles of each of [`Part::WITH_MUSCLES`](crate::mask::Part::WITH_MUSCLES).
pub(crate) const GROUPS: [Range<usize>; 8] = [0..9, 9..21, 21..29, 29..37, 37..46, 46..55, 55..75, 75..95];
/// Room for the largest group, in whole vectors: a copy of part of one stalls whatever reads it next.
const GROUP_ROOM: usize = 24;
const BLENDED: usize = Muscle::COUNT.next_multiple_of(32);
const TWIST_COUNT: usize = 13;

/// Each twist muscle's index, and the change of its value that is a whole turn.
static TWISTS: LazyLock<[(usize, f32); TWIST_COUNT]> = LazyLock::new(|| {
    let mut twists = Muscle::all().filter_map(|muscle| Some((muscle.index(), muscle.whole_turn()?)));
    std::array::from_fn(|_| twists.next().unwrap_or((Muscle::COUNT, 1.0)))
});

pub(crate) fn group_of(muscle: Muscle) -> (usize, usize) {
    let group = GROUPS.partition_point(|group| group.end <= muscle.index());
    (group, muscle.index() - GROUPS[group].start)
}

/// Blends up to 32 values, of which only those whose bits are set have any weight.
#[inline(always)]
fn blend_present(own: &mut [f32], own_bits: u32, other: &[f32], other_bits: u32, weight: f32) {
    const BITS: [u32; 32] = {
        let (mut bits, mut n) = ([0; 32], 0);
        while n < 32 {
            (bits[n], n) = (1 << n, n + 1);
        }
        bits
    };
    for ((own, other), bit) in own.iter_mut().zip(other).zip(BITS) {
        let weight = if own_bits & bit == 0 { 1.0 } else { weight };
        let weight = if other_bits & bit == 0 { 0.0 } else { weight };
        *own = *own * (1.0 - weight) + other * weight;
    }
}

/// Every muscle. One that is absent is zero, and has no weight in a blend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Muscles {
    /// After the muscles comes room for the rest of a clip's row, which saves a copy of each sample.
    pub values: [f32; Row::SHORT],
    present: u128,
}

impl Default for Muscles {
    fn default() -> Self {
        Self { values: [0.0; _], present: 0 }
    }
}

impl Muscles {
    /// Takes the muscles of `clip` between two frames, and returns the row that they came in.
    #[inline(always)]
    pub(crate) fn decode(
        &mut self,
        simd: impl Simd,
        clip: &MuscleClip,
        unpacked: Option<&Unpacked>,
        at: (usize, f32),
    ) -> Row<&[f32; Row::SHORT]> {
        self.present = clip.muscles().bits();
        match unpacked {
            Some(unpacked) => unpacked.short(at, &mut self.values),
            None => Row::short(simd, clip, at, &mut self.values),
        }
    }

    pub(crate) fn merge_fingers(&mut self, rig: &Rig) {
        rig.merge_fingers(&mut self.values, MuscleSet::from_bits(self.present).unwrap_or_default());
    }

    pub(crate) fn new(values: &[f32; Muscle::COUNT], present: MuscleSet) -> Self {
        let mut muscles = Self { present: present.bits(), ..Self::default() };
        muscles.values[..Muscle::COUNT].copy_from_slice(values);
        muscles
    }

    #[inline(always)]
    pub(crate) fn group(&self, group: usize) -> Group {
        let range = &GROUPS[group];
        let values = *self.values[range.start..].first_chunk().unwrap_or(&[0.0; GROUP_ROOM]);
        let all = (1 << range.len()) - 1;
        let present = (self.present >> range.start) as u32 & all;
        Group { values, present: if present == all { u32::MAX } else { present } }
    }

    /// Takes every value from the groups.
    #[inline(always)]
    pub(crate) fn join<'a>(&mut self, group_at: impl Fn(usize) -> Option<&'a Group>) {
        for (range, group) in GROUPS.iter().zip((0..).map(group_at)) {
            // Whole groups copy faster, and the next one overwrites the excess.
            self.values[range.start..][..GROUP_ROOM]
                .copy_from_slice(group.map_or(&[0.0; GROUP_ROOM], |group| &group.values));
        }
        self.present = MuscleSet::ALL.bits();
    }

    /// Takes what it lacks from `rest`.
    #[inline(always)]
    pub(crate) fn fill_from(&mut self, rest: &Self) {
        for muscle in MuscleSet::from_bits(rest.present & !self.present).unwrap_or_default().iter() {
            self.values[muscle.index()] = rest.values[muscle.index()];
        }
        self.present |= rest.present;
    }

    pub(crate) fn mirror(&mut self) {
        let plain = std::mem::take(self);
        let known = MuscleSet::from_bits(plain.present).unwrap_or_default();
        self.present = mirror::muscles(&plain.values, known, &mut self.values).bits();
    }

    /// The whole turns that bring each twist nearest to that of `reference`. Adding them changes no pose.
    pub(crate) fn turns_to(&self, reference: &Self) -> Turns {
        let counts = TWISTS.map(|(index, turn)| {
            if self.present >> index & 1 == 1 {
                whole_turns_to(self.values[index], reference.values[index], turn) as i16
            } else {
                0
            }
        });
        Turns((counts != [0; TWIST_COUNT]).then_some(counts))
    }
}

impl Value for Muscles {
    #[inline(always)]
    fn blend(&mut self, other: &Self, weight: f32) {
        if self.present == other.present {
            return self.values[..BLENDED]
                .iter_mut()
                .zip(&other.values)
                .for_each(|(own, other)| own.blend(other, weight));
        }
        for start in (0..BLENDED).step_by(32) {
            let [own_bits, other_bits] = [self.present, other.present].map(|present| (present >> start) as u32);
            blend_present(&mut self.values[start..][..32], own_bits, &other.values[start..][..32], other_bits, weight);
        }
        self.present |= other.present;
    }

    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        self.values.add_change(&from.values, &to.values, factor);
    }
}

/// One body part's muscles. One that is absent holds anything, and has no weight in a blend.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    pub values: [f32; GROUP_ROOM],
    /// Every bit is set once it is known to have all of its part's muscles.
    present: u32,
}

impl Group {
    pub(crate) fn is_empty(&self) -> bool {
        self.present == 0
    }

    /// With every muscle present.
    pub(crate) fn whole(self) -> Self {
        Self { present: u32::MAX, ..self }
    }

    pub(crate) fn set(&mut self, slot: usize, value: f32) {
        (self.values[slot], self.present) = (value, self.present | 1 << slot);
    }
}

impl Value for Group {
    #[inline]
    fn blend(&mut self, other: &Self, weight: f32) {
        if weight == 1.0 && other.present == u32::MAX {
            return *self = *other;
        }
        blend_present(&mut self.values, self.present, &other.values, other.present, weight);
        self.present |= other.present;
    }

    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        for (slot, own) in self.values.iter_mut().enumerate() {
            *own += (to.values[slot] - from.values[slot]) * factor * ((from.present & to.present) >> slot & 1) as f32;
        }
    }
}

/// Chosen when a blend starts and then kept, so that the blend takes the short way and never switches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turns(Option<[i16; TWIST_COUNT]>);

impl Turns {
    #[inline(always)]
    pub(crate) fn add_to(&self, muscles: &mut Muscles) {
        if let Some(counts) = self.0 {
            TWISTS
                .iter()
                .zip(counts)
                .for_each(|(&(index, turn), count)| muscles.values[index] += turn * f32::from(count));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_have_room_for_every_muscle() {
        assert_eq!(Muscle::all().filter_map(Muscle::whole_turn).count(), TWIST_COUNT);
        assert!(GROUPS.iter().all(|group| group.len() <= GROUP_ROOM && group.start + GROUP_ROOM <= Row::SHORT));
    }
}
