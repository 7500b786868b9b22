//! What ufbx needs of a C library, which WebAssembly lacks. Rust's own run time has the rest.
#![allow(unsafe_code, reason = "C calls these")]

use std::alloc::Layout;
use std::ffi::{CStr, c_char, c_int};

const ALIGNMENT: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), ALIGNMENT).ok()
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    // SAFETY: the layout's size is not zero.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    match layout(old_size).zip(layout(size)) {
        _ if block.is_null() => ufbx_malloc(size),
        // SAFETY: ufbx passes a block of ours with the size that it asked for.
        Some((old, new)) => unsafe { std::alloc::realloc(block, old, new.size()) },
        None => std::ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !block.is_null()) {
        // SAFETY: as in `ufbx_realloc`.
        unsafe { std::alloc::dealloc(block, layout) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memchr(bytes: *const u8, wanted: c_int, count: usize) -> *const u8 {
    // SAFETY: C promises `count` bytes.
    let mut places = (0..count).map(|index| unsafe { bytes.add(index) });
    places.find(|&place| unsafe { *place } == wanted as u8).unwrap_or(std::ptr::null())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strcmp(a: *const c_char, b: *const c_char) -> c_int {
    // SAFETY: C promises that both end in a zero.
    unsafe { CStr::from_ptr(a).cmp(CStr::from_ptr(b)) as c_int }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strncmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    // SAFETY: it reads no further than `count`, or the first zero.
    let mut pairs = (0..count).map(|index| unsafe { (*a.add(index), *b.add(index)) });
    pairs.find(|&(a, b)| a != b || a == 0).map_or(0, |(a, b)| a.cmp(&b) as c_int)
}

#[unsafe(no_mangle)]
extern "C" fn nextafter(from: f64, towards: f64) -> f64 {
    libm::nextafter(from, towards)
}

#[unsafe(no_mangle)]
extern "C" fn isnan(value: f64) -> c_int {
    value.is_nan().into()
}
