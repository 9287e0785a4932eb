//! Gives each passage its id, and each lead-in its list.

use std::collections::VecDeque;

use super::ids::Ids;
use super::tags::{Part, Tags};
use super::{Block, Passage, tables};
use crate::text::{id, label, sentence, wording};

pub(super) enum Piece {
    Text(Text),
    /// Not a paragraph or an item.
    Other(Block),
}

/// A paragraph or an item. Its label is what the document shows, and no longer part of the text.
pub(super) struct Text {
    pub(super) passage: Passage,
    pub(super) id: Option<String>,
    /// 0 for a paragraph, 1 for an item of the outermost list.
    pub(super) depth: usize,
    /// Whether the items that follow it refine it.
    pub(super) has_children: bool,
    /// The id of the sentence that it is a phrase of.
    pub(super) parent: Option<String>,
}

pub(super) fn pieces(blocks: Vec<Block>, ids: &Ids, tags: &Tags) -> Vec<Piece> {
    let texts = |passage: Passage, depth: usize| {
        let is_typed_item = passage.label.is_none() && label::after_bullet(&passage.text).is_some();
        let text = move |Part { passage, parent }| {
            Piece::Text(Text { parent, ..Text::new(passage, depth.max(is_typed_item.into()), ids) })
        };
        tags.divide(passage).into_iter().map(text).collect()
    };
    let pieces = |block| match block {
        Block::Paragraph(passage) => texts(passage, 0),
        Block::Item { passage, depth } => texts(passage, depth + 1),
        other => vec![Piece::Other(other)],
    };
    let mut rest: VecDeque<_> = blocks.into_iter().flat_map(pieces).collect();
    let mut pieces = Vec::new();
    while let Some(mut piece) = rest.pop_front() {
        if let Piece::Text(lead_in) = &mut piece {
            lead_in.take_list(&mut rest);
            lead_in.take_rest_after_list(&mut rest);
            lead_in.pass_on_condition(&mut rest);
            lead_in.share_named_items(&rest);
            lead_in.take_table(&mut rest);
        }
        pieces.push(piece);
    }
    pieces
}

impl Piece {
    pub(super) fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) => Some(text),
            Self::Other(_) => None,
        }
    }
}

impl Text {
    pub(super) fn new(mut passage: Passage, mut depth: usize, ids: &Ids) -> Self {
        if let Some(rest) = label::after_bullet(&passage.text).filter(|_| passage.label.is_none()) {
            let marker = passage.keep_last(rest.len());
            passage.label = Some(marker.trim().to_owned());
            depth = depth.max(1);
        }
        let shown = passage.label.as_deref().map(|label| label.trim_matches(|c: char| !c.is_alphanumeric()));
        let mut id = shown.filter(|it| id::is_id(it) || label::is_name_of_requirement(it)).map(str::to_owned);
        if id.as_deref().is_none_or(id::is_section_number) {
            let is_better = |(typed, _): &(&str, &str)| id.is_none() || !id::is_section_number(typed);
            if let Some((typed, rest)) = ids.leading(&passage.text).filter(is_better) {
                id = Some(typed.to_owned());
                let marker = passage.keep_last(rest.len());
                passage.label = Some(marker.trim().to_owned());
            } else if let Some((typed, rest)) = ids.trailing(&passage.text) {
                id = Some(typed.to_owned());
                passage.text.truncate(rest.len());
            }
        }
        let text = Self { passage, id, depth, has_children: false, parent: None };
        Self { depth: depth.max(text.counter().is_some().into()), ..text }
    }

    /// Its number in a list that counts 1, 2, 3.
    pub(super) fn counter(&self) -> Option<u32> {
        self.id.as_deref()?.parse().ok()
    }

    /// Whether its id names a requirement, and does not just number a paragraph.
    pub(super) fn is_named(&self) -> bool {
        self.id.as_deref().is_some_and(|id| !id::is_section_number(id))
    }

    fn take_list(&mut self, rest: &mut VecDeque<Piece>) {
        let has_list = self.passage.text.contains('\n');
        let is_item = |text: &&Text| {
            // Typed lists have no depth, so "a)" is taken to be under "2." because its marker differs.
            let is_deeper = text.depth > self.depth
                || (text.depth == self.depth
                    && self.counter().is_some()
                    && text.passage.label.is_some()
                    && text.id.is_none());
            is_deeper
                && (text.id.is_none() || text.counter().is_some())
                && !label::is_remark(&text.passage.text)
        };
        let items: Vec<_> = rest.iter().map_while(|piece| piece.text().filter(is_item)).collect();
        let Some(depth) = items.first().map(|first| first.depth).filter(|_| !has_list) else { return };
        if sentence::is_finished(&self.passage.text)
            && items.iter().any(|item| wording::is_normative(&item.passage.text))
        {
            return;
        }
        let outermost =
            items.iter().filter(|item| item.depth <= depth).map(|item| item.passage.text.as_str());
        match relation(&self.passage.text, outermost) {
            ListRelation::Joined | ListRelation::Descriptive => {
                let lines = items.iter().map(|item| line(item.passage.label.as_deref(), &item.passage.text));
                self.passage.text.extend(lines);
                rest.drain(..items.len());
            }
            ListRelation::Children => self.has_children = true,
            ListRelation::Unrelated => {}
        }
    }

