use anim_math::{FrameRate, Vec3};
use muscle_space::Placement;
use retarget::{PlaySettings, RootParts};

use crate::Edits;

/// What is done for the feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeetMethod {
    /// Plant them by a solve over the whole clip.
    #[default]
    Clean,
    /// Plant them with the run-time lock.
    Lock,
    /// Bring them to the source's own places, scaled, as Unity's foot IK does.
    Goals,
    /// Nothing: the body isn't even put on the floor.
    Off,
}

/// What is done for the rest of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyMethod {
    /// Keep it above the floor and out of itself, and bring together what the source has touching.
    Fit,
    /// Keep the source's angles.
    Off,
}

/// Where the body's travel goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotion {
    /// It stays on the hips.
    #[default]
    Hips,
    /// It goes on the joint above the hips.
    Root,
    /// It is taken out.
    InPlace,
}

/// How motions are put on a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RetargetSettings {
    /// What is done for the feet.
    pub feet: FeetMethod,
    /// What is done for the rest of the body. Without a choice, it is fitted if the feet are cleaned.
    pub body: Option<BodyMethod>,
    /// Bring the hands to the source's own places, scaled.
    pub hand_goals: bool,
    /// How the body is put in the world.
    pub placement: Placement,
    /// The share by which a limb at full reach may lengthen. A BVH or VRMA result gets none.
    pub stretch: f32,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    pub translation: bool,
    /// What is done to each motion first.
    pub edits: Edits,
    /// Thin a glTF result's keys, so that nothing strays by more than this at human size.
    pub reduce_mm: Option<f32>,
    /// A point to look at, in metres with +Y up.
    pub look_at: Option<Vec3>,
    /// The result's frame rate, if not the source's.
    pub rate: Option<FrameRate>,
    /// Where the root motion goes.
    pub root_motion: RootMotion,
    /// What counts as root motion. The rest is baked into the pose.
    pub root_parts: RootParts,
    /// Give the character a joint above its hips if it has none, wherever the root motion goes. A manifest's clip may
    /// want it there.
    pub root_joint: bool,
}

impl Default for RetargetSettings {
    fn default() -> Self {
        Self {
            feet: FeetMethod::default(),
            body: None,
            hand_goals: false,
            placement: Placement::default(),
            stretch: 0.05,
            translation: false,
            edits: Edits::default(),
            reduce_mm: None,
            look_at: None,
            rate: None,
            root_motion: RootMotion::default(),
            root_parts: RootParts::default(),
            root_joint: false,
        }
    }
}

impl RetargetSettings {
    pub(crate) fn needs_goals(&self) -> bool {
        self.hand_goals || self.feet == FeetMethod::Goals
    }

    pub(crate) fn fits_body(&self) -> bool {
        self.body.map_or(self.feet == FeetMethod::Clean, |method| method == BodyMethod::Fit)
    }

    pub(crate) fn playing(&self) -> PlaySettings {
        let (mut playing, hands) = (PlaySettings::default(), f32::from(self.hand_goals));
        (playing.placement, playing.rate, playing.stand_on_floor) =
            (self.placement, self.rate, self.feet != FeetMethod::Off || self.fits_body());
        (playing.goals.weights, playing.goals.stretch) = ([0.0, 0.0, hands, hands], self.stretch);
        playing.look_at = self.look_at;
        playing
    }
}
