//! Writing to the user: colour only on a terminal, quiet on a closed pipe, and no control characters from inputs.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

pub use refjvm::conformance::printable::{escape_json, lines_safe, safe};

/// Buffered standard output. Once the reader has gone it discards what it is given, so that a command still ends with
/// its true status. Call `flush` at the end to hear of any other failure.
pub struct Stdout {
    writer: BufWriter<StdoutDescriptor>,
    closed: bool,
}

/// Writes to descriptor 1 directly, because `io::Stdout` reports success when the descriptor is not writable.
struct StdoutDescriptor;

impl Write for StdoutDescriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn describe_stdout_error(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write to standard output: {cause}"))
}

/// Returns `object` as one line of JSON with every control character escaped.
pub fn format_json_line(object: &impl serde::Serialize) -> io::Result<String> {
    Ok(escape_json(serde_json::to_string(object)?) + "\n")
}

pub fn stdout() -> Stdout {
    Stdout { writer: BufWriter::with_capacity(1 << 16, StdoutDescriptor), closed: false }
}

impl Stdout {
    /// Whether the reader has gone. A command that only prints can stop then.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Writes one JSON object as a line.
    pub fn json(&mut self, object: &impl serde::Serialize) -> io::Result<()> {
        self.write_all(format_json_line(object)?.as_bytes())
    }

    fn unless_closed(
        &mut self,
        act: impl FnOnce(&mut BufWriter<StdoutDescriptor>) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.closed {
            match act(&mut self.writer) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
                other => other.map_err(describe_stdout_error)?,
            }
        }
        Ok(())
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(Write::flush)
    }
}

/// Whether text for `stream` may hold colour: it is a terminal, and `NO_COLOR` is not set.
pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Prints `error: MESSAGE` on standard error.
pub fn error(message: impl Display) {
    labelled("error", "1;31", message);
}

/// Prints `note: MESSAGE` on standard error.
pub fn note(message: impl Display) {
    labelled("note", "1;36", message);
}

fn labelled(label: &str, style: &str, message: impl Display) {
    let mut stderr = io::stderr().lock();
    let label = if has_colour(&stderr) { format!("\x1b[{style}m{label}\x1b[0m") } else { label.to_owned() };
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(safe).collect();
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(stderr, "{label}: {}", lines.join("\n  "));
}
