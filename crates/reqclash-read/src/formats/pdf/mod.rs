//! PDF to the blocks of a document.
//!
//! A PDF has no paragraphs: it only says where to put each glyph. [`drawing`] follows those
//! instructions to find the words and rules of a page, and [`layout`] works out from their positions
//! what a reader would see.

mod drawing;
mod file;
mod layout;

use crate::parsed::Parsed;
use crate::{Place, Problem, Rows, prose};
use drawing::PageFault;

const FORMAT: &str = "PDF";

pub(crate) fn read(bytes: &[u8], rows: Rows) -> Result<Parsed, Problem> {
    let file = file::open(bytes)?;
    let pages = drawing::pages(&file, &file::pages(&file)?)?;
    let first_fault = pages.iter().find_map(|page| Some((page.number, page.fault?)));
    let pictures = pages.iter().filter(|page| page.is_picture()).count();
    let is_scan = pictures * 2 > pages.len();
    let is_blank = pages.iter().all(|page| page.words.is_empty());

    let mut parsed = prose::read(layout::blocks(pages), rows);
    parsed.skipped.sort_by_key(|skipped| match skipped.place {
        Place::Page(number) => Some(number),
        _ => None,
    });
    match first_fault {
        _ if !parsed.entries.is_empty() => Ok(parsed),
        Some((page, fault)) => Err(damaged(page, fault)),
        None if is_scan || (is_blank && pictures > 0) => Err(Problem::Scan),
        None if is_blank => Err(Problem::NoSpecification {
            why: "the pages are blank, or their letters are drawn as shapes; run OCR on the file".into(),
        }),
        None => Ok(parsed),
    }
}

fn damaged(page: u32, fault: PageFault) -> Problem {
    Problem::Damaged { format: FORMAT, place: Some(Place::Page(page)), detail: fault.to_string() }
}
