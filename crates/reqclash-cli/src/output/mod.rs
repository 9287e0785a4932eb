//! Everything that is written to standard output or to a file.

pub(crate) mod commands;
pub(crate) mod report;
pub(crate) mod text;

use std::io::{self, Write};

pub(crate) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    // JSON allows a bare DEL, but the filter that strips styles from files would drop it.
    writeln!(out, "{}", serde_json::to_string_pretty(value)?.replace('\u{7f}', "\\u007f"))
}
