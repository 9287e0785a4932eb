//! Whether the stores' energy is known. This process only waits for them, so its own CPU time says nothing.

use reqclash_energy::Method;

/// Where the stores run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// Each of them has a loopback address.
    ThisMachine,
    /// One of them, at least, has another.
    Elsewhere,
}

impl Site {
    /// Whether a figure for the wait, got by this method, includes the stores.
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
    use super::*;

    #[test]
    fn only_the_counters_of_their_own_machine_count_the_stores() {
        assert!(Site::ThisMachine.is_counted(Method::Measured));
        assert!(!Site::ThisMachine.is_counted(Method::Estimated));
        assert!(!Site::Elsewhere.is_counted(Method::Measured));
    }
}
