//! What a lord spends, and earns back with time.
//!
//! The cost of a request is known only once it is done, so a lord may overdraw by one request, and
//! then waits until that is paid off.

use std::time::{Duration, Instant};

use super::limits::{Limits, megabytes};

const DAY: f64 = 86_400.0;
const TOKENS_A_DAY: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Budget {
    Requests,
    /// In seconds.
    Deciding,
    /// In seconds.
    Reading,
    /// In bytes.
    Logging,
    Announcements,
    /// Tokens that a lord gets without the operator.
    Tokens,
}

impl Budget {
    pub const ALL: [Budget; 6] = [
        Budget::Requests,
        Budget::Deciding,
        Budget::Reading,
        Budget::Logging,
        Budget::Announcements,
        Budget::Tokens,
    ];

    pub fn name(self) -> &'static str {
        ["requests", "deciding", "reading", "logging", "announcements", "tokens"][self as usize]
    }

    /// A lord's allowance of it, unless the limit is lifted.
    pub fn allowance(self, limits: &Limits, now: Instant) -> Option<Allowance> {
        // What is earned in a second, for how many seconds it can be saved up, and the least that
        // must be in hand.
        let (rate, seconds, least) = match self {
            Budget::Requests => (f64::from(limits.rate), 2.0, 1.0),
            Budget::Deciding => (f64::from(limits.deciding) / 1000.0, 100.0, 0.0),
            Budget::Reading => (f64::from(limits.reading) / 1000.0, 60.0, 0.0),
            Budget::Logging => (megabytes(limits.logging) as f64 / DAY, DAY / 4.0, 0.0),
            Budget::Announcements => (f64::from(limits.announcements) / DAY, DAY / 2.0, 1.0),
            Budget::Tokens => (TOKENS_A_DAY / DAY, DAY / 2.0, 1.0),
        };
        let slack = (rate * seconds - least).max(0.0);
        (rate > 0.0).then_some(Allowance { rate, slack, spent: 0.0, as_of: now })
    }

    /// What a lord who is over it is told.
    pub fn explain(self, limits: &Limits) -> String {
        let Limits { rate, deciding, reading, logging, announcements, .. } = limits;
        match self {
            Budget::Requests => format!("a lord may make {rate} requests a second; slow down"),
            Budget::Deciding => {
                format!("a lord's orders may take {deciding} ms a second to decide; slow down")
            }
            Budget::Reading => {
                format!(
                    "a lord's reads may take {reading} ms a second; ask for less, or less often"
                )
            }
            Budget::Logging => format!(
                "a lord's orders and marches may add {logging} MB a day to the log; give fewer"
            ),
            Budget::Announcements => format!(
                "a lord may give {announcements} orders a day that the whole realm is told of; \
                 other orders are still taken"
            ),
            Budget::Tokens => format!("a lord may sign in {TOKENS_A_DAY} devices a day; try later"),
        }
    }
}

/// What a lord has spent of one budget.
#[derive(Debug)]
pub(super) struct Allowance {
    rate: f64,
    /// The most that may stand spent when a request begins.
    slack: f64,
    spent: f64,
    as_of: Instant,
}

impl Allowance {
    /// For `count` things a minute, of which a minute's worth can be saved up.
    pub fn a_minute(count: u32, now: Instant) -> Allowance {
        let count = f64::from(count);
        Allowance { rate: count / 60.0, slack: count - 1.0, spent: 0.0, as_of: now }
    }

    /// What is spent and not yet earned back.
    pub fn spent(&mut self, now: Instant) -> f64 {
        let passed = now.saturating_duration_since(self.as_of);
        self.spent = (self.spent - passed.as_secs_f64() * self.rate).max(0.0);
        self.as_of = self.as_of.max(now);
        self.spent
    }

    /// How long it is until a request may begin.
    pub fn wait(&mut self, now: Instant) -> Duration {
        Duration::from_secs_f64((self.spent(now) - self.slack).max(0.0) / self.rate)
    }

    pub fn charge(&mut self, amount: f64, now: Instant) {
        self.spent = self.spent(now) + amount;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many requests of that cost are let in at each time, in seconds, if there is no end of them.
    fn granted<const N: usize>(
        budget: Budget,
        limits: Limits,
        cost: f64,
        at: [f64; N],
    ) -> [u32; N] {
        let start = Instant::now();
        let mut allowance = budget.allowance(&limits, start).unwrap();
        at.map(|seconds| {
            let (now, mut count) = (start + Duration::from_secs_f64(seconds), 0);
            while allowance.wait(now).is_zero() {
                allowance.charge(cost, now);
                count += 1;
            }
            count
        })
    }

    #[test]
    fn a_lord_spends_what_is_saved_up_and_then_keeps_to_the_rate() {
        // 4 x 2 at once, 4 x 0.5 half a second later, and rest saves up no more than that.
        let limits = Limits { rate: 4, ..Limits::default() };
        assert_eq!(granted(Budget::Requests, limits, 1.0, [0.0, 0.5, 60.0]), [8, 2, 8]);
        // The fourth order of 0.3 s overdraws 1 s by 0.2, which takes 20 s to earn back.
        assert_eq!(granted(Budget::Deciding, limits, 0.3, [0.0, 19.0, 21.0]), [4, 0, 1]);
        assert!(
            Budget::Requests.allowance(&Limits { rate: 0, ..limits }, Instant::now()).is_none()
        );
    }

    #[test]
    fn a_day_at_the_limit_logs_the_limit_and_the_quarter_that_was_saved_up() {
        let hours: [f64; 25] = std::array::from_fn(|hour| hour as f64 * 3600.0);
        let orders: u32 = granted(Budget::Logging, Limits::default(), 30_000.0, hours).iter().sum();
        assert_eq!(orders, 25_000_000_u32.div_ceil(30_000));
    }
}
