//! What keeps a graph's clips above the ground. It takes time, so characters of one rig and skin share it.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use animator::{Clearance, Clip, Rig, Shape};

#[derive(Debug, Default)]
pub(super) struct Clearances(Mutex<Vec<Known>>);

#[derive(Debug)]
struct Known {
    rig: Weak<Rig>,
    shape: Option<Weak<Shape>>,
    clearances: Vec<Clearance>,
}

impl Clearances {
    /// One for each of `clips`, which must be the same in every call. Without a shape, the skin is a plain adult's.
    pub(super) fn of<'a>(
        &self,
        clips: impl Iterator<Item = &'a Clip>,
        rig: &Arc<Rig>,
        shape: Option<&Arc<Shape>>,
    ) -> Vec<Clearance> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|own| own.rig.strong_count() > 0);
        let is_same = |own: &&Known| {
            own.rig.as_ptr() == Arc::as_ptr(rig) && own.shape.as_ref().map(Weak::as_ptr) == shape.map(Arc::as_ptr)
        };
        if let Some(own) = known.iter().find(is_same) {
            return own.clearances.clone();
        }
        let skin = shape.cloned().unwrap_or_else(|| Shape::stock(rig).into());
        let clearances = Vec::from_iter(clips.map(|clip| Clearance::new(clip, rig, &skin)));
        known.push(Known {
            rig: Arc::downgrade(rig),
            shape: shape.map(Arc::downgrade),
            clearances: clearances.clone(),
        });
        clearances
    }
}
