use std::collections::HashMap;

/// No file system takes much more than twice this.
const LONGEST_STEM_BYTES: usize = 120;

/// Hands out names that differ from each other, even where letter case doesn't count.
#[derive(Clone, Debug, Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// `wanted`, or the same with `_2`, `_3` and so on if that is taken.
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name.to_lowercase()) {
            let count = self.0.entry(wanted.to_lowercase()).or_default();
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }

    /// A unique name for a file. Whatever `wanted` holds, it names no other folder, no device and no hidden file.
    pub fn file_name(&mut self, wanted: &str, ending: &str) -> String {
        let is_unsafe = |c: char| {
            "/\\:*?\"<>|".contains(c) || saved_text::printable(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8()
        };
        let stem = wanted[..wanted.floor_char_boundary(LONGEST_STEM_BYTES)].replace(is_unsafe, "_");
        let stem = stem.trim_matches(['.', ' ']);
        let device = stem
            .split('.')
            .next()
            .unwrap_or_default()
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .to_ascii_lowercase();
        let needs_prefix = stem.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device.as_str());
        format!("{}.{ending}", self.unique(&format!("{}{stem}", if needs_prefix { "_" } else { "" })))
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn a_name_never_becomes_a_path_or_another_files_name() {
        let mut names = Names::default();
        let wanted = ["../../etc/x", "..", "", "C:\\a", "NUL.txt", "walk", "Walk", "walk_2", "a\x1b\0", "Zoë"];
        let expected = ["_.._etc_x", "_", "__2", "C__a", "_NUL.txt", "walk", "Walk_2", "walk_2_2", "a__", "Zoë"];
        assert_eq!(wanted.map(|name| names.file_name(name, "glb")), expected.map(|stem| format!("{stem}.glb")));
        assert!(names.file_name(&"ë".repeat(500), "glb").len() < 130);
    }
}
