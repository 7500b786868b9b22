//! Damaged files of every kind get an error or a result, and never a panic. Files past the limits get a refusal.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot::{ClipFormat, File, Format, JobOptions, Source};
use surefoot_tests::{in_memory, reference, source};

static MOTIONS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut unity = JobOptions::default();
    unity.end = Some(surefoot::Seconds(0.1));
    let convert = |format| surefoot::convert(&source("run.bvh"), format).unwrap().bytes;
    vec![
        reference("run.bvh").bytes,
        convert(Format::Gltf),
        convert(Format::Vrma),
        surefoot::bake(&source("run.bvh").clone().with(|own| own.clone_from(&unity)), ClipFormat::Unity).unwrap().bytes,
        include_bytes!("../golden/stout_by_blender.fbx").into(),
        include_bytes!("../golden/stout_by_gltfpack.glb").into(),
    ]
});

/// Where to write which byte, or else to cut the file. Places lean to the start, where the structure is.
fn damage() -> impl Strategy<Value = Vec<(f64, Option<u8>)>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"0189-.e\n{}[]\",; "[..])];
    prop::collection::vec(((0.0..1.0f64).prop_map(|at| at * at), prop::option::weighted(0.95, byte)), 1..4)
}

fn damaged(bytes: &[u8], damage: &[(f64, Option<u8>)]) -> File {
    let mut bytes = bytes.to_vec();
    for &(at, byte) in damage {
        let at = (at * bytes.len() as f64) as usize;
        match (bytes.get_mut(at), byte) {
            (Some(own), Some(byte)) => *own = byte,
            _ => bytes.truncate(at),
        }
    }
    File { path: "damaged".into(), bytes }
}

fn names_its_file<T>(result: Result<T, surefoot::Error>) -> bool {
    result.err().is_none_or(|error| error.to_string().starts_with("damaged: "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(8), ..Default::default() })]

    #[test]
    fn a_damaged_motion(kind in 0..6usize, damage in damage()) {
        let motion = Source::new(damaged(&MOTIONS[kind], &damage));
        prop_assert!(names_its_file(surefoot::retarget(&[motion], &source("stout.glb"), Format::Glb)));
    }

    #[test]
    fn damaged_labels_rig_files_and_takes(damage in damage()) {
        let mut run = source("run.bvh");
        run.contacts = Some(damaged(&reference("run.csv").bytes, &damage));
        prop_assert!(names_its_file(surefoot::clean(&run, Format::Bvh)));
        run.rig = Some(damaged(surefoot::rig(&run).unwrap().rig_file.as_bytes(), &damage));
        prop_assert!(surefoot::rig(&run).err().is_none_or(|error| !error.to_string().is_empty()));
                prop_assert!(names_its_file(performed(damaged(TAKE, &damage))));
    }
}

const TAKE: &[u8] = b"fps = 20\nduration = 0.5\n[[track]]\nmask = \"arms\"\n[[track.trigger]]\nat = 0.1\nuntil = 0.3\n\
                      clip = \"run.muscle\"\nstart = 0.2\nspeed = 1.5\nfade_in = 0.1\nloop = true\n";

fn performed(take: File) -> Result<surefoot::Performance, surefoot::Error> {
    static RUN: LazyLock<File> = LazyLock::new(|| {
        let clip = surefoot::bake(&source("run.bvh"), ClipFormat::Muscle).unwrap();
        File { path: "run.muscle".into(), bytes: clip.bytes }
    });
    let take = Source::in_memory(take, [RUN.clone()]);
    surefoot::perform(&take, &surefoot::Character::open(&source("stout.glb")).unwrap(), Format::Glb, false)
}

#[test]
fn the_take_plays_until_it_is_damaged() {
    assert_eq!(performed(damaged(TAKE, &[])).unwrap().output.motions[0].frame_count(), 11);
}

#[test]
fn past_a_limit_comes_a_refusal_that_names_it() {
    let bvh = |joints: usize, frames: usize| {
        let children = "JOINT j { OFFSET 0 1 0 }\n".repeat(joints - 1);
        format!(
            "HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xposition\n{children}}}\nMOTION\nFrames: {frames}\nFrame Time: 0.01\n{}",
            "1\n".repeat(frames)
        )
    };
    let cases = [
        (bvh(70_000, 1), "from 1 to 65535"),
        (bvh(1, 4_000_001), "from 1 to 4000000"),
        (bvh(60_000, 10_000), "more than the 500000000"),
    ];
    for (text, limit) in cases {
        let error = surefoot::convert(&in_memory("huge.bvh", text), Format::Glb).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}
