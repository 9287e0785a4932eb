//! A TOML value as the words that a flag takes, checked by that flag's own parser.

use std::error::Error;

use anyhow::{bail, ensure};
use clap::{Arg, ArgAction, Command};
use itertools::Itertools;
use toml::de::DeValue;

use super::keys::likeliest;

/// One word for each time that the flag is given. That of a switch is empty.
pub(super) fn words(value: &DeValue<'_>, arg: &Arg) -> anyhow::Result<Vec<String>> {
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
    match (likeliest(&word, names()), error.source()) {
        (Some(choice), _) => bail!("{word:?} is not a choice; did you mean {choice:?}?"),
        (None, _) if !choices.is_empty() => bail!("{word:?} is not a choice; write {}", names().join(", ")),
        (None, Some(cause)) if cause.is::<std::num::ParseIntError>() => {
            bail!("{word:?} will not do; write a whole number, not below 0")
        }
        (None, Some(cause)) if cause.is::<std::num::ParseFloatError>() => {
            bail!("{word:?} will not do; write a number")
        }
        (None, Some(cause)) => bail!("{word:?} will not do; {cause}"),
        (None, None) => bail!("{word:?} will not do; {}", error.kind()),
    }
}
