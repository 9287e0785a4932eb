//! The text output of the commands whose result is not a report of findings.

pub(crate) mod dry_run;
pub(crate) mod explain;
pub(crate) mod models;
pub(crate) mod read;
pub(crate) mod terms;
