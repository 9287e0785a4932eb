//! A requirement with carets under some of its words.

use std::io::{self, Write};

use anstyle::Style;

use super::wrapping::{Letter, columns, wrap};
use crate::terminal::{BLUE, plain};

pub(super) struct Excerpt<'a> {
    pub location: &'a str,
    pub id: &'a str,
    pub text: &'a str,
    pub spans: &'a [[usize; 2]],
}

impl Excerpt<'_> {
    pub(super) fn write(&self, out: &mut dyn Write, style: Style, width: usize) -> io::Result<()> {
        writeln!(out, "  {BLUE}-->{BLUE:#} {} ({})", plain(self.location), plain(self.id))?;
        for line in wrap(self.text, self.spans, width - "   | ".len()) {
            writeln!(out, "   {BLUE}|{BLUE:#} {}", line.iter().map(|(c, _)| c).collect::<String>())?;
            let under =
                |&(c, is_marked): &Letter| std::iter::repeat_n(if is_marked { '^' } else { ' ' }, columns(c));
            let carets: String = line.iter().flat_map(under).collect();
            if carets.contains('^') {
                writeln!(out, "   {BLUE}|{BLUE:#} {style}{}{style:#}", carets.trim_end())?;
            }
        }
        Ok(())
    }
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
    fn an_escape_sequence_is_shown_and_not_obeyed() {
        assert!(shown("a\x1b[2Jb", &[], 80).contains("a�[2Jb"));
    }
}
