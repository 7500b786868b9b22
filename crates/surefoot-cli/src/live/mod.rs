//! The `live` command: sockets and a clock around a [`Live`] take.

mod midi;
mod stage;

use std::io::IsTerminal;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use stage::Stage;
use surefoot::live::{Live, discard, free_name};
use surefoot::{Cause, Character, Format, Inputs, Source, samples};

use crate::arguments::{self, Common};
use crate::commands::open;
use crate::print;
use crate::saving::{self, IS_LIVE};

/// With no datagram, the take is moved on this often.
const POLL: Duration = Duration::from_millis(2);

/// What the socket and the stage share.
struct Desk<'a> {
    live: Mutex<Live<'a>>,
    /// Where a recording goes.
    take: PathBuf,
}

impl<'a> Desk<'a> {
    fn live(&self) -> MutexGuard<'_, Live<'a>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn run(call: &arguments::Live) -> Result<()> {
    let common = Common { allow_outside_files: call.allow_outside_files, ..Common::default() };
    let target = match &call.to {
        Some(path) => open(path, call.target_rig.as_ref(), &common)?,
        None => Source::new(samples::stout_mannequin()),
    };
    let character = Character::open(&target.with(|options| options.source_figure.clone_from(&call.target_figure)))?;
    let source = call.take.as_ref().map_or_else(|| Ok(samples::stage()), |take| open(take, None, &common))?;
    let mut live = Live::new(source.with(|options| options.clone_from(&call.options.0)), &character)?;
    if let Some(path) = &call.source_rig {
        live.source_rig = Some(Character::open(&open(path, None, &common)?)?.rig().clone());
    }
    let take = match &call.output {
        Some((path, None)) => path.clone(),
        Some((path, Some(format))) => {
            character.check(*format)?;
            ensure!(!path.exists(), "{}: {}", path.display(), Cause::EarlierTake);
            free_name(&path.with_extension("toml"))
        }
        None => free_name("take.toml".as_ref()),
    };

    let link = Link::open(call.listen, call.send)?;
    let stage = Stage::open(call.stage.unwrap_or(0), viewer::stage(&live.view()?))?;
    let midi = call.midi.as_deref().map(midi::open).transpose()?;
    IS_LIVE.store(true, Ordering::Relaxed);
    if call.output.is_some() {
        live.record(&take)?;
    }
    let mut lines =
        vec![format!("listening on {}", link.socket.local_addr()?), format!("the stage is at {}", stage.url())];
    lines.extend(call.output.as_ref().map(|_| format!("recording to {}; Ctrl-C ends it", take.display())));
    print::lines(&lines)?;
    live.notes().iter().for_each(|note| print::aside("note", &note.to_string()));
    if !call.no_browser && std::io::stdout().is_terminal() && opener::open_browser(stage.url()).is_err() {
        print::aside("note", "no browser could be started, so open the stage yourself");
    }

    let desk = Desk { live: Mutex::new(live), take };
    let is_whole = std::thread::scope(|scope| {
        scope.spawn(|| stage.serve(&desk));
        let is_whole = link.relay(&desk, midi.as_ref());
        stage.close();
        is_whole
    });
    let files = desk.live.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?;
    match (files.first(), &call.output) {
        (None, None) => {}
        (None, Some(_)) => print::aside("note", "nothing was performed, so nothing is written"),
        (Some(take), Some((path, Some(format)))) => {
            write_motion(take, &character, path, *format, &common)
                .map_err(|error| anyhow!("{error}; the performance is kept as {}", take.display()))?;
            discard(&files);
        }
        (Some(take), _) => print::lines(&[format!("wrote {}", take.display())])?,
    }
    ensure!(is_whole, "the recording ended early");
    Ok(())
}

fn write_motion(take: &Path, character: &Character, path: &Path, format: Format, common: &Common) -> Result<()> {
    let output = surefoot::perform(&open(take, None, common)?, character, format, false)?.output;
    // Another recording may have come to be there since the start.
    let path = free_name(path);
    saving::bytes(&path, &output.bytes, &Inputs::default())?;
    print::job(&output.report, &output.report, &[&path], common)
}

/// Where datagrams come in, and where they go.
struct Link {
    socket: UdpSocket,
    out: Option<(UdpSocket, SocketAddr)>,
}

impl Link {
    fn open(listen: SocketAddr, send: Option<SocketAddr>) -> Result<Self> {
        let socket = UdpSocket::bind(listen).map_err(|error| anyhow!("can't listen on {listen}: {error}"))?;
        socket.set_read_timeout(Some(POLL))?;
        let Some(address) = send else { return Ok(Self { socket, out: None }) };
        let own = socket.local_addr()?;
        let is_own_host = address.ip() == own.ip() || own.ip().is_unspecified() && address.ip().is_loopback();
        ensure!(!is_own_host || address.port() != own.port(), "--send is where it listens, so it would hear itself");
        let from = match address.ip() {
            own if own.is_loopback() => own,
            far if far.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let out = UdpSocket::bind((from, 0)).map_err(|error| anyhow!("can't send to {address}: {error}"))?;
        Ok(Self { socket, out: Some((out, address)) })
    }

    /// Runs until Ctrl-C. It returns whether all that was to be recorded was.
    fn relay(&self, desk: &Desk, midi: Option<&midi::Port>) -> bool {
        let (start, mut buffer) = (Instant::now(), vec![0; u16::MAX.into()]);
        let (mut is_whole, mut has_warned) = (true, false);
        while IS_LIVE.load(Ordering::Relaxed) {
            // An error is a time-out, or the loss of one datagram.
            let received = self.socket.recv(&mut buffer);
            let (mut live, now_s) = (desk.live(), start.elapsed().as_secs_f64());
            received.into_iter().for_each(|size| live.receive(&buffer[..size], now_s));
            midi.iter().flat_map(|port| port.signals.try_iter()).for_each(|signal| live.signal(&signal));
            if let Err(error) = live.poll(now_s) {
                print::aside("error", &error.to_string());
                is_whole = false;
            }
            for datagram in live.outgoing() {
                if let Some((socket, address)) = &self.out
                    && let Err(error) = socket.send_to(&datagram, address)
                    && !std::mem::replace(&mut has_warned, true)
                {
                    print::aside("note", &format!("can't send to {address}: {error}"));
                }
            }
        }
        is_whole
    }
}
