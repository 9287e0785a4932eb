//! Recognises what a line opens with: a heading mark, a bullet or an id.

use crate::label::{after_bullet, leading_id};

const RULES: &[char] = &['=', '-', '_', '*', '~'];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) indent: usize,
    /// The whole line, trimmed.
    pub(super) whole: &'a str,
    pub(super) mark: Mark<'a>,
    /// What follows the mark.
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark<'a> {
    None,
    Blank,
    /// `=====`, which also underlines a heading.
    Rule,
    /// `## Braking`
    Heading,
    /// `-`, `•`, `a)` or `(iv)`
    Bullet,
    /// `REQ-1:`, `[R1]`, `3.2.1` or `4.`
    Id(&'a str),
}

impl<'a> Line<'a> {
    pub(super) fn new(number: u64, raw: &'a str) -> Self {
        let whole = raw.trim();
        let (mark, text) = if whole.is_empty() {
            (Mark::Blank, "")
        } else if whole.len() >= 3 && whole.chars().all(|c| RULES.contains(&c)) {
            (Mark::Rule, "")
        } else if let Some(text) = after_hashes(whole) {
            (Mark::Heading, text)
        } else {
            let (mark, text) = after_bullet(whole).map_or((Mark::None, whole), |text| (Mark::Bullet, text));
            leading_id(text).map_or((mark, text), |(id, text)| (Mark::Id(id), text))
        };
        Self { number, indent: raw.len() - raw.trim_start().len(), whole, mark, text: text.trim() }
    }

    pub(super) fn width(&self) -> usize {
        self.indent + self.whole.chars().count()
    }
}

fn after_hashes(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}
