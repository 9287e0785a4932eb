//! The zip files that Office and ReqIF documents come in, unpacked within the size limit.

use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Limit, Problem, limit};

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// What the user calls this kind of file.
    format: &'static str,
    /// How many more bytes may be unpacked.
    budget: u64,
}

impl<'a> Archive<'a> {
    pub(crate) fn open(bytes: &'a [u8], format: &'static str) -> Result<Self, Problem> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| problem(error, format))?;
        Ok(Self { zip, format, budget: limit::UNPACKED_BYTES })
    }

    /// The paths of the members, in the order of the archive.
    pub(crate) fn names(&self) -> Vec<String> {
        self.zip.file_names().flatten().map(String::from).collect()
    }

    /// The bytes of a member, if there is one of this name.
    pub(crate) fn member(&mut self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let Some(index) = self.zip.index_for_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        self.unpack(index, &mut bytes)?;
        Ok(Some(bytes))
    }

    /// Checks that the whole archive is within the size limit, before it goes to a library without one.
    pub(crate) fn verify(&mut self) -> Result<(), Problem> {
        (0..self.zip.len()).try_for_each(|index| self.unpack(index, &mut io::sink()))
    }

    fn unpack(&mut self, index: usize, into: &mut impl Write) -> Result<(), Problem> {
        let member = self.zip.by_index(index).map_err(|error| problem(error, self.format))?;
        let size = member.size();
        self.budget = self.budget.checked_sub(size).ok_or(Limit::UnpackedSize)?;
        match io::copy(&mut member.take(size + 1), into) {
            Ok(copied) if copied <= size => Ok(()),
            Ok(_) => Err(Problem::damaged(self.format, "a part is longer than its header says")),
            Err(error) => Err(Problem::damaged(self.format, error)),
        }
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
