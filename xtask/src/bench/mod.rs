//! Our times against the peers', interleaved on one thread. docs/reference/speed.md has the method.

mod game;
mod inputs;
mod live;
pub(crate) mod peers;
mod plan;
mod scale;
mod through_c;
mod works;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use inputs::Inputs;
use peers::Peers;
use surefoot::BodyMethod;
use works::{Cleanup, Offline, Parse, Seek, Single, Work};

/// How long the two sides take turns. Each one's time is its least, since noise only ever adds.
const RACE: Duration = Duration::from_secs(8);
static IS_QUICK: AtomicBool = AtomicBool::new(false);
/// The sweeps take seconds.
const FEWEST_ROUNDS: usize = 2;
/// The two sides blend and solve differently, so their probes only follow each other.
const LEAST_CORRELATION: f64 = 0.9;

const RACES: [&str; 7] = ["crowd", "single", "seek", "cleanup", "bvh", "offline", "body"];
/// Rows that hold one part of the run time against another.
const OWN_ROWS: [&str; 6] = ["ground", "graph", "steering", "together", "live", "c"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder of ozz archives. Without it our side runs alone, on the reference clips
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// The folder of captures and characters, if it is not `data` beside the peers' folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// End with a line of JSON that holds the speed-ups
    #[arg(long)]
    json: bool,
    /// Run only these rows
    #[arg(long, value_name = "ROWS", value_delimiter = ',', value_parser = [&RACES[..], &OWN_ROWS].concat())]
    only: Vec<String>,
    /// Also retarget an hour of capture, steer by one, and stream one
    #[arg(long)]
    hour: bool,
    /// Take only two turns in each row, which shows that it works and little else
    #[arg(long)]
    quick: bool,
}

struct Remote<'a>(&'a RefCell<Peers>, &'static str);

impl Work for Remote<'_> {
    fn time(&mut self) -> Result<f64> {
        self.0.borrow_mut().ask("time", self.1)?.pop().context("the peers gave no time")
    }

    fn probe(&mut self) -> Result<Vec<f64>> {
        self.0.borrow_mut().ask("probe", self.1)
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    IS_QUICK.store(options.quick, Relaxed);
    let data = options.data.clone().or_else(|| Some(options.peers.as_ref()?.join("../data")));
    let inputs = Inputs::load(data.as_deref())?;
    let peers = options
        .peers
        .as_ref()
        .zip(data)
        .map(|(archives, data)| Peers::start(archives, &data))
        .transpose()?
        .map(RefCell::new);
    if peers.is_none() {
        println!("no --peers folder was given, so our side runs alone");
    }

    println!("{:<10}{:>12}{:>12}{:>10}{:>13}", "", "ours", "theirs", "speed-up", "correlation");
    let mut speed_ups = serde_json::Map::new();
    let is_chosen = |name: &&str| options.only.is_empty() || options.only.iter().any(|only| only == name);
    for name in RACES.into_iter().filter(is_chosen) {
        let mut theirs = peers.as_ref().map(|peers| Box::new(Remote(peers, name)) as Box<dyn Work>);
        let mut ours: Box<dyn Work> = match name {
            "crowd" => Box::new(inputs.crowd(plan::CROWD)),
            "single" => Box::new(Single::new(&inputs)?),
            "seek" => Box::new(Seek(inputs.clips[0].clone())),
            "bvh" => Box::new(Parse(inputs.bvh.bytes.clone())),
            "offline" => Box::new(Offline::new(&inputs.long_bvh, &inputs.character, BodyMethod::Off)),
            "body" => Box::new(Offline::new(&inputs.long_bvh, &inputs.stout_character, BodyMethod::Fit)),
            _ => {
                let direct = Cleanup::direct(&inputs)?;
                let mut sweeps = direct.clone();
                sweeps.solve = |clip| pbd_cleanup::sweep(clip, &Default::default());
                theirs = Some(Box::new(sweeps));
                Box::new(direct)
            }
        };
        let speed_up = race(name, &mut *ours, theirs.as_deref_mut()).with_context(|| format!("in the row {name}"))?;
        speed_ups.extend(speed_up.map(|speed_up| (name.to_owned(), speed_up.into())));
    }
    if is_chosen(&"ground") {
        game::grounds(&inputs)?;
    }
    if is_chosen(&"graph") {
        game::graph(&inputs)?;
    }
    if is_chosen(&"steering") {
        game::steering(&inputs, options.hour)?;
    }
    if is_chosen(&"together") {
        scale::dancers(&inputs)?;
    }
    if is_chosen(&"live") {
        live::relay(&inputs, options.hour)?;
    }
    if is_chosen(&"c") {
        through_c::tick()?;
    }
    if options.only.is_empty() {
        scale::crowds(&inputs)?;
        scale::bodies(&inputs)?;
        scale::points(&inputs, options.hour)?;
    }
    if options.hour && options.only.is_empty() {
        scale::long_captures(&inputs)?;
    }
    if options.json {
        println!("{}", serde_json::Value::Object(speed_ups));
    }
    Ok(())
}

