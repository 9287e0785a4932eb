//! The zip files that Office and ReqIF documents come in, unpacked within bounds.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Limit, Problem, limit};

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// What the user calls this kind of file.
    format: &'static str,
    /// How many more bytes may be unpacked.
    allowance: u64,
}

impl<'a> Archive<'a> {
    pub(crate) fn open(bytes: &'a [u8], format: &'static str) -> Result<Self, Problem> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| problem(error, format))?;
        Ok(Self { zip, format, allowance: limit::UNPACKED_BYTES })
    }

    /// The paths of the members, in the order of the archive.
    pub(crate) fn names(&self) -> Vec<String> {
        self.zip.file_names().flatten().map(String::from).collect()
    }

    /// The bytes of a member, if there is one of this name.
    pub(crate) fn member(&mut self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let member = match self.zip.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            member => member.map_err(|error| problem(error, self.format))?,
        };
        let size = member.size();
        self.allowance = self.allowance.checked_sub(size).ok_or(Limit::UnpackedSize)?;
        // A member that is longer than it says fails its checksum.
        let mut bytes = Vec::new();
        member
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Problem::damaged(self.format, error))?;
        if bytes.len() as u64 > size {
            return Err(Problem::damaged(self.format, format!("{name} is longer than its header says")));
        }
        Ok(Some(bytes))
    }
}

fn problem(error: ZipError, format: &'static str) -> Problem {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            Problem::Protected
        }
        _ => Problem::damaged(format, error),
    }
}
