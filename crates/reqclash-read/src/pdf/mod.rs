//! PDF to the blocks of a document.
//!
//! A PDF knows nothing of paragraphs: it says where to put each glyph. [`drawing`] follows those
//! instructions to find the words and rules of a page, and [`layout`] works out from their positions
//! what a reader would see.

mod drawing;
mod file;
mod layout;

use crate::draft::Draft;
use crate::{Place, Problem, prose};

const FORMAT: &str = "PDF";

pub(crate) fn read(bytes: &[u8]) -> Result<Draft, Problem> {
    let file = file::open(bytes)?;
    let pages = drawing::pages(&file, &file::pages(&file)?)?;
    let first_fault = pages.iter().find_map(|page| Some((Place::Page(page.number), page.fault?)));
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
        Some((place, fault)) => {
            Err(Problem::Damaged { format: FORMAT, place: Some(place), detail: fault.to_string() })
        }
        None if is_scan || (is_blank && pictures > 0) => Err(Problem::Scan),
        None if is_blank => Err(Problem::NoSpecification {
            why: "the pages are blank, or their letters are drawn as shapes; run OCR on the file".into(),
        }),
        None => Ok(draft),
    }
}