fn rounds() -> impl Iterator<Item = usize> {
    let start = Instant::now();
    (0..).take_while(move |&round| round < FEWEST_ROUNDS || start.elapsed() < RACE && !IS_QUICK.load(Relaxed))
}

/// The least that each of several works takes, as they take turns.
fn least_times<const N: usize>(mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    rounds().try_fold([f64::MAX; N], |least, _| {
        let times = round()?;
        Ok(std::array::from_fn(|work| least[work].min(times[work])))
    })
}

/// Prints one row, and returns its speed-up if there is another side.
fn race(name: &str, ours: &mut dyn Work, mut theirs: Option<&mut (dyn Work + '_)>) -> Result<Option<f64>> {
    let probe = ours.probe()?;
    let agreement = correlation(&probe, &theirs.as_mut().map_or_else(|| Ok(probe.clone()), |theirs| theirs.probe())?);
    ensure!(agreement > LEAST_CORRELATION, "the poses are not real: the probes correlate by {agreement}");

    let (mut our_time, mut their_time) = (f64::MAX, f64::MAX);
    for _ in rounds() {
        our_time = our_time.min(ours.time()?);
        if let Some(theirs) = theirs.as_mut() {
            their_time = their_time.min(theirs.time()?);
        }
    }
    let shown = |time: f64| if time < 1e5 { format!("{time:.0} ns") } else { format!("{:.1} ms", time / 1e6) };
    let speed_up = theirs.map(|_| their_time / our_time);
    let comparison = speed_up.map(|speed_up| format!("{:>12}{speed_up:>10.3}{agreement:>13.3}", shown(their_time)));
    println!("{name:<10}{:>12}{}", shown(our_time), comparison.unwrap_or_default());
    Ok(speed_up)
}

/// Pearson's, with the two lined up at their ends. It is NaN if either never changes or is not finite.
fn correlation(first: &[f64], second: &[f64]) -> f64 {
    let pairs = || first.iter().rev().zip(second.iter().rev());
    let mean =
        |value: &dyn Fn(f64, f64) -> f64| pairs().map(|(&a, &b)| value(a, b)).sum::<f64>() / pairs().count() as f64;
    let (x, y) = (mean(&|a, _| a), mean(&|_, b| b));
    mean(&|a, b| (a - x) * (b - y)) / (mean(&|a, _| (a - x).powi(2)) * mean(&|_, b| (b - y).powi(2))).sqrt()
}

#[cfg(test)]
mod tests {
    use super::correlation;

    #[test]
    fn a_pose_that_never_changes_correlates_with_nothing() {
        assert!((correlation(&[9.0, 1.0, 2.0, 4.0], &[10.0, 20.0, 40.0]) - 1.0).abs() < 1e-12);
        assert!(correlation(&[1.0; 3], &[1.0, 2.0, 3.0]).is_nan());
    }
}
