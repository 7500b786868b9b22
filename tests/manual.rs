//! The Rust of the manual runs as it is printed, in the demo's folder. It has a binary of its own, since it goes there.
#![allow(clippy::unwrap_used, clippy::print_stdout, clippy::items_after_statements)]

include!(concat!(env!("OUT_DIR"), "/guides.rs"));

#[test]
fn each_guide_runs() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(folder.path()).unwrap();
    surefoot::demo().unwrap().files.iter().for_each(|(file, _)| std::fs::write(&file.path, &file.bytes).unwrap());
    for guide in [games, steering, crates] {
        guide().unwrap();
    }
}
