//! Markdown for a comment on a pull request: short enough to be posted, and inert whatever the texts say.

use std::io::{self, Write};

use itertools::Itertools;
use reqclash::{Finding, Side, Unjudged};

use super::marking::{clash, runs};
use super::{View, counted, provenance, summary, wording};
use crate::terminal::plain;

/// GitHub takes 65,536 characters. This counts bytes, and leaves room for the headings and the summary.
const ROOM: usize = 62_000;
/// The most of it that the facts about the run may take.
const ROOM_FOR_FACTS: usize = 8_000;
/// Cannot be seen, and keeps GitHub from recognising a mention, an address or an emoji.
const WORD_JOINER: char = '\u{2060}';

pub(super) fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let report = view.report;
    let facts = provenance::facts(view).into_iter().map(|(label, value)| item(&format!("{label}: {value}")));
    let facts = fit(facts, "line", &mut { ROOM_FOR_FACTS });
    let room = &mut (ROOM - facts.len());
    let (open, dismissed): (Vec<_>, Vec<_>) = report.findings.iter().partition(|it| it.is_open());
    let open = fit(open.into_iter().map(finding), "open finding", room);
    let resolved = report.resolved.iter().map(|record| item(&wording::resolution(record)));
    let folded = [
        ("Not judged", fit(report.not_judged.iter().map(unjudged), "pair", room)),
        ("Resolved", fit(resolved, "resolved finding", room)),
        ("Dismissed", fit(dismissed.into_iter().map(finding), "dismissed finding", room)),
        ("About this run", facts),
    ];
    writeln!(out, "<!-- reqclash report -->\n## reqclash: {}\n", summary::headline(report))?;
    writeln!(out, "{}\n\n{open}", summary::details(report).join(" "))?;
    for (heading, body) in folded.iter().filter(|(_, body)| !body.is_empty()) {
        writeln!(out, "<details><summary>{heading}</summary>\n\n{body}\n</details>\n")?;
    }
    Ok(())
}

/// The blocks that there is room for, and a line on how many are left out.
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
    let [a, b] = [&it.a, &it.b].map(|side| row(side, clash(it, side)));
    format!(
        "### {}: {} ({}), {}\n\n<b>Reason:</b> {}\n\n| Requirement | Text |\n|---|---|\n{a}{b}\n{}\n",
        it.id,
        it.verdict,
        it.kind,
        wording::standing(it),
        inert(&it.reason),
        wording::notes(it).map(|note| item(&note)).join("")
    )
}

fn row(side: &Side, spans: &[[usize; 2]]) -> String {
    // Asterisks would fail to mark a run that starts or ends in punctuation.
    let mut text = runs(&side.text, spans)
        .into_iter()
        .map(|run| if run.is_clash { format!("<b>{}</b>", inert(&run.text)) } else { inert(&run.text) });
    format!("| {}<br><sub>{}</sub> | {} |\n", inert(&side.id), inert(&side.location), text.join(""))
}

fn unjudged(Unjudged { reason, a, b, .. }: &Unjudged) -> String {
    item(&format!("at {} ({}) and {} ({}): {reason}", a.location, a.id, b.location, b.id))
}

/// `text` has to open with a word of ours, as the start of a line gives more characters a meaning.
fn item(text: &str) -> String {
    format!("- {}\n", inert(text))
}

/// On one line, and shown as it is written.
fn inert(text: &str) -> String {
    let text = plain(text);
    let mut inert = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let follows = |word: &str| {
            before.get(at.saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
        };
        let is_trigger = match c {
            '@' | '#' => true,
            ':' => after.starts_with(|next: char| !next.is_ascii_digit() && next != ' '),
            'w' | 'W' => follows("ww"),
            '-' => follows("gh"),
            _ => false,
        };
        inert.extend(r"\`*_[]<>&|~$".contains(c).then_some('\\'));
        inert.push(c);
        inert.extend(is_trigger.then_some(WORD_JOINER));
    }
    inert
}
