//! A small language model as a judge: behind a chat server, or embedded in this process.
//!
//! A `template` turns a pair into a prompt. The `served` or the `embedded` back end answers it, once for
//! each vote, and the `ballot`s are counted. A reply that is refused, empty, cut off or unreadable leaves
//! its pair not judged; it is never taken for neutral.

mod ballot;
mod cached;
mod embedded;
mod error;
mod labels;
mod meter;
mod odds;
mod outline;
mod served;
mod settings;
mod template;

use itertools::Itertools;
use reqclash_energy::{Meters, cpu_time_of};
use reqclash_infer::{Error, Generator, Hub};

pub use ballot::{Answer, Judgement};
pub use error::SlmError;
pub use labels::Labels;
use meter::Server;
pub use meter::{Bill, ServerEnergy, Tab};
use served::Served;
pub use settings::{PRESETS, Preset, Prompt, SlmSettings};
use template::{Question, Template};

use crate::Progress;
use crate::lazy::Lazy;

/// A language model, with the way that it is asked.
pub struct Slm {
    settings: SlmSettings,
    template: Template,
    revision: String,
    backend: Backend,
}

enum Backend {
    Served(Box<Served>),
    Embedded(Box<Lazy<Generator>>),
}

impl Slm {
    /// Fetches and loads an embedded model. A server is not called until there is a pair to judge.
    pub fn open(
        settings: &SlmSettings,
        offline: bool,
        progress: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Result<Self, SlmError> {
        let mut slm = Self::new(settings)?;
        slm.fetch(&Hub::from_env().offline(offline), progress)?;
        slm.load()?;
        Ok(slm)
    }

    /// Its commit on the hub, a hash of its folder, or the server's address.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// The prompt, with placeholders for the pair.
    pub fn template(&self) -> &str {
        self.template.as_str()
    }

    /// An answer for each pair of texts. Nothing is cached.
    pub fn judge(&mut self, pairs: &[[&str; 2]]) -> Result<Vec<Answer>, SlmError> {
        let questions = pairs.iter().map(|&pair| self.template.question(pair)).collect_vec();
        let polls = questions.iter().flat_map(|it| std::iter::repeat_n(it, self.votes())).collect_vec();
        let mut ballots = Vec::new();
        self.ask(&polls, |at, ballot| ballots.push((at, ballot)))?;
        Ok(self.count(ballots))
    }

    /// Starts to meter a span of this model's work, a server's share included.
    pub fn tab(&self, meters: &Meters) -> Tab {
        let SlmSettings { pid, joules_per_token, .. } = self.settings;
        let is_loopback = self.served().map(|served| served.client.endpoint().is_loopback());
        Tab::open(meters, is_loopback.map(|is_loopback| Server { is_loopback, pid, joules_per_token }))
    }

    /// Trouble so far that left no pair unjudged.
    pub(crate) fn notices(&self) -> impl Iterator<Item = String> {
        self.served().into_iter().flat_map(|served| &served.notices).map(|&notice| notice.to_owned())
    }
}

/// The steps, which a check takes one by one so as to skip those that its cache makes needless.
impl Slm {
    /// Checks the settings and reads the template. Touches neither the network nor a model's files yet.
    pub fn new(settings: &SlmSettings) -> Result<Self, SlmError> {
        settings.validate()?;
        if let Some(pid) = settings.pid.filter(|&pid| cpu_time_of(pid).is_none()) {
            return Err(SlmError::Process(pid));
        }
        let backend = match &settings.url {
            Some(url) => Backend::Served(Box::new(Served::new(url, settings)?)),
            None => Backend::Embedded(Box::new(Lazy::new(settings.name()))),
        };
        Ok(Self {
            settings: settings.clone(),
            template: Template::new(settings)?,
            revision: String::new(),
            backend,
        })
    }

    /// Its name and revision, if it has been needed.
    pub(crate) fn used(&self) -> Option<(String, String)> {
        (!self.revision.is_empty()).then(|| (self.settings.name().to_owned(), self.revision.clone()))
    }

    fn fetch(&mut self, hub: &Hub, progress: &(dyn Fn(Progress<'_>) + Sync)) -> Result<(), Error> {
        self.revision = match &mut self.backend {
            Backend::Served(served) => served.client.endpoint().to_string(),
            Backend::Embedded(lazy) => lazy.fetch(hub, progress)?.0.revision().to_owned(),
        };
        Ok(())
    }

    fn load(&mut self) -> Result<(), Error> {
        match &mut self.backend {
            Backend::Served(_) => Ok(()),
            Backend::Embedded(lazy) => lazy.load(Generator::load).map(drop),
        }
    }

    /// Gives `receive` the index and the ballot of each question, in any order.
    fn ask(&mut self, questions: &[&Question], receive: impl FnMut(usize, Answer)) -> Result<(), Error> {
        match &mut self.backend {
            Backend::Served(served) => served.ask(questions, receive),
            Backend::Embedded(lazy) => {
                embedded::ask(lazy.load(Generator::load)?, self.settings.labels, questions, receive)?;
            }
        }
        Ok(())
    }

    /// An answer for each pair, from ballots that are numbered by pair and then by vote.
    fn count(&self, ballots: Vec<(usize, Answer)>) -> Vec<Answer> {
        let ballots = ballots.into_iter().sorted_by_key(|&(at, _)| at).map(|(_, it)| it).collect_vec();
        ballots.chunks(self.votes()).map(Answer::by_majority).collect()
    }

    fn votes(&self) -> usize {
        self.served().map_or(1, |_| self.settings.votes)
    }

    fn served(&self) -> Option<&Served> {
        match &self.backend {
            Backend::Served(served) => Some(served),
            Backend::Embedded(_) => None,
        }
    }
}
