//! PDF to the blocks of a document.
//!
//! A PDF knows nothing of paragraphs: it says where to put each glyph. [`drawing`] follows those
//! instructions to find the words and rules of a page, and [`layout`] works out from their positions
//! what a reader would see.

mod drawing;
mod file;
mod layout;

use crate::parsed::Draft;
use crate::{Place, Problem, prose};
use drawing::Fault;

const FORMAT: &str = "PDF";

pub(crate) fn read(bytes: &[u8]) -> Result<Draft, Problem> {
    let file = file::open(bytes)?;
    let pages = drawing::pages(&file, &file::pages(&file)?)?;
    let mut faults = pages.iter().filter_map(|page| Some((page.number, page.fault?)));
    let first_fault = faults.clone().next();
    if let Some((page, fault)) = faults.find(|&(_, fault)| fault == Fault::Corrupt) {
        return Err(damaged(page, fault));
    }
    let pictures = pages.iter().filter(|page| page.is_picture()).count();
    let is_scan = pictures * 2 > pages.len();
    let is_blank = pages.iter().all(|page| page.words.is_empty());

    let mut draft = prose::read(layout::blocks(pages));
    draft.skipped.sort_by_key(|skipped| match skipped.place {
        Place::Page(number) => Some(number),
        _ => None,
    });
    match first_fault {
        _ if !draft.entries.is_empty() => Ok(draft),
        Some((page, fault)) => Err(damaged(page, fault)),
        None if is_scan || (is_blank && pictures > 0) => Err(Problem::Scan),
        None if is_blank => Err(Problem::NoSpecification {
            why: "the pages are blank, or their letters are drawn as shapes; run OCR on the file".into(),
        }),
        None => Ok(draft),
    }
}

fn damaged(page: u32, fault: Fault) -> Problem {
    Problem::Damaged { format: FORMAT, place: Some(Place::Page(page)), detail: fault.to_string() }
}
