//! The energy that servers use for a check. This process only waits for them, so its own CPU time does not show it.

use std::time::Duration;

use reqclash_energy::{Joules, Meters, Method, SpanStart, Usage, cpu_time_of};

/// What is known about a chat server, from which its energy may be estimated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChatServer {
    pub is_loopback: bool,
    pub pid: Option<u32>,
    pub joules_per_token: Option<f64>,
}

/// Measures a span of a language model's work, from its creation on.
#[derive(Debug)]
pub struct ServerMeter {
    start: SpanStart,
    server: Option<ChatServer>,
    server_time: Option<Duration>,
}

/// What a span of a language model's work cost.
#[derive(Clone, Copy, Debug)]
pub struct ServerUsage {
    /// What this process's meters show.
    pub own: Usage,
    /// What the server spent in addition.
    pub server: ServerEnergy,
}

/// A server's energy, by the best evidence that there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ServerEnergy {
    /// There is no server: the model runs in this process.
    Embedded,
    /// It runs on this machine, so the hardware counters include it.
    InCounters,
    /// It is estimated from the CPU time of the server's process.
    ByCpuTime(Joules),
    /// It is estimated from the user's figure for one token.
    ByTokens(Joules),
    /// There is nothing to base a figure on.
    NotMeasured,
}

impl ServerMeter {
    pub(crate) fn start(meters: &Meters, server: Option<ChatServer>) -> Self {
        Self {
            server_time: server.and_then(|server| cpu_time_of(server.pid?)),
            server,
            start: meters.start(),
        }
    }

    /// The cost of the span so far, in which the model read and wrote `tokens` in all.
    pub fn read(&self, meters: &Meters, tokens: usize) -> ServerUsage {
        let own = meters.since(&self.start);
        let server = self.server.map_or(ServerEnergy::Embedded, |server| {
            let busy = || cpu_time_of(server.pid?)?.checked_sub(self.server_time?);
            server.energy(own.method, busy().map(|time| meters.estimate(time)), tokens)
        });
        ServerUsage { own, server }
    }
}

impl ChatServer {
    /// An estimate of zero is ignored: it means the wrong process, or a server that counts no tokens.
    fn energy(self, own: Method, by_cpu_time: Option<Joules>, tokens: usize) -> ServerEnergy {
        let by_tokens = self.joules_per_token.map(|joules| Joules(joules * tokens as f64));
        match [by_cpu_time, by_tokens].map(|energy| energy.filter(|it| it.0 > 0.0)) {
            _ if own == Method::Measured && (self.is_loopback || self.pid.is_some()) => {
                ServerEnergy::InCounters
            }
            [Some(energy), _] => ServerEnergy::ByCpuTime(energy),
            [None, Some(energy)] => ServerEnergy::ByTokens(energy),
            [None, None] => ServerEnergy::NotMeasured,
        }
    }
}

impl ServerUsage {
    /// The whole cost, or `None` if the server's energy is not measured.
    pub fn total(&self) -> Option<Usage> {
        self.server.added_to(self.own)
    }
}

impl ServerEnergy {
    /// What this process used while it waited, with the server's share, unless that is not measured.
    pub fn added_to(self, own: Usage) -> Option<Usage> {
        match self {
            Self::Embedded | Self::InCounters => Some(own),
            Self::ByCpuTime(energy) | Self::ByTokens(energy) => {
                Some(Usage { energy: own.energy + energy, method: Method::Estimated, ..own })
            }
            Self::NotMeasured => None,
        }
    }

    /// Adds the energy of an earlier span of the same server.
    pub(crate) fn after(self, earlier: Option<Self>) -> Self {
        match (self, earlier) {
            (Self::ByCpuTime(own), Some(Self::ByCpuTime(more) | Self::ByTokens(more))) => {
                Self::ByCpuTime(own + more)
            }
            (Self::ByTokens(own), Some(Self::ByCpuTime(more) | Self::ByTokens(more))) => {
                Self::ByTokens(own + more)
            }
            _ => self,
        }
    }

    /// What the figure rests on, in a sentence, if there is a server.
    pub fn assumption(self) -> Option<&'static str> {
        Some(match self {
            Self::Embedded => return None,
            Self::InCounters => {
                "The chat server is taken to run on this machine, so the counters include it."
            }
            Self::ByCpuTime(_) => {
                "The chat server is added from the CPU time of its process and children, at the same rate."
            }
            Self::ByTokens(_) => "The chat server is added from its tokens, at the joules per token given.",
            Self::NotMeasured => {
                "The chat server's energy is not measured; its process id, or its joules per token, would give an estimate."
            }
        })
    }
}

/// Where the stores run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerLocation {
    /// Each of them has a loopback address.
    ThisMachine,
    /// At least one of them has another address.
    Elsewhere,
}

impl ServerLocation {
    /// Whether an energy figure that this method gives for the time spent waiting includes the stores.
    pub fn is_counted(self, method: Method) -> bool {
        (self, method) == (Self::ThisMachine, Method::Measured)
    }

    /// What the figure rests on, in a sentence.
    pub fn assumption(self, method: Method) -> &'static str {
        if self.is_counted(method) {
            "The stores are taken to run on this machine, so the counters include them."
        } else {
            "The stores' energy is not measured; that takes hardware counters, and servers on this machine."
        }
    }
}

#[cfg(test)]
mod tests {
    use Method::{Estimated, Measured};
    use ServerEnergy::{ByCpuTime, ByTokens, InCounters, NotMeasured};

    use super::*;

    const REMOTE: ChatServer = ChatServer { is_loopback: false, pid: None, joules_per_token: None };
    const KNOWN: ChatServer = ChatServer { is_loopback: true, pid: Some(7), joules_per_token: Some(0.5) };

    #[test]
    fn counters_come_before_cpu_time_and_that_before_tokens() {
        assert_eq!(KNOWN.energy(Measured, Some(Joules(3.0)), 10), InCounters);
        assert_eq!(KNOWN.energy(Estimated, Some(Joules(3.0)), 10), ByCpuTime(Joules(3.0)));
        assert_eq!(KNOWN.energy(Estimated, None, 10), ByTokens(Joules(5.0)));
    }

    #[test]
    fn counters_do_not_measure_a_remote_server() {
        assert_eq!(REMOTE.energy(Measured, None, 10), NotMeasured);
    }

    #[test]
    fn an_estimate_of_zero_is_reported_as_not_measured() {
        assert_eq!(KNOWN.energy(Estimated, Some(Joules(0.0)), 0), NotMeasured);
    }

    #[test]
    fn only_the_counters_of_their_own_machine_count_the_stores() {
        assert!(ServerLocation::ThisMachine.is_counted(Measured));
        assert!(!ServerLocation::ThisMachine.is_counted(Estimated));
        assert!(!ServerLocation::Elsewhere.is_counted(Measured));
    }
}
