//! Does one round of the peers' work for each line on standard input, and answers with one line of numbers.
//!
//! `time WORK` gives the nanoseconds for one item, and `probe WORK` gives what shows that the work is real.

mod ozz;
#[path = "../../src/bench/plan.rs"]
mod plan;

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ozz::{Character, Seeker, Stage};

fn main() -> Result<()> {
    let folder = |place| std::env::args_os().nth(place).map(PathBuf::from).context("usage: peers PEERS DATA");
    let (stage, data) = (Stage::load(&folder(1)?)?, folder(2)?);
    let (mut seeker, mut single) = (Seeker::load(&folder(1)?)?, Character::new(&stage, 0));
    let mut crowd: Vec<Character> = (0..plan::CROWD).map(|index| Character::new(&stage, index)).collect();
    let [short, long] = [std::fs::read(data.join(plan::BVH))?, std::fs::read(data.join(plan::LONG_BVH))?];
    let times = plan::seek_times();
    let parse = |bytes: &[u8]| plan::nanoseconds(1, || bvh_anim::from_bytes(black_box(bytes)).map(drop));

    for line in std::io::stdin().lines() {
        let numbers = match line?.as_str() {
            "time crowd" => vec![plan::nanoseconds(plan::CROWD * plan::CROWD_TICKS, || {
                (0..plan::CROWD_TICKS).try_for_each(|_| crowd.iter_mut().try_for_each(|one| one.tick(&stage)))
            })?],
            "time single" => vec![plan::nanoseconds(plan::SINGLE_TICKS, || {
                (0..plan::SINGLE_TICKS).try_for_each(|_| single.tick(&stage))
            })?],
            "time seek" => {
                vec![plan::nanoseconds(times.len(), || times.iter().try_for_each(|&time_s| seeker.seek(time_s)))?]
            }
            "time bvh" => vec![parse(&short)?],
            "time offline" | "time body" => vec![parse(&long)?],
            "probe crowd" => {
                crowd.iter_mut().map(|one| one.tick(&stage).map(|()| one.span(&stage))).collect::<Result<_>>()?
            }
            "probe single" => (0..plan::SINGLE_TICKS)
                .map(|_| single.tick(&stage).map(|()| single.span(&stage)))
                .collect::<Result<_>>()?,
            "probe seek" => {
                times.iter().map(|&time_s| seeker.seek(time_s).map(|()| seeker.knee(&stage))).collect::<Result<_>>()?
            }
            "probe bvh" => root_heights(&short)?,
            "probe offline" | "probe body" => knee_bends(&long)?,
            other => bail!("there is no work called {other:?}"),
        };
        println!("{}", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
    }
    Ok(())
}

fn root_heights(bytes: &[u8]) -> Result<Vec<f64>> {
    Ok(bvh_anim::from_bytes(bytes)?.frames().map(|frame| frame.as_slice()[1].into()).collect())
}

/// The fit moves a stout body's hips by much, and its knees by little.
fn knee_bends(bytes: &[u8]) -> Result<Vec<f64>> {
    let file = bvh_anim::from_bytes(bytes)?;
    let knee = file.joints().find(|joint| joint.data().name() == "LeftKnee");
    let is_bend = |own: &&bvh_anim::Channel| own.channel_type() == bvh_anim::ChannelType::RotationX;
    let index = knee.and_then(|knee| knee.data().channels().iter().find(is_bend).map(|own| own.motion_index()));
    Ok(file.frames().map(|frame| index.map_or(0.0, |index| frame.as_slice()[index].into())).collect())
}
