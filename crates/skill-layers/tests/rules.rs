//! The eight rules of the blending layer, and what goes further.
#![allow(clippy::unwrap_used)]

use proptest::prelude::*;
use skill_layers::Call::*;
use skill_layers::*;

/// One number with a base of 0, on one layer.
struct Dial {
    character: Character,
    dof: Dof<f32>,
    layer: LayerId,
}

impl Dial {
    fn new(layer: LayerSettings) -> Self {
        let mut character = Character::default();
        Self { dof: character.add_dof(0.0), layer: character.add_layer(layer), character }
    }

    fn with(
        &mut self,
        value: impl Fn(f32) -> f32 + Send + Sync + 'static,
        edit: impl FnOnce(&mut SkillSettings),
    ) -> SkillId {
        let (dof, mut settings) = (self.dof, SkillSettings::fading(Fade::linear(1.0), Fade::linear(1.0)));
        edit(&mut settings);
        self.character
            .add_skill(self.layer, move |tick: &mut Context| tick.set(dof, value(tick.active_s() as f32)), settings)
            .into()
    }

    fn constant(&mut self, value: f32) -> SkillId {
        self.with(move |_| value, |_| {})
    }

    fn after(&mut self, calls: &[(SkillId, Call)], dt_s: f64) -> f32 {
        calls.iter().for_each(|&(skill, call)| self.character.call(skill, call));
        self.character.update(dt_s);
        *self.character.get(self.dof).unwrap()
    }
}

#[test]
fn rule_1_activation_is_queued() {
    let mut dial = Dial::new(LayerSettings::default());
    let skill = dial.constant(8.0);
    dial.character.call(skill, Activate);
    assert_eq!((dial.character.state(skill), dial.character.get(dial.dof)), (State::Idle, Some(&0.0)));
    assert_eq!((dial.after(&[], 0.0), dial.character.state(skill)), (8.0, State::Active));
}

#[test]
fn rule_2_the_newest_wins() {
    let mut dial = Dial::new(LayerSettings::default());
    let (a, b) = (dial.constant(8.0), dial.constant(4.0));
    assert_eq!([dial.after(&[(b, Activate), (a, Activate)], 1.0), dial.after(&[(b, Activate)], 1.0)], [8.0, 4.0]);
}

#[test]
fn rule_3_each_skill_blends_from_the_values_before_it() {
    let mut dial = Dial::new(LayerSettings::overlay());
    let (a, b) = (dial.constant(8.0), dial.constant(16.0));
    assert_eq!(dial.after(&[(a, Activate), (b, Activate)], 0.5), 10.0);
}

#[test]
fn rule_4_each_skill_has_its_own_fades() {
    let curves = [
        (FadeCurve::Linear, [0.0, 0.25, 0.5, 1.0]),
        (FadeCurve::EaseInOut, [0.0, 0.15625, 0.5, 1.0]),
        (FadeCurve::Square, [0.0, 0.0, 1.0, 1.0]),
        (FadeCurve::Piecewise([(0.5, 0.25)].into()), [0.0, 0.125, 0.25, 1.0]),
        (FadeCurve::Custom(|u| u * u), [0.0, 0.0625, 0.25, 1.0]),
    ];
    for (curve, expected) in curves {
        let mut dial = Dial::new(LayerSettings::overlay());
        let skill = dial.with(|_| 1.0, |settings| settings.fade_in = Fade { duration_s: 2.0, curve });
        dial.character.call(skill, Activate);
        assert_eq!([0.0, 0.5, 0.5, 1.0].map(|dt_s| dial.after(&[], dt_s)), expected);
    }
}

#[test]
fn rule_5_the_first_skill_in_an_idle_layer_is_exempt() {
    let mut dial = Dial::new(LayerSettings::default());
    let (a, b) = (dial.constant(8.0), dial.constant(100.0));
    assert_eq!([dial.after(&[(a, Activate)], 0.0), dial.after(&[(a, Stop)], 0.5)], [8.0, 4.0]);
    assert_eq!(dial.after(&[(b, Activate)], 0.0), 4.0, "a layer that is fading out is not idle");
}

#[test]
fn rule_6_a_skill_does_not_fade_because_others_moved_behind_it() {
    let mut dial = Dial::new(LayerSettings::default());
    let (a, b) = (dial.with(|_| 8.0, |settings| settings.fade_in = Fade::linear(100.0)), dial.constant(16.0));
    assert_eq!([dial.after(&[(a, Activate)], 0.1), dial.after(&[(b, Activate)], 0.25)], [8.0, 10.0]);
}

