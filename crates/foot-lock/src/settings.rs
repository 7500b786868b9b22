/// The lock's tuning. The defaults are for a person with 0.85 m legs: see [`scaled`](Self::scaled).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LockSettings {
    /// How high the toe is above the ground when planted.
    pub toe_height_m: f32,
    /// How long the offset of a switch takes to decay.
    pub blend_s: f32,
    /// A foot locks only once it is this near to its animation.
    pub lock_distance_m: f32,
    /// A foot lets go when its animation is this far away.
    pub unlock_distance_m: f32,
    /// An input that moves this far in one tick has teleported, and the lock starts afresh.
    pub teleport_distance_m: f32,
    /// How long before a known contact the foot begins to brake, so that it lands at rest. Zero turns that off.
    pub landing_s: f32,
    /// Keep the toe above the ground between contacts too.
    pub stay_above_ground: bool,
}

impl Default for LockSettings {
    fn default() -> Self {
        Self {
            toe_height_m: 0.02,
            blend_s: 0.16,
            lock_distance_m: 0.1,
            unlock_distance_m: 0.35,
            teleport_distance_m: 1.5,
            landing_s: 0.05,
            stay_above_ground: true,
        }
    }
}

impl LockSettings {
    /// The method as published, with no look-ahead and no care for the ground between contacts.
    pub fn published() -> Self {
        Self { blend_s: 0.2, unlock_distance_m: 0.25, landing_s: 0.0, stay_above_ground: false, ..Self::default() }
    }

    /// The same settings for a character `size` times as large.
    #[must_use]
    pub fn scaled(self, size: f32) -> Self {
        Self {
            toe_height_m: self.toe_height_m * size,
            lock_distance_m: self.lock_distance_m * size,
            unlock_distance_m: self.unlock_distance_m * size,
            teleport_distance_m: self.teleport_distance_m * size,
            ..self
        }
    }
}
