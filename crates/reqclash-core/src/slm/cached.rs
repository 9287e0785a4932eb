//! The language model within a check: asked only what the cache lacks, and booked to the ledger.

use itertools::{Itertools, iproduct};
use reqclash_infer::{Error, Precision};

use super::{Answer, Backend, Slm, SlmSettings};
use crate::models::Workshop;
use crate::{Ledger, Progress, Stage, cache};

impl Slm {
    /// An answer for each pair. One from the cache takes no tokens. A failure is not kept, so the next run asks again.
    pub(crate) fn consult(
        &mut self,
        pairs: &[[&str; 2]],
        Workshop { hub, cache, progress, .. }: &mut Workshop<'_>,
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
        if missing.is_empty() {
            return Ok(self.count(ballots));
        }

        if self.served().is_none() {
            ledger.enter(Stage::Load);
            self.load()?;
            ledger.enter(Stage::Slm);
        }
        let (tab, cached, total) = (self.tab(ledger.meters()), ballots.len(), missing.len());
        progress(Progress::Asking { done: 0, total });
        self.ask(&missing.iter().map(|&(.., question)| question).collect_vec(), |number, ballot| {
            let (at, key, _) = missing[number];
            let stored = ballot.judgement.as_ref().ok().and_then(|it| serde_json::to_vec(it).ok());
            cache.put_bytes(stored.map(|stored| (key, stored)));
            ballots.push((at, ballot));
            progress(Progress::Asking { done: ballots.len() - cached, total });
        })?;
        let tokens = ballots.iter().map(|(_, it)| it.tokens_in + it.tokens_out).sum();
        ledger.server = Some(tab.close(ledger.meters(), tokens).server);
        Ok(self.count(ballots))
    }

    /// Everything besides the prompt that decides a reply.
    fn identity(&self) -> String {
        let place = match &self.backend {
            Backend::Served(served) => served.client.endpoint().url(),
            Backend::Embedded(_) => format!("{} {}", self.revision, Precision::best()),
        };
        let SlmSettings { prompt, labels, .. } = self.settings;
        format!("{} {place} {prompt} {labels:?}", self.settings.name())
    }
}
