//! Reads a file of settings, and enforces the limits on an untrusted one. The whole file is validated,
//! whichever command runs.

use std::error::Error;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::{Arg, ArgAction, Command};
use itertools::Itertools;
use reqclash_read::files_in;
use toml::de::{DeTable, DeValue};

use super::keys::{self, Kind, PATHS, closest_spelling};
use super::paths::{Folder, model_files};
use crate::args::wildcards;

const VERSION: u32 = 1;

pub(super) struct File {
    pub path: PathBuf,
    pub settings: Vec<Setting>,
    folder: Folder,
    is_trusted: bool,
}

pub(super) struct Setting {
    pub key: &'static str,
    /// `FILE:LINE`
    pub place: String,
    /// One value for each time that the flag is given. That of a switch is empty.
    pub words: Vec<String>,
    kind: Kind,
}

impl File {
    /// A file that the user named with `--config`, and so is trusted.
    pub(super) fn named(path: PathBuf, program: &Command) -> anyhow::Result<Self> {
        let unreadable = || format!("{}: cannot read the settings", path.display());
        let text = fs::read_to_string(&path).with_context(unreadable)?;
        let folder = Folder::of(&path).with_context(unreadable)?;
        Ok(Self { settings: parse(&path, &text, program)?, path, folder, is_trusted: true })
    }

    /// A file that was found by searching. It is not trusted, since it may have come with a cloned repository.
    pub(super) fn found(path: PathBuf, program: &Command) -> anyhow::Result<Self> {
        ensure!(
            path.is_file() && Folder::of(&path)?.contains(&path),
            "{}: not a file in its own folder; name it with --config, or pass --no-config",
            path.display()
        );
        Ok(Self { is_trusted: false, ..Self::named(path, program)? })
    }

    /// The values as they would be typed in the working folder, if this file may set them.
    pub(super) fn values(&self, setting: &Setting) -> anyhow::Result<Vec<OsString>> {
        let mut values = Vec::new();
        for word in &setting.words {
            if matches!(setting.key, PATHS | "against") {
                // Each match of a wildcard is confined by itself.
                for path in wildcards::expand(&[self.folder.path(word)]) {
                    values.push(self.confined(setting, path, |it| files_in(it).collect())?);
                }
                continue;
            }
            values.push(match setting.kind {
                Kind::Sensitive(effect) if !self.is_trusted => return Err(self.refusal(setting, effect)),
                Kind::Path => self.confined(setting, self.folder.path(word), |it| files_in(it).collect())?,
                Kind::Revision => match self.folder.path_or_name(word) {
                    Some(path) => self.confined(setting, path, |it| files_in(it).collect())?,
                    None => word.into(),
                },
                Kind::Model => match self.folder.path_or_name(word) {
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

    /// Refuses a path by which an untrusted file would reach outside its folder. `contents` lists the files that
    /// are read if the path is a folder.
    fn confined(
        &self,
        setting: &Setting,
        path: PathBuf,
        contents: fn(&Path) -> Vec<PathBuf>,
    ) -> anyhow::Result<OsString> {
        if self.is_trusted || path == Path::new("-") {
            return Ok(path.into());
        }
        let is_outside = |path: &PathBuf| !self.folder.contains(path);
        let outside =
            Some(path.clone()).filter(is_outside).or_else(|| contents(&path).into_iter().find(is_outside));
        let Some(outside) = outside else { return Ok(path.into()) };
        Err(self.refusal(
            setting,
            &format!("leads out of the file's folder, or into .git, at {}", outside.display()),
        ))
    }

    fn refusal(&self, Setting { key, place, .. }: &Setting, effect: &str) -> anyhow::Error {
        let flag = if *key == PATHS { "the paths".to_owned() } else { format!("--{key}") };
        anyhow!(
            "{place}: `{key}` {effect}, which a file that was only found may not do; \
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
        let words = words(value, arg.expect("every key is a flag"));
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

/// Turns a TOML value into the values of a flag, each checked by that flag's own parser.
fn words(value: &DeValue<'_>, arg: &Arg) -> anyhow::Result<Vec<String>> {
    match (value, arg.get_action()) {
        (DeValue::Boolean(is_on), ArgAction::SetTrue) => Ok(is_on.then(String::new).into_iter().collect()),
        (_, ArgAction::SetTrue) => bail!("write true or false, without quotes"),
        (DeValue::Array(items), ArgAction::Append) => {
            items.iter().map(|it| word(it.get_ref(), arg)).collect()
        }
        _ => Ok(vec![word(value, arg)?]),
    }
}

fn word(value: &DeValue<'_>, arg: &Arg) -> anyhow::Result<String> {
    let word = match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Array(_) => bail!("write one value, not a list"),
        _ => bail!("write a number, or a text in quotes"),
    };
    ensure!(!word.is_empty(), "write a value, or remove the line");
    let alone = Command::new("").arg(Arg::new("value").value_parser(arg.get_value_parser().clone()));
    let Err(error) = alone.try_get_matches_from(["", "--", &word]) else { return Ok(word) };
    let choices = arg.get_possible_values();
    let names = || choices.iter().map(|choice| choice.get_name());
    match (closest_spelling(&word, names()), error.source()) {
        (Some(choice), _) => bail!("{word:?} is not a choice; did you mean {choice:?}?"),
        (None, _) if !choices.is_empty() => bail!("{word:?} is not a choice; write {}", names().join(", ")),
        (None, Some(cause)) if cause.is::<std::num::ParseIntError>() => {
            bail!("{word:?} is not valid; write a whole number, not below 0")
        }
        (None, Some(cause)) if cause.is::<std::num::ParseFloatError>() => {
            bail!("{word:?} is not valid; write a number")
        }
        (None, Some(cause)) => bail!("{word:?} is not valid; {cause}"),
        (None, None) => bail!("{word:?} is not valid; {}", error.kind()),
    }
}
