//! The search of motion matching (Büttner and Clavet, 2015): which frame's features are nearest to a query.
//!
//! It knows no skeleton. A frame is a row of numbers in weighted groups, and its cost is the squared distance. The search
//! is exact, and allocates nothing.
//!
//! ```
#![doc = include_str!("../examples/nearest.rs")]
//! ```

mod index;
mod tree;

pub use index::{Group, Index};

/// A frame that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// Its place among the rows that were given.
    pub frame: usize,
    /// Its squared distance from the query.
    pub cost: f32,
}

/// Why no index can be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MatchError {
    #[error("{values} values are not one or more whole frames of {width}")]
    Shape { values: usize, width: usize },
    #[error("frame {frame} has a value that is not finite")]
    Value { frame: usize },
    #[error("the weight of group {group} is negative or not finite")]
    Weight { group: usize },
}
