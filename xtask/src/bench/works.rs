//! Our side of each row.

use std::hint::black_box;

use anim_math::{Mat4, Side, Vec3};
use animator::{Animator, Crowd, Surface};
use anyhow::{Context, Result};
use clip_format::Frame;
use contact_detect::Footholds;

use muscle_space::{Bone, Muscle, Rig};
use pbd_cleanup::{BodyTracks, LegReach, LegTracks, Solution};
use surefoot::{BodyMethod, File, Format, Source};

use super::inputs::{self, Inputs};
use super::plan;

pub(super) trait Work {
    /// The nanoseconds for one item.
    fn time(&mut self) -> Result<f64>;
    /// Numbers that follow the poses, to be held against the other side's. It is asked before any timing.
    fn probe(&mut self) -> Result<Vec<f64>>;
}

/// From the left shoulder to its wrist. The legs would not do, since only our side locks them.
fn span_m(rig: &Rig, matrices: &[Mat4]) -> f64 {
    let [shoulder, wrist] =
        [Bone::LeftUpperArm, Bone::LeftHand].map(|bone| matrices[rig.bones()[bone].unwrap_or(0)].column(3));
    (shoulder - wrist).norm().into()
}

impl Work for Crowd {
    fn time(&mut self) -> Result<f64> {
        plan::nanoseconds(self.members().len() * plan::CROWD_TICKS, || {
            for _ in 0..plan::CROWD_TICKS {
                self.update(plan::TICK_S, &Surface::level(0.0));
                black_box(self.matrices());
            }
            Ok(())
        })
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        self.update(plan::TICK_S, &Surface::level(0.0));
        Ok(self.iter().map(|(_, matrices)| span_m(self.rig(), matrices)).collect())
    }
}

pub(super) struct Single(Animator, Vec<Mat4>);

impl Single {
    pub(super) fn new(inputs: &Inputs) -> Result<Self> {
        let mut animator = Animator::new(inputs.rig.clone());
        animator.add_skill(animator.base_layer(), "mix", inputs.mix(0), Default::default());
        animator.play("mix")?;
        Ok(Self(animator, vec![Mat4::zeros(); inputs.rig.skeleton().joints().len()]))
    }

    fn tick(&mut self) -> f64 {
        self.0.update(plan::TICK_S, &Surface::level(0.0));
        self.0.write_model_matrices(black_box(&mut self.1));
        span_m(self.0.rig(), &self.1)
    }
}

impl Work for Single {
    fn time(&mut self) -> Result<f64> {
        plan::nanoseconds(plan::SINGLE_TICKS, || {
            for _ in 0..plan::SINGLE_TICKS {
                self.tick();
            }
            Ok(())
        })
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        Ok((0..plan::SINGLE_TICKS).map(|_| self.tick()).collect())
    }
}

pub(super) struct Seek(pub animator::Clip);

impl Work for Seek {
    fn time(&mut self) -> Result<f64> {
        let (times, mut frame) = (plan::seek_times(), Frame::default());
        plan::nanoseconds(times.len(), || {
            times.iter().for_each(|&time_s| self.0.muscle_clip().sample(time_s, black_box(&mut frame)));
            Ok(())
        })
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        let (knee, mut frame) = (Muscle::from_name("Left Lower Leg Stretch").context("no knee")?, Frame::default());
        let straightness = |time_s| {
            self.0.muscle_clip().sample(time_s, &mut frame);
            frame.pose.get(knee).map(f64::from).context("the clip has no knee")
        };
        plan::seek_times().into_iter().map(straightness).collect()
    }
}

pub(super) struct Parse(pub Vec<u8>);

impl Work for Parse {
    fn time(&mut self) -> Result<f64> {
        Ok(plan::nanoseconds(1, || bvh_io::read(black_box(&self.0)).map(drop))?)
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        Ok(bvh_io::read(&self.0)?.0.motions[0].tracks()[0].translations.iter().map(|root| root.y.into()).collect())
    }
}

