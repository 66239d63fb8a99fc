//! Runs part of a test in a fresh process whose OpenCL library is the mock driver.
//!
//! OpenCL is opened once in a process, so each [`Machine::run`] starts the current test again in
//! a child. The child passes over the test's earlier runs, performs its own, and exits. Code
//! outside a run therefore executes many times, and must not use OpenCL.

use mock_driver::{Mock, Platform, Version};
use std::cell::Cell;
use std::env::{self, consts};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::thread;
use std::time::{Duration, Instant};

/// Tells a child which run of the test, and which round of that run, is its own.
const CASE: &str = "OCL_MOCK_CASE";
const LIBRARY: &str = "OCL_MOCK_LIBRARY";
/// A child's exit codes. Neither is 0, with which a child that ran no test would exit.
const LAST_ROUND: i32 = 40;
const MORE_ROUNDS: i32 = 41;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The OpenCL installation that a child process finds.
#[derive(Clone)]
pub struct Machine {
    platforms: Vec<Platform>,
    variables: Vec<(&'static str, OsString)>,
    missing_symbols: Vec<&'static str>,
}

/// Runs `body` on one OpenCL 3.0 GPU.
pub fn run(body: impl FnOnce(Mock) -> Outcome) {
    Machine::new([Platform::default()]).run(body);
}

impl Machine {
    pub fn new(platforms: impl Into<Vec<Platform>>) -> Machine {
        Machine { platforms: platforms.into(), variables: Vec::new(), missing_symbols: Vec::new() }
    }

    /// One GPU on a platform of this version.
    pub fn version(version: Version) -> Machine {
        Machine::new([Platform::default().version(version)])
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Machine {
        self.variables.push((name, value.into()));
        self
    }

    /// Makes the library lack these entry points, like an old loader.
    pub fn without_symbols(self, names: &[&'static str]) -> Machine {
        Machine { missing_symbols: names.into(), ..self }
    }

    /// Runs `body` in a child. It must leave no violation and no unreleased object behind.
    pub fn run(&self, body: impl FnOnce(Mock) -> Outcome) {
        self.rounds(|mock, _| body(mock).map(|()| false).unwrap_or_else(|e| panic!("{e}")));
    }

    /// Runs `body` with 0, 1, 2 and so on, each in a child, for as long as it returns true.
    pub fn rounds(&self, body: impl FnOnce(Mock, usize) -> bool) {
        thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });
        let run = RUNS.replace(RUNS.get() + 1);
        let Ok(case) = env::var(CASE) else {
            let mut round = 0;
            while self.spawn(&format!("{run}/{round}")) == MORE_ROUNDS {
                round += 1;
            }
            return;
        };
        if let Some(round) = case.strip_prefix(&format!("{run}/")) {
            let library = env::var_os(LIBRARY).unwrap();
            // SAFETY: the parent passed the library that cargo built with this binary.
            let mock = unsafe { Mock::load(library.as_ref(), &self.platforms) };
            let more = body(mock, round.parse().unwrap());
            // The library may release what dropped futures owned on a thread of its own.
            let released = eventually(|| mock.unreleased().is_empty());
            assert_eq!(mock.take_violations(), [""; 0]);
            assert!(released, "leaked: {:?}", mock.unreleased());
            process::exit(if more { MORE_ROUNDS } else { LAST_ROUND });
        }
    }

    fn spawn(&self, case: &str) -> i32 {
        let folder = tempfile::tempdir().unwrap();
        let library = self.library(folder.path());
        let output = folder.path().join("output");
        let file = File::create(&output).unwrap();
        let mut child = Command::new(env::current_exe().unwrap())
            .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env_remove("OCL_DEVICE")
            .env_remove("OCL_DEFAULT_PLATFORM_IDX")
            .env_remove("OCL_DEFAULT_DEVICE_TYPE")
            .env("OCL_CACHE_DIR", "0")
            .envs([("LIBOPENCL_SO", &library), (LIBRARY, &library)])
            .env(CASE, case)
            .envs(self.variables.clone())
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        if !within(Duration::from_secs(120), || child.try_wait().unwrap().is_some()) {
            child.kill().unwrap();
        }
        let status = child.wait().unwrap();
        let output = fs::read(output).unwrap();
        match status.code() {
            Some(code @ (LAST_ROUND | MORE_ROUNDS)) => code,
            _ => panic!("run {case}: {status}\n{}", String::from_utf8_lossy(&output)),
        }
    }

    /// The driver, or a copy of it in `folder` whose missing symbols are misspelt.
    fn library(&self, folder: &Path) -> PathBuf {
        let built = driver();
        if self.missing_symbols.is_empty() {
            return built;
        }
        let mut bytes = fs::read(&built).unwrap();
        for symbol in &self.missing_symbols {
            let entry = format!("{symbol}\0");
            for start in Vec::from_iter(memchr::memmem::find_iter(&bytes, &entry)) {
                bytes[start] = b'_';
            }
        }
        let copy = folder.join(built.file_name().unwrap());
        fs::write(&copy, bytes).unwrap();
        copy
    }
}

/// The driver, which cargo puts beside the test binary.
fn driver() -> PathBuf {
    let name = format!("{}mock_driver{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let path = env::current_exe().unwrap().with_file_name(name);
    assert!(path.exists(), "the mock driver is missing: {}", path.display());
    path
}

/// Whether `condition` comes true within ten seconds.
pub fn eventually(condition: impl FnMut() -> bool) -> bool {
    within(Duration::from_secs(10), condition)
}

/// Whether `condition` comes true in time.
pub fn within(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > limit {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
