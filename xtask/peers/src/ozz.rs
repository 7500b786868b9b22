//! ozz's full stack: two samples, a blend, model matrices, and two-bone and aim IK on each leg.

use std::cell::RefCell;
use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use glam::{Mat4, Quat, Vec3A};
use ozz_animation_rs::*;

use crate::plan;

type Pose = Vec<SoaTransform>;

/// What all characters share.
pub struct Stage {
    skeleton: Rc<Skeleton>,
    clips: [Animation; 2],
    /// Hip, knee and ankle.
    legs: [[usize; 3]; 2],
    /// The left shoulder and wrist.
    arm: [usize; 2],
    /// The two samples and their blend. Sharing them keeps a crowd's in the cache.
    blend: RefCell<BlendingJob<Rc<Skeleton>, Pose, Rc<RefCell<Pose>>>>,
    blended: Rc<RefCell<Pose>>,
}

impl Stage {
    pub fn load(folder: &Path) -> Result<Self> {
        let skeleton = Rc::new(Skeleton::from_path(folder.join("01_01_skel.ozz"))?);
        let clips =
            [Animation::from_path(folder.join("01_01_30.ozz"))?, Animation::from_path(folder.join("01_03_30.ozz"))?];
        let joint = |name: String| skeleton.joint_by_name(&name).map(|joint| joint as usize).context(name);
        let leg = |side: &str| {
            anyhow::Ok([joint(format!("{side}UpLeg"))?, joint(format!("{side}Leg"))?, joint(format!("{side}Foot"))?])
        };
        let rest = || skeleton.joint_rest_poses().to_vec();
        let (mut blend, blended) = (BlendingJob::default(), Rc::new(RefCell::new(rest())));
        blend.set_skeleton(skeleton.clone());
        blend.layers_mut().extend(plan::WEIGHTS.map(|weight| BlendingLayer::with_weight(rest(), weight)));
        blend.set_output(blended.clone());
        Ok(Self {
            legs: [leg("Left")?, leg("Right")?],
            arm: [joint("LeftArm".into())?, joint("LeftHand".into())?],
            skeleton,
            clips,
            blend: blend.into(),
            blended,
        })
    }

    fn local_to_model(&self, pose: &[SoaTransform], from: Option<usize>, matrices: &mut [Mat4]) -> Result<()> {
        let mut job = LocalToModelJobRef::default();
        job.set_skeleton(&self.skeleton);
        job.set_input(pose);
        job.set_output(matrices);
        if let Some(joint) = from {
            job.set_from(joint as i32);
        }
        Ok(job.run()?)
    }
}

fn sample(clip: &Animation, time_s: f64, context: &mut SamplingContext, pose: &mut [SoaTransform]) -> Result<()> {
    let mut job = SamplingJobRef::default();
    job.set_animation(clip);
    job.set_context(context);
    job.set_output(pose);
    job.set_ratio(time_s as f32 / clip.duration());
    Ok(job.run()?)
}

fn turn(pose: &mut [SoaTransform], joint: usize, by: Quat) {
    let rotations = &mut pose[joint / 4].rotation;
    rotations.set_quat(joint % 4, rotations.quat(joint % 4) * by);
}

pub struct Character {
    times_s: [f64; 2],
    contexts: [SamplingContext; 2],
    matrices: Vec<Mat4>,
}

impl Character {
    pub fn new(stage: &Stage, index: usize) -> Self {
        Self {
            times_s: plan::start_times(index),
            contexts: stage.clips.each_ref().map(SamplingContext::from_animation),
            matrices: vec![Mat4::IDENTITY; stage.skeleton.num_joints()],
        }
    }

    pub fn tick(&mut self, stage: &Stage) -> Result<()> {
        let blend = &mut *stage.blend.borrow_mut();
        for (track, BlendingLayer { transform: pose, .. }) in blend.layers_mut().iter_mut().enumerate() {
            let (clip, time_s) = (&stage.clips[track], &mut self.times_s[track]);
            *time_s += plan::TICK_S;
            if *time_s > clip.duration().into() {
                *time_s -= f64::from(clip.duration());
            }
            sample(clip, *time_s, &mut self.contexts[track], pose)?;
        }
        blend.run()?;
        let blended = &mut *stage.blended.borrow_mut();
        stage.local_to_model(blended, None, &mut self.matrices)?;
        stage.legs.into_iter().try_for_each(|leg| self.solve(stage, leg, blended))?;
        black_box(&self.matrices);
        Ok(())
    }

    /// Raises the ankle by a hundredth of its distance from the hip, and aims the foot ahead.
    fn solve(&mut self, stage: &Stage, [hip, knee, ankle]: [usize; 3], pose: &mut [SoaTransform]) -> Result<()> {
        let target = self.position(ankle) + Vec3A::Y * 0.01 * self.position(hip).distance(self.position(ankle));
        let mut bend = IKTwoBoneJob::default();
        bend.set_target(target);
        bend.set_mid_axis(Vec3A::X);
        bend.set_pole_vector(Vec3A::from_vec4(self.matrices[knee].z_axis));
        bend.set_start_joint(self.matrices[hip]);
        bend.set_mid_joint(self.matrices[knee]);
        bend.set_end_joint(self.matrices[ankle]);
        bend.run()?;
        turn(pose, hip, bend.start_joint_correction());
        turn(pose, knee, bend.mid_joint_correction());
        stage.local_to_model(pose, Some(hip), &mut self.matrices)?;

        let mut aim = IKAimJob::default();
        aim.set_target(target + Vec3A::from_vec4(self.matrices[ankle].z_axis).with_y(0.0));
        aim.set_forward(Vec3A::Z);
        aim.set_up(Vec3A::Y);
        aim.set_pole_vector(Vec3A::Y);
        aim.set_joint(self.matrices[ankle]);
        aim.run()?;
        turn(pose, ankle, aim.joint_correction());
        stage.local_to_model(pose, Some(ankle), &mut self.matrices)
    }

    fn position(&self, joint: usize) -> Vec3A {
        Vec3A::from_vec4(self.matrices[joint].w_axis)
    }

    /// From the left shoulder to its wrist.
    pub fn span(&self, stage: &Stage) -> f64 {
        self.position(stage.arm[0]).distance(self.position(stage.arm[1])).into()
    }
}

pub struct Seeker {
    clip: Animation,
    context: SamplingContext,
    pose: Pose,
}

impl Seeker {
    pub fn load(folder: &Path) -> Result<Self> {
        let clip = Animation::from_path(folder.join("01_01_30_if.ozz"))?;
        Ok(Self {
            context: SamplingContext::from_animation(&clip),
            pose: vec![SoaTransform::default(); clip.num_soa_tracks()],
            clip,
        })
    }

    pub fn seek(&mut self, time_s: f64) -> Result<()> {
        sample(&self.clip, time_s, &mut self.context, black_box(&mut self.pose))
    }

    /// How straight the left knee is.
    pub fn knee(&self, stage: &Stage) -> f64 {
        let knee = stage.legs[0][1];
        (-self.pose[knee / 4].rotation.quat(knee % 4).angle_between(Quat::IDENTITY)).into()
    }
}
