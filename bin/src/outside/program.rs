//! Another program, spoken to in lines. Nothing that it does can hold this one up for long.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, SendTimeoutError, Sender, bounded};

use crate::lines::{Line, Lines};

/// The longest line that a program may write, in bytes.
const LONGEST_LINE: usize = 1 << 20;
/// How many lines may wait in each direction, besides those in the pipes.
const BACKLOG: usize = 64;
/// How long a program has to tidy up once its input has ended.
const GRACE: Duration = Duration::from_secs(1);

/// Why a program can be spoken to no more.
#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("cannot be started: {0}")]
    Unstarted(io::Error),
    #[error("died before it was done ({0})")]
    Died(ExitStatus),
    #[error(
        "timed out: it was not done within {0:?}. It must flush each line, and end with \
         {{\"done\":true}}; --bot-timeout gives it longer"
    )]
    Silent(Duration),
    #[error("timed out: it did not read its input within {0:?}")]
    Deaf(Duration),
    #[error("talked nonsense on line {line} of its output: {why}")]
    Nonsense { line: u64, why: String },
}

pub(super) struct Program {
    /// With none, it has been ended.
    child: Option<Child>,
    input: Option<Sender<String>>,
    output: Receiver<Line>,
    patience: Duration,
    /// What is left of the patience in this exchange. Only waiting for the program uses it up.
    left: Duration,
}

impl Program {
    /// Has the shell run `command`. Its errors go where this program's do.
    pub fn start(command: &str, patience: Duration) -> io::Result<Program> {
        let mut child = shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("piped");
        let ((input, to_write), (read, output)) = (bounded::<String>(BACKLOG), bounded(BACKLOG));
        let program =
            Program { child: Some(child), input: Some(input), output, patience, left: patience };
        thread::Builder::new()
            .name("bot input".into())
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().name("bot output".into()).spawn(move || {
            let mut lines = Lines::new(stdout, LONGEST_LINE);
            let batch = || lines.next_batch().ok().filter(|batch| !batch.is_empty());
            std::iter::from_fn(batch).flatten().try_for_each(|line| read.send(line))
        })?;
        Ok(program)
    }

    /// Begins an exchange with `line`, and with all the patience that there is.
    pub fn open_with(&mut self, line: String) -> Result<(), Trouble> {
        self.left = self.patience;
        self.say(line)
    }

    pub fn say(&mut self, line: String) -> Result<(), Trouble> {
        let input = self.input.clone().expect("only dropping it ends its input");
        match self.waiting(|left| input.send_timeout(line + "\n", left)) {
            Err(SendTimeoutError::Timeout(_)) => Err(Trouble::Deaf(self.patience)),
            // If it has gone, listening will tell how.
            Ok(()) | Err(SendTimeoutError::Disconnected(_)) => Ok(()),
        }
    }

    pub fn listen(&mut self) -> Result<Line, Trouble> {
        let output = self.output.clone();
        self.waiting(|left| output.recv_timeout(left)).map_err(|error| match error {
            RecvTimeoutError::Timeout => Trouble::Silent(self.patience),
            RecvTimeoutError::Disconnected => Trouble::Died(self.end()),
        })
    }

    /// Ends it at once, with whatever it has started.
    pub fn end(&mut self) -> ExitStatus {
        let ended = self.child.take().and_then(|mut child| {
            kill(&mut child);
            child.wait().ok()
        });
        ended.unwrap_or_default()
    }

    fn waiting<T>(&mut self, wait: impl FnOnce(Duration) -> T) -> T {
        let (began, result) = (Instant::now(), wait(self.left));
        self.left = self.left.saturating_sub(began.elapsed());
        result
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.input = None;
        let deadline = Instant::now() + GRACE;
        while self.child.is_some()
            && Instant::now() < deadline
            && self.output.recv_deadline(deadline).is_ok()
        {}
        self.end();
    }
}

/// The shell leads a group of its own, so that all that it starts can be ended together.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(unix)]
fn kill(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};

    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(not(unix))]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.args(["/C", command]);
    shell
}

#[cfg(not(unix))]
fn kill(child: &mut Child) {
    let _ = child.kill();
}