    /// A sentence may go on below its list, as in "When: …, the lid shall lock."
    fn take_rest_after_list(&mut self, rest: &mut VecDeque<Piece>) {
        let is_rest =
            |next: &&Text| next.passage.label.is_none() && next.passage.text.starts_with(char::is_lowercase);
        let is_open = self.passage.text.contains('\n') && !sentence::is_finished(&self.passage.text);
        if let Some(next) = rest.front().and_then(Piece::text).filter(is_rest).filter(|_| is_open) {
            self.passage.text.extend(["\n", &next.passage.text]);
            rest.pop_front();
        }
    }

    /// Puts a condition such as "In night mode:" before each requirement in the list or the table below it.
    fn pass_on_condition(&self, rest: &mut VecDeque<Piece>) {
        let Some(condition) = condition(&self.passage.text) else { return };
        let conditional = |text: &mut String| {
            if wording::is_requirement(text) && label::leading_id(text).is_none() {
                *text = format!("{condition}, {}", sentence::continued(text));
            }
        };
        for (at, piece) in rest.iter_mut().enumerate() {
            match piece {
                Piece::Text(item) if item.depth > self.depth => conditional(&mut item.passage.text),
                Piece::Other(Block::Table(rows)) if at == 0 => {
                    rows.iter_mut().flat_map(|row| &mut row.cells).for_each(conditional);
                    return;
                }
                _ => return,
            }
        }
    }

    /// Items that complete the sentence but have ids of their own become its children, and are part of it too.
    fn share_named_items(&mut self, rest: &VecDeque<Piece>) {
        let is_phrase = |item: &&Text| {
            item.depth > self.depth && item.is_named() && !wording::is_normative(&item.passage.text)
        };
        if self.passage.text.ends_with(':') && wording::is_normative(&self.passage.text) {
            let items: Vec<_> = rest.iter().map_while(|piece| piece.text().filter(is_phrase)).collect();
            self.has_children |= !items.is_empty();
            self.passage.text.extend(items.iter().map(|item| line(None, &item.passage.text)));
        }
    }

    /// Adds the rows of the table that a requirement introduces. The table's caption may come between them.
    fn take_table(&mut self, rest: &mut VecDeque<Piece>) {
        let is_caption = |text: &Text| {
            text.id.is_none()
                && wording::opens_with(&text.passage.text, &["table"])
                && !wording::is_normative(&text.passage.text)
        };
        let at = usize::from(rest.front().and_then(Piece::text).is_some_and(is_caption));
        let Some(Piece::Other(Block::Table(rows))) = rest.get(at) else { return };
        let lead_in = sentence::last(&self.passage.text);
        let points_down = lead_in.ends_with(':')
            || wording::words(lead_in)
                .any(|word| wording::is_one_of(word, &["table", "following", "follows"]));
        if let Some(list) = tables::as_list(rows)
            .filter(|_| points_down && (wording::is_normative(lead_in) || self.is_named()))
        {
            self.passage.text += &list;
            rest.remove(at);
        }
    }
}

/// The condition in "When the lid opens:" or in "The following apply only while the kiln is hot:".
fn condition(paragraph: &str) -> Option<String> {
    let lead_in = sentence::last(paragraph).strip_suffix(':').filter(|_| !paragraph.contains('\n'))?;
    let applying =
        ["apply only ", "applies only ", "apply ", "applies "].iter().find_map(|it| lead_in.split_once(it));
    let (before, after) = applying.unwrap_or((lead_in, ""));
    let words = if wording::is_condition(after) { after } else { before.split(", the following").next()? };
    let mut characters = words.chars();
    let is_condition =
        wording::is_condition(words) && !wording::is_normative(words) && words.split(' ').count() > 2;
    is_condition
        .then(|| characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect())
}

/// Whether a list completes the sentence before it, or its items are independent of that sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListRelation {
    /// The lead-in and its list are one statement.
    Joined,
    /// They belong together too, but neither is normative.
    Descriptive,
    /// Each item is a requirement, which refines the lead-in.
    Children,
    Unrelated,
}

/// `items` are those of the outermost level. There is at least one.
pub(super) fn relation<'t>(
    paragraph: &str,
    mut items: impl Iterator<Item = &'t str> + Clone,
) -> ListRelation {
    let lead_in = sentence::last(paragraph);
    let is_open = !sentence::is_finished(lead_in);
    let is_binding = wording::is_normative(lead_in);
    let is_sentence = |item: &str| wording::is_normative(item) && !item.starts_with(char::is_lowercase);
    if is_open && !is_binding && wording::is_condition(lead_in) && lead_in.ends_with([':', ',']) {
        ListRelation::Joined
    } else if !is_binding && lead_in.ends_with(':') && !items.clone().any(wording::is_normative) {
        ListRelation::Descriptive
    } else if !is_binding {
        ListRelation::Unrelated
    } else if is_open {
        if items.all(is_sentence) { ListRelation::Children } else { ListRelation::Joined }
    } else if items.any(wording::is_normative) {
        ListRelation::Unrelated
    } else {
        ListRelation::Joined
    }
}

/// An item as it stands in the text of a requirement.
pub(super) fn line(marker: Option<&str>, text: &str) -> String {
    format!("\n{} {text}", marker.filter(|it| it.contains(char::is_alphanumeric)).unwrap_or("-"))
}
