//! The stages from a clip to the finished motion: playing it, its feet, its body, and then its root.

use anim_math::{Rigid, filter};
use anim_scene::{Motion, NoteCode};
use body_fit::{Fitted, Pin, Sitting};
use clip_edit::{RootParts, RootTrack};
use clip_format::MuscleClip;
use contact_detect::{Footholds, Footing};
use foot_clean::{CleanMethod, CleanSettings, feet_of};
use muscle_space::Rig;
use retarget::PlaySettings;

use super::body;
use super::footing::{note_far_moves, note_few_contacts};
use crate::notes::Notes;
use crate::report::{BodyReport, Concern};
use crate::{Cause, Character, FeetMethod, HandsMethod, JobOptions, RootMotion, Source};

/// In leg lengths. A higher one was typed in centimetres.
const HIGHEST_SEAT: f32 = 10.0;

/// What these stages work on, and how.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub clip: &'a MuscleClip,
    pub rig: &'a Rig,
    pub character: &'a Character,
    pub source: &'a Source,
    pub options: &'a JobOptions,
    /// The share by which a limb may lengthen.
    pub stretch: f32,
    /// How much later than its file's first frame the clip begins. Times are told as the file counts them.
    pub start_s: f64,
    /// Whether the [plain](Played::plain) motion is wanted at the end. It is as large as the result.
    pub keeps_plain: bool,
}

/// A clip on its character.
pub(crate) struct Played {
    pub motion: Motion,
    /// The motion before anything was done for the feet, if anything was. It stays in the world.
    pub plain: Option<Motion>,
    /// The finished motion before it was put in place, if it was.
    pub in_world: Option<Motion>,
    footholds: Footholds,
    pub footing_before: Footing,
    pub footing: Footing,
    pub body: Option<BodyReport>,
    pins: Vec<Pin>,
    sitting: Option<Sitting>,
    seat_rises_m: Vec<f32>,
    /// The height of its seat, if it sits.
    pub seat_height_m: Option<f32>,
    pub concerns: Vec<Concern>,
    /// The speed of the root motion that was taken out.
    pub speed_m_s: Option<f32>,
}

/// A motion with its root motion where it is wanted.
pub(crate) struct Placed {
    pub motion: Motion,
    /// The motion as it was given, if it is now in place.
    pub in_world: Option<Motion>,
    /// The speed of what was taken out.
    speed_m_s: Option<f32>,
}

