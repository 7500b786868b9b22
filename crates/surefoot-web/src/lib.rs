//! The WebAssembly half of the npm package, which is in `npm/`, and of the page, which is in `page/`.
//!
//! Nothing here is a stable interface: the package's JavaScript is. Options come in as JSON, and reports go out so.
#![allow(
    missing_docs,
    missing_debug_implementations,
    unreachable_pub,
    reason = "its only callers are the scripts beside it"
)]

#[cfg(any(target_family = "wasm", clippy))]
mod c_library;
mod inputs;
mod jobs;
mod options;
mod puppet;
mod showing;

use wasm_bindgen::prelude::*;

/// An `Err` is thrown as an `Error` with the same words.
type Outcome<T = ()> = Result<T, JsError>;

/// Without this, a panic would only say "unreachable".
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("a fault in Surefoot: {panic}"))));
}
