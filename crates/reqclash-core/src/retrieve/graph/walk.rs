//! One hop of the search, shared with a graph database: what it is asked, and what is made of its answer.

use super::{Edge, Graph, SURPLUS};
use crate::frame::Role;
use crate::lexicon::Stem;
use crate::retrieve::neighbours::{Neighbour, best};
use crate::spec::StatementId;

/// The way from one statement to those that share an entity with it.
#[derive(Debug)]
pub struct Walk {
    /// Its entities, but for the hubs.
    pub leads: Vec<Lead>,
    /// Only this many statements are scored: those whose shared entities count most.
    pub shortlist: usize,
    /// How many of them are wanted, by their score.
    pub keep: usize,
    /// The weight of shared entities.
    pub alpha: f32,
    /// The weight of the roles in which an entity is shared.
    pub beta: f32,
    /// What each gets for being one entity away.
    pub nearness: f32,
}

/// An entity to walk through. Its weights come with it, since they depend on which statements are selected.
#[derive(Debug)]
pub struct Lead {
    /// What identifies it.
    pub entity: Stem,
    /// What it is to the statement that the walk starts from.
    pub roles: Vec<Role>,
    /// What it counts,
    pub weight: f32,
    /// unless the other statement has it in a condition. This is never less.
    pub weight_in_condition: f32,
}

impl Graph {
    /// What to ask for `k` neighbours. A hub's share of a score is added later, so it takes the whole shortlist.
    pub(crate) fn walk(&self, of: StatementId, k: usize) -> Walk {
        let lead = |&entity: &Edge| Lead {
            entity: self.stems[entity.to as usize],
            roles: Role::ALL.into_iter().filter(|&role| entity.roles & (1 << role as u8) != 0).collect(),
            weight: self.weight(entity, 0),
            weight_in_condition: self.weight(entity, 1 << Role::Condition as u8),
        };
        Walk {
            leads: self.entities[of].iter().filter(|&&it| !self.is_hub(it, k)).map(lead).collect(),
            shortlist: k + SURPLUS,
            keep: if self.has_hub(of, k) { k + SURPLUS } else { k },
            alpha: self.settings.alpha,
            beta: self.settings.beta,
            nearness: self.nearness(1),
        }
    }

    /// The `k` best of what a walk has found. If that is too little for want of the hubs, the search is done here.
    pub(crate) fn settle(&self, of: StatementId, found: &[StatementId], k: usize) -> Vec<Neighbour> {
        if found.len() < k + SURPLUS && self.has_hub(of, k) {
            return self.adjacent(of, k);
        }
        let linked = found.iter().filter(|&&at| self.shared(of, &self.entities[at]).next().is_some());
        best(
            linked
                .map(|&at| Neighbour { statement: at, score: self.score(of, &self.entities[at], 1) })
                .collect(),
            k,
        )
    }

    fn has_hub(&self, of: StatementId, k: usize) -> bool {
        self.entities[of].iter().any(|&entity| self.is_hub(entity, k))
    }
}
