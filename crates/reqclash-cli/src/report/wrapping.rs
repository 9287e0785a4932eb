//! Text broken into lines that fit a terminal.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use crate::terminal::plain;

/// A character, and whether it is marked.
pub(super) type Letter = (char, bool);

/// Writes `label` and `text`, with later lines indented by `indent`.
pub(super) fn labelled(
    out: &mut dyn Write,
    (label, style): (&str, Style),
    text: &str,
    indent: usize,
    width: usize,
) -> io::Result<()> {
    let lines = wrap(text, &[], width.saturating_sub(label.chars().count().max(indent)).max(20));
    let mut lines = lines.iter().map(|line| line.iter().map(|(c, _)| c).collect::<String>());
    writeln!(out, "{style}{label}{style:#}{}", lines.join(&format!("\n{:indent$}", "")))
}

pub(super) fn wrap(text: &str, spans: &[[usize; 2]], width: usize) -> Vec<Vec<Letter>> {
    let is_marked = |at: usize| spans.iter().any(|&[start, end]| (start..end).contains(&at));
    let letters = plain(text).chars().enumerate().map(|(at, c)| (c, is_marked(at))).collect_vec();
    let (mut lines, mut used) = (Vec::<Vec<Letter>>::new(), 0);
    let mut space = (' ', false);
    for word in letters.chunk_by(|a, b| (a.0 == ' ') == (b.0 == ' ')) {
        let length: usize = word.iter().map(|&(c, _)| columns(c)).sum();
        match lines.last_mut() {
            _ if word[0].0 == ' ' => space = word[0],
            Some(line) if used + 1 + length <= width => {
                line.push(space);
                line.extend(word);
                used += 1 + length;
            }
            _ => {
                lines.push(word.to_vec());
                used = length;
            }
        }
    }
    lines
}

pub(super) fn columns(c: char) -> usize {
    c.width().unwrap_or(0)
}
