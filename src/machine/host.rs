//! The world outside the machine: its clocks, its standard streams, and what an isolated run may touch.

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use refjvm_spec::ch2_structure::Completion;

use super::{Ending, Vm};

/// When the virtual clock starts: 2025-09-16T00:00:00Z.
const VIRTUAL_EPOCH: Duration = Duration::from_secs(1_757_980_800);

pub struct Host {
    /// None if the clock is virtual.
    started: Option<Instant>,
    virtual_time: Duration,
    /// What an isolated run has printed.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Host {
    pub fn new(isolated: bool) -> Host {
        let started = (!isolated).then(Instant::now);
        Host { started, virtual_time: Duration::ZERO, stdout: Vec::new(), stderr: Vec::new() }
    }

    pub fn is_isolated(&self) -> bool {
        self.started.is_none()
    }

    /// The time since the machine started. It never goes back.
    pub fn elapsed(&self) -> Duration {
        self.started.map_or(self.virtual_time, |started| started.elapsed())
    }

    /// The time since 1970.
    pub fn wall_time(&self) -> Duration {
        match self.started {
            Some(_) => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            None => VIRTUAL_EPOCH.saturating_add(self.virtual_time),
        }
    }

    /// The number of processors that the program is told of. Its threads share one.
    pub fn processors(&self) -> i32 {
        std::thread::available_parallelism().ok().filter(|_| !self.is_isolated()).map_or(1, |count| count.get() as i32)
    }

    /// Moves the virtual clock.
    pub fn advance(&mut self, time: Duration) {
        self.virtual_time = self.virtual_time.saturating_add(time);
    }
}

pub fn physical_memory() -> usize {
    static BYTES: LazyLock<usize> = LazyLock::new(|| {
        let info = rustix::system::sysinfo();
        info.totalram as usize * info.mem_unit as usize
    });
    *BYTES
}

impl Vm {
    /// Returns `Runtime.availableProcessors`.
    pub fn get_processor_count(&self) -> i32 {
        self.options.flags.processor_count.unwrap_or_else(|| self.host.processors())
    }

    /// Natives call this before they use `what` of the host. It ends an isolated run.
    pub fn permit(&mut self, what: &str) -> Completion {
        match self.host.is_isolated() {
            true => Err(self.stop(Ending::Unsupported(format!("an isolated run cannot use {what}")))),
            false => Ok(()),
        }
    }

    /// Natives call this before they read a file or its attributes.
    pub fn permit_reading(&mut self, path: &Path) -> Completion {
        let Some(isolation) = &self.options.isolation else { return Ok(()) };
        let is_under = |root: &Path| path.starts_with(root);
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        if !climbs
            && (self.options.jdk.iter().any(|jdk| is_under(jdk.home()))
                || isolation.readable.iter().any(|root| is_under(root)))
        {
            return Ok(());
        }
        self.permit(&format!("the file {}", path.display()))
    }

    /// Prints a line of the machine's own on standard output.
    pub fn print_line(&mut self, line: &str) {
        self.write_standard_stream(false, format!("{line}\n").as_bytes());
    }

    /// Writes to standard output or error on the machine's own behalf. As in a `PrintStream`, a failure goes unreported.
    pub fn write_standard_stream(&mut self, is_error: bool, bytes: &[u8]) {
        use std::io::Write;
        if !is_error && self.traces(crate::trace::Kind::Output) && self.trace_output(bytes) {
            return;
        }
        match (self.host.is_isolated(), is_error) {
            // If this stops the machine, the program halts at the end of its time slice.
            (true, _) => drop(self.capture_output(is_error, bytes)),
            (false, false) => drop(std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush())),
            (false, true) => drop(std::io::stderr().write_all(bytes)),
        }
    }
}
