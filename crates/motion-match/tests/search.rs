//! The pruned search against a look at every frame.
#![allow(clippy::unwrap_used)]

use motion_match::{Group, Index, MatchError};
use proptest::prelude::*;

proptest! {
    /// Coarse values make ties, and over 256 frames make boxes of boxes.
    #[test]
    fn the_search_finds_what_brute_force_does(
        rows in prop::collection::vec(prop::array::uniform5(-6i8..6), 1..900),
        query in prop::array::uniform5(-8.0f32..8.0),
        weights in prop::array::uniform2(0u8..4),
        (skip_from, skip_count) in (0usize..900, 0usize..300),
        to_beat in prop_oneof![Just(f32::INFINITY), 0.0f32..10.0],
    ) {
        let frames: Vec<f32> = rows.iter().flatten().map(|&value| value.into()).collect();
        let groups = [Group::new(3, weights[0].into()), Group::as_given(2, weights[1].into())];
        let (index, mut query, skipped) = (Index::new(&frames, &groups).unwrap(), query, skip_from..skip_from + skip_count);
        index.scale(&mut query);
        let all = (0..rows.len()).filter(|frame| !skipped.contains(frame)).map(|frame| (frame, index.cost(&query, frame)));
        let expected = all.filter(|&(_, cost)| cost < to_beat).min_by(|a, b| a.1.total_cmp(&b.1));
        prop_assert_eq!(index.search(&query, to_beat, skipped).map(|found| (found.frame, found.cost)), expected);
    }
}

#[test]
fn a_group_is_scaled_by_its_spread_and_its_weight() {
    let index = Index::new(&[-10.0, 1.0, 10.0, 0.0], &[Group::new(1, 3.0), Group::as_given(1, 2.0)]).unwrap();
    assert_eq!(index.features(0).collect::<Vec<_>>(), [-3.0, 2.0]);
    assert_eq!(index.features(2).count(), 0);
}

#[test]
fn bad_frames_are_refused_and_a_bad_query_finds_nothing() {
    let pair = [Group::as_given(2, 1.0)];
    assert_eq!(Index::new(&[0.0; 3], &pair).err(), Some(MatchError::Shape { values: 3, width: 2 }));
    assert_eq!(Index::new(&[0.0], &[]).err(), Some(MatchError::Shape { values: 1, width: 0 }));
    assert_eq!(Index::new(&[0.0, 0.0, f32::NAN, 0.0], &pair).err(), Some(MatchError::Value { frame: 1 }));
    assert_eq!(Index::new(&[0.0], &[Group::new(1, -1.0)]).err(), Some(MatchError::Weight { group: 0 }));
    let index = Index::new(&[0.0; 4], &pair).unwrap();
    for query in [&[f32::NAN, 0.0][..], &[0.0]] {
        assert_eq!(index.search(query, f32::INFINITY, 0..0), None);
    }
}
