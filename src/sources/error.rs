//! Why a file, an archive or an entry could not be read.

use std::fmt::Display;

/// Something unreadable, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct SourceError {
    /// A path, or `app.jar!/a/B.class`.
    pub location: String,
    pub cause: String,
}

impl SourceError {
    pub fn new(location: impl Display, cause: impl Display) -> SourceError {
        SourceError { location: location.to_string(), cause: cause.to_string() }
    }

    /// Whether it was refused for passing one of the [`limits`](super::limits), and so may be sound.
    pub fn is_past_a_limit(&self) -> bool {
        self.cause.contains("than the limit of")
    }
}

/// Refuses a size that is past its limit.
pub(super) fn check_size(size: u64, limit: u64) -> Result<usize, String> {
    if size > limit {
        return Err(format!("it is larger than the limit of {} MiB", limit >> 20));
    }
    Ok(size as usize)
}
