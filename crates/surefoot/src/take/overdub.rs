//! The text of a take with one more track, which holds what is being performed.

use animator::Mask;
use controller::SkillOptions;
use toml::{Table, Value};

use super::Take;
use super::pads::Press;

/// The keys whose values are paths.
const FILE_KEYS: [&str; 6] = ["clip", "reference", "graph", "locomotion", "midi", "stream"];

pub(crate) struct Overdub {
    /// The old take, without its duration.
    old: String,
    /// The new track's keys, and its presses.
    track: String,
    presses: String,
}

impl Overdub {
    /// `text` is that of `take`. `moved` gives each path that it names as the new take must name it.
    pub(crate) fn new(text: &str, take: &Take, name: &str, moved: &dyn Fn(&str) -> String) -> Self {
        // The take was parsed from this text.
        let mut old = with_plain_keys(text.parse().unwrap_or_default());
        old.remove("duration");
        old.insert("fps".into(), take.rate.hertz().into());
        if take.guards_arms {
            old.insert("arm_guard".into(), true.into());
        }
        let mut tracks =
            old.remove("track").and_then(|tracks| tracks.try_into::<Vec<Table>>().ok()).unwrap_or_default();
        tracks = tracks.into_iter().map(|track| with_paths_moved(track, moved)).collect();
        if tracks.iter().all(|track| track.get("performer") != Some(&true.into())) {
            tracks.push(toml::toml! { name = "Performer" performer = true });
        }
        old.insert("track".into(), tracks.into());
        Self { old: old.to_string(), track: format!("\n[[track]]\nname = {}\n", quoted(name)), presses: String::new() }
    }

    /// Gives the new track a performer's stream, which was played with `options`.
    pub(crate) fn add_stream(&mut self, file: &str, options: &SkillOptions) {
        let (mut masks, mut covered) = (Vec::new(), None);
        for &(name, mask) in Mask::NAMED {
            if options.mask | mask == options.mask && covered.is_none_or(|covered| covered | mask != covered) {
                masks.push(name);
                covered = Some(covered.map_or(mask, |covered| covered | mask));
            }
        }
        self.track += &format!("stream = {}\nmask = {masks:?}\nfade = {:?}\n", quoted(file), options.fade_in);
    }

    pub(crate) fn add_press(&mut self, Press { at_s, values, .. }: Press, pad: &str) {
        let value = if values[1..] == [0.0; 2] { format!("{:?}", values[0]) } else { format!("{values:?}") };
        self.presses += &format!("  {{ at = {at_s:?}, pad = {}, value = {value} }},\n", quoted(pad));
    }

    pub(crate) fn text(&self, duration_s: f64) -> String {
        let presses = if self.presses.is_empty() { String::new() } else { format!("press = [\n{}]\n", self.presses) };
        format!("duration = {duration_s:?}\n{}{}{presses}", self.old, self.track)
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A take's keys may be in any letter case.
fn with_plain_keys(table: Table) -> Table {
    table.into_iter().map(|(key, value)| (key.to_lowercase().replace(['-', ' '], "_"), value)).collect()
}

fn with_paths_moved(table: Table, moved: &dyn Fn(&str) -> String) -> Table {
    let mut table = with_plain_keys(table);
    for (key, value) in &mut table {
        match value {
            Value::String(path) if FILE_KEYS.contains(&key.as_str()) => *path = moved(path),
            Value::Array(items) => {
                for inner in items.iter_mut().filter_map(Value::as_table_mut) {
                    *inner = with_paths_moved(std::mem::take(inner), moved);
                }
            }
            _ => {}
        }
    }
    table
}
