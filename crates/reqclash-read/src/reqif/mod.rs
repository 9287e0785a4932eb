//! ReqIF, in which DOORS, Polarion and their kind exchange requirements.
//!
//! The standard fixes the XML but not its meaning: any attribute may hold the text or the id, and
//! a heading is an object like any other. So the objects are first loaded as they are, and judged
//! once all of them are known.

mod attribute;
mod bundle;
mod document;
mod export;
mod layout;
mod outline;
mod repair;
pub(crate) mod xhtml;

use crate::draft::Draft;
use crate::{Options, Problem};
use layout::Layout;

const FORMAT: &str = "ReqIF";

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Draft, Problem> {
    let export = bundle::load(bytes)?;
    if export.objects.is_empty() {
        let why = "the file holds no ReqIF objects; check that the export included them".to_owned();
        return Err(Problem::NoSpecification { why });
    }
    let draft = outline::read(&export, &Layout::find(&export, options)?);
    if draft.entries.is_empty() {
        let why = format!(
            "every object is a heading, deleted or without text ({} skipped); if an attribute holds the \
             text, name it with --text-column. The attributes are {}",
            draft.skipped.len(),
            export.attribute_list().join(", ")
        );
        return Err(Problem::NoSpecification { why });
    }
    Ok(draft)
}
