//! Requirements and statements are both numbered. Each has an index type of its own, so they cannot be mixed up.

use std::ops::{Index, IndexMut};

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id at this position, counted from 0.
            pub const fn new(index: usize) -> Self {
                assert!(index <= u32::MAX as usize, "the readers refuse far smaller inputs");
                Self(index as u32)
            }

            /// Its position, counted from 0.
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count` ids, in order.
            pub fn all(count: usize) -> impl ExactSizeIterator<Item = Self> + Clone {
                (0..count).map(Self::new)
            }
        }
    };
}

index_type! {
    /// A requirement, by its position in the files. It is not the id that the user has given it.
    RequirementId
}

index_type! {
    /// A statement of one [`Specification`](super::Specification).
    StatementId
}

/// A value for each statement of a specification.
#[derive(Clone, Debug, Default)]
pub(crate) struct PerStatement<T>(pub Vec<T>);

impl<T> Index<StatementId> for PerStatement<T> {
    type Output = T;

    fn index(&self, statement: StatementId) -> &T {
        &self.0[statement.index()]
    }
}

impl<T> IndexMut<StatementId> for PerStatement<T> {
    fn index_mut(&mut self, statement: StatementId) -> &mut T {
        &mut self.0[statement.index()]
    }
}
