//! How the supervisor starts a worker, and how the worker answers.
//!
//! The task is in an environment variable. Each answer is one marked line on the standard error
//! stream, where it keeps its order with panics and with what the driver prints.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

const TASK_VARIABLE: &str = "OCL_SELF_TEST_TASK";
const MARK: &str = "self-test answer: ";
/// Stands for a line break in an answer.
const BREAK: &str = "\u{1e}";
/// How many of a worker's last lines are kept to explain a fault.
const KEPT_LINES: usize = 12;

/// A device's place in the loader's lists, and the name that it must have there.
#[derive(Clone)]
pub struct Listed {
    pub platform: usize,
    pub index: usize,
    pub name: String,
}

pub enum Task {
    /// One answer: the number of platforms.
    CountPlatforms,
    /// One answer: the names of this platform's devices, a line for each.
    ListDevices(usize),
    /// A description of the device, then an answer for each check from the one with this index on.
    Check(Listed, usize),
}

impl Task {
    pub fn of_this_process() -> Option<Task> {
        let text = env::var(TASK_VARIABLE).ok()?;
        let number = |word: &str| word.parse().expect("the supervisor writes numbers");
        Some(match text.splitn(4, ' ').collect::<Vec<_>>()[..] {
            [platform, index, first, name] => {
                let (platform, index) = (number(platform), number(index));
                Task::Check(Listed { platform, index, name: name.to_owned() }, number(first))
            }
            ["devices", platform] => Task::ListDevices(number(platform)),
            _ => Task::CountPlatforms,
        })
    }

    fn to_text(&self) -> String {
        match self {
            Task::CountPlatforms => "platforms".to_owned(),
            Task::ListDevices(platform) => format!("devices {platform}"),
            Task::Check(Listed { platform, index, name }, first) => {
                format!("{platform} {index} {first} {name}")
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Skipped,
    Failed,
    Crashed,
    Hung,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Passed => "ok",
            Verdict::Skipped => "skipped",
            Verdict::Failed => "FAILED",
            Verdict::Crashed => "CRASHED",
            Verdict::Hung => "HUNG",
        }
    }
}

pub struct Answer {
    pub verdict: Verdict,
    pub text: String,
}

impl Answer {
    pub fn send(&self) {
        let line = format!("{MARK}{} {}\n", self.verdict.word(), self.text.replace('\n', BREAK));
        // In one piece, so that a driver's thread can't print into the middle of it.
        io::stderr().write_all(line.as_bytes()).expect("the supervisor reads this");
    }

    fn parse(line: &str) -> Option<Answer> {
        let (word, text) = line.split_once(MARK)?.1.split_once(' ')?;
        let sent = [Verdict::Passed, Verdict::Skipped, Verdict::Failed];
        let verdict = sent.into_iter().find(|verdict| verdict.word() == word)?;
        Some(Answer { verdict, text: text.replace(BREAK, "\n") })
    }
}

/// A worker process. Dropping this ends it.
pub struct Worker {
    child: Child,
    lines: Receiver<String>,
    timeout: Duration,
}

impl Worker {
    pub fn start(task: &Task, timeout: Duration) -> io::Result<Worker> {
        let mut child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(TASK_VARIABLE, task.to_text())
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let stream = BufReader::new(child.stderr.take().expect("it was piped"));
        let (sender, lines) = mpsc::sync_channel(KEPT_LINES);
        thread::spawn(move || {
            let mut lines = stream.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Worker { child, lines, timeout })
    }

    /// The next answer. A worker that ends without giving it has crashed, whatever its status.
    pub fn answer(&mut self) -> Answer {
        self.listen(false)
    }

    /// Whether the worker ends well after its last answer.
    pub fn exit(mut self) -> Answer {
        self.listen(true)
    }

    fn listen(&mut self, may_exit: bool) -> Answer {
        const PAUSE: Duration = Duration::from_millis(10);
        let (start, mut printed) = (Instant::now(), Vec::new());
        let mut status = None::<ExitStatus>;
        let (verdict, cause) = loop {
            if start.elapsed() > self.timeout {
                break (Verdict::Hung, format!("no answer in {} s", self.timeout.as_secs()));
            }
            // A process that the driver started may keep the stream open after the worker's end.
            let patience = if status.is_some() { 100 * PAUSE } else { PAUSE };
            match (self.lines.recv_timeout(patience), status) {
                (Ok(line), _) => match Answer::parse(&line) {
                    Some(Answer { verdict: Verdict::Failed, text }) => {
                        break (Verdict::Failed, text);
                    }
                    Some(answer) => return answer,
                    None => {
                        printed.push(line);
                        printed.drain(..printed.len().saturating_sub(KEPT_LINES));
                    }
                },
                (Err(why), None) => {
                    status = self.child.try_wait().ok().flatten();
                    if why == RecvTimeoutError::Disconnected {
                        thread::sleep(PAUSE);
                    }
                }
                (Err(_), Some(status)) if may_exit && status.success() => {
                    return Answer { verdict: Verdict::Passed, text: String::new() };
                }
                (Err(_), Some(status)) => {
                    break (Verdict::Crashed, format!("the process ended with {status}"));
                }
            }
        };
        printed.insert(0, cause);
        Answer { verdict, text: printed.join("\n") }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // There is no wait: a process that is stuck inside a driver may not die until a reboot.
        let _ = self.child.kill();
    }
}
