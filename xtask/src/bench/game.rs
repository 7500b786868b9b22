//! What rough ground and steering cost, against a character that only plays clips on a level floor.

use std::hint::black_box;

use animator::{Animator, BodySkill, Bound, ClipPlayer, Crowd, Ground, Handle, Mat4, Rigid, Surface, Vec3};
use anyhow::{Context, Result, ensure};
use clip_format::{ClipBuilder, MuscleClip};
use surefoot::controller::{Asset, Controller, GraphText, Steer};
use surefoot::locomotion::motion_match::Index;
use surefoot::locomotion::{Footage, Moves, Steering};
use surefoot::{File, Source};

use super::inputs::Inputs;
use super::{least_times, plan};

/// An hour at the 30 Hz at which frames are matched.
const HOUR_OF_FRAMES: usize = 108_000;
/// A frame's features begin with so many of its pose. The rest are of its path.
const POSE_FEATURES: usize = 15;
const QUERIES: usize = 200;

/// Stairs that go up and down for ever, and cost next to nothing to ask.
fn stairs(point: Vec3) -> Option<Surface> {
    let tread = ((point.x + point.z) / 0.3) as i32 & 15;
    Some(Surface::level(0.15 * (tread - 8).abs() as f32))
}

struct Character<S> {
    animator: Animator,
    skill: Handle<Bound<S>>,
    matrices: Vec<Mat4>,
}

impl<S: BodySkill> Character<S> {
    fn new(inputs: &Inputs, skill: S) -> Result<Self> {
        let mut animator = Animator::new(inputs.rig.clone());
        let skill = animator.add_skill(animator.base_layer(), "own", skill, Default::default());
        animator.play("own")?;
        Ok(Self { animator, skill, matrices: vec![Mat4::zeros(); inputs.rig.skeleton().joints().len()] })
    }

    /// Its mean tick. `direct` is called before each, with its number.
    fn time(&mut self, ground: &impl Ground, direct: impl Fn(usize, &mut S)) -> Result<f64> {
        plan::nanoseconds(plan::SINGLE_TICKS, || {
            for tick in 0..plan::SINGLE_TICKS {
                direct(tick, self.animator.skill_mut(self.skill).context("the skill is gone")?);
                self.animator.update(plan::TICK_S, ground);
                self.animator.write_model_matrices(black_box(&mut self.matrices));
            }
            Ok(())
        })
    }
}

pub(super) fn grounds(inputs: &Inputs) -> Result<()> {
    let (mut on_floor, mut on_stairs) =
        (Character::new(inputs, inputs.mix(0))?, Character::new(inputs, inputs.mix(0))?);
    let (mut crowd_on_floor, mut crowd_on_stairs) = (inputs.crowd(plan::CROWD), inputs.crowd(plan::CROWD));
    let floor = Surface::level(0.0);
    let [level, rough, crowd_level, crowd_rough] = least_times(|| {
        Ok([
            on_floor.time(&floor, |_, _| {})?,
            on_stairs.time(&stairs, |_, _| {})?,
            crowd_time(&mut crowd_on_floor, &floor)?,
            crowd_time(&mut crowd_on_stairs, &stairs)?,
        ])
    })?;
    println!("on rough ground one character costs {rough:.0} ns, {:.2} times as much as on a floor", rough / level);
    println!("and one of a crowd {crowd_rough:.0} ns, {:.2} times as much", crowd_rough / crowd_level);
    Ok(())
}

/// A graph that blends two gaits, against a plain mix of the same two.
pub(super) fn graph(inputs: &Inputs) -> Result<()> {
    let assets = ["a", "b"].into_iter().map(String::from).zip(inputs.clips.clone().map(Asset::Clip));
    let text = "start = 'move'\nparameters.rest = 'trigger'\nstate.move.gaits = ['a', 'b']\nstate.rest.clip = 'a'\n\
                transition = [{ from = '*', to = 'rest', when = 'rest and speed < 1' }]";
    let mut controller = Controller::new(inputs.rig.clone());
    controller.play_graph("own", &GraphText::parse(text)?.pack(assets.collect())?)?;
    // Half-way between the two, both have weight.
    let [a, b] = inputs.clips.each_ref().map(|clip| clip.speed_m_s(&inputs.rig));
    controller.steer(Steer { velocity: Vec3::z() * (a * b).sqrt(), ..Steer::default() });
    let (mut mix, floor) = (Character::new(inputs, inputs.mix(0))?, Surface::level(0.0));
    let mut matrices = mix.matrices.clone();
    let [plain, graph] = least_times(|| {
        let ticks = || {
            for _ in 0..plan::SINGLE_TICKS {
                controller.update(plan::TICK_S, &floor);
                controller.animator.write_model_matrices(black_box(&mut matrices));
            }
            anyhow::Ok(())
        };
        Ok([mix.time(&floor, |_, _| {})?, plan::nanoseconds(plan::SINGLE_TICKS, ticks)?])
    })?;
    println!(
        "a graph that plays two gaits costs {graph:.0} ns, {:.2} times as much as a plain mix of them",
        graph / plain
    );
    Ok(())
}

