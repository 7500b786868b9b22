//! What repairing feet needs to know of a clip.

use anim_math::{Side, Vec3, filter, horizontal};

use crate::{Contacts, Feet, Part, survey};

/// When each foot is planted, and on what, frame by frame: all that repairing feet needs to know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footholds {
    /// Whether the left and the right toes are planted.
    pub planted: [Vec<bool>; 2],
    /// The height of the ground under each.
    pub ground_m: [Vec<f32>; 2],
    /// The velocity of that ground, if the clip states one.
    pub ground_m_s: Option<Vec3>,
}

impl Footholds {
    /// The toes' contacts on the terrain that [`survey`] finds, with its floor made level.
    pub fn new(feet: &Feet, contacts: &Contacts) -> Self {
        let terrain = survey(feet, contacts);
        Self {
            planted: Side::BOTH.map(|side| contacts.flags(side, Part::Toes, feet.rate(), feet.frame_count())),
            ground_m: terrain
                .supports_m
                .each_ref()
                .map(|supports| supports.iter().map(|rise| terrain.floor_height_m + rise).collect()),
            ground_m_s: None,
        }
    }

    /// For a clip that is played in place or on a treadmill, the ground's velocity in each frame. A clip whose feet
    /// merely slide has none.
    pub fn treadmill(&self, feet: &Feet) -> Option<Vec<Vec3>> {
        if let Some(stated) = self.ground_m_s {
            return Some(vec![stated; feet.frame_count()]);
        }
        let (toes, hertz) = (Side::BOTH.map(|side| feet.track(side, Part::Toes)), feet.rate().hertz() as f32);
        let planted_step = |side: usize, n: usize| {
            let both = self.planted[side].get(n.checked_sub(1)?..=n)? == [true, true];
            both.then(|| (horizontal(toes[side][n] - toes[side][n - 1]) * hertz).push(1.0))
        };
        let sums: Vec<_> =
            (0..feet.frame_count()).map(|n| (0..2).filter_map(|side| planted_step(side, n)).sum()).collect();
        let mean = |sum: anim_math::nalgebra::Vector4<f32>| sum.xyz() / sum.w.max(1e-9);
        let belt: Vec<Vec3> = filter::gaussian(&sums, 0.3 * hertz).into_iter().map(mean).collect();
        let belt_speed = filter::mean(belt.iter().map(Vec3::norm)).filter(|&speed| speed >= 0.2 * feet.size())?;

        let between: Vec<Vec3> =
            toes[0].iter().zip(toes[1]).map(|(left, right)| horizontal(left + right) / 2.0).collect();
        let own_speed = filter::mean(
            filter::gaussian(&between, 0.3 * hertz).windows(2).map(|pair| (pair[1] - pair[0]).norm() * hertz),
        )?;
        if own_speed > 0.4 * belt_speed {
            return None;
        }
        // A game moves a looping walk at one speed, so a nearly steady belt is made exactly so.
        let steady = mean(sums.into_iter().sum());
        Some(if belt.iter().all(|velocity| (velocity - steady).norm() < 0.3 * belt_speed) {
            vec![steady; belt.len()]
        } else {
            belt
        })
    }
}
