//! Tells which of a folder's files are no specification, so that they may be skipped.

use std::path::Path;

use super::own_output::is_own_output;
use crate::formats::detect::{self, Format};
use crate::text::{decode, wording};
use crate::{OptionName, Problem, SkipKind, load};

const LICENCE_NAMES: &[&str] =
    &["license", "licence", "licenses", "copying", "copyright", "notice", "unlicense"];

/// A YAML file that is cut short or broken is taken for a Doorstop item if a line opens with one of these.
const DOORSTOP_FIELDS: &[&str] = &["derived:", "normative:", "text:"];

/// Why a file's name alone rules it out.
pub(crate) fn by_name(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    // "LICENSE-MIT" is a licence, and "license-server.md" may well be a specification.
    let is_upper_case = path.file_stem()?.to_str().is_some_and(|stem| !stem.contains(char::is_lowercase));
    let first_word = stem.split(['-', '_']).next().unwrap_or_default();
    let in_licences = path.parent().and_then(Path::file_name).is_some_and(|folder| folder == "LICENSES");
    if name.starts_with("~$") || name.starts_with(".~lock.") {
        Some("a lock file of an office program")
    } else if LICENCE_NAMES.contains(&stem)
        || (is_upper_case && LICENCE_NAMES.contains(&first_word))
        || in_licences
    {
        Some("a licence")
    } else if name.starts_with("reqclash") && name.ends_with(".toml") {
        Some("reqclash's own settings, glossary or decisions")
    } else if path.with_file_name("journal.jsonl").exists() && path.with_file_name("emissions.csv").exists() {
        Some("part of a study by reqclash")
    } else {
        None
    }
}

/// Whether requirements may have been missed in a file that has this problem.
///
/// Most YAML, JSON and web pages in a repository are no specification, and many are templates that no parser takes.
/// These count only if their words show one.
pub(crate) fn may_hold_requirements(path: &Path, problem: &Problem) -> bool {
    let format = Format::by_name(path).ok().flatten();
    match (problem, format) {
        (Problem::OwnOutput, _) => false,
        (Problem::Unreadable(_) | Problem::LfsPointer, _) => true,
        (Problem::Empty, _) => {
            matches!(
                format,
                Some(Format::Delimited | Format::Workbook | Format::ReqIf | Format::Docx | Format::Pdf)
            )
        }
        (Problem::NoRequirement { skipped }, _) => skipped.iter().any(|it| it.kind == SkipKind::Unread),
        (Problem::NoSpecification { .. }, Some(Format::Doorstop)) => says_shall(path),
        (Problem::NoSpecification { .. }, Some(Format::Pdf)) => true,
        (Problem::Damaged { .. }, Some(Format::Doorstop)) => {
            says_shall(path)
                || has_line(path, |line| DOORSTOP_FIELDS.iter().any(|field| line.starts_with(field)))
        }
        // Settings are an object, and an export is a list.
        (Problem::Damaged { .. }, Some(Format::Json)) => {
            says_shall(path) || has_line(path, |line| line.starts_with('['))
        }
        (Problem::NoTextColumn { .. } | Problem::OnlyTitles { .. }, _) => says_shall(path),
        (Problem::Unsupported { .. }, _) if Format::is_unsupported_text(path) => says_shall(path),
        (
            Problem::UnknownColumn { option: OptionName::TextColumn, .. },
            Some(Format::Delimited | Format::Json),
        ) => has_line(path, wording::is_requirement),
        _ => !problem.means_no_requirements(),
    }
}

/// The problem with a file that says "shall" in a markup that is not understood.
pub(crate) fn other_markup(path: &Path) -> Option<Problem> {
    let is_own_output = || load::parse_file(path, |bytes| Ok(is_own_output(bytes))).unwrap_or(false);
    let format = detect::other_markup(path, "").filter(|_| says_shall(path) && !is_own_output())?;
    Some(Problem::Unsupported { format, remedy: "convert it, or name the file to have it read as it is" })
}

/// A comment does not count, since it may be a licence. Nor does the usual licence outside one.
fn says_shall(path: &Path) -> bool {
    has_line(path, |line| {
        !line.trim_start().starts_with(['#', '%'])
            && wording::is_binding(line)
            && !line.contains("NO EVENT")
            && !line.contains("permission notice")
    })
}

fn has_line(path: &Path, test: fn(&str) -> bool) -> bool {
    load::parse_file(path, decode::text).is_ok_and(|text| text.lines().any(test))
}
