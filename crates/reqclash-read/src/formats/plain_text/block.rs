//! Gathers lines into blocks: a paragraph with its wrapping undone, and the list that it introduces.

use super::line::{Line, Margin, Mark, may_be_full};
use crate::Place;
use crate::prose::clauses;
use crate::text::{id, label, sentence, wording};

/// A sentence is taken to span at most this many lines.
const RECENT_LINES: usize = 12;

pub(super) struct Block<'a> {
    /// The paragraph; never empty.
    lines: Vec<Line<'a>>,
    /// The list, as written, with the lines that continue its items.
    list: Vec<Line<'a>>,
    /// How many of the list's items are numbered.
    numbered: usize,
    pub(super) is_underlined: bool,
}

/// What the lines around one say about it.
#[derive(Clone, Copy)]
struct Surroundings {
    margin: Option<Margin>,
    /// Whether no blank line comes before it.
    is_adjacent: bool,
    /// Whether the text has no full stops, as a list with one requirement on each line often has not.
    lacks_stops: bool,
}

pub(super) fn blocks<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let margin = Margin::of(lines);
    // The last line of a wrapped paragraph has a stop, so only those before a blank line or the end tell.
    let last_lines = lines
        .split(|line| line.mark == Mark::Blank)
        .filter_map(|run| run.last().filter(|_| run.iter().any(|it| wording::is_normative(it.text))));
    let lacks_stops =
        last_lines.clone().filter(|line| sentence::is_finished(line.whole)).count() * 2 <= last_lines.count();
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_adjacent = false;
    for &line in lines {
        let around = Surroundings { margin, is_adjacent, lacks_stops };
        is_adjacent = line.mark != Mark::Blank;
        if !blocks.last_mut().is_some_and(|block| block.try_append(line, around))
            && !matches!(line.mark, Mark::Blank | Mark::Rule)
        {
            blocks.push(Block { lines: vec![line], list: Vec::new(), numbered: 0, is_underlined: false });
        }
    }
    blocks
}

/// Whether a line is short and no sentence, as a heading is.
fn is_label(line: &Line) -> bool {
    !may_be_full(line) && !wording::is_normative(line.text) && !wording::is_condition(line.text)
}

