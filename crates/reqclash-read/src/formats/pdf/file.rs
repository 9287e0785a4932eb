//! Opens a PDF and lists its pages, and rejects a file of which a part is missing.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use lopdf::{DecompressError, Dictionary, Document, Error, LoadOptions, Object};
use regex::bytes::Regex;

use super::FORMAT;
use crate::{Limit, Problem, limit};

const END_MARKER: &[u8] = b"%%EOF";
/// How far from the end of the file the marker may be, in bytes.
const TAIL_BYTES: usize = 4096;

/// A page's dictionary, and the resources that it has or inherits.
pub(super) struct PageObject<'a> {
    pub(super) page: &'a Dictionary,
    pub(super) resources: Option<&'a Dictionary>,
}

pub(super) fn open(bytes: &[u8]) -> Result<Document, Problem> {
    // The library would read the start of a truncated file without reporting that the rest is missing.
    let mut tail =
        bytes.windows(END_MARKER.len()).rev().skip_while(|window| window.ends_with(&[0])).take(TAIL_BYTES);
    if !tail.any(|window| window == END_MARKER) {
        return Err(Problem::damaged(FORMAT, "its end is missing"));
    }
    let options = LoadOptions { max_decompressed_size: Some(limit::PAGE_BYTES), ..LoadOptions::default() };
    match Document::load_mem_with_options(&without_space_before_end(bytes), options) {
        // A file with only an owner's password is decrypted as it loads.
        Ok(file) if file.is_encrypted() => Err(Problem::Protected),
        Ok(file) => Ok(file),
        Err(Error::InvalidPassword | Error::Decryption(_) | Error::UnsupportedSecurityHandler(_)) => {
            Err(Problem::Protected)
        }
        Err(error) if is_too_large(&error) => Err(Limit::Page.into()),
        Err(error) => Err(Problem::damaged(FORMAT, error)),
    }
}

/// Some producers indent `endstream`, and the library then drops the stream. Every offset stays the same.
fn without_space_before_end(bytes: &[u8]) -> Cow<'_, [u8]> {
    let indented = Regex::new(r"(?<line>[\r\n])(?<indent>[ \t]+)endstream").expect("the pattern is valid");
    indented.replace_all(bytes, b"${line}endstream${indent}")
}

pub(super) fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Decompress(DecompressError::MemoryLimitExceeded { .. }))
}

/// Whether a compressed stream fails to unpack, which the library does not report.
pub(super) fn is_corrupt(file: &Document, object: &Object) -> bool {
    resolve(file, object).as_stream().is_ok_and(|stream| {
        let mut unpacked = ZlibDecoder::new(stream.content.as_slice()).take(limit::PAGE_BYTES as u64);
        stream.filters().is_ok_and(|filters| filters == [b"FlateDecode"])
            && io::copy(&mut unpacked, &mut io::sink()).is_err()
    })
}

/// Walks the page tree. The library's own walk skips a broken branch silently.
pub(super) fn pages(file: &Document) -> Result<Vec<PageObject<'_>>, Problem> {
    let broken = || Problem::damaged(FORMAT, "its list of pages is broken");
    let root = file.catalog().and_then(|catalog| catalog.get(b"Pages")).map_err(|_| broken())?;
    let mut pending = vec![(root, None)];
    let mut branches = HashSet::new();
    let mut objects = Vec::new();
    while let Some((node, inherited)) = pending.pop() {
        let Ok((_, Object::Dictionary(node))) = file.dereference(node) else { return Err(broken()) };
        let resources = dictionary(file, node, b"Resources").or(inherited);
        match array(file, node, b"Kids") {
            [] if node.has_type(b"Pages") => {}
            [] => objects.push(PageObject { page: node, resources }),
            kids if branches.insert(kids.as_ptr()) => {
                pending.extend(kids.iter().rev().map(|kid| (kid, resources)));
            }
            _ => return Err(broken()),
        }
    }
    Ok(objects)
}

pub(super) fn dictionary<'a>(file: &'a Document, of: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    of.get_deref(key, file).and_then(Object::as_dict).ok()
}

/// The array under `key`, which is empty if there is none.
pub(super) fn array<'a>(file: &'a Document, of: &'a Dictionary, key: &[u8]) -> &'a [Object] {
    of.get_deref(key, file).and_then(Object::as_array).map_or(&[], Vec::as_slice)
}

/// The name under `key`, which is empty if there is none.
pub(super) fn name<'a>(file: &'a Document, of: &'a Dictionary, key: &[u8]) -> &'a [u8] {
    of.get_deref(key, file).and_then(Object::as_name).unwrap_or_default()
}

pub(super) fn resolve<'a>(file: &'a Document, object: &'a Object) -> &'a Object {
    file.dereference(object).map_or(&Object::Null, |(_, object)| object)
}