#[test]
fn rule_7_a_skill_stopped_under_a_fade_in_holds_its_last_values() {
    let mut dial = Dial::new(LayerSettings::default());
    let (a, b) = (dial.with(|_| 8.0, |settings| settings.fade_out = Fade::linear(0.0)), dial.constant(16.0));
    dial.after(&[(a, Activate), (b, Activate)], 0.25);
    assert_eq!([dial.after(&[(a, Stop)], 0.25), dial.after(&[], 0.25), dial.after(&[], 0.25)], [12.0, 14.0, 16.0]);
}

#[test]
fn rule_8_a_stopped_skill_fades_out_from_its_last_values() {
    for stops_itself in [false, true] {
        let mut dial = Dial::new(LayerSettings::default());
        let dof = dial.dof;
        let ramp = move |tick: &mut Context| {
            tick.set(dof, 8.0 * tick.active_s() as f32);
            stops_itself.then(|| tick.call(tick.own_id(), Stop));
        };
        let skill = dial
            .character
            .add_skill(dial.layer, ramp, SkillSettings::fading(Fade::linear(1.0), Fade::linear(2.0)))
            .into();
        assert_eq!(
            [dial.after(&[(skill, Activate)], 1.0), dial.after(&[(skill, Stop)], 0.5), dial.after(&[], 1.5)],
            [8.0, 6.0, 0.0]
        );
        assert_eq!(dial.character.state(skill), State::Idle);
    }
}

#[test]
fn a_suspended_skill_holds_its_values_its_clock_and_its_fade() {
    let mut dial = Dial::new(LayerSettings::overlay());
    let skill = dial.with(|time| 8.0 * time, |_| {});
    assert_eq!([Activate, Suspend, Resume].map(|call| dial.after(&[(skill, call)], 0.5)), [2.0, 2.0, 8.0]);
}

#[test]
fn a_plain_layer_runs_in_the_order_of_adding_and_each_tick_starts_from_the_base() {
    let mut dial = Dial::new(LayerSettings::plain());
    let (a, dof) = (dial.constant(8.0), dial.dof);
    let double = dial
        .character
        .add_skill(
            dial.layer,
            move |tick: &mut Context| tick.set(dof, 2.0 * tick.get(dof).unwrap()),
            Default::default(),
        )
        .into();
    assert_eq!(dial.after(&[(double, Activate), (a, Activate)], 0.1), 16.0);
    dial.character.set_base(dof, 3.0);
    assert_eq!([dial.after(&[(a, Stop)], 0.1), dial.after(&[], 0.1)], [6.0; 2]);
}

#[test]
fn masks_priorities_and_locks_limit_newer_skills() {
    type Edit = fn(&mut SkillSettings, DofId);
    let cases: [(Edit, Edit, f32); 4] = [
        (|_, _| {}, |newer, dof| newer.mask = Some(vec![(dof, 0.25)]), 10.0),
        (|_, _| {}, |newer, _| newer.mask = Some(Vec::new()), 8.0),
        (|older, _| older.priority = 1, |_, _| {}, 8.0),
        (|older, dof| older.locks.push(dof), |_, _| {}, 8.0),
    ];
    for (older, newer, expected) in cases {
        let mut dial = Dial::new(LayerSettings::default());
        let dof = dial.dof.id();
        let (a, b) =
            (dial.with(|_| 8.0, |settings| older(settings, dof)), dial.with(|_| 16.0, |settings| newer(settings, dof)));
        assert_eq!(dial.after(&[(a, Activate), (b, Activate)], 1.0), expected);
    }
}

#[test]
fn an_inertialized_start_keeps_position_and_velocity() {
    let mut dial = Dial::new(LayerSettings::default());
    let (rising, falling) =
        (dial.with(|time| time, |_| {}), dial.with(|time| 5.0 - 2.0 * time, |settings| settings.inertialize = true));
    dial.after(&[(rising, Activate)], 0.9);
    let (before, after) = (dial.after(&[], 0.1), dial.after(&[(falling, Activate)], 0.001));
    assert!(((after - before) / 0.001 - 1.0).abs() < 0.02 && dial.character.state(rising) == State::FadingOut);
    assert!((dial.after(&[], 0.999) - 3.0).abs() < 1e-5);
}

