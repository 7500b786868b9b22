//! How the costs grow: with the crowd, with threads, and with the length of a capture.

use animator::{Crowd, Surface};
use anyhow::{Context, Result};
use surefoot::File;

use super::inputs::Inputs;
use super::works::{Offline, Work};
use super::{plan, rounds};

pub(super) fn crowds(inputs: &Inputs) -> Result<()> {
    let (mut small, mut large) = (inputs.crowd(plan::CROWD), inputs.crowd(10 * plan::CROWD));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let on_two_threads = |crowd: &mut Crowd| {
        plan::nanoseconds(crowd.members().len() * plan::CROWD_TICKS, || {
            threads
                .install(|| (0..plan::CROWD_TICKS).for_each(|_| crowd.par_update(plan::TICK_S, &Surface::level(0.0))));
            anyhow::Ok(())
        })
    };
    let mut least = [f64::MAX; 4];
    for _ in rounds() {
        let times = [small.time()?, large.time()?, on_two_threads(&mut small)?, on_two_threads(&mut large)?];
        least = std::array::from_fn(|n| least[n].min(times[n]));
    }
    println!("a character in a crowd of 10,000 costs {:.2} times one in 1,000", least[1] / least[0]);
    println!(
        "two threads are {:.2} times as fast on 1,000, and {:.2} on 10,000",
        least[0] / least[2],
        least[1] / least[3]
    );
    println!("a crowd character's own state is {} bytes", large.size_in_memory() / large.members().len());
    Ok(())
}

pub(super) fn long_captures(inputs: &Inputs) -> Result<()> {
    let mut seconds = [0.0; 2];
    for (minutes, seconds) in [6, 60].into_iter().zip(&mut seconds) {
        let mut work = Offline::new(lengthened(&inputs.bvh, minutes * 60 * 120)?, inputs);
        *seconds = work.time()?.min(work.time()?) / 1e9;
    }
    let [short, long] = seconds;
    println!("an hour at 120 Hz retargets in {long:.1} s, {:.1} times six minutes' {short:.2} s", long / short);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()) {
        Some(kibibytes) => println!("the most memory in use was {:.2} GB, the input included", kibibytes * 1024e-9),
        None => println!("the memory in use is measured only on Linux"),
    }
    Ok(())
}

/// The capture played forward and back until it has `frames` frames at 120 Hz.
fn lengthened(file: &File, frames: usize) -> Result<File> {
    let (skeleton, motion) =
        std::str::from_utf8(&file.bytes)?.split_once("MOTION").context("the file has no motion")?;
    // After the header comes a row that may be a calibration pose.
    let rows: Vec<&str> = motion.trim().lines().skip(3).collect();
    let mut text = format!("{skeleton}MOTION\nFrames: {frames}\nFrame Time: 0.00833333\n");
    text.extend(rows.iter().chain(rows.iter().rev()).cycle().take(frames).flat_map(|row| [row, "\n"]));
    Ok(File { path: file.path.clone(), bytes: text.into_bytes() })
}
