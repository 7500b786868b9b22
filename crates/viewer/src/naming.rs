//! What a page calls clips and files.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path};

use surefoot::stage::Staging;
use surefoot::{Names, View};

/// Each view's name. Namesakes are told apart by their files, and then by numbers.
pub(crate) fn titles(views: &[View]) -> Vec<String> {
    let (mut counts, mut names) = (HashMap::<&str, usize>::new(), Names::default());
    views.iter().for_each(|view| *counts.entry(&view.report.name).or_default() += 1);
    let title = |view: &View| match (&view.report.name, &Staging::of(view).file) {
        (name, file) if counts[name.as_str()] > 1 => names.unique(&format!("{name} ({file})")),
        (name, _) => names.unique(name),
    };
    views.iter().map(title).collect()
}

/// A note or an error without the folder of the file that it begins with. A page gets passed on, and a folder may
/// name its maker or their project.
pub(crate) fn without_folder(message: &str) -> String {
    let paths = || message.match_indices(": ").map(|(end, _)| Path::new(&message[..end]));
    let path = paths().find(|path| path.extension().is_some()).or_else(|| paths().next());
    let Some(folder) = path.and_then(Path::parent).and_then(Path::to_str).filter(|folder| !folder.is_empty()) else {
        return message.to_owned();
    };
    let own = message[folder.len()..].trim_start_matches(std::path::is_separator);
    own.replace(&format!(" {folder}{MAIN_SEPARATOR}"), " ")
}

#[cfg(test)]
mod tests {
    use super::without_folder;

    #[test]
    fn only_folders_are_taken_out() {
        for (message, expected) in [
            ("/home/a: b/walk.bvh: it slides 2 cm/s", "walk.bvh: it slides 2 cm/s"),
            ("cm/all.toml: line 2: cm/run.bvh: 2 cm", "all.toml: line 2: run.bvh: 2 cm"),
            ("/work/capture: is empty", "capture: is empty"),
            ("walk.bvh: a/b: c", "walk.bvh: a/b: c"),
        ] {
            assert_eq!(without_folder(message), expected);
        }
    }
}
