//! How the costs grow: with the crowd, with threads, with the body, and with the length of a capture.

use animator::{ArmGuard, Crowd, Shape, Surface};
use anyhow::{Context, Result};
use surefoot::{BodyMethod, Character, File, Format, Source};

use super::inputs::{self, Inputs};
use super::works::{Offline, Work};
use super::{least_times, plan};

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
    let least =
        least_times(|| Ok([small.time()?, large.time()?, on_two_threads(&mut small)?, on_two_threads(&mut large)?]))?;
    println!("a character in a crowd of 10,000 costs {:.2} times one in 1,000", least[1] / least[0]);
    println!(
        "two threads are {:.2} times as fast on 1,000, and {:.2} on 10,000",
        least[0] / least[2],
        least[1] / least[3]
    );
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = small.instructions.as_avx2() {
        let mut narrower = inputs.crowd(plan::CROWD);
        narrower.instructions = fearless_simd::Level::Avx2(avx2);
        let [own, widest] = least_times(|| Ok([narrower.time()?, small.time()?]))?;
        println!("with no more than AVX2, a character costs {:.2} times as much", own / widest);
    }
    let packed = inputs.packed()?;
    let mut slower = packed.crowd(plan::CROWD);
    let [own, unpacked] = least_times(|| Ok([slower.time()?, small.time()?]))?;
    let [own_kb, unpacked_kb] =
        [&packed, inputs].map(|all| all.clips[0].size_in_memory() as f64 / all.clips[0].duration_s() / 1e3);
    println!(
        "with packed clips, of {own_kb:.1} kB a second and not {unpacked_kb:.1}, it costs {:.2} times as much",
        own / unpacked
    );
    println!("a crowd character's own state is {} bytes", large.size_in_memory() / large.members().len());
    Ok(())
}

/// What the body's fit costs where it has most to do, where it has least, and at run time.
pub(super) fn bodies(inputs: &Inputs) -> Result<()> {
    let crawl = lengthened(&inputs.crawl, 60.0, 60)?;
    let [mut crawling, mut fitted, mut unfitted] =
        [(&crawl, BodyMethod::Fit), (&inputs.long_bvh, BodyMethod::Fit), (&inputs.long_bvh, BodyMethod::Off)]
            .map(|(motion, body)| Offline::new(motion, &inputs.character, body));
    let (mut plain, mut guarded) = (inputs.crowd(plan::CROWD), inputs.crowd(plan::CROWD));
    guarded.set_arm_guard(Some(ArmGuard::new(&inputs.rig, &Shape::stock(&inputs.rig)).into()));
    let [crawling, fitted, unfitted, guarded, plain] =
        least_times(|| Ok([crawling.time()?, fitted.time()?, unfitted.time()?, guarded.time()?, plain.time()?]))?;
    println!("a minute on all fours at 60 Hz retargets in {:.2} s with the body fit", crawling / 1e9);
    println!("a walk on a slim character costs {:.2} times as much with the fit as without", fitted / unfitted);
    println!("a crowd character costs {:.2} times as much with the arm guard", guarded / plain);
    Ok(())
}

/// Two who dance together, at 60 Hz and on two characters.
pub(super) fn dancers(inputs: &Inputs) -> Result<()> {
    let character = Character::open(&Source::new(inputs.character.clone()))?;
    let time_s = |seconds: f64| {
        let motions = inputs.dancers.iter().map(|file| lengthened(file, seconds, 60).map(Source::new));
        let motions = motions.collect::<Result<Vec<_>>>()?;
        let work = || surefoot::together(&motions, &[&character], Format::Glb, false)?.into_files().map(drop);
        anyhow::Ok(plan::nanoseconds(1, work)? / 1e9)
    };
    let [minute, longer] = least_times(|| Ok([time_s(60.0)?, time_s(180.0)?]))?;
    println!("a minute of two dancers at 60 Hz takes {minute:.2} s, and three take {:.1} times that", longer / minute);
    Ok(())
}

/// The first capture as 22 bare points at 20 Hz, onto a character.
pub(super) fn points(inputs: &Inputs, with_hour: bool) -> Result<()> {
    let work = |seconds| {
        anyhow::Ok(Offline::new(&inputs::as_points(&inputs.bvh, seconds)?, &inputs.character, BodyMethod::Off))
    };
    let (mut short, mut least) = (work(10)?, f64::MAX);
    for _ in 0..20 {
        least = least.min(short.time()?);
    }
    println!("ten seconds of 22 points go onto a character in {:.1} ms", least / 1e6);
    if with_hour {
        let [minutes, hour] = [work(360)?.time()?, work(3600)?.time()?];
        println!("an hour of them takes {:.1} s, {:.1} times six minutes'", hour / 1e9, hour / minutes);
    }
    Ok(())
}

pub(super) fn long_captures(inputs: &Inputs) -> Result<()> {
    for (body, with) in [(BodyMethod::Off, "without"), (BodyMethod::Fit, "with")] {
        let mut seconds = [0.0; 2];
        for (minutes, seconds) in [6.0, 60.0].into_iter().zip(&mut seconds) {
            let mut work = Offline::new(&lengthened(&inputs.bvh, minutes * 60.0, 120)?, &inputs.character, body);
            *seconds = work.time()?.min(work.time()?) / 1e9;
        }
        let [short, long] = seconds;
        println!(
            "{with} the body fit, an hour at 120 Hz retargets in {long:.1} s, {:.1} times six minutes' {short:.2} s",
            long / short
        );
        print_most_memory();
    }
    Ok(())
}

fn print_most_memory() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()) {
        Some(kibibytes) => {
            println!("the most memory in use so far was {:.2} GB, the input included", kibibytes * 1024e-9)
        }
        None => println!("the memory in use is measured only on Linux"),
    }
}

/// The capture played forward and back at `hertz`, until it lasts `seconds`.
fn lengthened(file: &File, seconds: f64, hertz: u32) -> Result<File> {
    let (frames, step_s) = ((seconds * f64::from(hertz)) as usize, f64::from(hertz).recip());
    let (skeleton, motion) =
        std::str::from_utf8(&file.bytes)?.split_once("MOTION").context("the file has no motion")?;
    // After the header comes a row that may be a calibration pose.
    let rows: Vec<&str> = motion.trim().lines().skip(3).collect();
    let mut text = format!("{skeleton}MOTION\nFrames: {frames}\nFrame Time: {step_s:.8}\n");
    text.extend(rows.iter().chain(rows.iter().rev()).cycle().take(frames).flat_map(|row| [row, "\n"]));
    Ok(File { path: file.path.clone(), bytes: text.into_bytes() })
}
