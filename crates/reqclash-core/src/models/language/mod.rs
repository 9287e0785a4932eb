//! A small language model as a judge: behind a chat server, or embedded in this process.
//!
//! A `template` turns a pair into a prompt. The `server` or the `embedded` back end answers it, once for each vote, and
//! the majority decides. A reply that is refused, empty, cut off or unreadable leaves its pair not judged. It is never
//! taken for neutral.

mod answer;
mod embedded;
mod server;
mod settings;
mod template;

use std::borrow::Cow;

pub use answer::{Answer, Labels, ModelVerdict};
use itertools::{Itertools, iproduct};
use reqclash_energy::Meters;
use reqclash_infer::{Generator, Hub, Precision};
use server::ServerBackend;
pub use settings::{PRESETS, Preset, Prompt, SlmSettings};
use template::{Question, Template};

use super::context::{self, ModelContext};
use super::lazy::LazyModel;
use super::model::{Identity, Model, NoAnswer};
use super::progress::{Observer, Progress};
use crate::cost::{ChatServer, Ledger, ServerMeter, Stage};
use crate::{Error, Message, Setting};

/// A batch has this many pairs for each request that may be open at once. The budget is checked before each batch.
const PAIRS_PER_CONNECTION: usize = 8;

/// A language model, with the way that it is asked.
pub struct LanguageModel {
    settings: SlmSettings,
    template: Template,
    backend: Backend,
    is_fetched: bool,
}

enum Backend {
    Server(Box<ServerBackend>),
    Embedded(Box<LazyModel<Generator>>),
}

/// One prompt to send. The votes on a pair have the same question, and are numbered so that each is cached.
#[derive(Clone, Copy)]
pub(super) struct Request<'q> {
    question: &'q Question,
    vote: usize,
}

impl LanguageModel {
    /// Checks the settings and reads the template. Touches neither the network nor a model's files yet.
    pub fn new(settings: &SlmSettings, precision: Option<Precision>) -> Result<Self, Message> {
        settings.validate()?;
        let backend = match &settings.url {
            Some(url) => Backend::Server(Box::new(ServerBackend::new(url, settings)?)),
            None => Backend::Embedded(Box::new(LazyModel::new(settings.name(), Setting::Slm, precision))),
        };
        Ok(Self {
            settings: settings.clone(),
            template: Template::new(settings)?,
            backend,
            is_fetched: false,
        })
    }

    /// Fetches and loads an embedded model ahead of [`Self::judge`]. A server is not called.
    pub fn open(&mut self, offline: bool, progress: Observer<'_>) -> Result<Identity, Error> {
        self.fetch(&Hub::from_env().offline(offline), progress)?;
        self.load()?;
        Ok(self.identity().expect("it has just been fetched"))
    }

    /// The prompt, with placeholders for the pair.
    pub fn template(&self) -> &str {
        self.template.as_str()
    }

    /// An answer for each pair of texts, without a cache or a budget. The model must be [open](Self::open).
    pub fn judge(&mut self, pairs: &[[&str; 2]]) -> Result<Vec<Answer>, Error> {
        let questions = pairs.iter().map(|&pair| self.template.question(pair)).collect_vec();
        let mut votes = Vec::new();
        self.run(&self.requests(&questions), |answers| votes.extend(answers))?;
        Ok(self.by_majority(votes))
    }

    /// Like [`Self::judge`], but asks only for what the cache lacks, and stops when the budget is spent.
    pub(super) fn judge_cached(
        &mut self,
        pairs: &[[&str; 2]],
        context: &mut ModelContext<'_>,
        ledger: &mut Ledger,
    ) -> Result<Vec<Answer>, Error> {
        let questions = pairs.iter().map(|&pair| self.template.question(pair)).collect_vec();
        let requests = self.requests(&questions);
        let (mut votes, mut missing) = (Vec::new(), Vec::new());
        for (at, cached) in context.fetch_and_look_up(self, &requests, ledger)?.into_iter().enumerate() {
            match cached {
                Some(answer) => votes.push((at, answer)),
                None => missing.push(at),
            }
        }
        let (earlier, progress, total) = (ledger.server, context.progress, missing.len());
        let (mut meter, mut tokens, mut done) = (None, 0, 0);
        while let rest @ [_, ..] = &missing[done..] {
            let wanted =
                rest.len().div_ceil(self.votes()).min(PAIRS_PER_CONNECTION * self.settings.concurrency);
            let batch = match ledger.reserve_pairs(wanted) {
                Ok(pairs) => &rest[..rest.len().min(pairs * self.votes())],
                Err(stop) => {
                    votes.extend(
                        rest.iter().map(|&at| (at, Answer::without_tokens(Err(NoAnswer::Stopped(stop))))),
                    );
                    break;
                }
            };
            context::load(self, ledger)?;
            let meter = meter.get_or_insert_with(|| self.start_meter(ledger.meters()));
            progress(Progress::Asking { done, total });
            context.run(self, &batch.iter().map(|&at| requests[at]).collect_vec(), |nth, answer| {
                (done, tokens) = (done + 1, tokens + answer.tokens_in + answer.tokens_out);
                votes.push((batch[nth], answer));
                progress(Progress::Asking { done, total });
            })?;
            ledger.server = Some(meter.read(ledger.meters(), tokens).server.after(earlier));
        }
        Ok(self.by_majority(votes))
    }

