//! Statuses, messages, and every way in which C's memory is read or written.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

const NEEDED_STACK: usize = 4 << 20;

/// How a call went.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurefootStatus {
    Ok = 0,
    NullPointer = 1,
    /// An array has less room than what is to be written.
    ShortBuffer = 2,
    /// A number, a name or an id means nothing here.
    BadArgument = 3,
    /// A file or a skeleton is damaged, or can't be used.
    BadData = 4,
    /// A fault in Surefoot. Free the handles that the call took without const, and use them no more.
    Panic = 5,
}

pub(crate) struct Failure(SurefootStatus, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Where a call puts what it gives.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so, in UTF-8. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of a call, and lets no panic out.
#[inline]
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> SurefootStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SurefootStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Failure(SurefootStatus::Panic, format!("a fault in Surefoot: {}", cause.unwrap_or("of no known cause")))
        }
    };
    MESSAGE.set(c_text(&message));
    status
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) fn bad_argument(cause: impl Display) -> Failure {
    Failure(SurefootStatus::BadArgument, cause.to_string())
}

pub(crate) fn bad_data(cause: impl Display) -> Failure {
    Failure(SurefootStatus::BadData, cause.to_string())
}

#[inline]
pub(crate) fn needed<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(SurefootStatus::NullPointer, format!("`{name}` is null")))
}

/// Gives C what `make` makes, if there is a place for it.
pub(crate) fn give<T>(name: &str, place: Out<T>, make: impl FnOnce() -> Outcome<T>) -> SurefootStatus {
    call(|| {
        needed(name, place)?.write(make()?);
        Ok(())
    })
}

/// The same for a handle, which is null after a failure.
pub(crate) fn give_new<T>(name: &str, mut place: Out<*mut T>, make: impl FnOnce() -> Outcome<T>) -> SurefootStatus {
    place.iter_mut().for_each(|place| _ = place.write(std::ptr::null_mut()));
    // Reading and solving need more stack than an engine's worker thread has.
    give(name, place, || stacker::maybe_grow(NEEDED_STACK, 2 * NEEDED_STACK, || Ok(Box::into_raw(Box::new(make()?)))))
}

pub(crate) unsafe fn items<'a, T>(name: &str, first: *const T, count: usize) -> Outcome<&'a [T]> {
    needed(name, (!first.is_null()).then_some(()))?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(bad_argument(format!("`{name}` can't have {count} items")));
    }
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// The first `wanted` items of C's array, zeroed, since C may not have set them.
#[inline]
pub(crate) unsafe fn room<'a, T>(name: &str, first: *mut T, count: usize, wanted: usize) -> Outcome<&'a mut [T]> {
    needed(name, (!first.is_null()).then_some(()))?;
    if count < wanted {
        let message = format!("`{name}` has room for {count} items, and {wanted} are needed");
        return Err(Failure(SurefootStatus::ShortBuffer, message));
    }
    unsafe {
        first.write_bytes(0, wanted);
        Ok(std::slice::from_raw_parts_mut(first, wanted))
    }
}

/// `None` if it is null.
pub(crate) unsafe fn text<'a>(name: &str, start: *const c_char) -> Outcome<Option<&'a str>> {
    let text = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_str());
    text.transpose().map_err(|_| bad_argument(format!("`{name}` is not UTF-8")))
}

/// A struct that begins with its own size, and for which all zeros is a value.
pub(crate) unsafe trait Growing: Sized {}

/// Makes a struct that C fills [`Growing`]. Its padding may hold anything, so it must have none after its `last`
/// field: a later field would lie there, and be read from an earlier program.
macro_rules! filled_by_c {
    ($name:ident, $last:ident) => {
        unsafe impl $crate::boundary::Growing for $name {}
        #[cfg(target_pointer_width = "64")]
        const _: () = {
            let zeroed: $name = unsafe { std::mem::zeroed() };
            assert!(std::mem::offset_of!($name, $last) + size_of_val(&zeroed.$last) == size_of::<$name>());
        };
    };
}
pub(crate) use filled_by_c;

/// How many bytes of C's struct this release knows.
unsafe fn shared_bytes<T: Growing>(name: &str, theirs: *const T) -> Outcome<usize> {
    let size = *needed(name, unsafe { theirs.cast::<usize>().as_ref() })?;
    if size < size_of::<usize>() {
        return Err(bad_argument(format!("`{name}.size` is {size}; set it to the struct's sizeof")));
    }
    Ok(size.min(size_of::<T>()))
}

/// C's struct, with zeros for what it lacks. A null one lacks everything.
pub(crate) unsafe fn read<T: Growing>(name: &str, theirs: *const T) -> Outcome<T> {
    let mut ours = MaybeUninit::<T>::zeroed();
    unsafe {
        if !theirs.is_null() {
            ours.as_mut_ptr().cast::<u8>().copy_from(theirs.cast(), shared_bytes(name, theirs)?);
        }
        Ok(ours.assume_init())
    }
}

/// Fills as much of C's struct as it has, and leaves its size.
pub(crate) unsafe fn write<T: Growing>(name: &str, theirs: *mut T, ours: T) -> Outcome {
    let skipped = size_of::<usize>();
    unsafe {
        let count = shared_bytes(name, theirs)? - skipped;
        theirs.cast::<u8>().add(skipped).copy_from((&raw const ours).cast::<u8>().add(skipped), count);
    }
    Ok(())
}

/// `usual`, where C has left a number at zero.
pub(crate) fn or_usual(name: &str, value: f32, usual: f32) -> Outcome<f32> {
    if !value.is_finite() {
        return Err(bad_argument(format!("`{name}` is {value}")));
    }
    Ok(if value == 0.0 { usual } else { value })
}
