//! A MIDI port. It needs a system library on Linux, so it is behind a feature.

use std::sync::mpsc;

use anyhow::Result;
use surefoot::puppetry::Signal;

pub(super) struct Port {
    pub signals: mpsc::Receiver<Signal>,
    #[cfg(feature = "midi-ports")]
    _connection: midir::MidiInputConnection<()>,
}

/// The first port that has `name` in its own.
#[cfg(feature = "midi-ports")]
pub(super) fn open(name: &str) -> Result<Port> {
    let input = midir::MidiInput::new("surefoot")?;
    let ports = input.ports();
    let names = Vec::from_iter(ports.iter().map(|port| input.port_name(port).unwrap_or_default()));
    let index = names.iter().position(|own| own.to_lowercase().contains(&name.to_lowercase()));
    let index = index.ok_or_else(|| anyhow::anyhow!("no MIDI port has {name:?} in its name; there are {names:?}"))?;
    let (sender, signals) = mpsc::channel();
    let pass_on = move |_, bytes: &[u8], (): &mut ()| drop(Signal::of_midi(bytes).map(|signal| sender.send(signal)));
    let connection = input.connect(&ports[index], "surefoot", pass_on, ());
    Ok(Port { signals, _connection: connection.map_err(|error| anyhow::anyhow!("{}: {error}", names[index]))? })
}

#[cfg(not(feature = "midi-ports"))]
pub(super) fn open(_: &str) -> Result<Port> {
    anyhow::bail!("this build has no MIDI ports; install it with `--features midi-ports`, or send MIDI over VMC")
}
