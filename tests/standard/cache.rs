//! The on-disk program cache.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use ocl::builders::ProgramBuilder;
use ocl::enums::CacheOutcome::{self, Hit, NotStored, Off, Stored, Uncacheable};
use ocl::{Buffer, Context, Device, Kernel, ProQue, Program, Queue, Result};
use tempfile::{TempDir, tempdir};

use crate::common::{assert_err, child, device_id, platform_is};

const KERNEL: &str = "kernel void value(global int* out) { *out = VALUE; }";

fn program(prelude: &str, cache: impl AsRef<Path>) -> ProgramBuilder<'static> {
    let mut builder = Program::builder();
    builder.src(format!("{prelude}\n{KERNEL}")).cache_dir(cache);
    builder
}

fn launch(program: &Program, queue: &Queue) -> Result<i32> {
    let out = Buffer::from_slice(queue, &[-1])?;
    let kernel = Kernel::builder().program(program).name("value").arg(&out).build()?;
    // SAFETY: the kernel writes one element.
    unsafe { kernel.cmd().queue(queue).global_work_size(1).enq()? };
    Ok(out.to_vec()?[0])
}

/// What the cache did, and the `VALUE` that the program has.
fn run(builder: &ProgramBuilder<'_>) -> Result<(CacheOutcome, i32)> {
    let queue = Queue::builder().build()?;
    let program = builder.build(&queue.context())?;
    Ok((program.cache_outcome(), launch(&program, &queue)?))
}

#[track_caller]
fn assert_stored_then_hit(builder: &ProgramBuilder<'_>, value: i32) {
    assert_eq!([run(builder).unwrap(), run(builder).unwrap()], [(Stored, value), (Hit, value)]);
}

fn files(dir: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(dir).unwrap().map(|file| file.unwrap().path()).collect()
}

fn put(dir: &TempDir, name: &str, text: &str) -> Result<()> {
    let path = dir.path().join(name);
    fs::create_dir_all(path.parent().unwrap())?;
    Ok(fs::write(path, text)?)
}

#[test]
fn source_and_options_are_in_the_key() -> Result<()> {
    let cache = tempdir()?;
    let path = cache.path().join("made on demand/ü");
    assert_stored_then_hit(program("", &path).define("VALUE", 1), 1);
    assert_stored_then_hit(program("", &path).define("VALUE", 2), 2);
    assert_stored_then_hit(program("", &path).cmplr_opt("-D VALUE=3"), 3);
    assert_stored_then_hit(&program("#define VALUE 4", &path), 4);
    assert_eq!(run(program("", &path).define("VALUE", 1))?, (Hit, 1));
    assert_eq!(run(program("", "").define("VALUE", 1))?, (Off, 1));
    Ok(())
}

