//! ReqIF, in which DOORS, Polarion and similar tools exchange requirements.
//!
//! The standard fixes the XML but not its meaning: any attribute may hold the text or the id, and
//! a heading is an object like any other. So the objects are first loaded as they are, and classified
//! once all of them are known.

mod document;
mod export;
mod layout;
mod outline;
mod tables;

use crate::parsed::Parsed;
use crate::syntax::archive::Archive;
use crate::{Options, Problem};
use export::Export;
use layout::Layout;

const FORMAT: &str = "ReqIF";

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Parsed, Problem> {
    let export = load(bytes)?;
    if export.objects.is_empty() {
        let why = "the file holds no ReqIF objects; check that the export included them".to_owned();
        return Err(Problem::NoSpecification { why });
    }
    let parsed = outline::read(&export, &Layout::find(&export, options)?);
    if parsed.entries.is_empty() {
        return Err(Problem::NoTextAttribute {
            skipped: parsed.skipped.len(),
            attributes: export.attribute_list(),
        });
    }
    Ok(parsed)
}

/// The most archives inside one another. Tools go no deeper than an archive of archives.
const MOST_NESTING: usize = 4;

const OWN_EXTENSIONS: &[&str] = &[".reqif", ".reqifz"];
/// Beside a member with one of ReqIF's own extensions, these are attachments.
const GENERAL_EXTENSIONS: &[&str] = &[".xml", ".zip"];

/// Loads the file itself, or the documents among the pictures and attachments of an archive.
fn load(bytes: &[u8]) -> Result<Export, Problem> {
    let mut export = Export::default();
    add(&mut export, bytes, None, 0)?;
    Ok(export)
}

/// `member` is the path inside the archive, where that is needed to tell documents apart.
fn add(export: &mut Export, bytes: &[u8], member: Option<&str>, nesting: usize) -> Result<(), Problem> {
    if !bytes.starts_with(b"PK") {
        return document::load(export, bytes, member);
    }
    if nesting == MOST_NESTING {
        return Err(Problem::Unsupported { format: "an archive inside many others", remedy: "unpack it" });
    }
    let mut archive = Archive::open(bytes, FORMAT)?;
    let mut names = members(&archive, OWN_EXTENSIONS);
    if names.is_empty() {
        names = members(&archive, GENERAL_EXTENSIONS);
    }
    for name in &names {
        let bytes = archive.member(name)?.unwrap_or_default();
        export.spend(bytes.len())?;
        let path = match member {
            _ if names.len() == 1 => member.map(str::to_owned),
            Some(outer) => Some(format!("{outer}/{name}")),
            None => Some(name.clone()),
        };
        add(export, &bytes, path.as_deref(), nesting + 1).map_err(|problem| inside(name, problem))?;
    }
    Ok(())
}

fn members(archive: &Archive, extensions: &[&str]) -> Vec<String> {
    let is_wanted = |name: &str| extensions.iter().any(|extension| name.ends_with(extension));
    // macOS packs the metadata of `a.reqif` as `._a.reqif`.
    let is_hidden = |name: &str| name.rsplit('/').next().is_some_and(|file| file.starts_with("._"));
    archive.names().into_iter().filter(|name| is_wanted(&name.to_lowercase()) && !is_hidden(name)).collect()
}

/// Names the member in a problem, and drops its line number, which would be taken for one of the archive.
fn inside(member: &str, problem: Problem) -> Problem {
    match problem {
        Problem::Damaged { format, detail, .. } => Problem::damaged(format, format!("in {member}: {detail}")),
        Problem::Empty => Problem::damaged(FORMAT, format!("{member} is empty")),
        problem => problem,
    }
}
