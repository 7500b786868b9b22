//! The ground along a foot's next step. It is surveyed a little in each tick, most closely at its edges.

use anim_math::{Rigid, Vec3};

use super::probe::{Probe, gradient};

/// Enough for a stride over stairs, with each edge found.
const MOST_MARKS: usize = 36;
/// The widest gap between marks. It is less than a stair's tread, so that none is missed.
const WIDEST_GAP_M: f32 = 0.2;
/// An edge that is known to this is known well enough.
const FINEST_GAP_M: f32 = 0.03;
/// Two marks that are this near to one plane have no edge between them.
const EVEN_M: f32 = 0.015;
/// A rise or a drop of more than this between two marks is a wall or a cliff, and nothing to step on.
const HIGHEST_STEP_M: f32 = 0.6;
/// Once a step has turned further than this cosine from where it was surveyed, it is surveyed again.
const STALE_TURN: f32 = 0.87;
/// A shoe keeps this far from a riser, which gives it the time to rise or fall past it.
const RISER_MARGIN_M: f32 = 0.09;

/// A tip or a heel that is over a higher tread by no more than this only grazes its riser.
const GRAZE_M: f32 = 0.03;
/// A smaller change of grade is no crest.
const LEAST_CREST: f32 = 0.03;

/// The ground at one place on the line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub along_m: f32,
    /// Above the strip's origin.
    pub height_m: f32,
    /// Its rise for each metre along.
    pub grade: f32,
}

impl Mark {
    /// The height of its plane at another place.
    #[inline]
    pub(super) fn plane_m(&self, along_m: f32) -> f32 {
        self.height_m + self.grade * (along_m - self.along_m)
    }

    fn moved_to(&self, along_m: f32) -> Self {
        Self { along_m, height_m: self.plane_m(along_m), grade: self.grade }
    }

    fn line_to(&self, other: &Self) -> Self {
        Self { grade: (other.height_m - self.height_m) / (other.along_m - self.along_m).max(1e-3), ..*self }
    }

    /// How much higher `next` is than one smooth ground through both would have it.
    #[inline]
    fn riser_m(&self, next: &Self) -> f32 {
        next.height_m - self.height_m - 0.5 * (self.grade + next.grade) * (next.along_m - self.along_m)
    }
}

/// What a swinging foot has to get over.
pub(super) enum Obstacle {
    /// A riser, somewhere between two marks.
    Edge {
        before: Mark,
        after: Mark,
    },
    Crest(Mark),
}

/// What a shoe rests on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bearing {
    /// The plane of its sole, at its pivot.
    pub plane: Mark,
    /// A spot of the ground that bears it.
    pub felt: Mark,
}

/// How far a shoe reaches from its pivot, along a strip.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub back_m: f32,
    pub ahead_m: f32,
}

/// A line over the ground, with what is known of it.
#[derive(Clone, Debug)]
pub(super) struct Strip {
    /// On the ground, where the foot last stood.
    pub origin: Vec3,
    /// Level, and of unit length.
    pub direction: Vec3,
    surveyed_direction: Vec3,
    /// In order along the line.
    marks: [Mark; MOST_MARKS],
    count: u8,
    /// The mark that is next asked about again.
    oldest: u8,
}

impl Default for Strip {
    fn default() -> Self {
        let (origin, direction) = (Vec3::zeros(), Vec3::z());
        Self { origin, direction, surveyed_direction: direction, marks: [Mark::default(); _], count: 0, oldest: 0 }
    }
}

impl Strip {
    pub(super) fn marks(&self) -> &[Mark] {
        &self.marks[..self.count.into()]
    }

    pub(super) fn restart(&mut self, origin: Vec3) {
        self.origin = origin;
        self.surveyed_direction = self.direction;
        self.count = 0;
    }

    /// Moves the origin to `point`, which is `height_m` up on the line, and keeps the marks from `behind_m` before it.
    pub(super) fn move_on(&mut self, point: Vec3, height_m: f32, behind_m: f32) {
        let (along_m, count) = (self.along_m(point), usize::from(self.count));
        let passed = self.marks().partition_point(|mark| mark.along_m < along_m - behind_m).saturating_sub(1);
        self.marks.copy_within(passed..count, 0);
        for mark in &mut self.marks[..count - passed] {
            mark.along_m -= along_m;
            mark.height_m -= height_m;
        }
        self.origin = point;
        self.count = (count - passed) as u8;
    }

