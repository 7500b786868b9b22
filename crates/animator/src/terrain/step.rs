//! One foot's plan: where it stands, where it will land, and how it gets over what lies between.

use anim_math::{Inertializer, Quat, Rigid, Vec3, horizontal, lanes};
use foot_lock::Surface;
use foot_shape::Shoe;

use super::Underfoot;
use super::glide::Glide;
use super::probe::{Probe, gradient};
use super::strip::{Bearing, Obstacle, Span, Strip};

/// How many queries each foot spends on its strip in a tick.
pub(super) const SURVEYS: usize = 2;
/// The least time in which a foot is brought to a new height or place.
const QUICKEST_S: f32 = 0.05;
/// The same for a foot that is down.
const SETTLING_S: f32 = 0.06;
/// An edge that is nearer in time than this is taken to be this far, so that passing it takes no jolt.
const NEAREST_EDGE_S: f32 = 0.03;
const HARDEST_LIFT_M_S2: f32 = 45.0;
/// How quickly a foot that is higher than it need be comes down, per second.
const LOWERING_RATE: f32 = 12.0;
/// A foot that descends points down by this share of its way's slope, but its tip by no more than this.
const POINTING: f32 = 0.6;
const POINTED_TIP_M: f32 = 0.03;
/// No landing is shifted further than this.
const FURTHEST_SHIFT_M: f32 = 0.3;

/// A shorter step has no direction or slope of its own.
const SHORT_STEP_M: f32 = 0.3;
/// The ground is surveyed this far ahead even of a foot that stands, and this far past a landing.
const LEAST_SURVEY_M: f32 = 0.6;
const PAST_LANDING_M: f32 = 0.25;
/// With this long to go, a change of tread costs as much as its distance. It costs more as the landing nears.
const FIRM_S: f32 = 0.3;
/// How quickly a foot takes the ground's tilt, per second.
const TILT_RATE: f32 = 20.0;
/// Ground that is further than this from what the survey found is no place to stand.
const SURPRISE_M: f32 = 0.6;

/// What the animation says of a foot. Places are in the locks' space.
pub(super) struct Stepping<'a> {
    pub shoe: &'a Shoe,
    pub facing: Quat,
    pub is_down: bool,
    /// Where its pivot is before any shift, and how far the lock last moved it.
    pub pivot: Vec3,
    pub stray: Vec3,
    /// Where the pivot next comes down, and when.
    pub landing: Vec3,
    pub landing_s: f32,
    /// How much shorter of that it should land.
    pub setback_m: f32,
    pub size: f32,
}

/// A place on the strip where the foot stands or will.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rest {
    pub along_m: f32,
    /// Above the strip's origin.
    pub height_m: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    strip: Strip,
    is_down: bool,
    pub from: Rest,
    pub to: Rest,
    /// The rise for each metre of the line from one to the other, which the foot follows in the air.
    grade: f32,
    /// How far above that line it is carried.
    over: Glide,
    shift_velocity: Vec3,
    /// Where the pivot was last, on the line's height.
    pub on_line: Vec3,
}

impl Step {
    /// Starts with the foot taken to stand at `point`.
    pub(super) fn restart(&mut self, point: Vec3) {
        self.strip.restart(point);
        (self.from, self.to, self.over, self.shift_velocity) = Default::default();
        self.is_down = true;
        self.grade = 0.0;
        self.on_line = point;
    }

    pub(super) fn carry(&mut self, motion: &Rigid) {
        self.strip.carry(motion);
        self.on_line = motion.point(self.on_line);
    }

    /// Where it will stand next.
    pub(super) fn landing(&self) -> Vec3 {
        self.strip.point(self.to.along_m, self.to.height_m)
    }

    /// The height at which it last stood.
    pub(super) fn start_m(&self) -> f32 {
        self.strip.origin.y + self.from.height_m
    }

    pub(super) fn direction(&self) -> Vec3 {
        self.strip.direction
    }

    /// The slope of the step that it makes or is about to.
    pub(super) fn slope(&self, size: f32) -> f32 {
        (self.to.height_m - self.from.height_m) / (self.to.along_m - self.from.along_m).max(SHORT_STEP_M * size)
    }

