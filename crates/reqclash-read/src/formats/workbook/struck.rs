//! Struck-out words in a cell. They are written as `<del>`, which is removed with all other markup.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::FORMAT;
use crate::Problem;
use crate::syntax::archive::Archive;

/// Noncharacters, which no text holds. They open a run with a font of its own, struck out or not, and close it.
const OPEN_STRUCK: char = '\u{fdd0}';
const OPEN_REGULAR: char = '\u{fdd1}';
const CLOSE: char = '\u{fdd2}';

static RUN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)(?<start><(?:\w+:)?rPr>.*?</(?:\w+:)?rPr>\s*<(?:\w+:)?t)(?: [^>]*)?>(?<text>[^<]*)")
        .expect("the pattern is valid")
});
static STRIKE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<(\w+:)?strike( val="(1|true)")? ?/?>"#).expect("the pattern is valid"));

/// The runs of a cell, each with whether it is struck out, as one text.
pub(super) fn marked<'t>(runs: impl Iterator<Item = (bool, &'t str)>) -> String {
    let stretches = runs.chunk_by(|&(is_struck, _)| is_struck);
    let stretch = |(is_struck, runs)| {
        let text: String = Iterator::map(runs, |(_, text): (bool, &str)| text).collect();
        match text.trim() {
            words if is_struck && !words.is_empty() => {
                text.replacen(words, &format!("<del>{words}</del>"), 1)
            }
            _ => text,
        }
    };
    stretches.into_iter().map(stretch).collect()
}

/// A copy of an XLSX file in which the runs of each text are set off, if anything in it is struck out.
/// calamine joins the runs of a cell, and drops their fonts.
pub(super) fn with_runs_set_off(bytes: &[u8]) -> Result<Option<Vec<u8>>, Problem> {
    let mut archive = Archive::open(bytes, FORMAT)?;
    let names =
        archive.names().into_iter().filter(|name| name.ends_with(".xml") || name.ends_with(".rels")).unique();
    let mut parts = Vec::new();
    for name in names {
        parts.push((archive.member(&name)?.unwrap_or_default(), name));
    }
    let has_strike =
        |part: &[u8]| str::from_utf8(part).is_ok_and(|xml| xml.contains("strike") && STRIKE.is_match(xml));
    if !parts.iter().any(|(part, _)| has_strike(part)) {
        return Ok(None);
    }
    let set_off = |run: &Captures| {
        let open = if STRIKE.is_match(&run["start"]) { OPEN_STRUCK } else { OPEN_REGULAR };
        format!("{}>{open}{}{CLOSE}", &run["start"], &run["text"])
    };
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let damaged = |error: &dyn ToString| Problem::damaged(FORMAT, error.to_string());
    for (part, name) in parts {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        copy.start_file(name, stored).map_err(|error| damaged(&error))?;
        let changed = str::from_utf8(&part).map(|xml| RUN.replace_all(xml, set_off));
        copy.write_all(changed.as_deref().map_or(&part, str::as_bytes)).map_err(|error| damaged(&error))?;
    }
    Ok(Some(copy.finish().map_err(|error| damaged(&error))?.into_inner()))
}

/// A cell of such a copy. A run without a font of its own has the cell's.
pub(super) fn cell(text: &str, is_font_struck: bool) -> String {
    let runs = text.split(CLOSE).flat_map(|piece| match piece.split_once([OPEN_STRUCK, OPEN_REGULAR]) {
        Some((inherited, own)) => [(is_font_struck, inherited), (piece.contains(OPEN_STRUCK), own)],
        None => [(is_font_struck, piece), (false, "")],
    });
    marked(runs.filter(|(_, run)| !run.is_empty()))
}
