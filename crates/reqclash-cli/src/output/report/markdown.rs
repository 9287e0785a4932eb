//! Markdown for a comment on a pull request: short enough to be posted, and with users' text escaped.

use std::io::{self, Write};

use itertools::Itertools;
use reqclash::{Finding, Side, Unjudged};

use super::ReportView;
use crate::output::text::marking::{marked_spans, runs};
use crate::output::text::summary;
use crate::output::text::wording::{self, counted, listed};
use crate::terminal::safe_line;

/// GitHub takes 65,536 characters. This counts bytes, and leaves room for the headings and the summary.
const MAX_BYTES: usize = 62_000;
/// The facts about the run list every input file, and must not crowd out the findings.
const MAX_FACT_BYTES: usize = 8_000;
/// An invisible character that keeps GitHub from recognising a mention, an address or an emoji.
const WORD_JOINER: char = '\u{2060}';

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let facts = view.run_facts().into_iter().map(|(label, value)| item(&format!("{label}: {value}")));
    let facts = fit(facts, "line", &mut { MAX_FACT_BYTES });
    let room = &mut (MAX_BYTES - facts.len());
    let unread = fit(
        summary::unread_parts(report).iter().map(|line| item(&format!("Not read: {line}"))),
        "line",
        room,
    );
    let (open, dismissed): (Vec<_>, Vec<_>) = report.findings.iter().partition(|it| it.is_open());
    let open = fit(open.into_iter().map(finding), "open finding", room);
    let resolved = report.resolved.iter().map(|record| item(&wording::resolution(record)));
    let mut folded = vec![
        ("Not judged", fit(report.not_judged.iter().map(unjudged), "pair", room)),
        ("Resolved", fit(resolved, "resolved finding", room)),
        ("Dismissed", fit(dismissed.into_iter().map(finding), "dismissed finding", room)),
    ];
    // The joiner keeps an id from being read as the marker of a list.
    let line = |line: &String| item(&format!("{WORD_JOINER}{line}"));
    folded.extend(
        summary::lists(report).iter().map(|it| (it.heading, fit(it.lines.iter().map(line), "line", room))),
    );
    folded.push(("About this run", facts));
    writeln!(out, "<!-- reqclash report -->\n## reqclash: {}\n", escape(&summary::headline(report)))?;
    if !unread.is_empty() {
        writeln!(out, "{unread}")?;
    }
    writeln!(out, "{}\n\n{open}", summary::details(report).join(" "))?;
    for (heading, body) in folded.iter().filter(|(_, body)| !body.is_empty()) {
        writeln!(out, "<details><summary>{heading}</summary>\n\n{body}\n</details>\n")?;
    }
    Ok(())
}

/// Joins the blocks that fit in `room`, and adds a line that counts the others.
fn fit(blocks: impl Iterator<Item = String>, noun: &str, room: &mut usize) -> String {
    let (mut text, mut left_out) = (String::new(), 0);
    for block in blocks {
        match room.checked_sub(block.len()) {
            Some(rest) => {
                *room = rest;
                text += &block;
            }
            None => left_out += 1,
        }
    }
    if left_out > 0 {
        text +=
            &format!("\n**Left out for length: {}.** The HTML report has all.\n", counted(left_out, noun));
    }
    text
}

fn finding(it: &Finding) -> String {
    let rows = it.sides().map(|side| row(side, marked_spans(it, side))).join("");
    format!(
        "### {}: {} ({}), {}\n\n<b>Reason:</b> {}\n\n| Requirement | Text |\n|---|---|\n{rows}\n{}\n",
        it.id,
        it.verdict,
        it.kind,
        wording::decision_or_status(it),
        escape(&it.reason),
        wording::notes(it).map(|note| item(&note)).join("")
    )
}

fn row(side: &Side, spans: &[[usize; 2]]) -> String {
    // Asterisks would fail to mark a run that starts or ends in punctuation.
    let mut text = runs(&side.text, spans)
        .into_iter()
        .map(|run| if run.is_clash { format!("<b>{}</b>", escape(&run.text)) } else { escape(&run.text) });
    format!("| {}<br><sub>{}</sub> | {} |\n", escape(&side.id), escape(&wording::place(side)), text.join(""))
}

fn unjudged(pair: &Unjudged) -> String {
    let places = listed(pair.sides().map(|side| format!("{} ({})", side.location, side.id)));
    item(&format!("at {places}: {}", pair.reason))
}

/// `text` must not start with users' text, since Markdown gives more characters a meaning at the start of a line.
fn item(text: &str) -> String {
    format!("- {}\n", escape(text))
}

/// Puts the text on one line, and escapes it so that GitHub shows it literally.
fn escape(text: &str) -> String {
    let text = safe_line(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let follows = |word: &str| {
            before.get(at.saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
        };
        let may_autolink = match c {
            '@' | '#' => true,
            ':' => after.starts_with(|next: char| !next.is_ascii_digit() && next != ' '),
            'w' | 'W' => follows("ww"),
            '-' => follows("gh"),
            _ => false,
        };
        escaped.extend(r"\`*_[]<>&|~$".contains(c).then_some('\\'));
        escaped.push(c);
        escaped.extend(may_autolink.then_some(WORD_JOINER));
    }
    escaped
}
