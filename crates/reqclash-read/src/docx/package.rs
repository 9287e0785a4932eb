//! Finds the parts of a document in its zip file, where they have usual names but no fixed ones.

use super::element::Element;
use super::{FORMAT, parse};
use crate::archive::Archive;
use crate::{Problem, xml};

pub(super) struct Package<'a> {
    archive: Archive<'a>,
    main: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Problem> {
        let mut archive = Archive::open(bytes, FORMAT)?;
        let main = related(&mut archive, "", "officeDocument")?;
        Ok(Self { archive, main: main.unwrap_or_else(|| "word/document.xml".to_owned()) })
    }

    pub(super) fn document(&mut self) -> Result<String, Problem> {
        text(&mut self.archive, &self.main)?
            .ok_or_else(|| Problem::damaged(FORMAT, format!("{} is missing", self.main)))
    }

    /// The `styles`, `numbering` or `footnotes`. A part that is absent reads as an empty one.
    pub(super) fn part(&mut self, kind: &str) -> Result<String, Problem> {
        let path =
            related(&mut self.archive, &self.main, kind)?.unwrap_or_else(|| format!("word/{kind}.xml"));
        Ok(text(&mut self.archive, &path)?.unwrap_or_else(|| format!("<{kind}/>")))
    }
}

/// The path of the part of this kind that `source` refers to.
fn related(archive: &mut Archive, source: &str, kind: &str) -> Result<Option<String>, Problem> {
    let (folder, name) = source.split_at(source.rfind('/').map_or(0, |slash| slash + 1));
    let Some(relationships) = text(archive, &format!("{folder}_rels/{name}.rels"))? else {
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

fn text(archive: &mut Archive, path: &str) -> Result<Option<String>, Problem> {
    // Part names ignore case, and some zip programs write backslashes.
    let name = archive.names().into_iter().find(|name| name.replace('\\', "/").eq_ignore_ascii_case(path));
    let bytes = archive.member(name.as_deref().unwrap_or(path))?;
    Ok(bytes.map(|bytes| xml::decode(&bytes).into_owned()))
}
