//! A document's blocks to requirements: every normative sentence, with the list that it introduces.

mod block;

pub(crate) use block::{Block, Passage};

use crate::draft::{Draft, Entry};
use crate::{sentence, wording};

pub(crate) fn read(blocks: Vec<Block>) -> Draft {
    let mut draft = Draft { numbers_repeats: true, ..Draft::default() };
    let mut section = None;
    for block in blocks {
        match block {
            Block::Heading(heading) => {
                draft.skip(heading.place, "heading", &heading.text);
                section = Some(heading.text);
            }
            Block::Paragraph(passage) | Block::Item { passage, .. } => {
                for range in sentence::split(&passage.text) {
                    let (place, text) = (passage.place_at(range.start), &passage.text[range]);
                    if wording::is_normative(text) {
                        let id = passage.label.clone();
                        draft.entries.push(Entry { id, section: section.clone(), ..Entry::new(place, text) });
                    } else {
                        draft.skip(place, "no word such as \"shall\"", text);
                    }
                }
            }
            Block::Table(rows) => {
                rows.into_iter().for_each(|row| draft.skip(row.place.clone(), "table", &row.summary()))
            }
            Block::Aside { place, why, text } => draft.skip(place, why, &text),
        }
    }
    draft
}
