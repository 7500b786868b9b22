//! What an animation holds besides the motion of joints.

use serde_json::Value;

use crate::schema::{self, Part};
use crate::{Gltf, GltfError};

/// An animation's morph and pointer channels, extras and extensions, to be carried over to an edited copy of it. They
/// are only good in the file that they came from.
#[derive(Clone, Debug, Default)]
pub struct OtherChannels {
    /// The animation with those channels alone.
    pub(crate) animation: Value,
    /// When its motion's first frame is, on the timeline of those channels.
    pub(crate) start_s: f64,
}

impl OtherChannels {
    /// How many channels there are.
    pub fn count(&self) -> usize {
        schema::list(&self.animation, "channels").len()
    }

    /// The animation's `extras`, or null.
    pub fn extras(&self) -> &Value {
        &self.animation["extras"]
    }

    /// The same for a copy whose motion begins `seconds` later.
    #[must_use]
    pub fn later(self, seconds: f64) -> Self {
        Self { start_s: self.start_s + seconds, ..self }
    }
}

impl Gltf {
    /// Sets one key in the `extras` of the last animation, unless those are not a table.
    pub fn set_extra_of_last_animation(&mut self, key: &str, value: Value) {
        let last = self.json.get_mut("animations").and_then(Value::as_array_mut).and_then(|all| all.last_mut());
        let extras = last.and_then(Value::as_object_mut).map(|last| last.entry("extras").or_insert(Value::Null));
        if let Some(extras) = extras.filter(|extras| extras.is_null() || extras.is_object()) {
            extras[key] = value;
        }
    }

    /// All of an animation that [`motion`](Self::motion) leaves out.
    pub fn other_channels(&self, index: usize) -> Result<OtherChannels, GltfError> {
        let start_s = self.keyed(index)?.timing.start_s();
        let whole = &self.json["animations"][index];
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for channel in schema::list(whole, "channels") {
            let target = &channel["target"];
            let moves_joint = target["node"].is_u64() && target["path"].as_str().and_then(Part::of_path).is_some();
            let sampler = channel["sampler"].as_u64().and_then(|sampler| whole["samplers"].get(sampler as usize));
            if let Some(sampler) = sampler.filter(|_| !moves_joint) {
                let mut channel = channel.clone();
                channel["sampler"] = samplers.len().into();
                channels.push(channel);
                samplers.push(sampler.clone());
            }
        }
        let mut animation = whole.clone();
        (animation["channels"], animation["samplers"]) = (channels.into(), samplers.into());
        Ok(OtherChannels { animation, start_s })
    }
}
