//! One foot's lock and leg solve.

use anim_math::{Rigid, Side, Vec3, rotation};
use foot_lock::{FootLock, Ground, LockInput, LockSettings, Surface};
use ik_solvers::{Clearance, Leg, LegSettings, solve_leg};
use muscle_space::{Bone, Posture, Rig};

use crate::sample::End;

/// A foot must have been this free of the ground before it can make another footstep.
const LIFTED: f32 = 0.2;

pub(crate) struct Foot {
    side: Side,
    pub lock: FootLock,
    contact: f32,
    is_down: bool,
}

/// What both feet need to know of a tick.
pub(crate) struct Footwork<'a, G> {
    pub rig: &'a Rig,
    /// The character, in the space of `ground` and of the locks.
    pub place: Rigid,
    pub ground: &'a G,
    pub lock: LockSettings,
    pub stretch: f32,
    pub dt_s: f32,
}

impl Foot {
    pub(crate) fn new(side: Side) -> Self {
        Self { side, lock: FootLock::default(), contact: 0.0, is_down: true }
    }

    /// Whether it has just come down.
    pub(crate) fn steps(&mut self, end: &End) -> bool {
        let was_down = self.is_down;
        self.is_down = end.toes.max(end.heel) > if was_down { LIFTED } else { 0.5 };
        self.is_down && !was_down
    }

    /// Holds the foot by `strength`, from 0 to 1.
    pub(crate) fn plant(&mut self, work: &Footwork<impl Ground>, end: &End, strength: f32, posture: &mut Posture) {
        let (rig, place, side) = (work.rig, work.place, self.side);
        let (sole, toe_height, toe) = (rig.sole(side), rig.toe_height_m(side), rig.toe_point(posture, side));
        let mut input = LockInput::new(place.point(toe), end.toes > 0.5);
        // A fade can bring a contact that neither clip foretells, but its weight is seen rising.
        let rise =
            if work.dt_s > 0.0 { (end.toes - std::mem::replace(&mut self.contact, end.toes)) / work.dt_s } else { 0.0 };
        input.next_contact_s =
            Some(if rise > 0.0 { end.next_contact_s.min((0.5 - end.toes) / rise) } else { end.next_contact_s });
        // A clip that climbs brings its own supports, of which the game's ground knows nothing.
        let support = (end.support > 0.01).then(|| Surface::level(place.position.y + end.support * rig.leg_length_m()));
        input.animated_floor_m = Some(support.map_or(place.position.y, |support| support.height_m));
        let mut settings = work.lock;
        settings.toe_height_m = toe_height;
        let held =
            self.lock.update(&input, &|point| support.or_else(|| work.ground.under(point)), work.dt_s, &settings);

        let bones = Bone::leg(side);
        let [hip, knee, heel] = [0, 1, 2].map(|joint| posture.position(bones[joint]));
        let has_toes = rig.has(bones[3]);
        let to_end = posture.turn(bones[2 + usize::from(has_toes)]) * Vec3::z() * (sole.tip().z - sole.toe.z);
        let leg = Leg { hip, knee, heel, toe, toe_end: toe + to_end, side: posture.turn(bones[0]) * Vec3::x() };
        let mut solving = LegSettings::default();
        solving.clearance = Some(Clearance { heel_m: -sole.heel().y, toe_m: toe_height, toe_end_m: toe_height });
        solving.reach.stretch = work.stretch;
        let to_model = place.inverse();
        let ground = held.ground.map(|surface| Surface {
            height_m: surface.height_m - place.position.y,
            normal: to_model.rotation * surface.normal,
            ..surface
        });
        let solved = solve_leg(&leg, to_model.point(held.toe), ground, &solving);

        let moved = [hip, solved.leg.knee, solved.leg.heel, solved.leg.toe];
        for ((bone, position), turn) in bones.into_iter().zip(moved).zip(solved.turns) {
            let turn = rotation::nlerp(Default::default(), turn, strength) * posture.turn(bone);
            posture.place(bone, posture.position(bone).lerp(&position, strength), turn);
        }
    }
}