#[test]
fn nested_and_shadowing_headers_are_in_the_key() -> Result<()> {
    thorough!();
    let (cache, dir) = (tempdir()?, tempdir()?);
    put(&dir, "second/sub/outer.h", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#endif")?;
    put(&dir, "second/sub/inner.h", "#include \"../sub/outer.h\"\n#define VALUE 1")?;
    put(&dir, "first one/unrelated.h", "")?;
    let mut builder = program("#include <sub/outer.h>", &cache);
    builder.include_dir(dir.path().join("first one"));
    builder.cmplr_opt(format!("-I {}/second", dir.path().display()).replace('\\', "/"));
    assert_stored_then_hit(&builder, 1);

    put(&dir, "first one/unrelated.h", "#error")?;
    assert_eq!(run(&builder)?, (Hit, 1));
    put(&dir, "second/sub/inner.h", "#include \"../sub/outer.h\"\n#define VALUE 2")?;
    assert_stored_then_hit(&builder, 2);
    put(&dir, "first one/sub/outer.h", "#define VALUE 3")?;
    assert_stored_then_hit(&builder, 3);

    fs::remove_dir_all(dir.path().join("first one/sub"))?;
    assert_eq!(run(&builder)?, (Hit, 2));
    fs::remove_file(dir.path().join("second/sub/inner.h"))?;
    assert_err(run(&builder), &["inner.h"]);
    Ok(())
}

#[test]
fn headers_in_memory_are_in_the_key() -> Result<()> {
    thorough!();
    let (cache, dir) = (tempdir()?, tempdir()?);
    let with = |term: i32| {
        let mut builder = program("#include \"sum.h\"", &cache);
        let text = format!("#include \"base.h\"\n#define VALUE (BASE + {term})");
        builder.header("sum.h", text).include_dir(&dir);
        builder
    };
    put(&dir, "base.h", "#define BASE 10")?;
    assert_stored_then_hit(&with(1), 11);
    assert_eq!(run(&with(2))?, (Stored, 12));
    put(&dir, "base.h", "#define BASE 20")?;
    assert_eq!(run(&with(2))?, (Stored, 22));
    Ok(())
}

#[test]
fn what_cannot_be_known_is_not_cached() -> Result<()> {
    let (cache, dir) = (tempdir()?, tempdir()?);
    put(&dir, "value.h", "#define VALUE 5")?;
    put(&dir, "dated.h", "#define VALUE (sizeof(__DATE__) - 7)")?;
    for prelude in ["#define NAME <value.h>\n#include NAME", "#include <dated.h>"] {
        assert_eq!(run(program(prelude, &cache).include_dir(&dir))?, (Uncacheable, 5));
    }
    assert!(files(&cache).is_empty());
    Ok(())
}

#[test]
fn arguments_are_checked_and_named_on_a_hit() -> Result<()> {
    let cache = tempdir()?;
    let mut builder = ProQue::builder();
    // With such a kernel, NVIDIA's driver describes none of the program's.
    if !crate::common::platform_is("cuda") {
        builder.src("kernel void nothing() {}");
    }
    builder
        .cache_dir(&cache)
        .prog_bldr(Program::builder())
        .dims(2)
        .src("kernel void scale(global float* data, float by) { data[get_global_id(0)] *= by; }");
    let mut params = Vec::new();
    for outcome in [Stored, Hit] {
        let pq = builder.build()?;
        assert_eq!(pq.program().cache_outcome(), outcome);
        let data = Buffer::from_slice(pq.queue(), &[1.0f32, 2.0])?;
        let kernel = pq.kernel_builder("scale").arg(&data).arg(0.0f32).build()?;
        assert_err(kernel.set_arg(1, 3i32), &["by", "float"]);
        assert_err(kernel.set_arg(0, 3u64), &["data"]);
        kernel.set_arg("by", 3.0f32)?;
        // SAFETY: the buffer has an element for each work-item.
        unsafe { kernel.enq()? };
        assert_eq!(data.to_vec()?, [3.0, 6.0]);
        params.push(kernel.params()?.unwrap().to_vec());
    }
    assert_eq!(params[0], params[1]);
    Ok(())
}

#[test]
fn damaged_and_foreign_entries_are_replaced() -> Result<()> {
    thorough!();
    let (cache, other) = (tempdir()?, tempdir()?);
    let builder = program("#define VALUE 6", &cache);
    assert_eq!(run(&builder)?, (Stored, 6));
    assert_eq!(run(&program("#define VALUE 7", &other))?, (Stored, 7));
    let path = &files(&cache)[0];
    let good = fs::read(path)?;

    let mut damaged = vec![fs::read(&files(&other)[0])?, vec![], good[..good.len() / 2].to_vec()];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3 {
        let mut flipped = good.clone();
        flipped[random.usize(..good.len())] ^= 1 << random.u8(..8);
        damaged.push(flipped);
    }
    for bytes in damaged {
        fs::write(path, bytes)?;
        assert_stored_then_hit(&builder, 6);
    }

    fs::remove_file(path)?;
    fs::create_dir(path)?;
    assert_eq!(run(&builder)?, (NotStored, 6));
    assert_eq!(files(&cache).len(), 1, "nothing unfinished is left");
    Ok(())
}

#[test]
fn a_directory_that_cannot_be_written_is_no_error() -> Result<()> {
    // Unlike a lack of permission, this stops root too.
    let dir = tempdir()?;
    put(&dir, "file", "mine")?;
    assert_eq!(run(&program("#define VALUE 6", dir.path().join("file")))?, (NotStored, 6));
    assert_eq!(fs::read(dir.path().join("file"))?, b"mine");
    Ok(())
}

#[test]
fn the_cap_evicts_the_least_recently_used_and_nothing_else() -> Result<()> {
    let cache = tempdir()?;
    let with = |value: i32, max_bytes: u64| {
        run(program("", &cache).define("VALUE", value).cache_max_bytes(max_bytes))
    };
    assert_eq!(with(1, 100)?, (NotStored, 1));
    assert_eq!(with(1, u64::MAX)?, (Stored, 1));
    let entry_bytes = fs::metadata(&files(&cache)[0])?.len();
    let room_for_two = entry_bytes * 5 / 2;
    assert_eq!(with(2, room_for_two)?, (Stored, 2));

    let foreign = ["notes.txt", "mine.ocl-program", "0123456789abcdef0123456789abcdef.bin"];
    for name in foreign {
        put(&cache, name, &"x".repeat(entry_bytes as usize))?;
    }
    for path in files(&cache) {
        let yesterday = SystemTime::now() - Duration::from_secs(86_400);
        fs::File::options().write(true).open(path)?.set_modified(yesterday)?;
    }
    assert_eq!(with(1, room_for_two)?, (Hit, 1));
    assert_eq!(with(3, room_for_two)?, (Stored, 3));

    assert!(foreign.iter().all(|name| cache.path().join(name).exists()));
    assert_eq!(files(&cache).len(), foreign.len() + 2);
    assert_eq!([with(1, room_for_two)?, with(2, room_for_two)?], [(Hit, 1), (Stored, 2)]);
    Ok(())
}

/// Runs this binary's test `name` in a process that has `OCL_CACHE_DIR`, after a shell's `setup`.
fn again(name: &str, cache: &TempDir, setup: &str) -> Command {
    let mut command = child::command("sh");
    command.args(["-c", &format!("{setup}\nexec \"$0\" --nocapture --exact cache::{name}")]);
    command.arg(env::current_exe().unwrap()).env("OCL_CACHE_DIR", cache.path());
    command
}

/// In a process from `again`, builds and prints the outcome.
fn acted_as_child(prelude: &str) -> bool {
    if child::is_child() {
        println!("ran: {:?}", run(Program::builder().src(prelude).src(KERNEL)).unwrap());
        child::report(device_id());
    }
    child::is_child()
}

fn outcome(process: Child) -> String {
    let text = child::finish(process);
    text.lines().find_map(|line| line.split_once("ran: ")).unwrap().1.to_owned()
}

#[test]
fn eight_processes_race() -> Result<()> {
    thorough!();
    need!(cfg!(unix), "a POSIX shell");
    if acted_as_child("#define VALUE 8") {
        return Ok(());
    }
    // This warms the driver's own cache, whose races aren't the subject.
    run(Program::builder().src("#define VALUE 8").src(KERNEL).cache_dir(tempdir()?))?;
    let cache = tempdir()?;
    let start = || again("eight_processes_race", &cache, "").spawn().unwrap();
    for seen in [(); 8].map(|()| start()).map(outcome) {
        assert!(seen == "(Stored, 8)" || seen == "(Hit, 8)", "{seen}");
    }
    assert_eq!(outcome(start()), "(Hit, 8)");
    assert_eq!(files(&cache).len(), 1);
    Ok(())
}

#[test]
fn the_working_directory_is_in_the_key() -> Result<()> {
    thorough!();
    need!(cfg!(unix), "a POSIX shell");
    if acted_as_child("#include \"here.h\"") {
        return Ok(());
    }
    let (cache, dir) = (tempdir()?, tempdir()?);
    for (value, expected) in [(1, "(Stored, 1)"), (2, "(Stored, 2)"), (1, "(Hit, 1)")] {
        put(&dir, "here.h", &format!("#define VALUE {value}"))?;
        let mut command = again("the_working_directory_is_in_the_key", &cache, "");
        assert_eq!(outcome(command.current_dir(&dir).spawn()?), expected);
    }
    Ok(())
}

#[test]
fn a_write_that_is_cut_short_leaves_nothing() -> Result<()> {
    need!(cfg!(unix) && platform_is("intel"), "a compiler that writes no files itself");
    if acted_as_child("#define VALUE 9") {
        return Ok(());
    }
    let (cache, full_disk) = (tempdir()?, "trap '' XFSZ; ulimit -f 1");
    let mut command = again("a_write_that_is_cut_short_leaves_nothing", &cache, full_disk);
    assert_eq!(outcome(command.spawn()?), "(NotStored, 9)");
    assert!(files(&cache).is_empty());
    Ok(())
}

#[test]
fn each_device_gets_its_binary() -> Result<()> {
    let devices = Device::list_all(Device::best()?.platform()?)?;
    need!(devices.len() > 1, "two devices on one platform");
    let (cache, context) = (tempdir()?, Context::builder().devices(&devices[..]).build()?);
    for (chosen, outcome) in [(0..2, Stored), (1..2, Stored), (0..2, Hit), (1..2, Hit)] {
        let chosen = &devices[chosen];
        let program = program("#define VALUE 6", &cache).devices(chosen).build(&context)?;
        assert_eq!(program.cache_outcome(), outcome);
        for &device in chosen {
            assert_eq!(launch(&program, &Queue::new(&context, device, None)?)?, 6);
        }
    }
    Ok(())
}
