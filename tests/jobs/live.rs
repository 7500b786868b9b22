//! Live performance: a stream and presses in, poses out, and a take that plays back the same.

use std::path::Path;

use anim_math::{Rigid, Vec3};
use muscle_space::{Bone, PerBone};
use surefoot::live::Live;
use surefoot::puppetry::{Arrival, MOST_A_SECOND, Pose, Receiver, Signal};
use surefoot::{Character, File, Format, Source, samples};
use surefoot_tests::*;

const TICK_S: f64 = 1.0 / 60.0;
const WATCHED: [Bone; 5] = [Bone::Hips, Bone::LeftHand, Bone::RightHand, Bone::LeftToes, Bone::RightToes];

/// The datagrams that come in place of a tick's own.
type Damage<'a> = &'a dyn Fn(usize, &Vec<u8>) -> Vec<Vec<u8>>;

fn stout() -> Character {
    Character::open(&source("stout.glb")).unwrap()
}

/// Where the watched bones are in a datagram that was sent on.
fn shown(datagram: &[u8]) -> [Vec3; 5] {
    let Arrival::Pose { pose, .. } = Receiver::default().receive(datagram, 0.0).remove(0) else { panic!("no pose") };
    let mut world = PerBone::<Rigid>::default();
    for bone in Bone::ALL {
        world[bone] = bone.parent().map_or(pose.root, |parent| world[parent]) * pose.bones[bone].unwrap_or_default();
    }
    WATCHED.map(|bone| world[bone].position)
}

/// Gives each tick its datagrams, and returns all that was sent on.
fn relay(live: &mut Live, from_s: f64, ticks: impl IntoIterator<Item = Vec<Vec<u8>>>) -> Vec<[Vec3; 5]> {
    let mut poses = Vec::new();
    for (tick, datagrams) in ticks.into_iter().enumerate() {
        let now_s = from_s + tick as f64 * TICK_S;
        datagrams.iter().for_each(|datagram| live.receive(datagram, now_s));
        live.poll(now_s).unwrap();
        poses.extend(live.outgoing().map(|datagram| shown(&datagram)));
    }
    poses
}

fn longest_step_m(poses: &[[Vec3; 5]]) -> f32 {
    poses.windows(2).flat_map(|pair| (0..5).map(|bone| (pair[1][bone] - pair[0][bone]).norm())).fold(0.0, f32::max)
}

fn played_back(take: &Path, character: &Character) -> Vec<[Vec3; 5]> {
    let output =
        surefoot::perform(&Source::new(File::read(take).unwrap()), character, Format::Glb, false).unwrap().output;
    let played = Played::new(character.rig(), output.motions[0].clone());
    played.postures.iter().map(|posture| WATCHED.map(|bone| posture.position(bone))).collect()
}

fn furthest_m(own: &[[Vec3; 5]], other: &[[Vec3; 5]]) -> f32 {
    own.iter().zip(other).map(|(own, other)| longest_step_m(&[*own, *other])).fold(0.0, f32::max)
}

/// An OSC message of one float.
fn osc(address: &str, value: f32) -> Vec<u8> {
    [address.as_bytes(), &[0; 4][address.len() % 4..], b",f\0\0", &value.to_be_bytes()].concat()
}

/// The messages of a bundle.
fn messages(bundle: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut all) = (&bundle[16..], Vec::new());
    while let Some((size, after)) = rest.split_first_chunk() {
        let (own, after) = after.split_at(u32::from_be_bytes(*size) as usize);
        all.push(own.to_vec());
        rest = after;
    }
    all
}

#[test]
fn two_passes_play_back_as_they_were_performed() {
    let (character, folder) = (stout(), tempfile::tempdir().unwrap());
    let (mut live, take) = (Live::new(samples::stage(), &character).unwrap(), folder.path().join("show.toml"));
    live.record(&take).unwrap();
    let mut ticks = Vec::from_iter(walking_stream().take(120).map(|pose| vec![pose]));
    ticks[30].push(osc("/aim", 1.0));
    ticks[50].push(osc("/weight", 0.5));
    ticks[90].push(osc("/aim", 0.0));
    // The performer leaves, and the take goes on.
    ticks.resize(240, Vec::new());
    let first = relay(&mut live, 0.0, ticks);
    live.record(&take).unwrap();
    let back = played_back(&take, &character);
    assert_eq!(back.len(), first.len());
    assert!(furthest_m(&first, &back) < 0.001, "{}", furthest_m(&first, &back));

    let mut ticks = vec![Vec::new(); 240];
    ticks[100].push(osc("/attack", 1.0));
    ticks[150].extend([osc("/run", 1.0), osc("/speed", 0.2)]);
    let second = relay(&mut live, 4.0, ticks);
    assert_eq!(live.finish().unwrap()[0], take);
    let back = played_back(&take, &character);
    // What is sent eases over the jump back to the start.
    assert!(furthest_m(&second[20..], &back[20..]) < 0.001, "{}", furthest_m(&second[20..], &back[20..]));
    assert!(furthest_m(&first[20..100], &back[20..]) < 0.001 && furthest_m(&first[100..], &back[100..]) > 0.3);
}

