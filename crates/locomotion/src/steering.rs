//! The skill that plays whichever frame best continues the pose along the wanted path.

use anim_math::{Rigid, Vec3, horizontal, is_finite, lanes, rotation};
use animator::cuts::{Spring, Warp};
use animator::{BodyDofs, BodySkill, Call, Clip, ClipMix, Context, Crowd, Event, MemberId};

use crate::features::{self, AHEAD_S, HERTZ, PLACES};
use crate::footage::STILL;
use crate::moves::Reel;
use crate::path::{Facing, Pace, bearing, undoing};
use crate::{Moves, warp};

/// Frames this near to the playing one are no change.
const NEIGHBOURS: usize = (0.5 * HERTZ) as usize;
/// A frame must cost this share of the playing one's, less this, to be worth a cut.
const WORTH_A_CUT: (f32, f32) = (0.85, 0.1);
/// A change of the desired velocity, in leg lengths a second, or of the facing, that is acted on at once.
const SUDDEN_VELOCITY: f32 = 0.5;
const SUDDEN_TURN: f32 = 0.5;
/// A character that stands for this long against its desired velocity is cut straight into a gait.
const LONGEST_STALL_S: f32 = 0.35;
/// So is one that faces rightly, and would make more cuts than this without reaching a loop.
const MOST_DETOURS: u32 = 2;
/// The turn is warped so as to face rightly this much later.
const TURN_AHEAD_S: f32 = 0.35;
/// How quickly warps follow what is asked of them, per second.
const WARP_RATE: f32 = 10.0;
/// How quickly a character closes on the game's controller, per second, and at most by what share of its own speed.
const CLOSING_RATE: f32 = 4.0;
const CLOSING_SHARE: f32 = 0.4;
/// No desired velocity is faster, in leg lengths a second.
const FASTEST: f32 = 100.0;

/// How a character answers to its steering.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SteeringSettings {
    /// The half-life of the springs that lead from its velocity and facing to the wanted ones. Less is more eager.
    pub half_life_s: f32,
    /// The half-life of what is left of the old pose after a cut. More is softer, and lets the feet stray further.
    pub cut_half_life_s: f32,
    /// The time between searches.
    pub search_every_s: f32,
    /// How far it may be from its [`controller`](Steering::controller), at human size.
    pub leash_m: f32,
    /// The same for its heading, in radians.
    pub leash_turn: f32,
}

impl Default for SteeringSettings {
    fn default() -> Self {
        let leash_turn = std::f32::consts::FRAC_PI_2;
        Self { half_life_s: 0.27, cut_half_life_s: 0.1, search_every_s: 0.1, leash_m: 0.15, leash_turn }
    }
}

/// Takes one character where it is wanted. It is a skill for an animator, and can also [steer](Self::steer) a member
/// of a crowd. Its public fields may change between any two ticks, and one that is not finite counts as absent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Steering {
    /// The desired velocity in the world, in metres a second. Its height is ignored.
    pub velocity: Vec3,
    /// The wanted heading, in radians about +Y from +Z. Without one, it faces the way that it goes.
    pub facing: Option<f32>,
    /// Where the game's own controller will be after this tick. With one, the controller leads, and the character is
    /// held near it. Without, the animation leads.
    pub controller: Option<Rigid>,
    /// How it answers.
    pub settings: SteeringSettings,
    moves: Moves,
    /// What it plays as a skill. A member of a crowd has its own.
    mix: ClipMix,
    state: State,
}

/// Lengths are in leg lengths.
#[derive(Clone, Debug)]
struct State {
    playing: Reel,
    has_begun: bool,
    until_search_s: f32,
    /// The velocity that it should have, and the same at the speed of the set's nearest gait, which is what is matched.
    pace: Pace,
    matched_pace: Pace,
    facing: Facing,
    gait_speed: f32,
    /// The desired velocity and facing at the last search.
    searched_for: (Vec3, f32),
    turn_warp: f32,
    /// For how long it has stood, facing rightly, though it should go.
    stalled_s: f32,
    /// The cuts that it has made since it last played a loop, facing rightly.
    detours: u32,
}

