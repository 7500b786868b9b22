//! A take that is performed on as it plays.

use std::path::{Path, PathBuf};

use anim_scene::{Motion, Note};
use controller::Command;
use muscle_space::Rig;
use puppetry::recording::Recorded;
use puppetry::{Arrival, Pose, Receiver, Sender, Signal};

use super::cast::{Activity, Cast};
use super::pass::{Pass, Reel};
use super::player::Player;
use super::showing::on_its_ground;
use crate::error::Blame;
use crate::report::Report;
use crate::take::pads::Press;
use crate::{Animation, Character, Error, File, Source, View};

/// A pose that is due this near to a frame is shown in that frame.
const SAME_MOMENT_S: f64 = 0.0005;
/// After a longer stall of the machine, the take goes on from where it was.
const LONGEST_STALL_S: f64 = 0.25;

/// Plays a take in real time, takes a performer and presses, and records them as a new track.
///
/// It opens no socket and reads no clock. While a performer streams, the take runs on that one's clock.
pub struct Live<'a> {
    pub(super) character: &'a Character,
    source: Source,
    /// The take at its start, and as it is now.
    start: Player,
    pub(super) player: Player,
    pub(super) activity: Vec<Activity>,
    /// The last value of each pad.
    pub(super) values: Vec<Option<f32>>,
    notes: Vec<Note>,
    /// The body of a performer whose sender gives no offsets. It is a plain adult's by default.
    pub source_rig: Option<Rig>,
    pub(super) receiver: Receiver,
    sender: Sender,
    outbox: Vec<Vec<u8>>,
    next_frame: usize,
    /// Where the take should be by now, and the caller's clock when that was last so.
    due_s: f64,
    polled_s: Option<f64>,
    /// Whether the performer has been in this run of the take, and still is.
    has_performer: bool,
    /// A take with nothing to play along with begins with the first thing that is performed.
    pub(super) is_waiting: bool,
    reel: Option<Reel>,
    pub(super) pass: Option<Pass>,
}

impl<'a> Live<'a> {
    /// A take at its start. [`samples::stage`](crate::samples::stage) is one with pads for the built-in clips.
    pub fn new(source: Source, character: &'a Character) -> Result<Self, Error> {
        let mut report = Report::default();
        let Cast { player, activity, .. } = Cast::new(&source, character, true, &mut report)?;
        let mut live = Self {
            character,
            start: player.try_clone().blame(source.path())?,
            source,
            player,
            activity,
            values: Vec::new(),
            notes: report.notes,
            source_rig: None,
            receiver: Receiver::default(),
            sender: Sender::default(),
            outbox: Vec::new(),
            next_frame: 0,
            due_s: 0.0,
            polled_s: None,
            has_performer: false,
            is_waiting: false,
            reel: None,
            pass: None,
        };
        live.rewind();
        Ok(live)
    }

    /// What was odd about the take and the character.
    pub fn notes(&self) -> Vec<Note> {
        [self.character.notes(), self.notes.clone()].concat()
    }

    /// The character at rest on the take's ground, for a page that draws it.
    pub fn view(&self) -> Result<View, Error> {
        let (rig, take) = (self.character.rig(), &self.player.puppet.score.take);
        let rest = Motion::new(self.source.file.stem(), take.rate, 1, Vec::new()).blame(self.source.path())?;
        let (figure, planted) = (self.character.figure(), [vec![false], vec![false]]);
        on_its_ground(self.source.path(), figure, rig, Animation::new(rest), planted, take.ground.as_ref())
            .blame(self.source.path())
    }

