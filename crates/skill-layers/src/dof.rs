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
struct Place {
    generation: u64,
    column: Option<Box<dyn AnyColumn>>,
    /// A DOF that was never changed costs a tick nothing.
    is_in_use: bool,
}

impl Clone for Place {
    fn clone(&self) -> Self {
        Self { column: self.column.as_ref().map(|column| column.cloned()), ..*self }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Dofs {
    places: Vec<Place>,
    skills: usize,
}

impl Dofs {
    pub(crate) fn add<T: Value>(&mut self, base: T) -> Dof<T> {
        let index = self.places.iter().position(|place| place.column.is_none()).unwrap_or(self.places.len());
        if index == self.places.len() {
            self.places.push(Place::default());
        }
        let generation = self.places[index].generation + 1;
        self.places[index] =
            Place { generation, column: Some(Box::new(Column::new(base, self.skills))), is_in_use: false };
        Dof(DofId { index, generation }, PhantomData)
    }

    pub(crate) fn remove(&mut self, id: DofId) {
        if let Some(place) = self.places.get_mut(id.index).filter(|place| place.generation == id.generation) {
            place.column = None;
        }
    }

    pub(crate) fn add_skill(&mut self) {
        self.skills += 1;
        self.places.iter_mut().filter_map(|place| place.column.as_mut()).for_each(|column| column.add_skill());
    }

    #[inline]
    pub(crate) fn column<T: Value>(&self, Dof(id, _): Dof<T>) -> Option<&Column<T>> {
        let column: &dyn Any =
            self.places.get(id.index).filter(|place| place.generation == id.generation)?.column.as_deref()?;
        column.downcast_ref()
    }

    #[inline]
    pub(crate) fn column_mut<T: Value>(&mut self, Dof(id, _): Dof<T>) -> Option<&mut Column<T>> {
        let place = self.places.get_mut(id.index).filter(|place| place.generation == id.generation)?;
        place.is_in_use = true;
        (place.column.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Every DOF that is in use.
    pub(crate) fn each(&mut self) -> impl Iterator<Item = (DofId, &mut dyn AnyColumn)> {
        let places = self.places.iter_mut().enumerate().filter(|(_, place)| place.is_in_use);
        places.filter_map(|(index, place)| {
            Some((DofId { index, generation: place.generation }, place.column.as_deref_mut()?))
        })
    }
}
