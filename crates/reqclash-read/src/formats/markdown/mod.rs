//! Markdown to requirements: the items of OpenFastTrace where it has any, and otherwise its needs and its prose.

mod events;
mod html;
mod myst;
mod openfasttrace;
mod outline;

use super::needs;
use crate::parsed::Parsed;
use crate::prose::{self, Block, wrapping};
use crate::{Problem, Rows};
use outline::{Part, Role};

pub(crate) fn read(text: &str, rows: Rows) -> Result<Parsed, Problem> {
    let parts = events::parts(text)?;
    if openfasttrace::has_items(&parts) {
        return Ok(openfasttrace::read(parts));
    }
    needs::directives::read(text, rows, |rest| {
        let (rest, left_out) = myst::without_directives(rest);
        Ok((events::parts(&rest)?.into_iter().flat_map(blocks).collect(), left_out))
    })
}

fn blocks(part: Part) -> Vec<Block> {
    let (role, lines) = match part {
        Part::Text(role, lines) => (role, lines),
        Part::Table(rows) => return vec![Block::Table(rows)],
        Part::Skipped { place, why, text } => return vec![Block::Skipped { place, why, text }],
    };
    let mut passages = wrapping::passages(&lines).into_iter();
    let first = passages.next().map(|passage| match role {
        Role::Heading => Block::Heading(passage),
        Role::Paragraph => Block::Paragraph(passage),
        Role::Item { marker, depth } => {
            Block::Item { passage: prose::Passage { label: Some(marker), ..passage }, depth }
        }
    });
    first.into_iter().chain(passages.map(Block::Paragraph)).collect()
}
