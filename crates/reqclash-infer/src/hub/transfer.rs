//! Moves one file's bytes to disk, resuming an earlier attempt, and proves that they all arrived.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use super::Download;
use super::remote::{Listing, Remote};
use crate::Error;
use crate::checksum::{BUFFER_BYTES, Checksum};

/// Extends the file at `partial` until it is the one in `listing`.
pub(super) fn complete(
    remote: &Remote<'_>,
    listing: &Listing<'_>,
    partial: &Path,
    progress: &dyn Fn(Download<'_>),
) -> Result<(), Error> {
    let (model, file, total) = (remote.model, listing.file, listing.size);
    let broken = |reason| Error::BrokenDownload { model: model.to_owned(), file: file.to_owned(), reason };
    let checksum = Checksum::of(&listing.etag).filter(|it| matches!(it, Checksum::Sha256(_)));

    // Only a checksum can vouch for what an earlier attempt left behind.
    let kept = fs::metadata(partial).map_or(0, |metadata| metadata.len());
    let resumable = checksum.is_some() && total.is_some_and(|total| kept < total);
    let (mut done, body) = remote.open(listing, if resumable { kept } else { 0 })?;

    let mut options = File::options();
    options.create(true).write(true).append(done > 0).truncate(done == 0);
    let mut output = options.open(partial).map_err(Error::io(partial))?;
    let mut body = BufReader::with_capacity(BUFFER_BYTES, body);
    loop {
        progress(Download { model, file, done, total });
        let bytes = body.fill_buf().map_err(|cause| broken(format!("{cause} after {done} bytes")))?;
        let count = bytes.len();
        if count == 0 {
            break;
        }
        output.write_all(bytes).map_err(Error::io(partial))?;
        body.consume(count);
        done += count as u64;
    }
    output.sync_all().map_err(Error::io(partial))?;
    drop(output);

    if let Some(total) = total.filter(|&total| total != done) {
        return Err(broken(format!("{done} bytes arrived instead of {total}")));
    }
    if let Some(checksum) = checksum
        && !checksum.matches(partial).map_err(Error::io(partial))?
    {
        fs::remove_file(partial).map_err(Error::io(partial))?;
        return Err(broken("its checksum is wrong".to_owned()));
    }
    Ok(())
}
