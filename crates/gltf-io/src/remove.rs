//! Taking an animation's data out, so that a file doesn't grow with each one that is replaced.
//!
//! An unknown extension may hold any index or offset, so only the tail of the file is moved: the last accessors, as far
//! as animations use them and each has the last view and the last bytes to itself. Appending leaves a file so.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::schema::{self, BufferView};
use crate::{Gltf, buffers};

const ENDS: [&str; 2] = ["input", "output"];

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

fn accessors_of(animation: &Value) -> impl Iterator<Item = usize> {
    schema::list(animation, "samplers").iter().flat_map(|sampler| ENDS.map(|end| index(&sampler[end]))).flatten()
}

impl Gltf {
    /// Keeps only the animations whose indices `keep` accepts. The others' data goes with them, if it was appended.
    pub fn retain_animations(&mut self, keep: impl Fn(usize) -> bool) {
        let Some(file) = self.json.as_object_mut().filter(|file| file.contains_key("animations")) else { return };
        let Value::Array(all) = file["animations"].take() else { return };
        let (kept, dropped): (Vec<_>, Vec<_>) = all.into_iter().enumerate().partition(|(index, _)| keep(*index));
        file["animations"] = kept.into_iter().map(|(_, animation)| animation).collect();
        if file["animations"][0].is_null() {
            file.shift_remove("animations");
        }
        dropped.iter().for_each(|(_, animation)| self.release(animation));
        self.index_animations();
    }

    /// Notes that the data of an animation that is gone may be dropped when the file is written.
    pub(crate) fn release(&mut self, animation: &Value) {
        self.released.extend(accessors_of(animation));
    }

    /// The file without the data that was released.
    pub(crate) fn compacted(&self) -> Cow<'_, Self> {
        let mut file = Cow::Borrowed(self);
        if !self.released.is_empty() {
            file.to_mut().compact();
        }
        file
    }

    fn compact(&mut self) {
        let (tail, used, mut moved) = (self.take_tail(), self.animated_accessors(), HashMap::new());
        for (old, mut accessor, content) in tail.into_iter().rev().filter(|(old, ..)| used.contains(old)) {
            accessor["bufferView"] = buffers::append_view(&mut self.json, &mut self.bytes, &content).into();
            moved.insert(old, schema::push(&mut self.json, "accessors", accessor));
        }
        let animations = self.json.get_mut("animations").and_then(Value::as_array_mut).into_iter().flatten();
        for sampler in animations.filter_map(|animation| animation.get_mut("samplers")?.as_array_mut()).flatten() {
            for end in ENDS {
                if let Some(&new) = index(&sampler[end]).and_then(|old| moved.get(&old)) {
                    sampler[end] = new.into();
                }
            }
        }
    }

    fn animated_accessors(&self) -> HashSet<usize> {
        schema::list(&self.json, "animations").iter().flat_map(accessors_of).collect()
    }

    /// Each accessor of the tail with its old index and its bytes, the last first.
    fn take_tail(&mut self) -> Vec<(usize, Value, Vec<u8>)> {
        let (animated, mut users) = (&self.animated_accessors() | &self.released, HashMap::<usize, usize>::new());
        for view in schema::list(&self.json, "accessors").iter().filter_map(|accessor| index(&accessor["bufferView"])) {
            *users.entry(view).or_default() += 1;
        }
        let end = |view: &Value| {
            index(&view["byteOffset"]).unwrap_or(0).saturating_add(index(&view["byteLength"]).unwrap_or(0))
        };
        // How far the views before each one reach.
        let mut reaches = vec![0];
        for view in schema::list(&self.json, "bufferViews") {
            let compressed = view["extensions"].as_object().into_iter().flat_map(|all| all.values());
            reaches.push(
                compressed
                    .chain([view])
                    .filter(|view| view["buffer"] == 0)
                    .map(end)
                    .fold(reaches[reaches.len() - 1], usize::max),
            );
        }

        let mut tail = Vec::new();
        while let [Some(accessor), Some(view)] =
            ["accessors", "bufferViews"].map(|name| schema::list(&self.json, name).len().checked_sub(1))
        {
            let Ok(BufferView { buffer: 0, byte_offset, byte_length, byte_stride: None, extensions: Value::Null }) =
                schema::item(&self.json, "bufferViews", view)
            else {
                break;
            };
            let is_last = byte_offset >= reaches[view]
                && self
                    .bytes
                    .len()
                    .checked_sub(byte_offset.saturating_add(byte_length))
                    .is_some_and(|padding| padding < 4);
            if !(is_last
                && animated.contains(&accessor)
                && self.json["accessors"][accessor]["bufferView"] == view
                && users.get(&view) == Some(&1))
            {
                break;
            }
            let [entry, _] = ["accessors", "bufferViews"]
                .map(|name| self.json[name].as_array_mut().and_then(Vec::pop).unwrap_or_default());
            tail.push((accessor, entry, self.bytes.split_off(byte_offset)[..byte_length].to_vec()));
        }
        tail
    }
}
