//! A long-lived worker inside the JVM under test, which gives each case a fresh class loader.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use refjvm_spec::ch4_class_file::modified_utf8;

use super::process::{Enclosure, OUTPUT_LIMIT, drain};
use super::{Jvm, JvmError, Launcher, Observation};
use crate::Case;

const PROGRAM: &str = include_str!("worker.j");
/// Starts each reply, so that anything else that the JVM prints is noticed.
const REPLY: i32 = 0x7265_666A;
/// The reply for a case whose `main` cannot be found. Each launcher reports that in its own way.
const NOT_LAUNCHED: &str = "/";

/// Runs cases that have a `Main` and no threads, options, arguments or resources. A case that ends, crashes or hangs
/// the worker is run again by a launch of its own, and the next case gets a new worker.
pub struct Worker {
    launcher: Launcher,
    process: Option<Process>,
}

struct Process {
    enclosure: Option<Enclosure>,
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn new(launcher: Launcher) -> Worker {
        Worker { launcher, process: None }
    }

    /// Runs `case` in the worker alone. None if the worker exited or could not start the case.
    pub fn try_run(&mut self, case: &Case) -> Result<Option<Observation>, JvmError> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        process.enclosure.iter().for_each(|enclosure| enclosure.set_alarm(Some(self.launcher.time_limit)));
        let observed = process.exchange(case).ok();
        process.enclosure.iter().for_each(|enclosure| enclosure.set_alarm(None));
        self.process = observed.is_some().then_some(process);
        Ok(observed.flatten())
    }

    fn start(&self) -> Result<Process, JvmError> {
        let enclosure = Enclosure::new()?;
        Case::from_text(PROGRAM).map_err(io::Error::other)?.write_to(&enclosure.folder().join("worker"))?;
        let command = self.launcher.command.with(["-cp", "worker", "refjvm.Worker"]);
        let mut child = enclosure.spawn(&command, Stdio::piped())?;
        drain(child.stderr.take(), 0);
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, replies) = pipes.ok_or_else(|| io::Error::other("the worker has no pipes"))?;
        Ok(Process { enclosure: Some(enclosure), child, requests, replies: BufReader::new(replies) })
    }
}

impl Jvm for Worker {
    fn run(&mut self, case: &Case) -> Result<Observation, JvmError> {
        let is_supported = case.options.is_empty()
            && case.main_class.is_none()
            && case.arguments.is_empty()
            && case.resources.is_empty();
        let observed = if is_supported { self.try_run(case)? } else { None };
        observed.map_or_else(|| self.launcher.run(case), Ok)
    }
}

impl Process {
    /// Both directions use the encodings of `java.io.DataInput`.
    fn exchange(&mut self, case: &Case) -> io::Result<Option<Observation>> {
        let mut request = (case.classes.len() as u32).to_be_bytes().to_vec();
        for (name, bytes) in &case.classes {
            let name = modified_utf8::from_str(name);
            request.extend(u16::try_from(name.len()).map_err(io::Error::other)?.to_be_bytes());
            request.extend_from_slice(&name);
            request.extend((bytes.len() as u32).to_be_bytes());
            request.extend_from_slice(bytes);
        }
        self.requests.write_all(&request)?;
        if self.read_int()? != REPLY {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let (uncaught_class, length) = (self.read_utf()?, self.read_int()?);
        let length = u64::try_from(length).ok().filter(|&length| length <= OUTPUT_LIMIT);
        let mut stdout = vec![0; length.ok_or(io::ErrorKind::InvalidData)? as usize];
        self.replies.read_exact(&mut stdout)?;
        Ok(match uncaught_class.as_str() {
            NOT_LAUNCHED => None,
            "" => Some(Observation::exited(stdout, 0)),
            class => {
                let stderr = format!("Exception in thread \"main\" {class}\n");
                Some(Observation { stderr, ..Observation::exited(stdout, 1) })
            }
        })
    }

    fn read_utf(&mut self) -> io::Result<String> {
        let mut length = [0; 2];
        self.replies.read_exact(&mut length)?;
        let mut bytes = vec![0; u16::from_be_bytes(length).into()];
        self.replies.read_exact(&mut bytes)?;
        Ok(modified_utf8::to_str(&bytes).into_owned())
    }

    fn read_int(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.replies.read_exact(&mut bytes).map(|()| i32::from_be_bytes(bytes))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.enclosure.take());
        self.child.wait().ok();
    }
}
