//! A document's blocks to requirements: whatever has an id of its own, and every normative sentence, each
//! with the list that it introduces.

mod block;
mod caption;
mod grid;
mod ids;
mod list;
mod piece;
mod reader;
pub(crate) mod rows;

pub(crate) use block::{Block, Passage};

use crate::draft::Draft;
use ids::Ids;
use reader::Reader;

pub(crate) fn read(blocks: Vec<Block>) -> Draft {
    let ids = Ids::among(blocks.iter().flat_map(Block::texts));
    Reader::read(&piece::pieces(blocks, &ids), &ids)
}
