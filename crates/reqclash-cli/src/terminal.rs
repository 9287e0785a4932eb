//! Styles, warnings, and users' text made safe for a terminal.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use reqclash::Notice;

use crate::hints;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default().bold();
pub(crate) const BLUE: Style = AnsiColor::Blue.on_default().bold();

static IS_QUIET: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_quiet(is_quiet: bool) {
    IS_QUIET.store(is_quiet, Ordering::Relaxed);
}

pub(crate) fn is_quiet() -> bool {
    IS_QUIET.load(Ordering::Relaxed)
}

/// Puts the text on one line, and replaces the characters that could move the cursor or reorder what is shown.
/// Each character becomes exactly one, so that spans stay valid.
pub(crate) fn safe_line(text: &str) -> String {
    let replace = |c: char| match c {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Notices about the input are printed even with `--quiet`, since they say what was not checked.
pub(crate) fn print_notices(notices: &[Notice]) {
    let shown = notices.iter().filter(|notice| notice.is_about_input() || !is_quiet());
    warn(shown.map(|notice| hints::with_flags(&notice.to_string(), notice.settings())));
}

pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    warnings.into_iter().for_each(|warning| print_message("warning", YELLOW, &warning.to_string()));
}

/// Writes `label: message` to standard error.
pub(crate) fn print_message(label: &str, style: Style, message: &str) {
    let lines: Vec<_> = message.lines().map(safe_line).collect();
    // There is nowhere left to report a failure to write here.
    _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", lines.join("\n"));
}
