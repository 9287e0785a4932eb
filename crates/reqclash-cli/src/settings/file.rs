//! A file of settings, checked as a whole whichever command runs, and how far it is trusted.

use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::Command;
use itertools::Itertools;
use reqclash_read::files_in;
use toml::de::{DeTable, DeValue};

use super::folder::{Folder, model_files};
use super::keys::{self, Kind, PATHS};
use super::value;

const VERSION: u32 = 1;

pub(super) struct File {
    pub path: PathBuf,
    pub settings: Vec<Setting>,
    folder: Folder,
    is_named: bool,
}

pub(super) struct Setting {
    pub key: &'static str,
    /// `FILE:LINE`
    pub place: String,
    pub words: Vec<String>,
    kind: Kind,
}

impl File {
    /// The user vouches for it.
    pub(super) fn named(path: PathBuf, program: &Command) -> anyhow::Result<Self> {
        let unreadable = || format!("{}: cannot read the settings", path.display());
        let text = fs::read_to_string(&path).with_context(unreadable)?;
        let folder = Folder::of(&path).with_context(unreadable)?;
        Ok(Self { settings: parse(&path, &text, program)?, path, folder, is_named: true })
    }

    /// It may have come with a stranger's repository.
    pub(super) fn found(path: PathBuf, program: &Command) -> anyhow::Result<Self> {
        ensure!(
            path.is_file() && Folder::of(&path)?.holds(&path),
            "{}: not a file in its own folder; name it with --config, or pass --no-config",
            path.display()
        );
        Ok(Self { is_named: false, ..Self::named(path, program)? })
    }

    /// The values as they would be typed in the working folder, if this file may set them.
    pub(super) fn values(&self, setting: &Setting) -> anyhow::Result<Vec<OsString>> {
        let mut values = Vec::new();
        for word in &setting.words {
            values.push(match setting.kind {
                Kind::Sensitive(deed) if !self.is_named => return Err(self.refusal(setting, deed)),
                Kind::Path => self.confined(setting, self.folder.path(word), |it| files_in(it).collect())?,
                Kind::Model => match self.folder.model(word) {
                    Some(path) => self.confined(setting, path, model_files)?,
                    None => word.into(),
                },
                _ => word.into(),
            });
            if setting.kind == Kind::Pattern {
                values.extend(self.folder.pattern(word).map(OsString::from));
            }
        }
        Ok(values)
    }

    /// `contents` lists what is read if the path is a folder.
    fn confined(
        &self,
        setting: &Setting,
        path: PathBuf,
        contents: fn(&Path) -> Vec<PathBuf>,
    ) -> anyhow::Result<OsString> {
        if self.is_named || path == Path::new("-") {
            return Ok(path.into());
        }
        let is_stray = |path: &PathBuf| !self.folder.holds(path);
        let stray =
            Some(path.clone()).filter(is_stray).or_else(|| contents(&path).into_iter().find(is_stray));
        let Some(stray) = stray else { return Ok(path.into()) };
        Err(self.refusal(
            setting,
            &format!("leads out of the file's folder, or into .git, at {}", stray.display()),
        ))
    }

    fn refusal(&self, Setting { key, place, .. }: &Setting, deed: &str) -> anyhow::Error {
        let flag = if *key == PATHS { "the paths".to_owned() } else { format!("--{key}") };
        anyhow!(
            "{place}: `{key}` {deed}, which a file that was only found may not do; \
             pass {flag} yourself, or name the file with --config {}",
            self.path.display()
        )
    }
}

fn parse(path: &Path, text: &str, program: &Command) -> anyhow::Result<Vec<Setting>> {
    let place = |span: Range<usize>| {
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", path.display())
    };
    let table = DeTable::parse(text).map_err(|error| {
        let place = place(error.span().unwrap_or_default());
        anyhow!("{place}: {}; write each setting once, as in fail-on = \"conflict\"", error.message())
    })?;
    // The version comes first, since a newer file has keys that are unknown here.
    let entries =
        table.get_ref().iter().sorted_by_key(|(key, _)| (key.get_ref() != "version", key.span().start));
    let mut settings = Vec::new();
    for (key, value) in entries {
        let (place, value) = (place(key.span()), value.get_ref());
        if key.get_ref() == "version" {
            check_version(value).context(place)?;
            continue;
        }
        ensure!(!value.is_table(), "{place}: there are no sections; write every key at the top of the file");
        let (key, kind) = keys::find(key.get_ref()).context(place.clone())?;
        let arg = program.get_subcommands().find_map(|command| keys::target(key, command));
        let words = value::words(value, arg.expect("every key is a flag"));
        let words = words.with_context(|| format!("{place}: `{key}`"))?;
        settings.push(Setting { key, place, words, kind });
    }
    Ok(settings)
}

fn check_version(value: &DeValue<'_>) -> anyhow::Result<()> {
    match value.as_integer().and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok()) {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => {
            bail!("these settings are of version {newer}, and this reqclash reads {VERSION}; update reqclash")
        }
        _ => bail!("write version = {VERSION}, or remove the line"),
    }
}
