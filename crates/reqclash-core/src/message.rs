//! Messages for the user. They name no flag, since the library has callers other than the command.
//! Instead they list the settings that their remedy refers to, and each caller names those in its own way.

use reqclash_read::OptionName;

/// A setting that a message refers to. It displays as its key in `reqclash.toml`, which is also the name of its flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the name of a documented setting")]
pub enum Setting {
    IdColumn,
    TextColumn,
    Sheet,
    Rows,
    Exclude,
    Against,
    Since,
    Decisions,
    Output,
    Retriever,
    EmbeddingModel,
    EntailmentModel,
    Slm,
    SlmUrl,
    SlmTimeout,
    SlmConcurrency,
    SlmMaxTokens,
    SlmPid,
    JoulesPerToken,
    GridIntensity,
    GraphUrl,
    VectorUrl,
    Namespace,
    Nlist,
    Nprobe,
    StoreTimeout,
}

/// A problem and its remedy, in words, with the settings that the remedy refers to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Message {
    /// A clause, without a capital or a full stop.
    pub text: String,
    /// Often there are none.
    pub settings: Vec<Setting>,
}

impl Message {
    /// A message whose remedy refers to these `settings`.
    pub fn new(text: impl ToString, settings: &[Setting]) -> Self {
        Self { text: text.to_string(), settings: settings.to_vec() }
    }

    /// A message of the reader, whose options are settings under the same names.
    pub(crate) fn of_reader(text: String, options: &[OptionName]) -> Self {
        let setting = |option: &OptionName| match option {
            OptionName::IdColumn => Setting::IdColumn,
            OptionName::TextColumn => Setting::TextColumn,
            OptionName::Sheet => Setting::Sheet,
            OptionName::Rows => Setting::Rows,
            OptionName::Exclude => Setting::Exclude,
        };
        Self { text, settings: options.iter().map(setting).collect() }
    }

    /// Fails with the message of the first check that is false.
    pub fn unless_all<M: Into<Self>>(checks: impl IntoIterator<Item = (bool, M)>) -> Result<(), Self> {
        checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, message)| Err(message.into()))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, settings: Vec::new() }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<reqclash_read::Error> for Message {
    fn from(error: reqclash_read::Error) -> Self {
        Self::of_reader(error.to_string(), error.options())
    }
}

impl From<reqclash_energy::Error> for Message {
    fn from(error: reqclash_energy::Error) -> Self {
        Self::new(error, &[Setting::GridIntensity])
    }
}

/// "R-1 and R-2", "R-1, R-2 and R-3".
pub fn listed(items: impl Iterator<Item: std::fmt::Display>) -> String {
    let items = items.map(|item| item.to_string()).collect::<Vec<_>>();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
