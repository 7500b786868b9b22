//! How long a performer's pose takes through `surefoot live` and back, over loopback and while it records.

use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use animator::{Animator, ClipPlayer, Surface};
use anyhow::{Context, Result};
use surefoot::puppetry::Sender;

use super::inputs::Inputs;
use super::{IS_QUICK, plan};

/// Four times as often as most trackers send.
const PACE: Duration = Duration::from_millis(4);
/// Ten times as often as that is still under the limit on the rate.
const HOUR_PACE: Duration = Duration::from_micros(600);

pub(super) fn relay(inputs: &Inputs, with_hour: bool) -> Result<()> {
    let (folder, socket) = (tempfile::tempdir()?, UdpSocket::bind("127.0.0.1:0")?);
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    std::fs::write(folder.path().join("character"), &inputs.character.bytes)?;
    let mut command = Command::new(crate::program()?);
    command.args(["live", "--to", "character", "-o", "take.toml", "--listen", "0", "--send"]);
    let mut live = command.arg(socket.local_addr()?.to_string()).current_dir(&folder).stdout(Stdio::piped()).spawn()?;
    let done = stream(inputs, &mut live, &socket, with_hour);
    live.kill()?;
    live.wait()?;
    done
}

fn stream(inputs: &Inputs, live: &mut Child, socket: &UdpSocket, with_hour: bool) -> Result<()> {
    let first = BufReader::new(live.stdout.as_mut().context("it has no output")?).lines().next();
    let address = first.context("it printed nothing")??.replace("listening on ", "");
    let (mut actor, mut sender) = (Animator::new(inputs.rig.clone()), Sender::default());
    actor.add_skill(actor.base_layer(), "own", ClipPlayer::looping(&inputs.clips[0]), Default::default());
    actor.play("own")?;
    let (mut frame, mut answer) = (0, vec![0; 1 << 16]);
    let mut round_trip_ms = |pause| {
        std::thread::sleep(pause);
        frame += 1;
        actor.update(plan::TICK_S, &Surface::level(0.0));
        let (pose, start) = (sender.datagram(&actor, f64::from(frame) * plan::TICK_S), Instant::now());
        socket.send_to(&pose, &address)?;
        socket.recv(&mut answer).context("a pose got no answer")?;
        anyhow::Ok(start.elapsed().as_secs_f32() * 1e3)
    };

    let poses = if IS_QUICK.load(Relaxed) { 60 } else { 3600 };
    let times_ms = (0..poses).map(|_| round_trip_ms(PACE)).collect::<Result<Vec<_>>>()?;
    let [usual, slow] =
        [0.5, 0.99].map(|share| anim_math::filter::percentile(times_ms.iter().copied(), share).unwrap_or(0.0));
    println!("a live pose comes back in {usual:.2} ms, and in {slow:.2} ms at the 99th percentile");
    if with_hour {
        let memory = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", live.id())).ok()?;
            Some(status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().to_owned())
        };
        let before = memory();
        (0..60 * 3600).try_for_each(|_| round_trip_ms(HOUR_PACE).map(drop))?;
        before
            .zip(memory())
            .iter()
            .for_each(|(before, after)| println!("it holds {before}, and {after} an hour later"));
    }
    Ok(())
}
