use anim_math::{FrameRate, Side, Vec3};
use anim_scene::Motion;
use contact_detect::{ContactError, Contacts, Feet, Foot, Footholds, Footing};
use muscle_space::Rig;

/// The toes and heels of a motion in model space, lowered to the sole so that planted ones lie on the ground.
#[derive(Clone, Debug)]
pub struct FootTracks {
    toes: [Vec<Vec3>; 2],
    heels: [Vec<Vec3>; 2],
    rate: FrameRate,
    leg_length_m: f32,
    floor_m: Option<f32>,
}

impl FootTracks {
    /// Follows the feet through `motion`.
    pub fn new(rig: &Rig, motion: &Motion) -> Self {
        let (mut toes, mut heels) = <([Vec<Vec3>; 2], [Vec<Vec3>; 2])>::default();
        rig.each_frame_of_legs(motion, |_, posture| {
            for side in Side::BOTH {
                let [toe, heel] = rig.contact_points(posture, side);
                toes[side.index()].push(toe);
                heels[side.index()].push(heel);
            }
        });
        Self { toes, heels, rate: motion.rate(), leg_length_m: rig.leg_length_m(), floor_m: rig.rest_floor_m() }
    }

    /// The tracks as contact detection takes them.
    pub fn feet(&self) -> Result<Feet<'_>, ContactError> {
        Feet::new(
            [0, 1].map(|side| Foot { toe: &self.toes[side], heel: &self.heels[side] }),
            self.rate.hertz(),
            self.leg_length_m,
        )
        .map(|feet| feet.on_floor(self.floor_m))
    }

    /// What `contacts` stand on, with the floor at the height that the tracks show.
    pub fn footholds(&self, contacts: &Contacts) -> Result<Footholds, ContactError> {
        let feet = self.feet()?;
        Ok(Footholds::new(&feet, contacts, &contact_detect::survey(&feet, contacts)))
    }

    /// Slide and sink against `footholds`.
    pub fn measure(&self, footholds: &Footholds) -> Result<Footing, ContactError> {
        Ok(contact_detect::measure(&self.feet()?, footholds))
    }
}
