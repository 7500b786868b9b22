//! Keyed animations, sampled at a fixed rate.

use anim_math::nalgebra::SVector;
use anim_math::{FrameRate, Quat, Transform, curve, rotation};
use anim_scene::reading::KeyTiming;
use anim_scene::{Motion, Track};

use crate::schema::{self, Animation, Interpolation, Part, Sampler};
use crate::{Gltf, GltfError};

/// The channels of an animation that move joints.
pub(crate) struct Keyed {
    name: String,
    pub timing: KeyTiming,
    pub channels: Vec<(usize, Part, Sampler)>,
}

impl Gltf {
    /// Samples an animation from its first key to its last, at its keys' usual step or at a finer one where its curves
    /// need it.
    pub fn motion(&self, index: usize) -> Result<Motion, GltfError> {
        let keyed = self.keyed(index)?;
        let stated =
            self.json["animations"][index]["extras"][crate::append::RATE_EXTRA].as_f64().and_then(FrameRate::new);
        keyed.timing.sample(&self.skeleton, stated, |rate| self.sample_all(&keyed, rate))
    }

    /// Samples an animation at another rate. Unlike resampling its motion, this follows steps and splines between keys.
    pub fn motion_at_rate(&self, index: usize, rate: FrameRate) -> Result<Motion, GltfError> {
        self.sample_all(&self.keyed(index)?, rate)
    }

    pub(crate) fn keyed(&self, index: usize) -> Result<Keyed, GltfError> {
        let invalid = |cause: String| GltfError::invalid("animations", index, cause);
        let animation: Animation = schema::item(&self.json, "animations", index)?;
        let mut channels = Vec::new();
        let mut timing = KeyTiming::default();
        for channel in &animation.channels {
            let (Some(node), Some(part)) = (channel.target.node, Part::of_path(&channel.target.path)) else { continue };
            let joint =
                self.joint_of(node).ok_or_else(|| invalid(format!("it moves node {node}, which does not exist")))?;
            let missing = || invalid(format!("it uses sampler {}, which does not exist", channel.sampler));
            let sampler = animation.samplers.get(channel.sampler).ok_or_else(missing)?;
            let is_straight = sampler.interpolation == Interpolation::Linear;
            timing.include(self.key_times(sampler)?.into_iter().map(f64::from), is_straight);
            channels.push((joint, part, *sampler));
        }
        // One that moves only a face is as long as its morphs' keys.
        for sampler in animation.samplers.iter().filter(|_| channels.is_empty()) {
            timing.include(self.key_times(sampler).unwrap_or_default().into_iter().map(f64::from), true);
        }
        Ok(Keyed { name: animation.name.unwrap_or_default(), timing, channels })
    }

    fn sample_all(&self, Keyed { name, timing, channels }: &Keyed, rate: FrameRate) -> Result<Motion, GltfError> {
        let times = timing.frame_times(rate, channels.len())?;
        let as_saved = |(saved, rest): (&Transform, &Transform)| {
            let is_posed = saved != rest;
            Track {
                translations: Vec::from_iter(is_posed.then_some(saved.translation)),
                rotations: Vec::from_iter(is_posed.then_some(saved.rotation)),
                scales: Vec::new(),
            }
        };
        let mut tracks: Vec<Track> = self.saved_pose.iter().zip(self.skeleton.rest_pose()).map(as_saved).collect();
        for (joint, part, sampler) in channels {
            let track = &mut tracks[*joint];
            match part {
                Part::Translation => track.translations = self.sample(sampler, &times, lerp)?,
                Part::Rotation => {
                    track.rotations = self.sample(sampler, &times, slerp)?.into_iter().map(unit).collect()
                }
                Part::Scale => track.scales = self.sample(sampler, &times, lerp)?,
            }
        }
        Ok(Motion::new(name, rate, times.len(), tracks)?)
    }

    fn key_times(&self, sampler: &Sampler) -> Result<Vec<f32>, GltfError> {
        let times = self.items::<1>(sampler.input)?.into_flattened();
        if times.is_empty() || !times.is_sorted() {
            return Err(GltfError::invalid("accessors", sampler.input, "its key times are missing or out of order"));
        }
        Ok(times)
    }

    fn sample<const N: usize>(
        &self,
        sampler: &Sampler,
        times: &[f64],
        blend: fn(Key<N>, Key<N>, f32) -> Key<N>,
    ) -> Result<Vec<Key<N>>, GltfError> {
        self.sample_values(sampler, self.items::<N>(sampler.output)?.into_iter().map(Key::from).collect(), times, blend)
    }

    /// Gives only one value if all are the same.
    pub(crate) fn sample_values<const N: usize>(
        &self,
        sampler: &Sampler,
        values: Vec<Key<N>>,
        times: &[f64],
        blend: fn(Key<N>, Key<N>, f32) -> Key<N>,
    ) -> Result<Vec<Key<N>>, GltfError> {
        let keys = self.key_times(sampler)?;
        let per_key = if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != per_key * keys.len() {
            let cause = format!("it has {} values for {} keys", values.len(), keys.len());
            return Err(GltfError::invalid("accessors", sampler.output, cause));
        }
        let value = |key: usize| values[per_key * key + per_key / 2];
        if per_key == 1 && values.iter().all(|other| *other == values[0]) {
            return Ok(vec![values[0]]);
        }
        let at = |&time: &f64| {
            // Key times are rounded to single precision, and a frame on a key must take that key.
            let slack = 1e-6 + 2e-7 * time.abs();
            let key = keys.partition_point(|&key| f64::from(key) <= time + slack).saturating_sub(1);
            let past = time - f64::from(keys[key]);
            if key + 1 == keys.len() || past <= slack {
                return value(key);
            }
            let span = keys[key + 1] - keys[key];
            let u = past as f32 / span;
            match sampler.interpolation {
                Interpolation::Step => value(key),
                Interpolation::Linear => blend(value(key), value(key + 1), u),
                Interpolation::CubicSpline => curve::hermite(
                    value(key),
                    values[3 * key + 2] * span,
                    value(key + 1),
                    values[3 * key + 3] * span,
                    u,
                ),
            }
        };
        Ok(times.iter().map(at).collect())
    }
}

type Key<const N: usize> = SVector<f32, N>;

fn unit(key: Key<4>) -> Quat {
    rotation::try_from_xyzw(key.into()).unwrap_or_default()
}

fn slerp(from: Key<4>, to: Key<4>, u: f32) -> Key<4> {
    rotation::slerp(unit(from), unit(to), u).coords
}

fn lerp(from: Key<3>, to: Key<3>, u: f32) -> Key<3> {
    from + (to - from) * u
}