#[test]
fn a_skill_adds_and_removes_dofs_in_a_tick_while_others_blend_on() {
    let mut dial = Dial::new(LayerSettings::overlay());
    let mut own: Option<Dof<f32>> = None;
    let churn = move |tick: &mut Context| {
        let fresh = own.inspect(|old| tick.remove_dof(old.id())).map_or(0.0, |_| 1.0);
        let new = tick.add_dof(fresh);
        assert!(own.replace(new).is_none_or(|old| tick.get(old).is_none()));
    };
    let (churn, steady) = (dial.character.add_skill(dial.layer, churn, Default::default()).into(), dial.constant(8.0));
    assert_eq!([dial.after(&[(churn, Activate), (steady, Activate)], 0.25), dial.after(&[], 0.25)], [2.0, 4.0]);
}

#[test]
fn a_fade_reversed_and_then_toggled_on_every_tick_is_continuous() {
    let mut dial = Dial::new(LayerSettings::overlay());
    let skill = dial.constant(1.0);
    let mut last = dial.after(&[(skill, Activate)], 0.5);
    for tick in 0..1000 {
        let now = dial.after(&[(skill, [Stop, Activate][tick % 2])], 0.01);
        assert!((now - std::mem::replace(&mut last, now)).abs() < 0.0101 && (0.0..=1.0).contains(&now));
    }
}

#[test]
fn a_recording_plays_back_exactly_at_any_rate_and_in_any_order_of_adding() {
    let stage = |names: [&'static str; 2]| {
        let mut dial = Dial::new(LayerSettings::default());
        for name in names {
            dial.with(move |time| name.len() as f32 + time.min(1.0), |settings| settings.name = name.into());
        }
        dial
    };
    let run = |mut dial: Dial, sequencer: &mut Sequencer, ticks: usize, live: &[(usize, &str, Call)]| -> Vec<f32> {
        let tick = |tick| {
            live.iter().filter(|call| call.0 == tick).for_each(|&(_, name, call)| sequencer.perform(name, call));
            sequencer.update(&mut dial.character, 4.0 / ticks as f64);
            *dial.character.get(dial.dof).unwrap()
        };
        (0..ticks).map(tick).collect()
    };
    let mut first = Sequencer::default();
    run(stage(["a", "bbb"]), &mut first, 40, &[(0, "a", Activate), (13, "a", Stop)]);
    let mut second = Sequencer::new(&[first.recording().clone()]);
    let live = run(stage(["a", "bbb"]), &mut second, 40, &[(13, "bbb", Activate), (33, "bbb", Stop)]);

    let tracks = [first.recording().clone(), second.recording().clone()];
    #[cfg(feature = "serde")]
    let tracks: [TriggerTrack; 2] = serde_json::from_str(&serde_json::to_string(&tracks).unwrap()).unwrap();
    assert_eq!(run(stage(["bbb", "a"]), &mut Sequencer::new(&tracks), 40, &[]), live);
    let coarse = run(stage(["a", "bbb"]), &mut Sequencer::new(&tracks), 8, &[]);
    assert!(coarse.iter().zip(live.iter().skip(4).step_by(5)).all(|(coarse, live)| (coarse - live).abs() < 1e-4));
}

proptest! {
    #[test]
    fn any_sequence_of_calls_is_continuous(
        kinds in prop::array::uniform4((0..2i32, any::<bool>(), any::<bool>(), 0.3f32..1.0)),
        steps in prop::collection::vec((0..4usize, 0..9usize, 0.0f64..0.01, 1..40usize), 1..120),
    ) {
        let mut dial = Dial::new(LayerSettings::overlay());
        let (dof, mut value) = (dial.dof.id(), 0.0);
        let skills = kinds.map(|(priority, locks, is_masked, strength)| {
            value += 0.25;
            dial.with(move |time| value + 0.2 * time.sin(), |settings| {
                (settings.priority, settings.mask) = (priority, is_masked.then(|| vec![(dof, strength)]));
                settings.locks.extend(locks.then_some(dof));
            })
        });
        let (mut last, mut extra) = (0.0, None);
        for (skill, action, dt_s, ticks) in steps {
            match [Activate, Activate, Activate, Stop, Stop, Suspend, Resume].get(action) {
                Some(&call) => dial.character.call(skills[skill], call),
                None => extra = extra.inspect(|&old| dial.character.remove_dof(old)).xor(Some(dof)).map(|_| dial.character.add_dof(1.0f32).id()),
            }
            for _ in 0..ticks {
                let now = dial.after(&[], dt_s);
                prop_assert!((now - last).abs() <= 8.0 * dt_s as f32 + 1e-5 && (-0.01..=1.21).contains(&now), "{last} to {now}");
                last = now;
            }
        }
    }
}
