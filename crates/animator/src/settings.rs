//! What a game may change between any two ticks.

use foot_lock::LockSettings;
use muscle_space::GazeWeights;
use muscle_space::GoalSettings;

/// What an animator does after blending.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimatorSettings {
    /// Whether root motion moves the character, over the ground's rise and fall and with its platform. Otherwise the game moves it with
    /// [`Animator::set_place`](crate::Animator::set_place), at any speed.
    pub moves_itself: bool,
    /// The lock, at human size, or `None` to leave the feet as they are blended. The toes' height is the rig's own.
    pub lock: Option<LockSettings>,
    /// Whether a standing character takes a step when a locked foot is twisted or stretched too far, as when the game
    /// turns it on the spot.
    pub takes_steps: bool,
    /// How strongly limbs follow their clips' goals, and how far they stretch. No limb does by default: the lock
    /// plants the feet, and the source's foot places would pull wide hips' legs inwards.
    pub goals: GoalSettings,
    /// How a gaze is shared.
    pub gaze: GazeWeights,
}

impl Default for AnimatorSettings {
    fn default() -> Self {
        let goals = GoalSettings::uniform(0.0, GoalSettings::default().stretch);
        Self {
            moves_itself: true,
            lock: Some(LockSettings::default()),
            takes_steps: false,
            goals,
            gaze: GazeWeights::default(),
        }
    }
}
