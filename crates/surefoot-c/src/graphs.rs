//! State graphs, and their parameters.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use controller::{PackedGraph, Value};

use crate::boundary::*;
use crate::character::SurefootAnimator;
use crate::values::*;

/// A state graph with its clips, which plays on any rig.
pub struct SurefootGraph(PackedGraph);

/// Loads a `.graph` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_graph_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    graph: Option<&mut MaybeUninit<*mut SurefootGraph>>,
) -> SurefootStatus {
    give_new("graph", graph, || {
        PackedGraph::from_bytes(unsafe { items("bytes", bytes, byte_count)? }).map(SurefootGraph).map_err(bad_data)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn surefoot_graph_free(graph: Option<Box<SurefootGraph>>) {
    drop(graph);
}

/// Starts a graph, as a skill that is steered like any other. If it has one already, the new one takes its place as it
/// runs, in the same states and with the same parameters.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_play_graph(
    animator: Option<&mut SurefootAnimator>,
    graph: Option<&SurefootGraph>,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || {
        let (own, SurefootGraph(graph)) = (needed("animator", animator)?, needed("graph", graph)?);
        Ok(own.controller.play_graph("graph", graph).map_err(bad_argument)?.0)
    })
}

unsafe fn set(animator: Option<&mut SurefootAnimator>, name: *const c_char, value: Value) -> Outcome {
    let name = needed("name", unsafe { text("name", name)? })?;
    needed("animator", animator)?.controller.set(name, value).map_err(bad_argument)
}

/// Sets a flag of its graph. For a trigger, true is a request, and false drops those that wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_set_flag(
    animator: Option<&mut SurefootAnimator>,
    name: *const c_char,
    flag: bool,
) -> SurefootStatus {
    call(|| unsafe { set(animator, name, flag.into()) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_set_number(
    animator: Option<&mut SurefootAnimator>,
    name: *const c_char,
    number: f32,
) -> SurefootStatus {
    call(|| unsafe { set(animator, name, number.into()) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_set_point(
    animator: Option<&mut SurefootAnimator>,
    name: *const c_char,
    point: SurefootVec3,
) -> SurefootStatus {
    call(|| unsafe { set(animator, name, [point.x, point.y, point.z].into()) })
}

/// Writes its graph's active states and why the last transition was taken, as a line of text. It allocates, and is for
/// debugging.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_describe(
    animator: Option<&SurefootAnimator>,
    line: *mut c_char,
    byte_count: usize,
) -> SurefootStatus {
    call(|| {
        let own =
            c_text(&needed("animator", animator)?.controller.machine().map(ToString::to_string).unwrap_or_default());
        let own = own.as_bytes_with_nul();
        let theirs = unsafe { room("line", line.cast::<u8>(), byte_count, own.len())? };
        theirs[..own.len()].copy_from_slice(own);
        Ok(())
    })
}
