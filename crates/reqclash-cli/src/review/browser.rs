//! Opens the page without putting its token on a command line, where other users could read it.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::terminal;

const OPENER: &str = cfg_select! {
    target_os = "macos" => "open",
    windows => "explorer",
    _ => "xdg-open",
};
/// The file must still exist when a slow browser has started.
const REDIRECT_FILE_LIFETIME: Duration = Duration::from_secs(60);

pub(crate) fn open_in_browser(url: String) {
    thread::spawn(move || {
        if let Err(cause) = open_by_redirect(&url) {
            terminal::warn([format!(
                "cannot start a browser ({OPENER}: {cause}); open the address yourself"
            )]);
        }
    });
}

/// The browser is given a file that only this user can read, and that redirects to `url`.
fn open_by_redirect(url: &str) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix("reqclash-").suffix(".html").tempfile()?;
    write!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}"><title>reqclash</title>"#
    )?;
    let mut opener = Command::new(OPENER);
    let status =
        opener.arg(file.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    // Explorer reports a failure even when it succeeds.
    if !status.success() && !cfg!(windows) {
        return Err(io::Error::other(status.to_string()));
    }
    thread::sleep(REDIRECT_FILE_LIFETIME);
    Ok(())
}
