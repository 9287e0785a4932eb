//! The wording and layout that several formats share.

pub(super) mod marking;
pub(crate) mod summary;
pub(crate) mod wording;
pub(super) mod wrapping;