    /// The datagrams of VMC that are ready to be sent on.
    pub fn outgoing(&mut self) -> std::vec::Drain<'_, Vec<u8>> {
        self.outbox.drain(..)
    }

    /// Takes in a datagram of VMC or OSC. `now_s` is any steady clock, in seconds.
    pub fn receive(&mut self, datagram: &[u8], now_s: f64) {
        self.receiver.receive(datagram, now_s).into_iter().for_each(|arrival| self.take_in(arrival));
    }

    /// Lets time pass. Call it every few milliseconds. After an error the take plays on, but is no longer recorded.
    pub fn poll(&mut self, now_s: f64) -> Result<(), Error> {
        self.receiver.poll(now_s).into_iter().for_each(|arrival| self.take_in(arrival));
        let passed_s = (now_s - self.polled_s.replace(now_s).unwrap_or(now_s)).clamp(0.0, LONGEST_STALL_S);
        if !self.receiver.is_streaming() {
            self.due_s += passed_s;
            while self.play_frame_before(self.due_s) {
                self.show();
            }
        }
        let Some(pass) = &mut self.pass else { return Ok(()) };
        pass.save_if_due(self.player.time_s(), now_s).or_else(|cause| self.stop().and(Err(cause)))
    }

    /// Presses each pad that is bound to a signal.
    pub fn signal(&mut self, signal: &Signal) {
        let score = self.player.puppet.score.clone();
        Press::of_signal(signal, 0.0, &score.take.pads).for_each(|press| self.press(press.pad, press.values));
    }

    /// Gives a pad, by its place in the take, a value. Over zero is a press, and only a point has three numbers.
    pub fn press(&mut self, pad: usize, values: [f32; 3]) {
        if pad >= self.values.len() || !values.iter().all(|value| value.is_finite()) {
            return;
        }
        self.begin();
        let press = Press { at_s: self.player.time_s(), pad, values };
        self.player.now().press(press);
        self.values[pad] = Some(values[0]);
        if let Some(pass) = &mut self.pass {
            pass.add_press(press, &self.player.puppet.score.take.pads[pad].name);
        }
    }

    /// Plays the take from its start, and records what is performed as a new track.
    ///
    /// The first recording makes a new take at `path`, where no file may be. Later ones add to that same take.
    pub fn record(&mut self, path: &Path) -> Result<(), Error> {
        self.stop()?;
        let reel = self.reel.get_or_insert_with(|| Reel::new(path));
        self.pass = Some(Pass::begin(reel, &self.source, &self.start.puppet.score.take)?);
        self.rewind();
        Ok(())
    }

    /// Ends any recording, and plays the take from its start with the new track.
    pub fn stop(&mut self) -> Result<(), Error> {
        if let Some((pass, reel)) = self.pass.take().zip(self.reel.as_mut())
            && pass.finish(reel, self.player.time_s())?
        {
            let mut source = Source::new(File::read(&reel.path)?);
            source.allow_outside_files = self.source.allow_outside_files;
            let Self { start, source, activity, .. } = Self::new(source, self.character)?;
            self.start = start;
            self.source = source;
            self.activity = activity;
        }
        self.rewind();
        Ok(())
    }

    /// Ends any recording. It gives the files that were made for the new take, and first the take itself. If nothing was
    /// performed there are none.
    pub fn finish(mut self) -> Result<Vec<PathBuf>, Error> {
        if let Some((pass, reel)) = self.pass.take().zip(self.reel.as_mut()) {
            pass.finish(reel, self.player.time_s())?;
        }
        Ok(self.reel.map(|reel| reel.files).unwrap_or_default())
    }

    fn rewind(&mut self) {
        // It has been cloned before, and is still as it was then.
        if let Ok(player) = self.start.try_clone() {
            self.player = player;
        }
        let take = &self.player.puppet.score.take;
        let is_silent = take.tracks.iter().all(|track| track.midi.is_none() && track.presses.is_empty());
        self.is_waiting = self.pass.is_some() && take.duration_s.is_none() && is_silent;
        self.values = vec![None; take.pads.len()];
        self.next_frame = 0;
        self.due_s = 0.0;
        self.has_performer = false;
    }

    /// Something is about to be performed.
    fn begin(&mut self) {
        if self.is_waiting {
            self.rewind();
            self.is_waiting = false;
        }
    }

    fn take_in(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Pose { pose, step_s } => self.follow(*pose, step_s),
            Arrival::Silence => self.dismiss_performer(),
            Arrival::Signal(signal) => self.signal(&signal),
            Arrival::Expressions(datagram) => self.outbox.push(datagram),
        }
    }

    fn dismiss_performer(&mut self) {
        if let Some(stream) = self.start.puppet.score.streams.last().filter(|_| self.has_performer) {
            self.player.now().send(stream.id, Command::Stop);
        }
        self.has_performer = false;
    }

    fn follow(&mut self, mut pose: Pose, step_s: Option<f64>) {
        self.begin();
        let score = self.start.puppet.score.clone();
        let Some(stream) = score.streams.last() else { return };
        self.source_rig.iter().for_each(|rig| pose.size_like(rig));
        let (before_s, step_s) = (self.player.time_s(), step_s.filter(|_| self.has_performer));
        if step_s.is_none() {
            self.dismiss_performer();
        }
        self.has_performer = true;
        self.due_s = step_s.map_or(before_s, |step_s| self.due_s + step_s);
        let frame_s = score.take.rate.time_s((self.due_s * score.take.rate.hertz()).round() as usize);
        let is_on_frame = step_s.is_some() && (frame_s - self.due_s).abs() < SAME_MOMENT_S;
        let time_s = if is_on_frame { frame_s } else { self.due_s }.max(before_s);

        self.player.now().follow(stream, &pose, time_s, step_s.map(|_| time_s - before_s));
        while self.play_frame_before(time_s) {}
        if step_s.is_none() || self.player.time_s() < time_s {
            self.player.play_until(time_s, |_, _| {});
        }
        self.show();
        if let Some(pass) = &mut self.pass {
            pass.add_pose(&Recorded { time_s, is_cut: step_s.is_none(), pose }, &stream.options);
        }
    }

    /// Plays the next frame, if that is due by `time_s`. Playback has the same ticks.
    fn play_frame_before(&mut self, time_s: f64) -> bool {
        let frame_s = self.player.puppet.score.take.rate.time_s(self.next_frame);
        if frame_s <= time_s {
            self.player.play_until(frame_s, |_, _| {});
            self.next_frame += 1;
        }
        frame_s <= time_s
    }

    fn show(&mut self) {
        if !self.is_waiting {
            self.outbox.push(self.sender.datagram(&self.player.puppet.controller.animator, self.player.time_s()));
        }
    }
}

impl std::fmt::Debug for Live<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Live").field("take", &self.source.path()).finish_non_exhaustive()
    }
}