    /// Plans again, and moves on by `dt_s`. With `at_once`, a new height is taken with no easing.
    pub(super) fn advance(&mut self, foot: &Stepping, probe: &Probe, dt_s: f32, at_once: bool, out: &mut Underfoot) {
        let size = foot.size;
        let moved = horizontal(foot.pivot + out.shift + foot.stray - self.on_line);
        let own_way = foot.facing.inverse() * self.strip.direction;
        let shoe = Span { back_m: foot.shoe.reach_m(-own_way), ahead_m: foot.shoe.reach_m(own_way) };
        let has_slid = horizontal(self.on_line - self.strip.origin).norm() > SHORT_STEP_M * size;
        if foot.is_down && (!self.is_down || has_slid) {
            self.come_down(self.on_line + moved, shoe, out.normal, size);
        }
        self.is_down = foot.is_down;

        let way = horizontal(foot.landing - self.strip.origin);
        if way.norm() > SHORT_STEP_M * size / 2.0 {
            self.strip.aim(way.normalize(), out.normal);
        }
        let wanted_m = self.strip.along_m(foot.landing);
        let furthest_m = wanted_m.max(LEAST_SURVEY_M * size) + shoe.ahead_m + PAST_LANDING_M * size;
        (0..SURVEYS).for_each(|_| self.strip.survey(probe, [-0.9 * shoe.back_m, furthest_m], size));

        let firmness = (FIRM_S / foot.landing_s.max(QUICKEST_S)).powi(2);
        let planned = (self.to.along_m, if foot.is_down { 0.0 } else { firmness });
        self.to.along_m = self.strip.foothold(wanted_m - foot.setback_m, planned, shoe, size);
        let bearing = self.strip.bearing(self.to.along_m, shoe, size);
        self.to.height_m = bearing.plane.height_m;

        let surface = if foot.is_down {
            self.stand(self.on_line + moved, shoe, probe, out.normal, size)
        } else {
            let surface;
            (self.to.height_m, surface) = self.feel(bearing, probe, size);
            let shift = self.strip.direction
                * (self.to.along_m - wanted_m).clamp(-FURTHEST_SHIFT_M * size, FURTHEST_SHIFT_M * size);
            let left = Inertializer { offset: out.shift - shift, velocity: self.shift_velocity };
            let (left, velocity) = left.at(dt_s, foot.landing_s.max(QUICKEST_S));
            let point = self.on_line + moved + (shift + left - out.shift);
            out.shift = shift + left;
            self.shift_velocity = velocity;
            self.follow_line(point, out.normal, size);
            // It takes the tilt of what it passes over, a little early since that is eased.
            let passing_m =
                (self.strip.along_m(point) + moved.norm() / (TILT_RATE * dt_s).max(1e-3)).min(self.to.along_m);
            let grade = self.strip.bearing(passing_m, shoe, size).plane.grade;
            // Going down stairs it points its toes, which clears the heel and lengthens the leg.
            let pointed = (POINTING * self.grade - grade).clamp(-POINTED_TIP_M * size / shoe.ahead_m.max(1e-3), 0.0);
            let steeper = grade + if self.grade < 0.0 { pointed } else { 0.0 } - bearing.plane.grade;
            surface.map(|surface| self.tilted(surface, steeper))
        };

        let tilted = if at_once { 0.0 } else { lanes::exp_negative(TILT_RATE * dt_s) };
        out.normal = surface.map_or(Vec3::y(), |surface| surface.normal).lerp(&out.normal, tilted).normalize();
        out.velocity = surface.map_or(Vec3::zeros(), |surface| surface.velocity);
        self.over = match (at_once, foot.is_down) {
            (true, _) => Glide::default(),
            (_, true) => self.over.settling(0.0, SETTLING_S, dt_s),
            (_, false) => self.over_edges(shoe, out.normal, foot.landing_s, dt_s, size),
        };
        out.height_m = self.on_line.y + self.over.height_m;
    }

    /// Makes `point` the start of the next step.
    fn come_down(&mut self, point: Vec3, shoe: Span, normal: Vec3, size: f32) {
        let height_m = self.strip.bearing(self.strip.along_m(point), shoe, size).plane.height_m;
        let line_m = self.strip.origin.y + height_m + self.sideways_rise_m(point, normal);
        self.over.height_m += self.on_line.y - line_m;
        self.on_line.y = line_m;
        self.strip.move_on(Vec3::new(point.x, line_m, point.z), height_m, shoe.back_m);
        (self.from, self.shift_velocity) = Default::default();
    }

    /// The height and the surface of a shoe's plane, with the ground asked again, since the survey may be old.
    fn feel(&self, Bearing { plane, felt }: Bearing, probe: &Probe, size: f32) -> (f32, Option<Surface>) {
        let expected = self.strip.point(felt.along_m, felt.height_m);
        match probe.under(expected).filter(|surface| (surface.height_m - expected.y).abs() < SURPRISE_M * size) {
            Some(surface) => {
                (plane.height_m + surface.height_m - expected.y, Some(self.tilted(surface, plane.grade - felt.grade)))
            }
            None => (plane.height_m, None),
        }
    }

    /// The same surface, with `steeper` added to its grade along the strip.
    fn tilted(&self, surface: Surface, steeper: f32) -> Surface {
        let normal = surface.normal - self.strip.direction * (steeper * surface.normal.y);
        Surface { normal: if steeper == 0.0 { normal } else { normal.normalize() }, ..surface }
    }