fn crowd_time(crowd: &mut Crowd, ground: &impl Ground) -> Result<f64> {
    plan::nanoseconds(crowd.members().len() * plan::CROWD_TICKS, || {
        (0..plan::CROWD_TICKS).for_each(|_| crowd.update(plan::TICK_S, ground));
        Ok(())
    })
}

pub(super) fn steering(inputs: &Inputs, with_hour: bool) -> Result<()> {
    let bytes = match &inputs.footage {
        Some(folder) => {
            let paths = crate::files_under(folder)?.into_iter().filter(|path| crate::corpus::is_readable(path));
            let sources = paths.map(|path| File::read(path).map(Source::new)).collect::<Result<Vec<_>, _>>()?;
            surefoot::moves(&sources)?.bytes
        }
        None => surefoot::samples::moves().bytes,
    };
    let moves = Moves::from_bytes(&bytes)?;
    time_set(inputs, &moves)?;
    if with_hour {
        let copies = 0..HOUR_OF_FRAMES.div_ceil(moves.index().frame_count());
        let clips = copies.flat_map(|copy| moves.clips().iter().map(move |clip| varied(clip.muscle_clip(), copy)));
        let clips = clips.collect::<Result<Vec<_>>>()?;
        time_set(inputs, &Moves::new(clips.iter().filter_map(|clip| Footage::of(clip).ok()))?)?;
    }
    Ok(())
}

/// The clip with up to 5% more or less travel, and each muscle a little off, as another take of it would be.
fn varied(clip: &MuscleClip, copy: usize) -> Result<MuscleClip> {
    let noise = |index: usize| plan::scattered(copy * 1000 + clip.frame_count() + index) as f32 - 0.5;
    let mut builder = ClipBuilder::new(clip.info().clone());
    for mut frame in clip.frames() {
        let position = anim_math::horizontal(frame.pose.body.position) * 0.1 * noise(0);
        frame.pose.carry(Rigid { position, ..Rigid::default() });
        for (index, muscle) in clip.muscles().iter().enumerate() {
            frame.pose.set(muscle, frame.pose.get(muscle).unwrap_or_default() + 0.06 * noise(index + 1));
        }
        builder.push(&frame);
    }
    Ok(builder.finish()?)
}

fn time_set(inputs: &Inputs, moves: &Moves) -> Result<()> {
    let (index, queries) = (moves.index(), queries(moves.index()));
    let rows: Vec<f32> = (0..index.frame_count()).flat_map(|frame| index.features(frame)).collect();
    let pruned = |query: &[f32]| index.search(query, f32::INFINITY, 0..0).map_or(f32::NAN, |found| found.cost);
    let scanned = |query: &[f32]| {
        let cost = |row: &[f32]| row.iter().zip(query).map(|(own, wanted)| (own - wanted).powi(2)).sum::<f32>();
        rows.chunks(query.len()).map(cost).fold(f32::INFINITY, f32::min)
    };
    ensure!(queries.iter().all(|query| (pruned(query) / scanned(query) - 1.0).abs() < 1e-3), "the searches disagree");
    let search_time = |search: &dyn Fn(&[f32]) -> f32| {
        plan::nanoseconds(QUERIES, || {
            black_box(queries.iter().map(|query| search(query)).sum::<f32>());
            anyhow::Ok(())
        })
    };

    let mut playing = Character::new(inputs, ClipPlayer::looping(&inputs.clips[0]))?;
    let (mut steered, floor) = (Character::new(inputs, Steering::new(moves))?, Surface::level(0.0));
    let [pruned, scanned, playing, steered] = least_times(|| {
        Ok([
            search_time(&pruned)?,
            search_time(&scanned)?,
            playing.time(&floor, |_, _| {})?,
            steered.time(&floor, |tick, steering| steering.velocity = wish(tick))?,
        ])
    })?;
    let frames = index.frame_count();
    println!("a search of {frames} frames takes {pruned:.0} ns, and a plain scan {:.1} times that", scanned / pruned);
    println!("a steered tick takes {steered:.0} ns, {:.2} times one that plays a clip", steered / playing);
    Ok(())
}

/// Each has one frame's pose and another's path, which is harder than most desired velocities.
fn queries(index: &Index) -> Vec<Vec<f32>> {
    let features = |seed: usize| index.features((plan::scattered(seed + 1) * index.frame_count() as f64) as usize);
    let query = |seed| features(seed).take(POSE_FEATURES).chain(features(seed + QUERIES).skip(POSE_FEATURES)).collect();
    (0..QUERIES).map(query).collect()
}

/// A new wish every two seconds: any way, at a stand, a walk or a run.
fn wish(tick: usize) -> Vec3 {
    let leg = tick / 120;
    let (sine, cosine) = (plan::scattered(leg) as f32 * std::f32::consts::TAU).sin_cos();
    Vec3::new(sine, 0.0, cosine) * [1.2, 1.2, 3.0, 1.2, 0.0][leg % 5]
}