/// A character as a tick begins.
struct Now {
    root: Rigid,
    heading: f32,
    leg_length_m: f32,
    dt_s: f32,
    /// Whether it may search outside its turn.
    may_hurry: bool,
}

impl Steering {
    /// It stands until it is given a velocity.
    pub fn new(moves: &Moves) -> Self {
        let playing = moves.reel_of(moves.first_frame()).clone();
        let mix = ClipMix::cutting(playing.track_from(moves.first_frame()));
        let (velocity, facing, controller, settings) = Default::default();
        Self { velocity, facing, controller, settings, moves: moves.clone(), mix, state: State::new(playing) }
    }

    /// Adds a member to a crowd, with the steering for it. Members take turns to search, so that no tick has many.
    pub fn join(moves: &Moves, crowd: &mut Crowd, position: Vec3, heading: f32) -> (MemberId, Self) {
        /// Its multiples spread evenly between whole numbers, however many there are.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let mut steering = Self::new(moves);
        let member = crowd.join(std::mem::take(&mut steering.mix), position, heading);
        steering.state.until_search_s =
            steering.settings.search_every_s * (f64::from(member.slot()) * GOLDEN).fract() as f32;
        (member, steering)
    }

    /// Steers the member that it [joined](Self::join) with through the crowd's next tick, and says whether it searched.
    /// One that has left, or has been given another mix, is let be.
    pub fn steer(&mut self, crowd: &mut Crowd, member: MemberId, dt_s: f64) -> bool {
        let leg_length_m = crowd.rig().leg_length_m();
        let Some(member) = crowd.get_mut(member) else { return false };
        let dt_s = anim_math::usable_step_s(dt_s) as f32;
        let now = Now { root: member.place(), heading: member.heading(), leg_length_m, dt_s, may_hurry: false };
        self.drive(&mut member.mix, &now)
    }

    /// The clip of the set that it plays.
    pub fn clip(&self) -> &Clip {
        &self.state.playing.clip
    }

    fn drive(&mut self, mix: &mut ClipMix, now: &Now) -> bool {
        if mix.cuts_mut().is_none() {
            return false;
        }
        self.follow_wish(now);
        let State { until_search_s, pace, facing, searched_for: (velocity, heading), .. } = &mut self.state;
        let is_sudden = (pace.goal - *velocity).norm() > SUDDEN_VELOCITY
            || rotation::wrap(facing.goal - *heading).abs() > SUDDEN_TURN;
        *until_search_s -= now.dt_s;
        let searches = *until_search_s < 0.0 || (is_sudden && now.may_hurry);
        if searches {
            *until_search_s = until_search_s.rem_euclid(self.settings.search_every_s.max(1e-3));
            *velocity = pace.goal;
            *heading = facing.goal;
            self.search(mix, now);
        }
        self.warp(mix, now);
        searches
    }

    /// Moves the springs on towards the desired velocity.
    fn follow_wish(&mut self, now: &Now) {
        let state = &mut self.state;
        if !std::mem::replace(&mut state.has_begun, true) {
            state.facing = Facing::at(now.heading);
            state.searched_for.1 = now.heading;
        }
        let wanted = Some(horizontal(self.velocity) / now.leg_length_m).filter(|wanted| wanted.norm().is_finite());
        let wanted = wanted.filter(|wanted| wanted.norm() > STILL).unwrap_or_default().cap_magnitude(FASTEST);
        let (moves, before) = (wanted != Vec3::zeros(), (state.pace.goal, state.facing.goal));
        match self.facing.filter(|facing| facing.is_finite()) {
            Some(facing) => state.facing.goal = rotation::wrap(facing),
            None if moves => state.facing.goal = bearing(wanted),
            // It stops facing whichever way it has come to.
            None if state.pace.velocity.norm() < 2.0 * STILL => state.facing = Facing::at(now.heading),
            None => {}
        }
        if (wanted, state.facing.goal) != before {
            state.gait_speed =
                warp::gait_speed(self.moves.gaits(), undoing(state.facing.goal) * wanted, state.gait_speed);
            state.pace.goal = wanted;
            state.matched_pace.goal = if moves { wanted.normalize() * state.gait_speed } else { wanted };
        }
        let spring = Spring::new(self.settings.half_life_s, now.dt_s);
        state.pace.advance(&spring);
        state.matched_pace.advance(&spring);
        state.facing = state.facing.advanced(&spring);
    }

