//! Surefoot for C and C++. `include/surefoot.h` is made from these comments, and opens with the rules of every call.
//!
//! Handles cross as references and boxes, which may be null and so are options. Only arrays, text and the structs that
//! can grow need `unsafe`, which is all in `boundary.rs` and at its callers.
#![allow(unsafe_code, reason = "it is the boundary with C")]
#![allow(clippy::missing_safety_doc, reason = "the header states once what C must keep to")]
#![allow(missing_docs, reason = "a field such as `x` would only crowd the header")]
#![allow(missing_debug_implementations, reason = "C has no use for them")]

pub mod assets;
pub mod boundary;
pub mod character;
pub mod crowd;
pub mod feet;
pub mod graphs;
#[cfg(feature = "importers")]
pub mod offline;
pub mod skills;
pub mod values;
