//! What our side works on.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_math::FrameRate;
use anim_scene::{Joint, JointKind, Motion, Skeleton};
use animator::{Clip, ClipMix, Crowd, MixTrack, Vec3};
use anyhow::{Context, Result};
use muscle_space::{Bone, PerBone, Rig};
use surefoot::File;

use super::plan;

#[derive(Clone)]
pub(super) struct Inputs {
    /// The first clip's own.
    pub rig: Arc<Rig>,
    /// At 30 Hz and 1 mm.
    pub clips: [Clip; 2],
    pub bvh: File,
    pub long_bvh: File,
    pub crawl: File,
    /// Two who share a scene.
    pub dancers: [File; 2],
    pub character: File,
    /// The corpus's one needs the body fit all through any walk.
    pub stout_character: File,
    /// A folder of captures to steer by, in place of the built-in set.
    pub footage: Option<PathBuf>,
}

impl Inputs {
    /// From the corpus in `data`, or else from the reference clips.
    pub(super) fn load(data: Option<&Path>) -> Result<Self> {
        let [bvh, second, long_bvh, crawl, character, stout_character] = match data {
            Some(data) => [
                plan::BVH,
                "motion/cmu/01_03.bvh",
                plan::LONG_BVH,
                "motion/accad/A11_CrawlForward.bvh",
                "characters/unreal_male.glb",
                "characters/fat_bunny.glb",
            ]
            .map(|name| data.join(name)),
            None => ["walk.bvh", "run.bvh", "turn.bvh", "push_up.bvh", "slim.glb", "stout.glb"]
                .map(|name| crate::workspace().join("tests/reference").join(name)),
        }
        .map(File::read);
        let [leader, follower] = match data {
            Some(data) => ["60", "61"].map(|actor| data.join(format!("motion/pairs/{actor}_10_scaled.bvh"))),
            None => ["host", "guest"].map(|name| crate::workspace().join(format!("crates/surefoot/assets/{name}.bvh"))),
        }
        .map(File::read);
        let bvh = bvh?;
        Ok(Self {
            rig: without_tips(&capture(&bvh)?.0)?.into(),
            clips: [baked(&bvh)?, baked(&second?)?],
            bvh,
            long_bvh: long_bvh?,
            crawl: crawl?,
            dancers: [leader?, follower?],
            character: character?,
            stout_character: stout_character?,
            footage: data.map(|data| data.join("motion/accad-set")),
        })
    }

    /// The same with clips that stay packed.
    pub(super) fn packed(&self) -> Result<Self> {
        let [first, second] = self.clips.each_ref().map(|clip| Clip::packed(clip.muscle_clip().clone()));
        Ok(Self { clips: [first?, second?], ..self.clone() })
    }

    pub(super) fn mix(&self, character: usize) -> ClipMix {
        ClipMix::new([0, 1].map(|index| {
            let mut track = MixTrack::looping(&self.clips[index]).weighted(plan::WEIGHTS[index]);
            track.time_s = plan::start_times(character)[index];
            track
        }))
    }

    pub(super) fn crowd(&self, size: usize) -> Crowd {
        let mut crowd = Crowd::new(self.rig.clone());
        for index in 0..size {
            crowd.join(self.mix(index), Vec3::new((index % 100) as f32, 0.0, (index / 100) as f32), 0.0);
        }
        crowd
    }
}

/// A BVH file's rig, and its motion without calibration frames.
pub(super) fn capture(file: &File) -> Result<(Rig, Motion)> {
    let mut scene = bvh_io::read(&file.bytes)?.0;
    let detected = rig_detect::detect(&scene, &Default::default())?;
    let mut motion = scene.motions.pop().context("the file has no motion")?;
    motion.drop_leading_frames(detected.calibration_frames);
    Ok((detected.rig, motion))
}

/// A capture's body as a TRC file at 20 Hz with 3 mm of noise, played forward and back for `seconds`.
pub(super) fn as_points(file: &File, seconds: usize) -> Result<File> {
    const HERTZ: usize = 20;
    let (rig, motion) = capture(file)?;
    let bones: Vec<Bone> = rig.bones().mapped().map(|(bone, _)| bone).filter(|&bone| bone <= Bone::RightHand).collect();
    let mut poses: Vec<Vec<Vec3>> = Vec::new();
    let slow = motion.resampled(rig.skeleton(), FrameRate::new(HERTZ as f64).context("no rate")?)?;
    rig.each_frame(&slow, |_, posture, _| poses.push(bones.iter().map(|&bone| posture.position(bone)).collect()));

    let names: String = bones.iter().map(|bone| format!("{bone}\t\t\t")).collect();
    let (mut text, mut count) = (format!("PathFileType\t4\nDataRate\tUnits\n{HERTZ}\tm\nFrame#\tTime\t{names}\n"), 0);
    for (frame, pose) in poses.iter().chain(poses.iter().rev()).cycle().take(seconds * HERTZ).enumerate() {
        write!(text, "{frame}\t")?;
        for &value in pose.iter().flatten() {
            count += 1;
            write!(text, "\t{:.4}", f64::from(value) + 0.01 * (plan::scattered(count) - 0.5))?;
        }
        text.push('\n');
    }
    Ok(File { path: "points.trc".into(), bytes: text.into_bytes() })
}

/// ozz's skeleton has no End Sites, so neither has ours.
fn without_tips(rig: &Rig) -> Result<Rig> {
    let (all, mut description) = (rig.skeleton().joints(), rig.description().clone());
    let kept: Vec<usize> = (0..all.len()).filter(|&joint| all[joint].kind != JointKind::Tip).collect();
    let renumbered = |joint: Option<usize>| kept.binary_search(&joint?).ok();
    let joints = kept.iter().map(|&old| Joint::new(&all[old].name, renumbered(all[old].parent), all[old].rest));
    description.bones = PerBone::from_fn(|bone| renumbered(rig.bones()[bone]));
    description.stance = kept.iter().map(|&old| description.stance[old]).collect();
    description.twist_joints.clear();
    Ok(Rig::new(Skeleton::new(joints.collect())?, description)?)
}

fn baked(file: &File) -> Result<Clip> {
    let (rig, motion) = capture(file)?;
    let exact = retarget::bake(&rig, &motion.resampled(rig.skeleton(), FrameRate::THIRTY)?, &Default::default())?.clip;
    Ok(Clip::new(exact.compressed(&rig, 0.001))?)
}