#[test]
fn a_damaged_stream_makes_no_jump() {
    let (character, sound) = (stout(), Vec::from_iter(walking_stream().take(200)));
    let shown = |damage: Damage| {
        let mut live = Live::new(samples::stage(), &character).unwrap();
        relay(&mut live, 0.0, sound.iter().enumerate().map(|(tick, pose)| damage(tick, pose)))
    };
    let clean = shown(&|_, pose| vec![pose.clone()]);
    assert_eq!(clean.len(), sound.len());

    assert!(shown(&|_, pose| vec![pose.clone(); 2]) == clean, "doubled");
    assert!(shown(&|tick, pose| vec![pose.clone(), sound[tick.saturating_sub(3)].clone()]) == clean, "late");
    let split = shown(&|_, pose| messages(pose));
    assert!(furthest_m(&split[split.len() - 60..], &clean[clean.len() - 60..]) < 0.03, "split");

    let with_nans = |pose: &Vec<u8>| {
        let spoilt = |own: Vec<u8>| [&own[..own.len() - 4], &f32::NAN.to_be_bytes()].concat();
        Vec::from_iter(messages(pose).into_iter().map(spoilt))
    };
    let damages: [(&str, Damage); 6] = [
        ("lost", &|tick, pose| vec![pose.clone(); usize::from(tick % 7 > 0 && !(60..90).contains(&tick))]),
        ("cut short", &|tick, pose| vec![pose[..if tick % 9 == 4 { 8 * tick } else { pose.len() }].to_vec()]),
        ("NaN", &|tick, pose| if tick % 20 < 17 { vec![pose.clone()] } else { with_nans(pose) }),
        ("started again", &|tick, _| vec![sound[if tick < 100 { tick } else { tick - 80 }].clone()]),
        ("set back", &|tick, _| vec![sound[if tick < 100 { tick } else { tick - 45 }].clone()]),
        ("stopped", &|tick, _| Vec::from_iter((!(40..140).contains(&tick)).then(|| sound[tick % 140].clone()))),
    ];
    for (name, damage) in damages {
        let (longest_m, usual_m) = (longest_step_m(&shown(damage)), longest_step_m(&clean));
        // The pose after a lost one is two steps on.
        assert!(longest_m < 2.5 * usual_m, "{name}: {longest_m} against {usual_m}");
    }
}

#[test]
fn a_sender_without_offsets_is_an_adult() {
    let character = stout();
    let bare = |message: Vec<u8>| {
        let is_limb = message.starts_with(b"/VMC/Ext/Bone") && !message.windows(4).any(|name| name == b"Hips");
        let end = message.len();
        if is_limb { [&message[..end - 28], &[0; 12], &message[end - 16..]].concat() } else { message }
    };
    let [own, without] = [false, true].map(|is_bare| {
        let ticks = walking_stream()
            .take(90)
            .map(|pose| Vec::from_iter(messages(&pose).into_iter().map(|own| if is_bare { bare(own) } else { own })));
        relay(&mut Live::new(samples::stage(), &character).unwrap(), 0.0, ticks)
    });
    assert!(furthest_m(&own, &without) < 0.01, "{}", furthest_m(&own, &without));
}

#[test]
fn what_is_past_the_rate_is_dropped() {
    let mut receiver = Receiver::default();
    let taken = (0..100_000).flat_map(|sent| receiver.receive(&osc("/jump", 1.0), f64::from(sent) * 1e-5)).count();
    // Two seconds' allowance was saved up.
    assert!((taken as f64 - 3.0 * MOST_A_SECOND).abs() < 5.0 && receiver.dropped() == 100_000 - taken as u64);
}

