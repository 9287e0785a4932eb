//! The wording and layout that several formats share.

pub(super) mod marking;
pub(super) mod summary;
pub(crate) mod wording;
pub(super) mod wrapping;
