//! An animation state graph that a designer edits as TOML.
//!
//! It decides which state each layer is in, and knows nothing of skeletons. The crate `controller` plays one on a
//! character. To play one on anything else, give [`Graph::parse`] a function that reads what your own states hold.
//!
//! ```
#![doc = include_str!("../examples/door.rs")]
//! ```

mod expression;
mod file;
mod graph;
mod machine;
mod parameter;

pub use expression::Expression;
pub use graph::{Exit, Graph, GraphError, Layer, State, Transition};
pub use machine::{Machine, Signal};
pub use parameter::{Kind, Parameter, Parameters, SetError, Value};

// The crates whose types show here.
pub use saved_text;
