//! Bytes to text with `\n` line ends. Text is UTF-8 or UTF-16, and a line that is neither is Windows-1252.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::normalize;
use crate::{Notice, Place, Problem};

/// Text may hold a stray control character; with more than one in this many it is not text.
const CHARACTERS_PER_CONTROL: usize = 20;

pub(crate) fn text(bytes: &[u8]) -> Result<String, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let text: String = match utf_16(bytes) {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        None => bytes.split_inclusive(|&byte| matches!(byte, b'\n' | b'\r')).map(line).collect(),
    };
    if is_binary(&text) {
        return Err(Problem::Binary);
    }
    let text = normalize::text(&text).replace("\r\n", "\n").replace('\r', "\n");
    if let Some((before, _)) = text.split_once('\0') {
        return Err(Problem::StrayNul { place: Place::Line(before.matches('\n').count() as u64 + 1) });
    }
    if text.trim().is_empty() {
        return Err(Problem::Empty);
    }
    Ok(text)
}

fn line(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}

fn is_binary(text: &str) -> bool {
    let characters = text.chars().count();
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    // However short a text is, a single control character in it is a stray one.
    let is_stray = controls == 1 && characters > 1;
    !is_stray && controls * CHARACTERS_PER_CONTROL > characters
}

/// Says where a text is not UTF-8, since its bytes may have been meant in yet another encoding.
pub(crate) fn notice(bytes: &[u8]) -> Option<Notice> {
    let (encoding, valid) = match utf_16(bytes) {
        Some(encoding) => (encoding, 0),
        None => (WINDOWS_1252, str::from_utf8(bytes).err()?.valid_up_to()),
    };
    let line =
        String::from_utf8_lossy(&bytes[..valid]).replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
    let text = format!(
        "line {line} is the first that is not UTF-8, and was read as {}; if its characters are wrong, save the file \
         as UTF-8",
        encoding.name()
    );
    Some(Notice::new(text, &[]))
}

/// The byte order, by a byte order mark or, as XML does it, by the zero bytes of the first two characters.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [(1..), 0, (1..), 0, ..] => Some(UTF_16LE),
        [0, (1..), 0, (1..), ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&it| it != UTF_8),
    }
}
