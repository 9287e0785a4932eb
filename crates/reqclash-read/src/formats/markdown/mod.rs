//! Markdown to requirements: the items of OpenFastTrace where it has any, and otherwise its prose.

mod events;
mod html;
mod openfasttrace;
mod outline;

use crate::Problem;
use crate::parsed::Parsed;
use crate::prose::{self, Block, wrapping};
use outline::{Part, Role};

pub(crate) fn read(text: &str) -> Result<Parsed, Problem> {
    let parts = events::parts(text)?;
    Ok(if openfasttrace::has_items(&parts) {
        openfasttrace::read(parts)
    } else {
        prose::read(parts.into_iter().flat_map(blocks).collect())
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
