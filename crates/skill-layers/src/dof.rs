//! Typed, generational keys, and the store that they open.

use std::any::Any;
use std::marker::PhantomData;

use crate::Value;
use crate::column::{AnyColumn, Column};

/// A DOF of any type, as masks and locks name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DofId {
    index: usize,
    generation: u64,
}

/// The key of a degree of freedom. Once that is removed, the key opens nothing.
#[derive(Debug)]
pub struct Dof<T>(DofId, PhantomData<fn() -> T>);

impl<T> Dof<T> {
    /// The key without its type.
    pub fn id(self) -> DofId {
        self.0
    }
}

impl<T> Clone for Dof<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Dof<T> {}

#[derive(Default)]
pub(crate) struct Dofs {
    /// Each place's generation, and what is in it.
    places: Vec<(u64, Option<Box<dyn AnyColumn>>)>,
    skills: usize,
}

impl Dofs {
    pub(crate) fn add<T: Value>(&mut self, base: T) -> Dof<T> {
        let index = self.places.iter().position(|(_, column)| column.is_none()).unwrap_or(self.places.len());
        if index == self.places.len() {
            self.places.push((0, None));
        }
        let generation = self.places[index].0 + 1;
        self.places[index] = (generation, Some(Box::new(Column::new(base, self.skills))));
        Dof(DofId { index, generation }, PhantomData)
    }

    pub(crate) fn remove(&mut self, id: DofId) {
        self.places.get_mut(id.index).filter(|place| place.0 == id.generation).map(|place| place.1.take());
    }

    pub(crate) fn add_skill(&mut self) {
        self.skills += 1;
        self.each().for_each(|(_, column)| column.add_skill());
    }

    pub(crate) fn column<T: Value>(&self, Dof(id, _): Dof<T>) -> Option<&Column<T>> {
        let column: &dyn Any = self.places.get(id.index).filter(|place| place.0 == id.generation)?.1.as_deref()?;
        column.downcast_ref()
    }

    pub(crate) fn column_mut<T: Value>(&mut self, Dof(id, _): Dof<T>) -> Option<&mut Column<T>> {
        let column: &mut dyn Any =
            self.places.get_mut(id.index).filter(|place| place.0 == id.generation)?.1.as_deref_mut()?;
        column.downcast_mut()
    }

    pub(crate) fn each(&mut self) -> impl Iterator<Item = (DofId, &mut dyn AnyColumn)> {
        let places = self.places.iter_mut().enumerate();
        places.filter_map(|(index, (generation, column))| {
            Some((DofId { index, generation: *generation }, column.as_deref_mut()?))
        })
    }
}
