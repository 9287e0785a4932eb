//! A Word document to the blocks of its text, as it would print with every tracked change accepted.

mod body;
mod element;
mod numbering;
mod paragraph;
mod style;
mod table;
mod text;

use crate::prose::Block;
use crate::syntax::archive::Archive;
use crate::syntax::xml;
use crate::text::normalize;
use crate::{Place, Problem};
use body::Body;
use element::Element;
use numbering::Numbering;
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

/// Parses a part. Line numbers are dropped from errors, since the user cannot look inside the zip file.
fn parse(part: &str) -> Result<roxmltree::Document<'_>, Problem> {
    xml::parse(part, FORMAT).map_err(|problem| match problem {
        Problem::Damaged { format, detail, .. } => Problem::Damaged { format, place: None, detail },
        other => other,
    })
}

fn notes(part: Element, kind: &'static str) -> impl Iterator<Item = Block> {
    let texts = part.all(kind).map(Element::raw_text).filter(|text| !text.trim().is_empty());
    (1..).zip(texts).map(move |(number, text)| Block::Skipped {
        place: Place::Named(format!("{kind} {number}")),
        why: kind,
        text: normalize::text(&text).into_owned(),
    })
}

/// Finds the parts of a document in its zip file, where they have usual names but no fixed ones.
struct Package<'a> {
    archive: Archive<'a>,
    main: String,
}

impl<'a> Package<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, Problem> {
        let mut archive = Archive::open(bytes, FORMAT)?;
        let main = related(&mut archive, "", "officeDocument")?;
        Ok(Self { archive, main: main.unwrap_or_else(|| "word/document.xml".to_owned()) })
    }

    fn document(&mut self) -> Result<String, Problem> {
        part_text(&mut self.archive, &self.main)?
            .ok_or_else(|| Problem::damaged(FORMAT, format!("{} is missing", self.main)))
    }

    /// The `styles`, `numbering` or `footnotes`. A part that is absent reads as an empty one.
    fn part(&mut self, kind: &str) -> Result<String, Problem> {
        let path =
            related(&mut self.archive, &self.main, kind)?.unwrap_or_else(|| format!("word/{kind}.xml"));
        Ok(part_text(&mut self.archive, &path)?.unwrap_or_else(|| format!("<{kind}/>")))
    }
}

/// The path of the part of this kind that `source` refers to.
fn related(archive: &mut Archive, source: &str, kind: &str) -> Result<Option<String>, Problem> {
    let (folder, name) = source.split_at(source.rfind('/').map_or(0, |slash| slash + 1));
    let Some(relationships) = part_text(archive, &format!("{folder}_rels/{name}.rels"))? else {
        return Ok(None);
    };
    let relationships = parse(&relationships)?;
    let target = Element::root(&relationships)
        .children()
        .find(|relationship| {
            relationship.attribute("Type").and_then(|uri| uri.rsplit('/').next()) == Some(kind)
        })
        .and_then(|relationship| relationship.attribute("Target"));
    Ok(target.map(|target| match target.strip_prefix('/') {
        Some(absolute) => absolute.to_owned(),
        None => format!("{folder}{}", target.trim_start_matches("./")),
    }))
}

fn part_text(archive: &mut Archive, path: &str) -> Result<Option<String>, Problem> {
    // Part names ignore case, and some zip programs write backslashes.
    let name = archive.names().into_iter().find(|name| name.replace('\\', "/").eq_ignore_ascii_case(path));
    let bytes = archive.member(name.as_deref().unwrap_or(path))?;
    Ok(bytes.map(|bytes| xml::decode(&bytes).into_owned()))
}