    fn search(&mut self, mix: &mut ClipMix, now: &Now) {
        let (Some((track, _)), index, state) = (mix.cuts_mut(), self.moves.index(), &mut self.state) else { return };
        let mut query = features::of_path(AHEAD_S.map(|ahead_s| {
            let spring = Spring::new(self.settings.half_life_s, ahead_s);
            let step = now.root.rotation.inverse() * state.matched_pace.step(&spring, ahead_s);
            (step, rotation::wrap(state.facing.advanced(&spring).heading - now.heading))
        }));
        index.scale(&mut query);
        let (Reel { frames, looping, .. }, frame) = (&state.playing, state.playing.frame_at(track.time_s));
        let nearest = frame.min(frames.end - 1);
        query[..PLACES].iter_mut().zip(index.features(nearest)).for_each(|(wanted, own)| *wanted = own);

        let must_end = !looping && frame >= frames.end;
        let to_beat =
            if must_end { f32::INFINITY } else { index.cost(&query, nearest) * WORTH_A_CUT.0 - WORTH_A_CUT.1 };
        let neighbours = nearest.saturating_sub(NEIGHBOURS).max(frames.start)..(nearest + NEIGHBOURS).min(frames.end);
        let skipped = if *looping { frames.clone() } else { neighbours };
        let best = (to_beat > 0.0).then(|| index.search(&query, to_beat, skipped)).flatten().map(|found| found.frame);
        // A set may have a slow gait and no start into it. Standing on would then always match best, or else the first
        // step of a faster start, again and again.
        let is_stalled = state.is_stalled(track.time_s, now, self.settings.search_every_s);
        let is_circling = state.is_circling(best.map(|frame| self.moves.reel_of(frame)), now);
        let gait = (is_stalled || is_circling)
            .then(|| self.moves.gait_for(undoing(now.heading) * state.matched_pace.goal))
            .flatten();
        let into_gait =
            |gait: &Reel| gait.frames.clone().min_by(|&a, &b| index.cost(&query, a).total_cmp(&index.cost(&query, b)));
        if let Some(frame) = gait.map_or(best, into_gait) {
            state.playing = self.moves.reel_of(frame).clone();
            let mut next = state.playing.track_from(frame);
            next.speed = track.speed;
            mix.cut_to(next, false);
        }
    }