    pub(super) fn carry(&mut self, motion: &Rigid) {
        self.origin = motion.point(self.origin);
        self.direction = (motion.rotation * self.direction).normalize();
        self.surveyed_direction = motion.rotation * self.surveyed_direction;
    }

    pub(super) fn along_m(&self, point: Vec3) -> f32 {
        (point - self.origin).dot(&self.direction)
    }

    pub(super) fn point(&self, along_m: f32, height_m: f32) -> Vec3 {
        self.origin + self.direction * along_m + Vec3::y() * height_m
    }

    /// Swings the line about its origin. The marks keep to the plane of `normal` until they are asked about again.
    pub(super) fn aim(&mut self, direction: Vec3, normal: Vec3) {
        let steeper = gradient(normal).dot(&(direction - self.direction));
        if steeper != 0.0 {
            for mark in &mut self.marks[..self.count.into()] {
                mark.height_m += steeper * mark.along_m;
                mark.grade += steeper;
            }
        }
        self.direction = direction;
        if direction.dot(&self.surveyed_direction) < STALE_TURN {
            self.restart(self.origin);
        }
    }

    /// Asks the ground one thing: further on if the marks don't cover `from_m` to `to_m`, or else in the widest gap
    /// that hides an edge, or else at the oldest mark.
    pub(super) fn survey(&mut self, probe: &Probe, [from_m, to_m]: [f32; 2], size: f32) {
        let (count, has_room) = (usize::from(self.count), usize::from(self.count) < MOST_MARKS);
        let Some(&last) = self.marks().last() else {
            return self.insert(0, self.ask(probe, from_m, Mark::default(), size));
        };
        if has_room && last.along_m < to_m {
            return self.insert(count, self.ask(probe, last.along_m + WIDEST_GAP_M * size, last, size));
        }
        let mut widest = (FINEST_GAP_M * size, None);
        for (index, pair) in self.marks().windows(2).enumerate() {
            let gap_m = pair[1].along_m - pair[0].along_m;
            if gap_m > widest.0 && pair[0].riser_m(&pair[1]).abs() > EVEN_M * size {
                widest = (gap_m, Some(index));
            }
        }
        if let (gap_m, Some(index), true) = (widest.0, widest.1, has_room) {
            let before = self.marks[index];
            return self.insert(index + 1, self.ask(probe, before.along_m + gap_m / 2.0, before, size));
        }
        self.oldest = (self.oldest + 1) % self.count;
        let known = &self.marks[usize::from(self.oldest)];
        self.marks[usize::from(self.oldest)] = self.ask(probe, known.along_m, *known, size);
    }

    /// Where there is nothing to step on, the ground is taken to go on from `near`.
    fn ask(&self, probe: &Probe, along_m: f32, near: Mark, size: f32) -> Mark {
        let expected = Mark { along_m, height_m: near.plane_m(along_m), grade: near.grade };
        let found = probe.under(self.point(along_m, expected.height_m)).map(|surface| Mark {
            along_m,
            height_m: surface.height_m - self.origin.y,
            grade: gradient(surface.normal).dot(&self.direction),
        });
        found.filter(|found| (found.height_m - expected.height_m).abs() < HIGHEST_STEP_M * size).unwrap_or(expected)
    }

    fn insert(&mut self, index: usize, mark: Mark) {
        self.marks.copy_within(index..self.count.into(), index + 1);
        (self.marks[index], self.count) = (mark, self.count + 1);
    }

    /// The marks on either side of each edge or crest from `from_m` to `to_m`.
    pub(super) fn obstacles(&self, from_m: f32, to_m: f32, size: f32) -> impl Iterator<Item = Obstacle> {
        self.around(from_m, to_m).array_windows().filter_map(move |&[before, after]| {
            if before.riser_m(&after).abs() > EVEN_M * size {
                return Some(Obstacle::Edge { before, after });
            }
            let bend = before.grade - after.grade;
            (bend > LEAST_CREST).then(|| {
                let along_m = before.along_m + (after.plane_m(before.along_m) - before.height_m) / bend;
                Obstacle::Crest(before.moved_to(along_m.clamp(before.along_m, after.along_m)))
            })
        })
    }

