//! A played take as a view.

use std::path::Path;
use std::sync::Arc;

use anim_math::Side;
use animator::Profile;
use contact_detect::{Contacts, Footholds, Part};
use muscle_space::Rig;

use crate::report::FeetReport;
use crate::view::{Act, Figure, Floor, View};
use crate::{Animation, Cause};

/// `planted` says in which frames the left and the right toes were locked.
pub(super) fn on_its_ground(
    path: &Path,
    figure: Arc<Figure>,
    rig: &Rig,
    Animation { motion, mut report, .. }: Animation,
    planted: [Vec<bool>; 2],
    ground: Option<&Profile>,
) -> Result<View, Cause> {
    let (feet, floor) = (foot_clean::feet_of(rig, &motion)?, ground.map_or(Floor::AtZero, Floor::Of));
    let [left, right] = planted.clone();
    let contacts = Contacts::from_flags(motion.rate(), &[left, right, Vec::new(), Vec::new()]);
    let ground_m =
        Side::BOTH.map(|side| feet.track(side, Part::Toes).iter().map(|&toe| floor.height_under(toe)).collect());
    let footing = contact_detect::measure(&feet, &Footholds { planted, ground_m, ground_m_s: None });
    report.feet = Some(FeetReport::new(footing, footing, rig.size()));
    let mut view = View::alone(path, report, Act::new(figure, rig, motion, &contacts, floor)?, contacts);
    view.staging.ground = ground.cloned();
    Ok(view)
}
