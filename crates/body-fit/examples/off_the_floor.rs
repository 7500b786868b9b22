//! A body that lies half in the floor is brought up to rest on it.

use body_fit::anim_math::{FrameRate, Transform, Vec3, rotation};
use body_fit::anim_scene::Motion;
use body_fit::muscle_space::Rig;
use body_fit::{Played, Shape, fit};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rig = Rig::standard();
    let on_its_back = |_, pose: &mut [Transform]| {
        (pose[0].translation.y, pose[0].rotation) = (0.03, rotation::about(Vec3::x(), -1.57));
    };
    let lying = Motion::record("lie", FrameRate::THIRTY, 30, rig.skeleton(), on_its_back)?;
    let clip = retarget::bake(&rig, &lying, &Default::default())?.clip;
    let footholds = retarget::footholds(&clip, &rig, &Default::default());

    let fitted = fit(&Played::new(&clip, &rig, &lying, &footholds), &Shape::stock(&rig))?;
    assert!(fitted.before.under_floor_m > 0.05 && fitted.after.under_floor_m < 0.005);
    Ok(())
}