#[test]
fn a_recording_replaces_no_file_and_leaves_none_if_it_is_empty() {
    let (character, folder) = (stout(), tempfile::tempdir().unwrap());
    let earlier = folder.path().join("earlier.toml");
    std::fs::write(&earlier, "duration = 1").unwrap();
    let error = Live::new(samples::stage(), &character).unwrap().record(&earlier).unwrap_err();
    assert!(error.to_string().contains("never takes the place"));
    assert_eq!(std::fs::read(&earlier).unwrap(), b"duration = 1");

    let mut live = Live::new(samples::stage(), &character).unwrap();
    live.record(&folder.path().join("empty.toml")).unwrap();
    assert!(relay(&mut live, 0.0, vec![Vec::new(); 60]).is_empty() && live.finish().unwrap().is_empty());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn pads_set_a_graphs_parameters_and_a_take_that_moves_keeps_its_clips() {
    let (character, folder) = (stout(), tempfile::tempdir().unwrap());
    let graph = surefoot::bake(&samples::hero(), surefoot::ClipFormat::Graph).unwrap().bytes;
    std::fs::write(folder.path().join("hero.graph"), graph).unwrap();
    let text = "Duration = 2\n[[Track]]\ntrigger = [{ at = 0, Graph = 'hero.graph' }]\npad = [{ parameter = 'jump', osc = '/go' }]";
    let mut live = Live::new(in_memory(folder.path().join("own.toml").to_str().unwrap(), text), &character).unwrap();
    let take = folder.path().join("elsewhere/new.toml");
    live.record(&take).unwrap();
    relay(&mut live, 0.0, [vec![], vec![], vec![osc("/go", 1.0)], vec![osc("/go", 0.0)]]);
    live.finish().unwrap();
    let heights = Vec::from_iter(played_back(&take, &character).iter().map(|pose| pose[0].y));
    assert!(heights.len() == 121 && heights.iter().any(|height| height - heights[0] > 0.08));
}

#[test]
fn a_fader_stays_in_its_range() {
    let [full, past] = [1, 127].map(|value| {
        let text = format!(
            "duration = 1\n[[track]]\ntrigger = [{{ at = 0, clip = 'walk.bvh' }}]\n\
             pad = [{{ sets = 'speed', range = [0.5, 1.5] }}]\npress = [{{ at = 0, pad = 'speed', value = {value} }}]"
        );
        let take = Source::in_memory(in_memory("own.toml", text).file, [samples::walk()]);
        surefoot::perform(&take, &stout(), Format::Glb, false).unwrap().output.bytes
    });
    assert!(full == past);
}

#[test]
fn a_midi_file_that_is_cut_short_is_named_so() {
    let whole = b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x08\0\x90\x3c\x7f\0\xff\x2f\0";
    assert_eq!(Signal::of_midi_file(whole).unwrap().len(), 1);
    assert!(Signal::of_midi_file(&whole[..whole.len() - 3]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn a_mistake_in_a_pad_is_named_with_its_line() {
    let cases = [
        ("{ clip = 'walk.bvh', note = 200 }", "note must be a whole number from 0 to 127"),
        ("{ clip = 'walk.bvh' }, { clip = 'walk.bvh' }", "two pads are called \"walk\""),
        ("{ clp = 'walk.bvh' }", "there is no key \"clp\"; did you mean \"clip\"?"),
        ("{ parameter = 'jump' }", "a parameter is a graph's"),
        ("{ sets = 'wait' }", "there is no setting \"wait\""),
    ];
    for (pads, expected) in cases {
        let take =
            Source::in_memory(in_memory("own.toml", format!("[[track]]\npad = [{pads}]")).file, [samples::walk()]);
        let message = Live::new(take, &stout()).unwrap_err().to_string();
        assert!(message.contains(&format!("line 2: {expected}")), "{message}");
    }
}

#[test]
fn a_stored_stream_opens_even_if_it_was_cut_short() {
    let stored = include_bytes!("../golden/v1_stream.vmc");
    let poses = surefoot::puppetry::recording::read(stored).unwrap();
    assert_eq!(
        Vec::from_iter(poses.iter().map(|own| (own.time_s, own.is_cut))),
        [(0.0, true), (0.5, false), (2.0, true)]
    );
    let mut hips = Pose::default();
    hips.bones[Bone::Hips] = Some(Rigid { position: Vec3::new(-0.25, 1.0, 2.0), ..Rigid::default() });
    assert_eq!(poses[2].pose, hips);
    assert_eq!(surefoot::puppetry::recording::read(&stored[..stored.len() - 5]).unwrap(), poses[..2]);
}
