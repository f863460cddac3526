//! The options that bound the oracle.

use std::time::Duration;

use refjvm::oracle::Limits;

#[derive(clap::Args)]
pub struct LimitArgs {
    /// How many invocations and backward jumps one run of the reference may make
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.fuel)]
    fuel: u64,
    /// How long one verdict may take
    #[arg(long, value_name = "30s", default_value = "30s", value_parser = parse_duration)]
    judge_timeout: Duration,
}

impl LimitArgs {
    pub fn to_limits(&self) -> Limits {
        Limits { fuel: self.fuel, timeout: self.judge_timeout }
    }
}

/// A number without a unit is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}
