//! Running a subject in a scratch folder, under a time limit, with nothing left behind.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fmt, thread};

use tempfile::TempDir;

use super::{Ending, JvmError, Observation};

/// The bytes of standard output that are kept from one run.
pub const OUTPUT_LIMIT: u64 = 16 << 20;
const STDERR_LIMIT: u64 = 8 << 10;

/// A program and its arguments. It is split as a shell would split it, and never given to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    pub fn of(program: &Path) -> CommandLine {
        CommandLine { words: vec![program.display().to_string()] }
    }

    pub fn with<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> CommandLine {
        CommandLine { words: self.words.iter().cloned().chain(arguments.into_iter().map(String::from)).collect() }
    }

    /// The file that is run, with links followed.
    pub fn program(&self) -> Option<PathBuf> {
        let name = &self.words[0];
        let folders =
            if name.contains('/') { vec![PathBuf::new()] } else { env::split_paths(&env::var_os("PATH")?).collect() };
        folders.iter().find_map(|folder| folder.join(name).canonicalize().ok())
    }

    pub fn replacing(&self, placeholder: &str, text: &str) -> CommandLine {
        CommandLine { words: self.words.iter().map(|word| word.replace(placeholder, text)).collect() }
    }
}

impl FromStr for CommandLine {
    type Err = JvmError;

    fn from_str(text: &str) -> Result<CommandLine, JvmError> {
        let words = shlex::split(text).filter(|words| !words.is_empty());
        let mut words = words.ok_or_else(|| JvmError::BadCommand(text.to_owned()))?;
        // The command runs in a scratch folder, where a relative path would name nothing.
        for (at, word) in words.iter_mut().enumerate() {
            let is_path = word.contains('/') || (at > 0 && word.contains('.'));
            if is_path && Path::new(word).exists() {
                *word = std::path::absolute(&*word)?.display().to_string();
            }
        }
        Ok(CommandLine { words })
    }
}

/// As it could be typed into a shell.
impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = shlex::Quoter::new().allow_nul(true).join(self.words.iter().map(String::as_str));
        f.write_str(&joined.map_err(|_| fmt::Error)?)
    }
}

/// Reads the id of a process group, waits for its input to close, and then ends the group and removes the folder.
const WARDEN: &str = r#"read -r group && { read -r _; kill -s KILL -- "-$group"; }; rm -rf -- "$0""#;

/// A scratch folder and one process group, which both go when this is dropped or its alarm rings.
///
/// A small process of its own does the clearing up when a pipe from us closes, so that happens even if we are killed.
pub(super) struct Enclosure {
    warden: Child,
    lifeline: Arc<Mutex<Option<ChildStdin>>>,
    alarm: Sender<Option<Duration>>,
    rang: Receiver<()>,
    folder: TempDir,
}

impl Enclosure {
    pub fn new() -> io::Result<Enclosure> {
        let folder = TempDir::with_prefix("refjvm-")?;
        let mut warden = Command::new("/bin/sh")
            .args(["-c", WARDEN])
            .arg(folder.path())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let lifeline = Arc::new(Mutex::new(warden.stdin.take()));
        let to_cut = Arc::clone(&lifeline);
        let ((alarm, settings), (ring, rang)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut limit = None;
            loop {
                match settings.recv_timeout(limit.unwrap_or(Duration::MAX)) {
                    Ok(setting) => limit = setting,
                    Err(RecvTimeoutError::Timeout) => break ring.send(()).unwrap_or_default(),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            drop(to_cut.lock().map(|mut pipe| pipe.take()));
        });
        Ok(Enclosure { warden, lifeline, alarm, rang, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Ends every process inside after `limit`, unless it is set again before then.
    pub fn set_alarm(&self, limit: Option<Duration>) {
        // Once it has rung there is nobody to tell.
        self.alarm.send(limit).unwrap_or_default();
    }

    pub fn spawn(&self, command: &CommandLine, stdin: Stdio) -> Result<Child, JvmError> {
        let child = Command::new(&command.words[0])
            .args(&command.words[1..])
            .current_dir(self.folder())
            .process_group(0)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|cause| JvmError::Start { command: command.words[0].clone(), cause })?;
        if let Ok(Some(pipe)) = self.lifeline.lock().as_deref_mut() {
            writeln!(pipe, "{}", child.id())?;
        }
        Ok(child)
    }

    /// Waits for `child` to end, and says how it did.
    pub fn wait(&self, child: &mut Child) -> io::Result<Ending> {
        let status = child.wait()?;
        Ok(match status.code() {
            Some(code) => Ending::Exit(code),
            None if self.rang.try_recv().is_ok() => Ending::Hang,
            None => Ending::Crash(status.signal().unwrap_or_default()),
        })
    }

    pub fn run(self, command: &CommandLine, time_limit: Duration) -> Result<Observation, JvmError> {
        let mut child = self.spawn(command, Stdio::null())?;
        self.set_alarm(Some(time_limit));
        let (stdout, stderr) = (drain(child.stdout.take(), OUTPUT_LIMIT), drain(child.stderr.take(), STDERR_LIMIT));
        let ending = self.wait(&mut child)?;
        // Its own children may still hold the pipes open.
        drop(self);
        let collect = |stream: Receiver<Vec<u8>>| {
            let problem = "leaves a detached process that holds its output open".to_owned();
            stream.recv_timeout(time_limit).map_err(|_| JvmError::Unfit { command: command.to_string(), problem })
        };
        Ok(Observation { stdout: collect(stdout)?, ending, stderr: String::from_utf8_lossy(&collect(stderr)?).into() })
    }
}

impl Drop for Enclosure {
    fn drop(&mut self) {
        self.set_alarm(Some(Duration::ZERO));
        self.warden.wait().ok();
    }
}

/// Reads `stream` to its end on another thread, and delivers the first `limit` bytes.
pub(super) fn drain(stream: Option<impl Read + Send + 'static>, limit: u64) -> Receiver<Vec<u8>> {
    let (deliver, delivery) = mpsc::channel();
    thread::spawn(move || {
        let mut kept = Vec::new();
        if let Some(mut stream) = stream {
            (&mut stream).take(limit).read_to_end(&mut kept).and_then(|_| io::copy(&mut stream, &mut io::sink())).ok();
        }
        deliver.send(kept).unwrap_or_default();
    });
    delivery
}