pub(super) struct Offline([Source; 1], Source);

impl Offline {
    pub(super) fn new(motion: &File, character: &File, body: BodyMethod) -> Self {
        Self([Source::new(motion.clone()).with(|options| options.body = Some(body))], Source::new(character.clone()))
    }

    fn run(&self) -> Result<Vec<u8>> {
        Ok(surefoot::retarget(black_box(&self.0), &self.1, Format::Glb)?.bytes)
    }
}

impl Work for Offline {
    fn time(&mut self) -> Result<f64> {
        plan::nanoseconds(1, || self.run().map(drop))
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        let file = gltf_io::Gltf::read(&self.run()?, &Default::default())?;
        let (rig, mut bends) = (rig_detect::detect(&file.scene(), &Default::default())?.rig, Vec::new());
        let motion = file.motion(file.animation_names().len() - 1)?;
        rig.each_frame(&motion, |_, posture, _| {
            let [hip, knee, ankle, _] = Bone::leg(Side::Left).map(|bone| posture.position(bone));
            bends.push((knee - hip).angle(&(ankle - knee)).into());
        });
        Ok(bends)
    }
}

#[derive(Clone, Default)]
struct Leg {
    hip: Vec<Vec3>,
    ankle: Vec<Vec3>,
    toe: Vec<Vec3>,
    span_m: Vec<f32>,
    planted: Vec<bool>,
    min_height_m: Vec<f32>,
}

/// One of the two solvers, on the same particles.
#[derive(Clone)]
pub(super) struct Cleanup {
    pub solve: fn(&BodyTracks) -> Solution,
    pelvis: Vec<Vec3>,
    legs: [Leg; 2],
    length_m: f32,
    rate: anim_math::FrameRate,
}

impl Cleanup {
    pub(super) fn direct(inputs: &Inputs) -> Result<Self> {
        let (rig, motion) = inputs::capture(&inputs.long_bvh)?;
        let feet = foot_clean::feet_of(&rig, &motion)?;
        let footholds = Footholds::new(&feet, &contact_detect::detect(&feet, &Default::default()));
        let (mut pelvis, mut legs) = (Vec::new(), <[Leg; 2]>::default());
        rig.each_frame(&motion, |frame, posture, _| {
            pelvis.push(posture.position(Bone::Hips));
            for (side, leg) in Side::BOTH.into_iter().zip(&mut legs) {
                let [hip, _, ankle, _] = Bone::leg(side).map(|bone| posture.position(bone));
                leg.hip.push(hip);
                leg.ankle.push(ankle);
                leg.toe.push(rig.toe_point(posture, side));
                leg.span_m.push((ankle - hip).norm());
                leg.planted.push(footholds.planted[side.index()][frame]);
                leg.min_height_m.push(footholds.ground_m[side.index()][frame] + rig.toe_height_m(side));
            }
        });
        let solve = |clip: &BodyTracks| pbd_cleanup::solve_directly(clip, &Default::default());
        Ok(Self { solve, pelvis, legs, length_m: rig.leg_length_m(), rate: motion.rate() })
    }

    fn run(&self) -> Result<Solution> {
        let legs = self.legs.each_ref().map(|Leg { hip, ankle, toe, span_m, planted, min_height_m }| LegTracks {
            toe,
            planted,
            min_height_m,
            reach: Some(LegReach { hip, ankle, span_m, length_m: self.length_m }),
        });
        Ok((self.solve)(&BodyTracks::new(black_box(&self.pelvis), legs, self.rate)?))
    }
}

impl Work for Cleanup {
    fn time(&mut self) -> Result<f64> {
        plan::nanoseconds(1, || self.run().map(|solution| drop(black_box(solution))))
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        Ok(self.run()?.toes[0].iter().map(|toe| toe.y.into()).collect())
    }
}
