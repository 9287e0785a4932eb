//! Plain text to prose. Nothing marks its headings and paragraphs but the way its lines are laid out.

mod block;
mod line;
mod pages;

use crate::parsed::Parsed;
use crate::prose::{self, Passage};
use crate::text::{id, sentence, wording};
use crate::{Place, Rows};
use block::Block;
use line::{Line, Mark};
use pages::Kind;

/// A heading has at most this many words.
const LONGEST_HEADING: usize = 10;

/// A numbered line of at most this many words is a heading even with nothing under it.
const SHORT_HEADING: usize = 3;

/// A title leaves words of up to this many letters in lower case, such as "of" and "the".
const LONGEST_MINOR_WORD: usize = 3;

pub(crate) fn read(text: &str, rows: Rows) -> Parsed {
    let raw: Vec<_> = text.lines().collect();
    let (mut lines, mut margins, mut opens_page) = (Vec::new(), Vec::new(), false);
    for ((number, raw), kind) in (1..).zip(&raw).zip(pages::kinds(&raw)) {
        if kind == Kind::Body {
            let line = Line::new(number, raw.trim_start_matches('\x0c'));
            lines.push(Line {
                opens_page: std::mem::take(&mut opens_page) || raw.starts_with('\x0c'),
                ..line
            });
            continue;
        }
        opens_page = true;
        if !raw.trim().is_empty() {
            margins.push(prose::Block::Skipped {
                place: Place::Line(number),
                why: "page header or footer",
                text: (*raw).to_owned(),
            });
        }
    }
    let blocks = block::blocks(&lines);
    let is_list = is_one_per_line(&blocks);
    let convert = |(at, block): (usize, &Block)| {
        let first = block.first();
        let passage = Passage {
            label: block.id().map(str::to_owned),
            text: block.paragraph() + &block.list(),
            place: Place::Line(first.number),
            breaks: block.line_starts(),
        };
        if is_heading(block, blocks.get(at + 1)) {
            prose::Block::Heading(passage)
        } else if is_list {
            prose::Block::Item { passage, depth: 0 }
        } else {
            prose::Block::Paragraph(passage)
        }
    };
    prose::read(blocks.iter().enumerate().map(convert).chain(margins).collect(), rows)
}

/// Whether the file is a list of requirements, in which a line of two sentences is still one.
fn is_one_per_line(blocks: &[Block]) -> bool {
    let is_one_requirement = |block: &&Block| {
        let paragraph = block.paragraph();
        sentence::split(&paragraph).len() == 1 && wording::is_normative(&paragraph)
    };
    let lines = blocks.iter().filter(|block| block.id().is_none() && !is_label(block));
    !blocks.iter().any(Block::is_wrapped)
        && lines.clone().filter(is_one_requirement).count() * 2 > lines.count()
}

/// Whether a block is a few words on one line that make no sentence.
fn is_label(block: &Block) -> bool {
    let text = block.first().text;
    !block.is_wrapped()
        && !block.has_list()
        && text.split_whitespace().count() <= LONGEST_HEADING
        && !sentence::is_finished(text)
        && !wording::is_normative(text)
}

fn is_heading(block: &Block, next: Option<&Block>) -> bool {
    let text = block.first().text;
    match block.first().mark {
        Mark::Heading => !wording::is_normative(text) || text.split_whitespace().count() <= SHORT_HEADING,
        Mark::None => {
            is_label(block)
                && !prose::clauses::is_last_clause(text)
                && !text.contains(": ")
                && !text.starts_with(char::is_lowercase)
        }
        // "3.2 Braking" is a heading; "3.2 Mass under 2 kg" among similar lines is a requirement.
        Mark::Id(id) if id::is_number(id) && is_label(block) && !text.is_empty() => {
            let is_child = |next: &str| !id::is_number(next) || id::ancestors(next).any(|above| above == id);
            let is_title_case = !text
                .split_whitespace()
                .any(|word| word.len() > LONGEST_MINOR_WORD && word.starts_with(char::is_lowercase));
            block.is_underlined
                || text.split_whitespace().count() <= SHORT_HEADING
                || (is_title_case && !text.contains(char::is_numeric))
                || next.is_some_and(|next| next.id().is_none_or(is_child))
        }
        _ => false,
    }
}
