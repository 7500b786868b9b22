//! Muscle clips as arrays.

use std::borrow::Cow;

use anim_math::Floor;
use clip_format::{ClipBuilder, ClipInfo, Event, Frame, Grounding};
use muscle_space::{Muscle, Proportions, TRANSLATING_BONES};
use pyo3::prelude::*;

use crate::arrays::{self, Floats};
use crate::scenes::Input;
use crate::{failure, refusal};

/// The fields of Python's `MuscleClip`. An array that the clip lacks is empty.
#[derive(Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct FlatClip {
    name: String,
    fps: f64,
    looping: bool,
    leg_length_m: f32,
    floor: (f32, f32, f32),
    proportions: (f32, f32),
    events: Vec<(String, f32)>,
    curves: Vec<(String, Floats)>,
    muscle_names: Vec<String>,
    muscles: Floats,
    body: Floats,
    pelvis: Floats,
    goals: Floats,
    translations: Floats,
    contacts: Floats,
    supports: Floats,
}

#[pyfunction]
pub(crate) fn clip_arrays(py: Python, input: Input) -> PyResult<FlatClip> {
    py.detach(|| {
        let clip = surefoot::read_clip(&input.open()?).map_err(failure)?;
        let (info, Proportions { hip_width, mass_height }) = (clip.info(), clip.frame(0).pose.proportions);
        let curve = |(index, name): (usize, &str)| {
            (
                name.to_owned(),
                Floats(clip.frame_times().filter_map(|time_s| clip.sample_curve(index, time_s)).collect()),
            )
        };
        let mut flat = FlatClip {
            name: info.name.clone(),
            fps: info.rate.hertz(),
            looping: info.looping,
            leg_length_m: info.leg_length_m,
            floor: (info.floor.height, info.floor.slope_x, info.floor.slope_z),
            proportions: (hip_width, mass_height),
            events: info.events.iter().map(|event| (event.name.clone(), event.time_s)).collect(),
            curves: clip.curve_names().enumerate().map(curve).collect(),
            muscle_names: clip.muscles().iter().map(|muscle| muscle.name().to_owned()).collect(),
            ..FlatClip::default()
        };
        for Frame { pose, grounding, .. } in clip.frames() {
            flat.muscles.0.extend(clip.muscles().iter().filter_map(|muscle| pose.get(muscle)));
            flat.body.push_place(pose.body);
            pose.pelvis.iter().for_each(|&pelvis| flat.pelvis.push_place(pelvis));
            pose.goals.iter().flatten().for_each(|&goal| flat.goals.push_place(goal));
            flat.translations.0.extend(pose.translations.iter().flatten().flatten());
            flat.contacts.0.extend(grounding.iter().flat_map(|grounding| grounding.contacts));
            flat.supports.0.extend(grounding.iter().flat_map(|grounding| grounding.supports));
        }
        Ok(flat)
    })
}

/// The exact `.muscle` file of those arrays.
#[pyfunction]
pub(crate) fn clip_bytes(py: Python, flat: FlatClip) -> PyResult<Cow<'static, [u8]>> {
    py.detach(|| {
        let named = |name: &String| {
            Muscle::from_name(name).ok_or_else(|| {
                refusal(format!("expected a muscle's name, such as \"Left Arm Down-Up\", found {name:?}"))
            })
        };
        let muscles = flat.muscle_names.iter().map(named).collect::<PyResult<Vec<_>>>()?;
        let (mut info, (height, slope_x, slope_z)) =
            (ClipInfo::new(&flat.name, arrays::frame_rate(flat.fps)?), flat.floor);
        info.looping = flat.looping;
        info.leg_length_m = flat.leg_length_m;
        info.floor = Floor { height, slope_x, slope_z };
        info.events = flat.events.iter().map(|(name, time_s)| Event::new(name.clone(), *time_s)).collect();

        let (mut builder, translations) = (ClipBuilder::new(info), flat.translations.points());
        for (index, body) in (0..).map_while(|index| flat.body.place(index)).enumerate() {
            let mut frame = Frame::default();
            muscles
                .iter()
                .zip(flat.muscles.0.iter().skip(index * muscles.len()))
                .for_each(|(&muscle, &value)| frame.pose.set(muscle, value));
            frame.pose.body = body;
            frame.pose.pelvis = flat.pelvis.place(index);
            frame.pose.proportions = Proportions { hip_width: flat.proportions.0, mass_height: flat.proportions.1 };
            frame.pose.goals =
                (0..4).filter_map(|limb| flat.goals.place(4 * index + limb)).collect::<Vec<_>>().try_into().ok();
            frame.pose.translations = translations.as_chunks::<{ TRANSLATING_BONES.len() }>().0.get(index).copied();
            let supports = flat.supports.0.as_chunks().0.get(index).copied().unwrap_or_default();
            frame.grounding =
                flat.contacts.0.as_chunks().0.get(index).map(|&contacts| Grounding { contacts, supports });
            builder.push(&frame);
        }
        flat.curves.into_iter().for_each(|(name, values)| builder.add_curve(name, values.0));
        Ok(builder.finish().map_err(refusal)?.to_bytes().into())
    })
}
