//! Datagrams as whole poses on one clock. VMC marks neither the end of a pose nor that of a stream.

use muscle_space::{Bone, PerBone};

use crate::vmc::{self, Message};
use crate::{Pose, Signal};

/// How many poses and signals are taken in a second. A pose counts once for each sixtieth of a second that it lasts.
pub const MOST_A_SECOND: f64 = 2000.0;
/// The allowance is saved up for this long, so that a burst passes.
const BURST_S: f64 = 2.0;
/// The datagrams of one pose follow each other more closely than this.
const PAUSE_S: f64 = 0.01;
/// A stream has ended after this long a silence, and has begun anew if its clock jumps by as much.
const SILENCE_S: f64 = 1.0;
/// A pose that comes again within this time was doubled on its way.
const DOUBLED_S: f64 = 0.1;
/// After so many late poses in a row, it is the sender's clock that was set back.
const MOST_LATE: u32 = 8;
/// A bone that so many poses have lacked is no longer waited for.
const PATIENCE: u8 = 3;
const SHORTEST_STEP_S: f64 = 0.001;

/// What a stream brings.
#[derive(Clone, Debug, PartialEq)]
pub enum Arrival {
    /// A whole pose.
    Pose {
        /// A bone that was not sent this time is as it last was.
        pose: Box<Pose>,
        /// The time since the pose before, by the sender's clock if it has one. `None` at the start of a stream.
        step_s: Option<f64>,
    },
    /// The poses have stopped.
    Silence,
    /// A press or a turn.
    Signal(Signal),
    /// Expressions of the face, as a datagram to pass on.
    Expressions(Vec<u8>),
}

/// The last pose that was let through.
#[derive(Clone, Debug)]
struct Last {
    pose: Pose,
    arrived_s: f64,
    /// The sender's time as it was last told, and how long the poses since then have lasted.
    told_s: Option<f64>,
    untold_s: f64,
}

/// Reads one sender's VMC, and anyone's OSC. Whatever the bytes, it never panics, and its memory doesn't grow.
#[derive(Clone, Debug)]
pub struct Receiver {
    /// The pose that is coming in, with the bones and the time that have come for it.
    pose: Pose,
    has_come: PerBone<bool>,
    told_s: Option<f64>,
    heard_s: f64,
    /// For how many more poses each bone is waited for.
    patience: PerBone<u8>,
    last: Option<Last>,
    late_in_a_row: u32,
    /// When the allowance was, or will be, used up.
    spent_until_s: f64,
    dropped: u64,
}

impl Default for Receiver {
    fn default() -> Self {
        Self {
            pose: Pose::default(),
            has_come: PerBone::default(),
            told_s: None,
            heard_s: 0.0,
            patience: PerBone::from_fn(|bone| bone.is_required().into()),
            last: None,
            late_in_a_row: 0,
            spent_until_s: f64::MIN,
            dropped: 0,
        }
    }
}

impl Receiver {
    /// Takes in one datagram. `now_s` is any steady clock, in seconds.
    pub fn receive(&mut self, datagram: &[u8], now_s: f64) -> Vec<Arrival> {
        let mut arrivals = Vec::from_iter(self.poll(now_s));
        let mut expressions = Vec::new();
        for message in vmc::read(datagram) {
            match message {
                Message::Time(time_s) => {
                    arrivals.extend(self.told_s.and_then(|_| self.finish(now_s)));
                    self.told_s = Some(time_s);
                }
                Message::Root(root) => self.pose.root = root,
                Message::Bone(bone, place) => {
                    if self.has_come[bone] {
                        arrivals.extend(self.finish(now_s));
                    }
                    self.pose.bones[bone] = Some(place);
                    self.has_come[bone] = true;
                    self.heard_s = now_s;
                }
                Message::Expression(message) => expressions.push(message),
                Message::Signal(signal) => arrivals.extend(self.admits(1.0, now_s).then_some(Arrival::Signal(signal))),
            }
        }
        if !expressions.is_empty() {
            arrivals.push(Arrival::Expressions(vmc::bundle(expressions)));
        }
        if Bone::ALL.into_iter().all(|bone| self.has_come[bone] || self.patience[bone] == 0) {
            arrivals.extend(self.finish(now_s));
        }
        arrivals
    }

    /// What the passing of time alone brings. Call it every few milliseconds.
    pub fn poll(&mut self, now_s: f64) -> Option<Arrival> {
        if now_s - self.heard_s > PAUSE_S
            && let Some(pose) = self.finish(now_s)
        {
            return Some(pose);
        }
        self.last.take_if(|last| now_s - last.arrived_s > SILENCE_S)?;
        // The next sender may track other bones.
        *self = Self { spent_until_s: self.spent_until_s, dropped: self.dropped, ..Self::default() };
        Some(Arrival::Silence)
    }

    /// Whether poses are coming.
    pub fn is_streaming(&self) -> bool {
        self.last.is_some()
    }

    /// How many poses and signals were past [the limit](MOST_A_SECOND).
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// Ends the pose that is coming in. There is none if it has no bones, is late or doubled, or is past the limit.
    fn finish(&mut self, now_s: f64) -> Option<Arrival> {
        let has_come = std::mem::take(&mut self.has_come);
        Bone::ALL.into_iter().find(|&bone| has_come[bone])?;
        self.patience =
            PerBone::from_fn(|bone| if has_come[bone] { PATIENCE } else { self.patience[bone].saturating_sub(1) });
        let mut next = Last { pose: self.pose.clone(), arrived_s: now_s, told_s: self.told_s.take(), untold_s: 0.0 };
        let step_s = match (&self.last, next.told_s) {
            (None, _) => None,
            (Some(last), told_s) if told_s == last.told_s && told_s.is_some() && last.is_doubled_by(&next) => {
                return None;
            }
            (Some(Last { told_s: Some(before_s), untold_s, .. }), Some(told_s)) if told_s != *before_s => {
                let passed_s = told_s - before_s;
                if (-SILENCE_S..0.0).contains(&passed_s) && self.late_in_a_row < MOST_LATE {
                    self.late_in_a_row += 1;
                    self.pose.clone_from(&self.last.as_ref()?.pose);
                    return None;
                }
                (0.0..SILENCE_S + untold_s).contains(&passed_s).then(|| passed_s - untold_s)
            }
            (Some(last), told_s) => {
                let step_s = now_s - last.arrived_s;
                if told_s.is_none_or(|told_s| Some(told_s) == last.told_s) {
                    next.told_s = last.told_s;
                    next.untold_s = last.untold_s + step_s;
                }
                Some(step_s)
            }
        };
        let step_s = step_s.map(|step_s| step_s.clamp(SHORTEST_STEP_S, SILENCE_S));
        if !self.admits(step_s.map_or(1.0, |step_s| (60.0 * step_s).max(1.0)), now_s) {
            return None;
        }
        self.late_in_a_row = 0;
        Some(Arrival::Pose { pose: self.last.insert(next).pose.clone().into(), step_s })
    }

    fn admits(&mut self, count: f64, now_s: f64) -> bool {
        let spent_until_s = self.spent_until_s.max(now_s - BURST_S) + count / MOST_A_SECOND;
        if spent_until_s > now_s {
            self.dropped += 1;
            return false;
        }
        self.spent_until_s = spent_until_s;
        true
    }
}

impl Last {
    fn is_doubled_by(&self, next: &Self) -> bool {
        next.arrived_s - self.arrived_s < DOUBLED_S && next.pose == self.pose
    }
}