    /// Closes what is left between what the clip does and what is wanted.
    fn warp(&mut self, mix: &mut ClipMix, now: &Now) {
        let (Some((track, cuts)), state) = (mix.cuts_mut(), &mut self.state) else { return };
        let (own_velocity, own_turn_rate) = cuts.played;
        let share = if state.gait_speed > 0.0 { state.pace.goal.norm() / state.gait_speed } else { 1.0 };
        let (stride, rate) =
            warp::stride_and_rate(state.pace.velocity.norm(), own_velocity.norm() / track.speed.max(0.1), share);

        let (step, turn) = state.playing.travel(track.time_s, TURN_AHEAD_S * rate);
        let mut error =
            state.facing.advanced(&Spring::new(self.settings.half_life_s, TURN_AHEAD_S)).heading - now.heading - turn;
        if state.playing.looping && state.gait_speed > 0.0 && step.norm() > STILL * TURN_AHEAD_S {
            // Where no gait goes quite the wanted way, going rightly matters more than facing rightly.
            let crab = rotation::signed_angle(step, undoing(state.facing.goal) * state.pace.goal, Vec3::y());
            error += if crab.abs() < 1.0 { crab } else { 0.0 };
        }
        let turn_rate = warp::turn_rate(error, TURN_AHEAD_S, own_velocity.norm(), self.facing.is_some());

        let kept = lanes::exp_negative(WARP_RATE * now.dt_s);
        let eased = |from: f32, to: f32| to + (from - to) * kept;
        track.speed = eased(track.speed, rate);
        state.turn_warp = eased(state.turn_warp, turn_rate);
        let lengthening = eased(cuts.warp.lengthening, stride - 1.0);
        cuts.warp = Warp { lengthening, velocity: Vec3::zeros(), turn_rate: state.turn_warp };
        cuts.half_life_s = self.settings.cut_half_life_s;

        let is_sound = |place: &Rigid| is_finite(&place.position) && place.rotation.norm().is_finite();
        if let Some(controller) = self.controller.filter(|place| is_sound(place) && now.dt_s > 0.0) {
            let velocity = own_velocity * (1.0 + lengthening);
            let gap =
                horizontal(now.root.inverse().point(controller.position)) / now.leg_length_m - velocity * now.dt_s;
            let closed =
                (gap * (CLOSING_RATE * now.dt_s).min(1.0)).cap_magnitude(CLOSING_SHARE * velocity.norm() * now.dt_s);
            let left = (gap - closed).cap_magnitude(self.settings.leash_m.max(0.0) / anim_math::HUMAN_LEG_M);
            cuts.warp.velocity = (gap - left) / now.dt_s;

            let turned = (own_turn_rate + state.turn_warp) * now.dt_s;
            let gap = rotation::wrap(rotation::heading(controller.rotation) - now.heading - turned);
            cuts.warp.turn_rate += (gap.abs() - self.settings.leash_turn.max(0.0)).max(0.0).copysign(gap) / now.dt_s;
        }
    }
}

impl State {
    fn new(playing: Reel) -> Self {
        let (pace, matched_pace, facing, searched_for) = Default::default();
        Self {
            playing,
            has_begun: false,
            until_search_s: 0.0,
            pace,
            matched_pace,
            facing,
            gait_speed: 0.0,
            searched_for,
            turn_warp: 0.0,
            stalled_s: 0.0,
            detours: 0,
        }
    }

    fn should_go_ahead(&self, now: &Now) -> bool {
        self.pace.goal != Vec3::zeros() && rotation::wrap(self.facing.goal - now.heading).abs() < SUDDEN_TURN
    }

    /// It is asked at every search, with the reel that the search would cut to.
    fn is_circling(&mut self, next: Option<&Reel>, now: &Now) -> bool {
        if self.playing.looping || !self.should_go_ahead(now) {
            self.detours = 0;
        }
        let is_detour = next.is_some_and(|next| !next.looping);
        self.detours = self.detours.saturating_add(is_detour.into());
        is_detour && self.detours > MOST_DETOURS
    }

    /// It is asked every `step_s`, with the clip at `time_s`.
    fn is_stalled(&mut self, time_s: f64, now: &Now, step_s: f32) -> bool {
        let stays = self.should_go_ahead(now) && self.playing.travel(time_s, 1.0).0.norm() < STILL;
        self.stalled_s = if stays { self.stalled_s + step_s } else { 0.0 };
        self.stalled_s > LONGEST_STALL_S
    }
}

impl BodySkill for Steering {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        let (root, mut mix) = (body.root(context), std::mem::take(&mut self.mix));
        let (heading, leg_length_m) = (rotation::heading(root.rotation), body.leg_length_m());
        self.drive(&mut mix, &Now { root, heading, leg_length_m, dt_s: context.dt_s() as f32, may_hurry: true });
        mix.update(context, body);
        self.mix = mix;
    }

    /// Each activation starts from a stand.
    fn notify(&mut self, call: Call) {
        if call == Call::Activate {
            let first = self.moves.first_frame();
            self.state = State::new(self.moves.reel_of(first).clone());
            self.mix.cut_to(self.state.playing.track_from(first), true);
        }
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        // It never ends, whatever its clips do.
        self.mix.take_events(&mut |event| {
            if !matches!(event, Event::Ended { .. }) {
                take(event);
            }
        });
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
