//! What an id looks like, what its dots imply, and how to make one where the file has none.

use std::iter;

/// The most bytes in an id. A longer word is more likely a path or a hash.
pub(crate) const LONGEST_ID: usize = 48;

/// Whether `word` has the shape of `17`, `3.2.1`, `R1` or `SYS-BRK_004`.
pub(crate) fn is_id(word: &str) -> bool {
    word.len() <= LONGEST_ID
        && word.starts_with(char::is_alphanumeric)
        && word.ends_with(char::is_alphanumeric)
        && word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

/// Whether `id` is a bare number such as `17` or `3.2.1`.
pub(crate) fn is_number(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// What precedes the first digit, which the ids of one series share.
pub(crate) fn prefix(id: &str) -> &str {
    id.split(|c: char| c.is_ascii_digit()).next().unwrap_or(id).trim_end()
}

/// The ids that a dotted id may descend from, nearest first: `A.1.2` gives `A.1`, then `A`.
pub(crate) fn ancestors(id: &str) -> impl Iterator<Item = &str> {
    iter::successors(Some(id.trim_end_matches('.')), |id| Some(id.rsplit_once('.')?.0)).skip(1)
}

/// An id that depends only on the words of `text`, so that it survives reordering and rewrapping.
pub(crate) fn from_text(text: &str) -> String {
    // FNV-1a, because the standard library's hashers may change between releases.
    const OFFSET: u32 = 0x811c_9dc5;
    const PRIME: u32 = 0x0100_0193;
    let bytes = text.split_whitespace().flat_map(|word| word.bytes().chain(*b" "));
    let hash = bytes.fold(OFFSET, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(PRIME));
    format!("R-{hash:08x}")
}

/// Whether `id` numbers a part of a document, as `4`, `3.2.1` and `A.2` do, where `K-4` names a requirement.
pub(crate) fn is_section_number(id: &str) -> bool {
    let after_appendix =
        id.strip_prefix(|c: char| c.is_ascii_uppercase()).and_then(|rest| rest.strip_prefix('.'));
    is_number(after_appendix.unwrap_or(id))
}
