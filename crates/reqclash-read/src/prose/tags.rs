//! Ids in brackets that stand after their sentence or inside it: `The lid shall lock. [K4]`, `shall [K4] lock`.
//!
//! Citations look the same, so a prefix counts only if the document mostly uses it in these two ways.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;

use super::{Block, Passage};
use crate::text::{id, label, sentence, wording};

/// It takes this many to show that a document gives its ids like this.
const FEWEST_TAGS: usize = 2;

struct Tag<'t> {
    id: &'t str,
    /// With its brackets, and the space before it.
    range: Range<usize>,
    position: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Opening,
    AfterModal,
    Closing,
    AfterReferringWord,
    Inside,
}

/// A part of a paragraph that has an id of its own, or is what the ids leave over.
pub(super) struct Part {
    pub(super) passage: Passage,
    /// The id of the whole sentence, if this is one of several phrases in it that have an id.
    pub(super) parent: Option<String>,
}

/// The prefixes of the ids that a document gives in this way.
#[derive(Default)]
pub(super) struct Tags {
    prefixes: HashSet<String>,
    /// Whether most stand after their sentence, and not after its modal verb.
    are_closing: bool,
}

impl Tags {
    pub(super) fn among<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut by_prefix = HashMap::<_, Vec<_>>::new();
        for text in texts {
            let is_normative = wording::is_normative(text);
            tags(text)
                .for_each(|tag| by_prefix.entry(id::prefix(tag.id)).or_default().push((tag, is_normative)));
        }
        let are_ids = |uses: &[(Tag, bool)]| {
            let is_own = |(tag, is_normative): &&(Tag, bool)| {
                *is_normative && matches!(tag.position, Position::AfterModal | Position::Closing)
            };
            let own = uses.iter().filter(is_own).unique_by(|(tag, _)| tag.id).count();
            // An id is given once, and a citation may be repeated.
            let repeats = uses.len() - uses.iter().unique_by(|(tag, _)| tag.id).count();
            let others = uses
                .iter()
                .filter(|(tag, _)| matches!(tag.position, Position::Opening | Position::AfterReferringWord));
            own >= FEWEST_TAGS && own > repeats.max(others.count())
        };
        by_prefix.retain(|_, uses| are_ids(uses));
        let count =
            |position| by_prefix.values().flatten().filter(|(tag, _)| tag.position == position).count();
        let are_closing = count(Position::Closing) > count(Position::AfterModal);
        Self { prefixes: by_prefix.into_keys().map(str::to_owned).collect(), are_closing }
    }

    /// Gives an id that was wrapped onto the start of a paragraph back to the one that it closes.
    pub(super) fn rejoin(&self, blocks: Vec<Block>) -> Vec<Block> {
        if !self.are_closing {
            return blocks;
        }
        let mut joined = Vec::<Block>::new();
        for mut block in blocks {
            let above = joined
                .last_mut()
                .and_then(Block::running_text)
                .filter(|it| self.own(&it.text).last().is_none_or(|tag| tag.range.end < it.text.len()));
            if let (Some(above), Block::Paragraph(passage)) = (above, &mut block) {
                let labelled = passage.label.take_if(|label| self.prefixes.contains(id::prefix(label)));
                passage.text.insert_str(0, &labelled.map(|id| format!("[{id}] ")).unwrap_or_default());
                let length = self
                    .own(&passage.text)
                    .first()
                    .filter(|tag| tag.position == Position::Opening)
                    .map(|tag| tag.range.end);
                if let Some(length) = length {
                    above
                        .text
                        .extend([" ", passage.keep_last(passage.text[length..].trim_start().len()).trim()]);
                    if passage.text.is_empty() {
                        continue;
                    }
                }
            }
            joined.push(block);
        }
        joined
    }

    /// Divides a paragraph at its ids, which become the labels of the parts. Without any, it is one part.
    pub(super) fn divide(&self, passage: Passage) -> Vec<Part> {
        let tags = self.own(&passage.text);
        let has_other_id =
            passage.label.iter().map(String::as_str).chain(label::leading_id(&passage.text).map(|it| it.0));
        let has_other_id = has_other_id
            .map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()))
            .any(|it| id::is_id(it) && !id::is_section_number(it));
        if tags.is_empty() || has_other_id {
            return vec![Part { passage, parent: None }];
        }
        // The text without its tags, and where each stood in it.
        let (mut text, mut copied, mut offsets) = (String::new(), 0, Vec::new());
        for tag in &tags {
            text += &passage.text[copied..tag.range.start];
            offsets.push(text.len());
            copied = tag.range.end;
        }
        text += &passage.text[copied..];
        let part = |range: Range<usize>, tag: Option<&Tag>, parent: Option<&Tag>| {
            let removed: usize = tags
                .iter()
                .zip(&offsets)
                .filter(|(_, at)| **at <= range.start)
                .map(|(tag, _)| tag.range.len())
                .sum();
            let words = text[range.clone()].trim_start_matches([' ', ',', ';', '\n']);
            let passage = Passage {
                label: tag.map(|it| it.id.to_owned()),
                ..Passage::new(passage.place_at(range.start + removed), words.trim_end())
            };
            Part { passage, parent: parent.map(|it| it.id.to_owned()) }
        };

        let (mut parts, mut start, mut rest) =
            (Vec::new(), 0, tags.iter().zip(offsets.iter().copied()).peekable());
        for sentence in sentence::split(&text) {
            let own = rest.peeking_take_while(|&(_, at)| at <= sentence.end).collect_vec();
            let Some(&(last, _)) = own.last() else { continue };
            // An id at the end covers all that has none before it, and one after "shall" only its own sentence.
            let is_closed = last.position != Position::AfterModal;
            if !is_closed && start < sentence.start {
                parts.push(part(start..sentence.start, None, None));
                start = sentence.start;
            }
            let whole = if is_closed { last } else { own[0].0 };
            for (index, &(tag, at)) in own.iter().enumerate().filter(|(_, (tag, _))| tag.range != whole.range)
            {
                let phrase = match tag.position {
                    Position::AfterModal => {
                        clause_start(&text[..at], own[..index].last().map_or(sentence.start, |it| it.1))
                            ..own.get(index + 1).map_or(sentence.end, |next| next.1)
                    }
                    _ => {
                        own[..index]
                            .iter()
                            .map(|before| before.1)
                            .rfind(|&before| before < at)
                            .unwrap_or(sentence.start)..at
                    }
                };
                parts.push(part(phrase, Some(tag), Some(whole)));
            }
            parts.push(part(start..sentence.end, Some(whole), None));
            start = sentence.end;
        }
        parts.extend((start < text.len()).then(|| part(start..text.len(), None, None)));
        parts
    }

    fn own<'t>(&self, text: &'t str) -> Vec<Tag<'t>> {
        let is_own = |tag: &Tag| {
            self.prefixes.contains(id::prefix(tag.id)) && tag.position != Position::AfterReferringWord
        };
        if self.prefixes.is_empty() { Vec::new() } else { tags(text).filter(is_own).collect() }
    }
}

