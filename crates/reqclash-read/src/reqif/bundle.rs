//! Finds the documents in a file: itself, or those among the pictures and attachments of an archive.

use super::export::Export;
use super::{FORMAT, document};
use crate::Problem;
use crate::archive::Archive;

/// Archives inside one another. Tools go no deeper than an archive of archives.
const NESTING: usize = 4;

const OWN_EXTENSIONS: &[&str] = &[".reqif", ".reqifz"];
/// Beside a member with one of ReqIF's own extensions, these are attachments.
const GENERAL_EXTENSIONS: &[&str] = &[".xml", ".zip"];

pub(super) fn load(bytes: &[u8]) -> Result<Export, Problem> {
    let mut export = Export::default();
    add(&mut export, bytes, None, 0)?;
    Ok(export)
}

/// `member` is the path inside the archive, where that is needed to tell documents apart.
fn add(export: &mut Export, bytes: &[u8], member: Option<&str>, nesting: usize) -> Result<(), Problem> {
    if !bytes.starts_with(b"PK") {
        return document::load(export, bytes, member);
    }
    if nesting == NESTING {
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

/// A line of a member is not a line of the archive.
fn inside(member: &str, problem: Problem) -> Problem {
    match problem {
        Problem::Damaged { format, detail, .. } => Problem::damaged(format, format!("in {member}: {detail}")),
        Problem::Empty => Problem::damaged(FORMAT, format!("{member} is empty")),
        problem => problem,
    }
}