    /// The marks between two places, and the next one on either side.
    fn around(&self, from_m: f32, to_m: f32) -> &[Mark] {
        let marks = self.marks();
        let marks = &marks[marks.partition_point(|mark| mark.along_m < from_m).saturating_sub(1)..];
        &marks[..marks.iter().position(|mark| mark.along_m > to_m).map_or(marks.len(), |last| last + 1)]
    }

    /// How a shoe rests with its pivot at `along_m`.
    pub(super) fn bearing(&self, along_m: f32, shoe: Span, size: f32) -> Bearing {
        let (heel_m, tip_m) = (along_m - shoe.back_m, along_m + shoe.ahead_m);
        let marks = self.around(heel_m, tip_m);
        let nearest = |place_m: f32| {
            let is_nearest = |[this, next]: &[Mark; 2]| place_m - this.along_m < next.along_m - place_m;
            marks.array_windows().position(is_nearest).unwrap_or(marks.len().saturating_sub(1))
        };
        let Some(&under_pivot) = marks.get(nearest(along_m)) else { return Bearing::default() };
        let graze_m = GRAZE_M * size;
        let under = &marks[nearest((heel_m + graze_m).min(along_m))..=nearest((tip_m - graze_m).max(along_m))];
        let mut edges =
            under.array_windows().filter(|[before, after]| before.riser_m(after).abs() > 2.0 * EVEN_M * size);
        let Some(first) = edges.next() else {
            // In a hollow, a shoe lies from its heel to its tip.
            let chord = under[0].moved_to(heel_m).line_to(&under[under.len() - 1].moved_to(tip_m)).moved_to(along_m);
            let felt = under_pivot.moved_to(along_m);
            return Bearing { plane: if chord.height_m > felt.height_m { chord } else { felt }, felt };
        };
        let top = |[before, after]: &[Mark; 2]| if after.height_m > before.height_m { *after } else { *before };
        let nosing = |edge: &[Mark; 2]| top(edge).moved_to((edge[0].along_m + edge[1].along_m) / 2.0);
        let last = edges.next_back().unwrap_or(first);
        let felt = if top(last).height_m > top(first).height_m { top(last) } else { top(first) };
        // A shoe that is longer than a tread would stand on its heel alone going down, so it lies along the nosings.
        let is_flight = top(first).height_m - top(last).height_m > 2.0 * EVEN_M * size;
        let plane = if is_flight { nosing(first).line_to(&nosing(last)) } else { felt };
        Bearing { plane: plane.moved_to(along_m), felt }
    }

    /// The place nearest to `wanted_m` that puts the shoe on one tread. Each metre from `planned_m` counts for
    /// `firmness` metres more, when choosing between treads.
    pub(super) fn foothold(&self, wanted_m: f32, (planned_m, firmness): (f32, f32), shoe: Span, size: f32) -> f32 {
        let (marks, mut best) = (self.marks(), (f32::MAX, wanted_m));
        let (mut least_m, mut wall_behind) = (f32::MIN, false);
        for (index, mark) in marks.iter().enumerate() {
            let next = marks.get(index + 1);
            let riser_m = next.map(|next| mark.riser_m(next));
            if riser_m.is_some_and(|riser_m| riser_m.abs() <= 2.0 * EVEN_M * size) {
                continue;
            }
            let wall_ahead = riser_m.is_some_and(|riser_m| riser_m > 0.0);
            let margin_m = |is_wall: bool| if is_wall { RISER_MARGIN_M * size } else { 0.0 };
            let most_m = next.map_or(f32::MAX, |_| mark.along_m - shoe.ahead_m - margin_m(wall_ahead));
            // A shoe that is too long for the tread gives up some of its margin, and hangs over the side that falls away.
            let spare_m = (least_m - most_m).min(RISER_MARGIN_M * size / 3.0);
            let place_m = match (wall_behind, wall_ahead) {
                _ if least_m <= most_m => Some(wanted_m.clamp(least_m, most_m)),
                (true, true) => None,
                (true, false) => Some(least_m - spare_m),
                (false, true) => Some(most_m + spare_m),
                (false, false) => Some((least_m + most_m) / 2.0),
            };
            if let Some(place_m) = place_m {
                let cost = (place_m - wanted_m).abs() + firmness * (place_m - planned_m).abs();
                best = if cost < best.0 { (cost, place_m) } else { best };
            }
            wall_behind = !wall_ahead;
            least_m = next.map_or(0.0, |next| next.along_m) + shoe.back_m + margin_m(wall_behind);
        }
        best.1
    }
}
