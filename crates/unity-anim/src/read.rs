use std::collections::BTreeMap;

use anim_math::{FrameRate, Rigid, rotation};
use clip_format::{ClipBuilder, ClipInfo, Event, Frame, MuscleClip};
use muscle_space::Muscle;

use crate::attributes::{self, ANIMATOR, COMPONENTS, PLACES};
use crate::curve::{Key, evaluate};
use crate::{UnityError, document};

/// Keys may be far apart, so a small file can stand for many frames, but not for this many more values than bytes.
const MOST_VALUES_PER_BYTE: f64 = 256.0;

/// Samples a humanoid clip at its own rate, as its settings make Unity play it.
///
/// The result has the muscles that the file has, and the goals if it has all four. It has no pelvis and no contacts.
/// Its other float curves and its events are kept.
pub fn read(bytes: &[u8]) -> Result<MuscleClip, UnityError> {
    let document = document::parse(&saved_text::decode(bytes))?;
    let mut curves: BTreeMap<String, Vec<Key>> = BTreeMap::new();
    for mut curve in document.curves.into_iter().filter(|curve| !curve.keys.is_empty()) {
        curve.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        curves
            .insert(attributes::curve_name(curve.class.unwrap_or(ANIMATOR), &curve.path, &curve.attribute), curve.keys);
    }
    let last_key_s = curves.values().flatten().map(|key| key.time).fold(0.0, f32::max);
    let muscles: Vec<(Muscle, Vec<Key>)> =
        Muscle::all().filter_map(|muscle| Some((muscle, curves.remove(muscle.name())?))).collect();
    let places = PLACES
        .map(|place| COMPONENTS.map(|component| curves.remove(&format!("{place}{component}")).unwrap_or_default()));
    let (hertz, line) = document.sample_rate.ok_or(UnityError::CutOff)?;
    if muscles.is_empty() && places[0].iter().all(Vec::is_empty) {
        return Err(UnityError::NotHumanoid);
    }

    let rate = FrameRate::new(hertz.into())
        .ok_or(UnityError::Syntax { line, cause: format!("m_SampleRate is {hertz}, which is no frame rate") })?;
    let settings = document.settings;
    let start_s = settings.start_s.unwrap_or(0.0);
    let stop_s = settings.stop_s.filter(|&stop_s| stop_s > start_s).unwrap_or(last_key_s.max(start_s));
    let (frames, columns) =
        ((f64::from(stop_s - start_s) * rate.hertz()).round() + 1.0, muscles.len() + 7 * PLACES.len() + curves.len());
    if frames > anim_scene::Motion::MAX_FRAMES as f64
        || frames * columns as f64 > MOST_VALUES_PER_BYTE * (bytes.len() + 4096) as f64
    {
        return Err(UnityError::TooLong { frames, curves: columns });
    }
    let times = || (0..frames as usize).map(|frame| f64::from(start_s) + rate.time_s(frame));

    let mut info = ClipInfo::new(document.name, rate);
    info.looping = settings.looping;
    info.in_pose = settings.in_pose;
    info.events = document.events.into_iter().map(|event| Event::new(event.name, event.time_s - start_s)).collect();
    let (mut builder, mut frame) = (ClipBuilder::new(info), Frame::default());
    let has_goals = places[1..].as_flattened().iter().all(|keys| !keys.is_empty());
    frame.pose.body = place(&places, 0, start_s.into());
    let placing = settings.placing(&frame.pose);
    for time in times() {
        muscles.iter().for_each(|(muscle, keys)| frame.pose.set(*muscle, evaluate(keys, time).unwrap_or(0.0)));
        frame.pose.body = placing * place(&places, 0, time);
        frame.pose.goals = has_goals.then(|| [1, 2, 3, 4].map(|goal| place(&places, goal, time)));
        builder.push(&frame);
    }
    for (name, keys) in curves {
        builder.add_curve(name, times().filter_map(|time| evaluate(&keys, time)).collect());
    }
    Ok(settings.apply(builder.finish()?)?)
}

/// Where its curves are missing, the body stands upright at the origin.
fn place(places: &[[Vec<Key>; 7]; 5], index: usize, time: f64) -> Rigid {
    const UPRIGHT: [f32; 7] = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let [x, y, z, turn @ ..]: [f32; 7] =
        std::array::from_fn(|component| evaluate(&places[index][component], time).unwrap_or(UPRIGHT[component]));
    attributes::convert(
        index,
        Rigid { position: [x, y, z].into(), rotation: rotation::try_from_xyzw(turn).unwrap_or_default() },
    )
}
