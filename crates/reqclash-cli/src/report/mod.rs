//! A small renderer for each output format.

mod excerpt;
mod findings;
mod footprint;
mod frames;

use std::io::{self, Write};

pub(crate) use findings::findings;
pub(crate) use frames::frames;

pub(crate) fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    // JSON allows a bare DEL, but the filter that keeps styles out of files would drop it.
    writeln!(out, "{}", serde_json::to_string_pretty(value)?.replace('\u{7f}', "\\u007f"))
}

/// "1 conflict", "2 mismatches".
fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}