impl Job<'_> {
    fn playing(&self) -> PlaySettings {
        let options = self.options;
        let hands = f32::from(options.hands == HandsMethod::Goals);
        let mut playing = PlaySettings::default();
        playing.placement = options.placement;
        playing.rate = options.fps;
        playing.stand_on_floor = options.feet != FeetMethod::Off || options.fits_body();
        playing.goals.weights = [0.0, 0.0, hands, hands];
        playing.goals.stretch = self.stretch;
        playing.look_at = options.look_at;
        playing
    }

    pub(crate) fn play(&self) -> Result<Played, Cause> {
        let Self { clip, rig, options, .. } = *self;
        if options.needs_goals() && clip.frame(0).pose.goals.is_none() {
            return Err(Cause::WrongKind { found: "a clip without goals", wanted: "one with them" });
        }
        let playing = self.playing();
        let motion = retarget::play(clip, rig, &playing)?;
        let mut footholds = retarget::footholds(clip, rig, &playing);
        // Keyed feet are not put on their supports, so they can only sink into the floor.
        if clip.is_keyed() {
            footholds.ground_m.iter_mut().flatten().for_each(|ground_m| *ground_m = ground_m.min(0.0));
        }
        let (footing_before, footing) = Default::default();
        Ok(Played {
            motion,
            plain: None,
            in_world: None,
            footholds,
            footing_before,
            footing,
            body: None,
            pins: self.pins()?,
            sitting: None,
            seat_rises_m: Vec::new(),
            seat_height_m: None,
            concerns: Vec::new(),
            speed_m_s: None,
        })
    }

    pub(crate) fn plant_feet(&self, played: Played, notes: &mut Notes) -> Result<Played, Cause> {
        let (Self { clip, rig, options, .. }, plain, footholds) = (*self, played.motion, &played.footholds);
        let measure = |motion| feet_of(rig, motion).map(|feet| contact_detect::measure(&feet, footholds));
        let (footing_before, footing, motion, plain) = match options.feet {
            FeetMethod::Off => {
                let footing = measure(&plain)?;
                return Ok(Played { motion: plain, footing_before: footing, footing, ..played });
            }
            FeetMethod::Goals => {
                let mut playing = self.playing();
                playing.goals.weights[..2].fill(1.0);
                let reached = retarget::play(clip, rig, &playing)?;
                (measure(&plain)?, measure(&reached)?, reached, Some(plain))
            }
            FeetMethod::Clean if clip.is_keyed() => {
                let shape = self.character.shape();
                let unit_m = rig.travel_unit_m(&clip.frame(0).pose, options.placement);
                let followed =
                    body_fit::follow_feet(&body_fit::Played::new(clip, rig, &plain, footholds), shape, unit_m)?;
                (measure(&plain)?, measure(&followed)?, followed, Some(plain))
            }
            FeetMethod::Clean | FeetMethod::Lock => {
                let mut cleaning = CleanSettings::default();
                cleaning.method =
                    if options.feet == FeetMethod::Lock { CleanMethod::Lock } else { CleanMethod::Direct };
                cleaning.stretch = self.stretch;
                cleaning.cycle = self.cycle(&plain);
                cleaning.profile = clip.info().profile;
                let (cleaned, plain) = if self.keeps_plain || options.fits_body() {
                    (foot_clean::clean(rig, &plain, footholds, &cleaning)?, Some(plain))
                } else {
                    (foot_clean::clean(rig, plain, footholds, &cleaning)?, None)
                };
                note_far_moves(&cleaned.motion.name, &cleaned, rig.size(), notes);
                (cleaned.before, cleaned.after, cleaned.motion, plain)
            }
        };
        if !clip.is_keyed() {
            note_few_contacts(&motion.name, &footing, rig.size(), notes);
        }
        Ok(Played { motion, plain, footing_before, footing, ..played })
    }

    /// Those of the options and of the label file, in the clip's own time.
    fn pins(&self) -> Result<Vec<Pin>, Cause> {
        let labelled = self.source.labels(f64::INFINITY).map_err(|error| *error.cause)?.map(|labels| labels.pins);
        let own_s = |time_s: f32| ((f64::from(time_s) - self.start_s) / self.options.speed.0) as f32;
        let in_clip = |pin: &Pin| Pin { start_s: own_s(pin.start_s), end_s: own_s(pin.end_s), ..*pin };
        Ok(self.options.pins.iter().chain(labelled.iter().flatten()).map(in_clip).collect())
    }

    /// Puts it on its seat, and frees each foot that hangs or is pinned.
    pub(crate) fn furnish(&self, mut played: Played, notes: &mut Notes) -> Result<Played, Cause> {
        let (Self { clip, rig, options, .. }, name) = (*self, &self.clip.info().name);
        played.sitting = (options.fits_body() || options.seat_height.is_some()).then(|| Sitting::find(clip)).flatten();
        match (options.seat_height, &played.sitting) {
            (Some(height), Some(_)) if height.0 > HIGHEST_SEAT * rig.leg_length_m() => {
                return Err(Cause::SeatTooHigh { height_m: height.0, leg_m: rig.leg_length_m() });
            }
            (Some(height), Some(sitting)) => {
                let seated = sitting.seat(&self.for_fit(&played), self.character.shape(), height.0)?;
                played.plain = played.plain.or(Some(std::mem::replace(&mut played.motion, seated.motion)));
                played.footholds = seated.footholds;
                played.seat_rises_m = seated.rises_m;
            }
            (Some(_), None) => notes.add(NoteCode::OptionUnused, format!("{name:?} never sits, so it gets no seat")),
            (None, _) => {}
        }
        let is_outside = |pin: &Pin| pin.end_s < 0.0 || f64::from(pin.start_s) > clip.duration_s();
        if !played.pins.is_empty() && !options.fits_body() || played.pins.iter().any(is_outside) {
            let why = if options.fits_body() { "lies outside its time" } else { "needs the body to be fitted" };
            notes.add(NoteCode::OptionUnused, format!("a pin of {name:?} {why}, and is not used"));
        }
        played.pins.retain(|pin| options.fits_body() && !is_outside(pin));
        if !played.pins.is_empty() || !played.seat_rises_m.is_empty() {
            played.footholds = body_fit::unpinned_footholds(&self.for_fit(&played));
            played.footing = contact_detect::measure(&feet_of(rig, &played.motion)?, &played.footholds);
        }
        Ok(played)
    }

    pub(crate) fn for_fit<'a>(&'a self, played: &'a Played) -> body_fit::Played<'a> {
        let mut given = body_fit::Played::new(self.clip, self.rig, &played.motion, &played.footholds);
        given.unplanted = played.plain.as_ref();
        given.cycle = self.cycle(played.plain.as_ref().unwrap_or(&played.motion));
        given.pins = &played.pins;
        given.seat_rises_m = &played.seat_rises_m;
        given
    }

    pub(crate) fn fit_body(&self, played: Played, notes: &mut Notes) -> Result<Played, Cause> {
        if !self.options.fits_body() {
            return Ok(played);
        }
        let fitted = body_fit::fit(&self.for_fit(&played), self.character.shape())?;
        self.with_fit(played, fitted, notes)
    }

    pub(crate) fn with_fit(&self, played: Played, fitted: Fitted, notes: &mut Notes) -> Result<Played, Cause> {
        let size = self.character.shape().size();
        let report = BodyReport::new(&fitted, &played.pins, size, self.start_s);
        body::note_losses(&played.motion.name, &report, fitted.turned, self.start_s, notes);
        let played = Played { concerns: Concern::of_fit(&fitted, &report, size, self.start_s), ..played };
        let Some(motion) = fitted.motion else { return Ok(Played { body: Some(report), ..played }) };
        let footing = contact_detect::measure(&feet_of(self.rig, &motion)?, &played.footholds);
        Ok(Played { motion, plain: played.plain.or(Some(played.motion)), footing, body: Some(report), ..played })
    }

    /// For a loop, the motion that takes its first frame to its last.
    fn cycle(&self, motion: &Motion) -> Option<Rigid> {
        self.clip.info().looping.then(|| {
            let mut cycle = RootTrack::new(self.rig, motion, RootParts::default()).cycle();
            cycle.position.y = clip_edit::climb_of(self.clip) * self.rig.leg_length_m();
            cycle
        })
    }

    pub(crate) fn place_root(&self, played: Played) -> Result<Played, Cause> {
        // A motion that was in place already has the speed of the ground under it.
        let mut belt_m_s = None;
        if self.options.root_motion == RootMotion::InPlace || played.footholds.ground_m_s.is_some() {
            let belt = played.footholds.treadmill(&feet_of(self.rig, &played.motion)?);
            belt_m_s = filter::mean(belt.iter().flatten().map(|velocity| velocity.norm()));
        }
        let seat_height_m =
            played.sitting.as_ref().map(|own| own.height_m(self.rig, self.character.shape(), &played.motion));
        let Placed { motion, in_world, speed_m_s } = self.with_root_placed(played.motion)?;
        Ok(Played { motion, seat_height_m, in_world, speed_m_s: belt_m_s.or(speed_m_s), ..played })
    }

    /// The height of the ground under the body in each frame, which rises evenly over stairs.
    fn ground_m(&self) -> Vec<f32> {
        const STEP_S: f32 = 0.2;
        let [left, right] = retarget::footholds(self.clip, self.rig, &self.playing()).ground_m;
        let lower: Vec<f32> = left.into_iter().zip(right).map(|(left, right)| left.min(right)).collect();
        filter::gaussian(&lower, self.options.fps.unwrap_or(self.clip.info().rate).frames(STEP_S))
    }

    pub(crate) fn with_root_placed(&self, given: Motion) -> Result<Placed, Cause> {
        let Self { clip, rig, options, .. } = *self;
        // The clip starts over the origin, but the character's own centre of mass lies a little elsewhere.
        let centred = options.from_origin.then(|| RootTrack::start_of(rig, &given).removed_from(rig, &given));
        let centred = centred.transpose()?;
        let mut parts = options.root_parts.of_clip(clip);
        // A loop of stairs that kept its climb in the pose would jump back at its seam.
        parts.height |= parts.travel && clip.info().looping && clip_edit::climb_of(clip) != 0.0;
        let motion = centred.as_ref().unwrap_or(&given);
        let track = || RootTrack::new(rig, motion, parts);
        let travelling = |motion| Placed { motion, in_world: None, speed_m_s: None };
        Ok(match options.root_motion {
            RootMotion::Source => match clip_edit::root_joint(rig) {
                Some(joint) => {
                    let derived = || {
                        let unit_m = rig.travel_unit_m(&clip.frame(0).pose, options.placement);
                        let track = RootTrack::of_clip_at(clip, options.fps, unit_m, parts);
                        if parts.height { track } else { track.on_ground(&self.ground_m()) }
                    };
                    let track = RootTrack::of_source(clip, rig, options.fps, options.placement).unwrap_or_else(derived);
                    travelling(track.moved_to(joint, rig, centred.unwrap_or(given))?)
                }
                None => travelling(centred.unwrap_or(given)),
            },
            RootMotion::Hips => travelling(centred.unwrap_or(given)),
            RootMotion::Root => travelling(track().moved_to_root_joint(rig, motion)?),
            RootMotion::InPlace => {
                let track = if clip.info().looping && parts.heading { track().evened() } else { track() };
                let speed_m_s = Some(track.speed_m_s(motion.rate()));
                Placed { motion: track.removed_from(rig, motion)?, in_world: Some(given), speed_m_s }
            }
        })
    }
}
