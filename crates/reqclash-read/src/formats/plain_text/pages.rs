//! The page breaks of a text that was laid out for printing, as an RFC is, with their footers and headers.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::text::{label, wording};

/// `[Page 4]` at the end of a line, `Page 4 of 9` anywhere apart from the rest, or `- 4 -` alone.
static PAGE_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\[page [\divx]+\]$|(^|  |\t)page \d+( ?(of|/) ?\d+)?($|  |\t)|^- \d+ -$")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Body,
    /// A header, a footer, or a blank line beside them.
    Margin,
}

/// Whether most words have a capital, as in a title.
fn is_capitalised(line: &str) -> bool {
    wording::words(line).filter(|word| word.starts_with(char::is_lowercase)).count() * 2
        < wording::words(line).count()
}

/// The kind of each line.
pub(super) fn kinds(lines: &[&str]) -> Vec<Kind> {
    let filled = lines.iter().positions(|line| !line.trim().is_empty()).collect_vec();
    let is_number = |at: usize| PAGE_NUMBER.is_match(lines[at].trim()) && !wording::is_normative(lines[at]);
    let has_feed = |from: usize, to: usize| {
        lines[from + 1..to].iter().any(|it| it.contains('\x0c'))
            || lines[to].starts_with('\x0c')
            || lines[from].ends_with('\x0c')
    };
    // Each break, as the lines with text on either side of it.
    let breaks = filled
        .iter()
        .copied()
        .tuple_windows()
        .filter(|&(a, b)| has_feed(a, b) || is_number(a) || is_number(b))
        .collect_vec();

    let pattern =
        |at: usize| lines[at].split_whitespace().join(" ").replace(|c: char| c.is_ascii_digit(), "");
    let beside = breaks.iter().flat_map(|&(a, b)| [a, b]).unique().collect_vec();
    let counts = beside.iter().counts_by(|&at| pattern(at));
    let is_margin = |at: usize| {
        let line = lines[at].trim();
        let is_running_title =
            (line.starts_with("RFC ") || line.starts_with("Internet-Draft")) && line.contains("   ");
        let is_apart = [at.wrapping_sub(1), at + 1].iter().all(|&it| {
            lines.get(it).is_none_or(|line| line.trim().is_empty() || line.contains('\x0c') || is_number(it))
        });
        let is_text = wording::is_normative(line)
            || line.ends_with(['.', ',', ':', ';'])
            || !is_capitalised(line)
            || label::leading_id(line).is_some_and(|it| !it.1.contains("   "));
        is_number(at)
            || is_running_title
            || (is_apart && !is_text && (counts[&pattern(at)] > 1 || line.contains("   ")))
    };

    let mut kinds = vec![Kind::Body; lines.len()];
    beside
        .into_iter()
        .chain(filled.last().copied().filter(|&at| is_number(at)))
        .filter(|&at| is_number(at) || is_margin(at))
        .for_each(|at| kinds[at] = Kind::Margin);
    for (a, b) in filled.iter().copied().tuple_windows() {
        if has_feed(a, b) || kinds[a] == Kind::Margin || kinds[b] == Kind::Margin {
            kinds[a + 1..b].fill(Kind::Margin);
        }
    }
    kinds
}
