//! Tells from an item's status that it no longer applies.

use crate::wording;

const RETIRED: &[&str] =
    &["deleted", "removed", "inactive", "obsolete", "retired", "superseded", "withdrawn"];

pub(crate) fn is_retired(status: &str) -> bool {
    wording::is_one_of(status.trim(), RETIRED)
}
