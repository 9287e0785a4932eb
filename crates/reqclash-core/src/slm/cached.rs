//! The language model within a check: asked only what the cache lacks, and booked to the ledger.

use itertools::{Itertools, iproduct};
use reqclash_infer::{Error, Generator};

use super::{Answer, Backend, Slm, SlmSettings};
use crate::workshop::Workshop;
use crate::{Ledger, Progress, Stage, cache};

/// Between two looks at the budget, each of the requests that may be open at once is made this often.
const ROUNDS_PER_BATCH: usize = 8;

impl Slm {
    /// An answer for each pair. One from the cache takes no tokens. A failure is not kept, so the next run asks again.
    pub(crate) fn consult(
        &mut self,
        pairs: &[[&str; 2]],
        Workshop { hub, cache, progress }: &mut Workshop<'_>,
        ledger: &mut Ledger,
    ) -> Result<Vec<Answer>, Error> {
        ledger.enter(Stage::Fetch);
        self.fetch(hub, *progress)?;
        ledger.enter(Stage::Slm);
        let identity = self.identity();
        let questions = pairs.iter().map(|&pair| self.template.question(pair)).collect_vec();
        let (mut ballots, mut missing) = (Vec::new(), Vec::new());
        for (at, (question, vote)) in iproduct!(&questions, 0..self.votes()).enumerate() {
            let closing = question.closing.as_deref().unwrap_or_default();
            let key = cache::key(&identity, &[&question.opening, closing, &vote.to_string()]);
            match cache.get_bytes(&key).and_then(|stored| serde_json::from_slice(&stored).ok()) {
                Some(judgement) => ballots.push((at, Answer::free(Ok(judgement)))),
                None => missing.push((at, key, question)),
            }
        }
        let earlier = ledger.server;
        let (mut tab, mut tokens, total) = (None, 0, missing.len());
        let mut rest = &missing[..];
        while !rest.is_empty() {
            let wanted = rest.len().div_ceil(self.votes()).min(ROUNDS_PER_BATCH * self.settings.concurrency);
            let pairs = match ledger.grant(wanted) {
                Ok(pairs) => pairs,
                Err(stop) => {
                    ballots.extend(rest.iter().map(|&(at, ..)| (at, Answer::free(Err(stop.to_string())))));
                    break;
                }
            };
            if let Backend::Embedded(lazy) = &mut self.backend {
                lazy.ready(Generator::load, Stage::Slm, ledger)?;
            }
            let tab = tab.get_or_insert_with(|| self.tab(ledger.meters()));
            let (mut done, batch) = (total - rest.len(), &rest[..rest.len().min(pairs * self.votes())]);
            rest = &rest[batch.len()..];
            progress(Progress::Asking { done, total });
            self.ask(&batch.iter().map(|&(.., question)| question).collect_vec(), |number, ballot| {
                let (at, key, _) = batch[number];
                let stored = ballot.judgement.as_ref().ok().and_then(|it| serde_json::to_vec(it).ok());
                cache.put_bytes(stored.map(|stored| (key, stored)));
                (done, tokens) = (done + 1, tokens + ballot.tokens_in + ballot.tokens_out);
                ballots.push((at, ballot));
                progress(Progress::Asking { done, total });
            })?;
            ledger.server = Some(tab.bill(ledger.meters(), tokens).server.after(earlier));
        }
        Ok(self.count(ballots))
    }

    /// Everything besides the prompt that decides a reply.
    fn identity(&self) -> String {
        let place = match &self.backend {
            Backend::Served(served) => served.client.endpoint().url(),
            Backend::Embedded(lazy) => lazy.identity(),
        };
        let SlmSettings { prompt, labels, .. } = self.settings;
        format!("{} {place} {prompt} {labels:?}", self.settings.name())
    }
}
