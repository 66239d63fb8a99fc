//! Starts the workers, shows progress, and writes the report.
//!
//! Every worker is started from this process, which never loads OpenCL. That matters because some
//! loaders cut `OCL_ICD_FILENAMES` short in place, so that later children see other drivers.

use std::env::{self, consts};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::checks::CHECKS;
use super::protocol::{Answer, Listed, Task, Verdict, Worker};

const USAGE: &str = "usage: self_test [--timeout SECONDS] [DEVICE...]
  DEVICE     a position such as 1:0, or part of a name; without any, all devices are tested
  --timeout  how long one check may take; the default is 120";
/// Each hang costs a whole timeout, so a device is given up after this many.
const MAX_HANGS: usize = 2;
/// The beginnings of the variables that change what the library, a loader or a driver does.
const SETTINGS: [&str; 6] = ["OCL_", "LIBOPENCL_", "OPENCL_", "POCL_", "RUSTICL_", "OCLGRIND_"];

pub struct Options {
    timeout: Duration,
    devices: Vec<String>,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options, String> {
        let mut options = Options { timeout: Duration::from_secs(120), devices: Vec::new() };
        while let Some(argument) = arguments.next() {
            if argument == "--timeout" {
                let seconds = arguments.next().and_then(|text| text.parse().ok());
                options.timeout = Duration::from_secs(seconds.filter(|&s| s > 0).ok_or(USAGE)?);
            } else if argument.starts_with('-') {
                return Err(USAGE.to_owned());
            } else {
                options.devices.push(argument.to_lowercase());
            }
        }
        Ok(options)
    }
}

fn position(device: &Listed) -> String {
    format!("{}:{}", device.platform, device.index)
}

fn matches(device: &Listed, wanted: &str) -> bool {
    position(device) == wanted || device.name.to_lowercase().contains(wanted)
}

/// Returns the report, and whether it is free of faults.
pub fn test_devices(options: &Options) -> Result<(String, bool), String> {
    let mut run = Run { timeout: options.timeout, report: heading(), faults: 0 };
    let all = run.list_devices()?;
    let unknown = |wanted: &&String| !all.iter().any(|device| matches(device, wanted));
    if let Some(wanted) = options.devices.iter().find(unknown).filter(|_| run.faults == 0) {
        let lines = all.iter().map(|device| format!("\n  {}  {}", position(device), device.name));
        return Err(format!("no device matches `{wanted}`:{}", lines.collect::<String>()));
    }
    for device in &all {
        if options.devices.is_empty() || options.devices.iter().any(|part| matches(device, part)) {
            run.test(device)?;
        }
    }
    let summary = match run.faults {
        0 => "No faults.".to_owned(),
        count => format!("Faults: {count}."),
    };
    Ok((format!("```text\n{}\n{summary}\n```\n", run.report), run.faults == 0))
}

fn heading() -> String {
    let mut heading = format!("ocl self-test on {} {}\n", consts::OS, consts::ARCH);
    for (name, value) in env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        if SETTINGS.iter().any(|start| name.starts_with(start)) {
            heading += &format!("{name}={value}\n");
        }
    }
    heading
}

struct Run {
    timeout: Duration,
    report: String,
    faults: usize,
}

impl Run {
    fn start(&self, task: Task) -> Result<Worker, String> {
        Worker::start(&task, self.timeout).map_err(|error| format!("can't start a worker: {error}"))
    }

    fn record(&mut self, what: &str, Answer { verdict, text }: &Answer) {
        self.faults += usize::from(!matches!(verdict, Verdict::Passed | Verdict::Skipped));
        self.report += &format!("  {:<8} {what}\n", verdict.word());
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            self.report += &format!("             {}\n", line.trim_end());
        }
    }

    fn fail(&mut self, what: &str, text: &str) {
        self.record(what, &Answer { verdict: Verdict::Failed, text: text.to_owned() });
    }

    /// The one answer to a task, or nothing if that is a fault.
    fn ask(&mut self, what: &str, task: Task) -> Result<String, String> {
        eprintln!("{what}");
        let answer = self.start(task)?.answer();
        match answer.verdict {
            Verdict::Passed => return Ok(answer.text),
            Verdict::Skipped => self.fail(what, &answer.text),
            _ => self.record(what, &answer),
        }
        Ok(String::new())
    }

    fn list_devices(&mut self) -> Result<Vec<Listed>, String> {
        let mut all = Vec::new();
        let platforms = self.ask("listing the platforms", Task::CountPlatforms)?;
        for platform in 0..platforms.parse().unwrap_or(0) {
            let what = format!("listing the devices of platform {platform}");
            let names = self.ask(&what, Task::ListDevices(platform))?;
            let listed = |(index, name): (_, &str)| Listed { platform, index, name: name.into() };
            all.extend(names.lines().enumerate().map(listed));
        }
        if all.is_empty() && self.faults == 0 {
            self.fail("listing the devices", "no platform has one; see docs/installing.md");
        }
        Ok(all)
    }

    /// Runs all checks. After a crash or a hang, a new worker goes on with the next one.
    fn test(&mut self, device: &Listed) -> Result<(), String> {
        let title = format!("Device {}: {}", position(device), device.name);
        eprintln!("{title}");
        self.report += &format!("\n{title}\n");
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}").expect("it is valid");
        let progress = ProgressBar::new(CHECKS.len() as u64).with_style(style);
        let (mut next, mut hangs) = (0, 0);
        'workers: while next < CHECKS.len() && hangs < MAX_HANGS {
            let mut worker = self.start(Task::Check(device.clone(), next))?;
            let opened = worker.answer();
            if next == 0 || opened.verdict != Verdict::Passed {
                self.record("opening the device", &opened);
            }
            if opened.verdict != Verdict::Passed {
                break;
            }
            for (name, _) in &CHECKS[next..] {
                next += 1;
                progress.set_message(*name);
                let answer = worker.answer();
                progress.inc(1);
                self.record(name, &answer);
                hangs += usize::from(answer.verdict == Verdict::Hung);
                if matches!(answer.verdict, Verdict::Crashed | Verdict::Hung) {
                    continue 'workers;
                }
            }
            self.record("ending the process", &worker.exit());
        }
        if next < CHECKS.len() {
            self.report += &format!("  {} checks were not run.\n", CHECKS.len() - next);
        }
        Ok(())
    }
}
