//! Plain text to requirements: whatever has an id of its own, and every normative sentence.

mod block;
mod line;
mod margin;

use crate::draft::{Draft, Entry};
use crate::{Place, id, sentence, wording};
use block::Block;
use line::Mark;

/// A heading has at most this many words.
const LONGEST_HEADING: usize = 10;

/// A numbered line of at most this many words is a heading even with nothing under it.
const SHORT_HEADING: usize = 3;

pub(crate) fn read(text: &str) -> Draft {
    let blocks = block::blocks(text);
    let mut reader = Reader {
        draft: Draft::default(),
        section: None,
        keeps_lines_whole: is_one_per_line(&blocks),
        numbering_restarts: blocks.iter().filter(|block| block.id() == Some("1")).count() > 1,
    };
    let mut blocks = blocks.iter().peekable();
    while let Some(block) = blocks.next() {
        let Some(id) = block.id().filter(|_| !is_heading(block, blocks.peek().copied())) else {
            reader.unlabelled(block, blocks.peek().copied());
            continue;
        };
        // The id may stand alone or with a title, above the text.
        let is_title =
            !id::is_number(id) && is_label(block) && block.first().text.starts_with(char::is_uppercase);
        let is_caption = is_title || block.paragraph().is_empty();
        let body = blocks.next_if(|next| is_caption && next.first().mark == Mark::None && !is_label(next));
        reader.labelled(id, block, body);
    }
    reader.draft
}

struct Reader {
    draft: Draft,
    section: Option<String>,
    keeps_lines_whole: bool,
    /// Lists that each count from 1 give no ids.
    numbering_restarts: bool,
}

impl Reader {
    fn labelled(&mut self, id: &str, block: &Block, body: Option<&Block>) {
        let place = Place::Line(block.first().number);
        let title = body.map(|_| block.paragraph()).filter(|title| !title.is_empty());
        let body = body.unwrap_or(block);
        let text = body.paragraph() + &body.list();
        if text.is_empty() {
            return self.draft.skip(place, "id without text", id);
        }
        let is_counter = self.numbering_restarts && id.parse::<u32>().is_ok();
        self.keep(place, (!is_counter).then_some(id), title, &text);
    }

    fn unlabelled(&mut self, block: &Block, next: Option<&Block>) {
        let first = block.first();
        let place = Place::Line(first.number);
        let paragraph = block.paragraph();
        if is_heading(block, next) {
            let heading = if first.mark == Mark::Heading { first.text } else { first.whole };
            self.section = Some(heading.trim_end_matches(':').to_owned());
            self.draft.skip(place, "heading", heading);
        } else if block::is_remark(&paragraph) {
            self.draft.skip(place, "remark", &paragraph);
        } else if self.keeps_lines_whole {
            self.keep_if_normative(place, &(paragraph + &block.list()));
        } else {
            let starts = block.line_starts();
            for range in sentence::split(&paragraph) {
                let line = starts[..starts.partition_point(|&(start, _)| start <= range.start)].last();
                let list = if range.end == paragraph.len() { block.list() } else { String::new() };
                self.keep_if_normative(
                    line.map_or(&place, |(_, place)| place).clone(),
                    &(paragraph[range].to_owned() + &list),
                );
            }
        }
    }

    fn keep_if_normative(&mut self, place: Place, text: &str) {
        if wording::is_normative(text) {
            self.keep(place, None, None, text);
        } else {
            self.draft.skip(place, "no id, and no word such as \"shall\"", text);
        }
    }

    fn keep(&mut self, place: Place, id: Option<&str>, title: Option<String>, text: &str) {
        self.draft.entries.push(Entry {
            id: id.map(str::to_owned),
            title,
            section: self.section.clone(),
            ..Entry::new(place, text)
        });
    }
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
        Mark::None => is_label(block) && !text.contains(": ") && !text.starts_with(char::is_lowercase),
        // "3.2 Braking" is a heading; "3.2 Mass under 2 kg" among its like is a requirement.
        Mark::Id(id) if id::is_number(id) && is_label(block) && !text.is_empty() => {
            let is_child = |next: &str| !id::is_number(next) || id::ancestors(next).any(|above| above == id);
            block.is_underlined
                || text.split_whitespace().count() <= SHORT_HEADING
                || !text.split_whitespace().any(|word| word.len() > 3 && word.starts_with(char::is_lowercase))
                    && !text.contains(char::is_numeric)
                || next.is_some_and(|next| next.id().is_none_or(is_child))
        }
        _ => false,
    }
}