impl<'a> Block<'a> {
    pub(super) fn first(&self) -> &Line<'a> {
        &self.lines[0]
    }

    pub(super) fn id(&self) -> Option<&'a str> {
        match self.first().mark {
            Mark::Id(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn is_wrapped(&self) -> bool {
        self.lines.len() > 1
    }

    pub(super) fn has_list(&self) -> bool {
        !self.list.is_empty()
    }

    /// The paragraph on one line, without its mark.
    pub(super) fn paragraph(&self) -> String {
        self.pieces()
            .flat_map(|(_, piece)| piece.split(' '))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The list, with a line end before each item.
    pub(super) fn list(&self) -> String {
        self.list
            .iter()
            .flat_map(|line| [if line.mark == Mark::None { " " } else { "\n" }, line.whole])
            .collect()
    }

    /// The offset in [`Self::paragraph`] at which each line starts.
    pub(super) fn line_starts(&self) -> Vec<(usize, Place)> {
        let start = |offset: &mut usize, (number, piece): (u64, &str)| {
            let start = *offset;
            *offset +=
                piece.split(' ').filter(|word| !word.is_empty()).map(|word| word.len() + 1).sum::<usize>();
            Some((start, Place::Line(number)))
        };
        self.pieces().scan(0, start).collect()
    }

    fn pieces(&self) -> impl Iterator<Item = (u64, &'a str)> {
        self.lines.iter().map(|line| (line.number, line.text)).filter(|(_, text)| !text.is_empty())
    }

    fn last(&self) -> &Line<'a> {
        self.list.last().unwrap_or(&self.lines[self.lines.len() - 1])
    }

    /// Appends `line` if it belongs to this block.
    fn try_append(&mut self, line: Line<'a>, around: Surroundings) -> bool {
        let is_adjacent = around.is_adjacent;
        if self.is_underlined || self.first().mark == Mark::Heading || line.mark == Mark::Blank {
            return false;
        }
        if line.mark == Mark::Rule {
            self.is_underlined = is_adjacent && !self.is_wrapped() && !self.has_list();
        } else if self.takes_item(&line) {
            self.numbered += usize::from(line.mark != Mark::Bullet);
            self.list.push(line);
        } else if is_adjacent && self.wraps_onto(&line, around) {
            let lines = if self.has_list() { &mut self.list } else { &mut self.lines };
            lines.push(Line { mark: Mark::None, text: line.whole, ..line });
        } else {
            return false;
        }
        true
    }

    fn takes_item(&self, line: &Line) -> bool {
        let is_next_number = matches!(line.mark, Mark::Id(id) if id.parse() == Ok(self.numbered + 1));
        let is_sibling = self.first().mark == Mark::Bullet && line.indent <= self.first().indent;
        if !(line.mark == Mark::Bullet || is_next_number) || is_sibling {
            return false;
        }
        if let Some(first_item) = self.list.first() {
            let is_same_kind = (first_item.mark == Mark::Bullet) == (line.mark == Mark::Bullet);
            return line.indent > first_item.indent || (line.indent == first_item.indent && is_same_kind);
        }
        let paragraph = self.paragraph();
        let lead_in = sentence::last(&paragraph);
        let is_binding = wording::is_normative(lead_in) || self.id().is_some_and(|id| !id::is_number(id));
        if lead_in.ends_with([':', ',']) {
            is_binding || wording::is_condition(lead_in) || !wording::is_normative(line.text)
        } else {
            is_binding && line.mark == Mark::Bullet && !wording::is_normative(line.text)
        }
    }

    fn wraps_onto(&self, line: &Line, around: Surroundings) -> bool {
        let last = self.last();
        let is_unfinished = last.whole.ends_with(',') || sentence::ends_mid_sentence(last.whole, line.whole);
        match line.mark {
            // "… within" followed by "2.5 V of the set point."
            Mark::Id(id) => {
                let is_figure = is_unfinished && id::is_number(id) && line.whole.starts_with(id);
                // "… described in" followed by "[RFC8446] MUST NOT send it."
                let is_subject = !sentence::is_finished(last.whole)
                    && !last.whole.ends_with([':', ';'])
                    && !around.lacks_stops
                    && !line.whole[..line.whole.len() - line.text.len()].contains([':', '\t'])
                    && (line.text.starts_with([',', '.', ')'])
                        || wording::opens_with_modal(line.text)
                        || (is_unfinished && line.whole.starts_with('[')));
                (is_figure || is_subject) && !self.is_sibling_id(id)
            }
            Mark::None if label::is_remark(line.text) => false,
            // Whether a blank line stood at a page break is not known, so only the words can tell.
            Mark::None if line.opens_page && sentence::is_finished(last.whole) => {
                line.indent > self.first().indent
                    || (self.id().is_some() && around.margin.is_some_and(|it| it.forces_break(last, line)))
            }
            Mark::None
                if line.opens_page
                    && is_label(last)
                    && self.lines.len() == 1
                    && line.text.starts_with(char::is_uppercase) =>
            {
                false
            }
            Mark::None => {
                is_unfinished
                    || self.is_open_for(line, around)
                    || around.margin.is_some_and(|margin| margin.forces_break(last, line))
                    || self.is_continued_by(line)
            }
            _ => false,
        }
    }

    /// Whether the block ends in a sentence that is plainly not complete without `line`.
    fn is_open_for(&self, line: &Line, around: Surroundings) -> bool {
        let recent = &self.lines[self.lines.len().saturating_sub(RECENT_LINES)..];
        let text = recent.iter().map(|line| line.text).collect::<Vec<_>>().join(" ");
        let open = sentence::last(&text);
        let is_begun = open.len() < text.len() && !sentence::is_finished(open);
        let is_rest = !line.text.starts_with(char::is_uppercase)
            || (wording::is_normative(open) && !sentence::surely_opens(line.text));
        let is_cut = !around.lacks_stops && !sentence::is_finished(open) && is_rest;
        !self.has_list() && (is_begun || is_cut || clauses::continues(&text, line.text))
    }

    /// Whether `id` is numbered like this block's own, and so opens the next one.
    fn is_sibling_id(&self, id: &str) -> bool {
        self.id()
            .is_some_and(|own| id::prefix(own) == id::prefix(id) && id::ancestors(own).eq(id::ancestors(id)))
    }

    /// Whether the words and the indentation say that `line` goes on from the last one.
    fn is_continued_by(&self, line: &Line) -> bool {
        let last = self.last();
        let is_indented = line.indent > self.list.first().unwrap_or(self.first()).indent;
        let starts_midway = !line.text.starts_with(char::is_uppercase);
        if sentence::is_finished(last.whole) {
            let is_own = self.id().is_some() && (self.is_wrapped() || sentence::is_continuation(line.text));
            is_indented || (is_own && !self.has_list())
        } else if wording::is_normative(line.text) && (self.has_list() || wording::is_normative(last.text)) {
            // Most likely one requirement a line, written without full stops.
            is_indented || (starts_midway && sentence::is_finished(line.text))
        } else {
            let is_begun = self.is_wrapped() || self.has_list() || wording::is_normative(last.text);
            let is_tail = sentence::is_finished(line.text) && !wording::is_normative(line.text);
            starts_midway || may_be_full(last) || (is_begun && (is_indented || is_tail))
        }
    }
}