    /// The height that the plane of `normal` gains from the strip sideways to `point`.
    fn sideways_rise_m(&self, point: Vec3, normal: Vec3) -> f32 {
        gradient(normal).dot(&(point - self.strip.point(self.strip.along_m(point), 0.0)))
    }

    fn stand(&mut self, point: Vec3, shoe: Span, probe: &Probe, normal: Vec3, size: f32) -> Option<Surface> {
        let along_m = self.strip.along_m(point);
        let (height_m, surface) = self.feel(self.strip.bearing(along_m, shoe, size), probe, size);
        let normal = surface.map_or(normal, |surface| surface.normal);
        self.from = Rest { along_m, height_m };
        let expected_m = self.on_line.y + gradient(normal).dot(&(point - self.on_line));
        self.move_to(point, self.strip.origin.y + height_m + self.sideways_rise_m(point, normal), expected_m);
        self.grade = self.slope(size);
        surface
    }

    fn follow_line(&mut self, point: Vec3, normal: Vec3, size: f32) {
        let start_m = self.strip.origin.y + self.from.height_m + self.sideways_rise_m(point, normal);
        let step = point - self.on_line;
        let across = step - self.strip.direction * step.dot(&self.strip.direction);
        let expected_m = self.on_line.y + self.grade * step.dot(&self.strip.direction) + gradient(normal).dot(&across);
        self.grade = self.slope(size);
        self.move_to(point, start_m + self.grade * (self.strip.along_m(point) - self.from.along_m), expected_m);
    }

    /// What the line has changed by since the last plan is made up by `over`, which then eases it away.
    fn move_to(&mut self, point: Vec3, line_m: f32, expected_m: f32) {
        self.over.height_m += expected_m - line_m;
        self.on_line = Vec3::new(point.x, line_m, point.z);
    }

    /// `over` one tick on: along the cubic that ends on the landing, or higher if that would strike an edge.
    fn over_edges(&self, shoe: Span, normal: Vec3, landing_s: f32, dt_s: f32, size: f32) -> Glide {
        let Self { from, to, grade, .. } = *self;
        let line_m = |along_m: f32| from.height_m + grade * (along_m - from.along_m);
        let landing = self.over.settling(to.height_m - line_m(to.along_m), landing_s.max(QUICKEST_S), dt_s);

        // A foot speeds up for half of its swing, and slows down for the rest.
        let per_length = 1.0 / (to.along_m - from.along_m).max(SHORT_STEP_M * size);
        let phase = |along_m: f32| {
            let share = ((along_m - from.along_m) * per_length).clamp(0.0, 1.0);
            if share < 0.5 { (share / 2.0).sqrt() } else { 1.0 - ((1.0 - share) / 2.0).sqrt() }
        };
        let (now_m, tilt) = (self.strip.along_m(self.on_line), gradient(normal).dot(&self.strip.direction));
        let (phase_now, mut lift) = (phase(now_m), f32::MIN);
        let (phase_s, nearest_s) = (landing_s / (1.0 - phase_now).max(1e-3), NEAREST_EDGE_S.max(2.0 * dt_s));
        for obstacle in self.strip.obstacles(now_m - shoe.back_m, to.along_m + shoe.ahead_m, size) {
            let (top, passes_m) = match obstacle {
                Obstacle::Crest(top) if top.along_m < now_m => continue,
                Obstacle::Crest(top) => (top, top.along_m),
                // An edge may be anywhere between its marks.
                Obstacle::Edge { before, after } if after.height_m > before.height_m => {
                    (after, before.along_m - shoe.ahead_m)
                }
                Obstacle::Edge { before, .. } if before.along_m > now_m => (before, before.along_m),
                Obstacle::Edge { before, after } => (before, after.along_m + shoe.back_m),
            };
            let passes_m = passes_m.min(to.along_m).max(now_m);
            let needed_m = top.height_m + tilt * (passes_m - top.along_m) - line_m(passes_m);
            let time_s = (phase(passes_m) - phase_now) * phase_s;
            lift = lift.max(self.over.acceleration_through(needed_m, time_s.max(nearest_s)));
        }
        let Glide { height_m, rise_m_s } = self.over;
        let rate = LOWERING_RATE.min(0.5 / dt_s);
        let easing = (landing.rise_m_s - rise_m_s) / dt_s.max(1e-6);
        let lowering = if height_m > 0.0 { -rate * (rate * height_m + 2.0 * rise_m_s) } else { f32::MAX };
        if lift < easing && easing < lowering {
            return landing;
        }
        let hardest = HARDEST_LIFT_M_S2 * size;
        self.over.accelerated(lift.max(easing.min(lowering)).clamp(-hardest, hardest), dt_s)
    }
}
