//! A Word document to the blocks of its text, as it would print with every tracked change accepted.

mod body;
mod element;
mod equation;
mod field;
mod numbering;
mod numeral;
mod package;
mod paragraph;
mod position;
mod style;
mod symbol;
mod table;
mod text;

use crate::prose::Block;
use crate::{Place, Problem, normalize, xml};
use body::Body;
use element::Element;
use numbering::Numbering;
use package::Package;
use style::Styles;

const FORMAT: &str = "Word";

pub(crate) fn blocks(bytes: &[u8]) -> Result<Vec<Block>, Problem> {
    let mut package = Package::open(bytes)?;
    let (document, styles, numbering) =
        (package.document()?, package.part("styles")?, package.part("numbering")?);
    let (document, styles, numbering) = (parse(&document)?, parse(&styles)?, parse(&numbering)?);

    let mut body = Body::new(Styles::new(Element::root(&styles)), Numbering::new(Element::root(&numbering)));
    body.read(Element::root(&document));
    let mut blocks = body.finish();
    for kind in ["footnote", "endnote"] {
        blocks.extend(notes(Element::root(&parse(&package.part(&format!("{kind}s"))?)?), kind));
    }
    Ok(blocks)
}

/// A line inside the zip file is no place that the user could look at.
fn parse(part: &str) -> Result<roxmltree::Document<'_>, Problem> {
    xml::parse(part, FORMAT).map_err(|problem| match problem {
        Problem::Damaged { format, detail, .. } => Problem::Damaged { format, place: None, detail },
        other => other,
    })
}

fn notes(part: Element, kind: &'static str) -> impl Iterator<Item = Block> {
    let texts = part.all(kind).map(Element::raw_text).filter(|text| !text.trim().is_empty());
    (1..).zip(texts).map(move |(number, text)| Block::Aside {
        place: Place::Named(format!("{kind} {number}")),
        why: kind,
        text: normalize::text(&text).into_owned(),
    })
}
