//! Text broken into lines that fit a terminal, and requirements with carets under their clashing words.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use crate::terminal::{BLUE, safe_line};

/// A label may take most of a narrow terminal. The text then overflows rather than get less than this.
const MIN_TEXT_WIDTH: usize = 20;

/// A character, and whether it is marked.
type MarkedChar = (char, bool);

/// Writes `label` and `text`, with later lines indented by `indent`.
pub(crate) fn labelled(
    out: &mut dyn Write,
    (label, style): (&str, Style),
    text: &str,
    indent: usize,
    width: usize,
) -> io::Result<()> {
    let lines = wrap(text, &[], width.saturating_sub(label.chars().count().max(indent)).max(MIN_TEXT_WIDTH));
    let mut lines = lines.iter().map(|line| line.iter().map(|(c, _)| c).collect::<String>());
    writeln!(out, "{style}{label}{style:#}{}", lines.join(&format!("\n{:indent$}", "")))
}

/// A requirement as a compiler shows a line of source: its location, its text, and carets under the spans.
pub(crate) struct Excerpt<'a> {
    pub location: &'a str,
    pub id: &'a str,
    pub text: &'a str,
    pub spans: &'a [[usize; 2]],
}

impl Excerpt<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write, style: Style, width: usize) -> io::Result<()> {
        writeln!(out, "  {BLUE}-->{BLUE:#} {} ({})", safe_line(self.location), safe_line(self.id))?;
        for line in wrap(self.text, self.spans, width - "   | ".len()) {
            writeln!(out, "   {BLUE}|{BLUE:#} {}", line.iter().map(|(c, _)| c).collect::<String>())?;
            let under = |&(c, is_marked): &MarkedChar| {
                std::iter::repeat_n(if is_marked { '^' } else { ' ' }, columns(c))
            };
            let carets: String = line.iter().flat_map(under).collect();
            if carets.contains('^') {
                writeln!(out, "   {BLUE}|{BLUE:#} {style}{}{style:#}", carets.trim_end())?;
            }
        }
        Ok(())
    }
}

fn wrap(text: &str, spans: &[[usize; 2]], width: usize) -> Vec<Vec<MarkedChar>> {
    let is_marked = |at: usize| spans.iter().any(|&[start, end]| (start..end).contains(&at));
    let chars = safe_line(text).chars().enumerate().map(|(at, c)| (c, is_marked(at))).collect_vec();
    let (mut lines, mut used) = (Vec::<Vec<MarkedChar>>::new(), 0);
    let mut space = (' ', false);
    for word in chars.chunk_by(|a, b| (a.0 == ' ') == (b.0 == ' ')) {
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

fn columns(c: char) -> usize {
    c.width().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, spans: &[[usize; 2]], width: usize) -> String {
        let mut out = Vec::new();
        Excerpt { location: "a.csv:2", id: "R-1", text, spans }.write(&mut out, Style::new(), width).unwrap();
        anstream::adapter::strip_str(&String::from_utf8(out).unwrap()).to_string()
    }

    #[test]
    fn carets_follow_their_words_over_wide_characters_and_line_ends() {
        assert_eq!(
            shown("弁 shall close\n\nwithin 2 s", &[[8, 21]], 20),
            "  --> a.csv:2 (R-1)\n   | 弁 shall close\n   |          ^^^^^\n   | within 2 s\n   | ^^^^^^\n"
        );
    }

    #[test]
    fn an_escape_sequence_is_replaced() {
        assert!(shown("a\x1b[2Jb", &[], 80).contains("a�[2Jb"));
    }
}