/// Where the last clause of `text` starts, at `from` or later.
fn clause_start(text: &str, from: usize) -> usize {
    let ends = [" and ", " but ", " or ", ", ", "; "]
        .into_iter()
        .filter_map(|it| Some(from + text[from..].rfind(it)? + it.len()));
    ends.max().unwrap_or(from)
}

/// Round brackets count only after a modal verb or beside a full stop, since they often hold a name such as "RS-232".
fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    text.match_indices(['[', '(']).filter_map(|(open, bracket)| {
        let length =
            text[open..].bytes().take(id::LONGEST_ID).position(|byte| matches!(byte, b']' | b')'))?;
        let (before, id, after) =
            (text[..open].trim_end(), text[open + 1..open + length].trim(), &text[open + length + 1..]);
        let last_word = before.split_whitespace().next_back().unwrap_or_default();
        let position = match last_word {
            _ if !label::is_name_of_requirement(id) => return None,
            "" => Position::Opening,
            word if wording::opens_with_modal(word) || word.eq_ignore_ascii_case("not") => {
                Position::AfterModal
            }
            _ if sentence::is_finished(before) => Position::Closing,
            _ if bracket == "(" && !after.starts_with('.') => return None,
            _ if after.is_empty() && before.ends_with(':') => Position::Closing,
            _ if label::refers(before) => Position::AfterReferringWord,
            _ if after.is_empty() || after.starts_with(['.', '\n']) => Position::Closing,
            _ => Position::Inside,
        };
        Some(Tag { id, range: before.len()..open + length + 1, position })
    })
}
