//! Puts a person's step on a giant.

use retarget::anim_math::{FrameRate, Transform};
use retarget::anim_scene::Motion;
use retarget::{BakeSettings, PlaySettings, Rig, bake, play};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let person = Rig::standard();
    let doubled: Vec<_> =
        person.bones().mapped().map(|(bone, _)| (bone, person.stance().position(bone) * 2.0)).collect();
    let giant = Rig::from_positions(&doubled)?;

    let advance = |frame: usize, pose: &mut [Transform]| pose[0].translation.z = frame as f32 / 30.0;
    let motion = Motion::record("glide", FrameRate::THIRTY, 31, person.skeleton(), advance)?;
    let clip = bake(&person, &motion, &BakeSettings::default())?.clip;
    let played = play(&clip, &giant, &PlaySettings::default())?;

    let travel = played.local_pose(giant.skeleton(), 30)[0].translation.z;
    assert!((travel - 2.0).abs() < 1e-3);
    println!("the person went 1 m, and the giant {travel:.2} m");
    Ok(())
}