    /// Starts to measure a span of this model's work, a server's share included.
    pub fn start_meter(&self, meters: &Meters) -> ServerMeter {
        let SlmSettings { pid, joules_per_token, .. } = self.settings;
        let is_loopback = self.server().map(|server| server.client.endpoint().is_loopback());
        ServerMeter::start(
            meters,
            is_loopback.map(|is_loopback| ChatServer { is_loopback, pid, joules_per_token }),
        )
    }

    /// Notices about data that the server has left out of its replies.
    pub(super) fn notices(&self) -> impl Iterator<Item = &str> {
        self.server().into_iter().flat_map(|server| &server.notices).copied()
    }

    /// The requests, ordered by question and then by vote.
    fn requests<'q>(&self, questions: &'q [Question]) -> Vec<Request<'q>> {
        iproduct!(questions, 0..self.votes()).map(|(question, vote)| Request { question, vote }).collect()
    }

    /// An answer for each pair, from votes that are numbered as [`Self::requests`] orders them.
    fn by_majority(&self, votes: Vec<(usize, Answer)>) -> Vec<Answer> {
        let votes = votes.into_iter().sorted_by_key(|&(at, _)| at).map(|(_, it)| it).collect_vec();
        votes.chunks(self.votes()).map(Answer::by_majority).collect()
    }

    fn votes(&self) -> usize {
        self.server().map_or(1, |_| self.settings.votes)
    }

    fn server(&self) -> Option<&ServerBackend> {
        match &self.backend {
            Backend::Server(server) => Some(server),
            Backend::Embedded(_) => None,
        }
    }
}

impl Model for LanguageModel {
    type Input<'t> = Request<'t>;
    type Output = Answer;
    const STAGE: Stage = Stage::Slm;

    fn fetch(&mut self, hub: &Hub, progress: Observer<'_>) -> Result<(), Error> {
        if let Backend::Embedded(model) = &mut self.backend {
            model.fetch_files(hub, progress)?;
        }
        self.is_fetched = true;
        Ok(())
    }

    fn identity(&self) -> Option<Identity> {
        match &self.backend {
            Backend::Server(server) => self.is_fetched.then(|| {
                let (name, endpoint) = (self.settings.name().to_owned(), server.client.endpoint());
                Identity::Served { name, address: endpoint.to_string(), url: endpoint.url() }
            }),
            Backend::Embedded(model) => model.id().cloned().map(Identity::Local),
        }
    }

    fn is_loaded(&self) -> bool {
        match &self.backend {
            Backend::Server(_) => true,
            Backend::Embedded(model) => model.is_in_memory(),
        }
    }

    fn load(&mut self) -> Result<(), Error> {
        match &mut self.backend {
            Backend::Server(_) => Ok(()),
            Backend::Embedded(model) => model.get(Generator::load).map(drop),
        }
    }

    fn run(
        &mut self,
        requests: &[Request<'_>],
        mut receive: impl FnMut(Vec<(usize, Answer)>),
    ) -> Result<(), Error> {
        let questions = requests.iter().map(|request| request.question).collect_vec();
        let receive = |at, answer| receive(vec![(at, answer)]);
        match &mut self.backend {
            Backend::Server(server) => server.ask(&questions, receive),
            Backend::Embedded(model) => {
                embedded::ask(model.get(Generator::load)?, self.settings.labels, &questions, receive)?;
            }
        }
        Ok(())
    }

    fn key_parts<'i>(&self, Request { question, vote }: &'i Self::Input<'_>) -> Vec<Cow<'i, str>> {
        let SlmSettings { prompt, labels, .. } = self.settings;
        let after_reasoning = question.after_reasoning.as_deref().unwrap_or_default();
        vec![
            question.before_reasoning.as_str().into(),
            after_reasoning.into(),
            format!("{prompt} {labels:?} {vote}").into(),
        ]
    }

    fn encode(answer: &Answer) -> Option<Vec<u8>> {
        serde_json::to_vec(answer.result.as_ref().ok()?).ok()
    }

    fn decode(bytes: &[u8]) -> Option<Answer> {
        Some(Answer::without_tokens(Ok(serde_json::from_slice(bytes).ok()?)))
    }
}
