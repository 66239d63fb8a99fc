//! Asks the compiler what a typedef or a struct is, and compares the arguments with that.
//!
//! A driver gives only the name of a parameter's type. So the program's source is compiled once more,
//! with a kernel after it that writes down each type's size and identity.

use std::ffi::CString;
use std::fmt::Write;
use std::slice;
use std::sync::Mutex;

use super::guard::Launch;
use super::tools::{self, Tools};
use crate::api::kernel::{Argument, Meaning};
use crate::api::{
    build_program, compile_program, create_kernel, create_program_with_source, link_program,
};
use crate::error::{Error, Result};
use crate::handle::{CommandQueue, Origin, Program, layer};
use crate::prm::{PrmType, Scalar};
use crate::sys::{Level, MapToVec, Topic, lock};

/// What a program was made from.
#[derive(Clone)]
pub struct Sources {
    /// The strings of its own source.
    pub parts: Vec<CString>,
    /// The compiler's options.
    pub options: CString,
    /// The name and the text of each header in memory.
    pub headers: Vec<[CString; 2]>,
}

/// What is known of a program's types.
#[derive(Default)]
struct Types {
    sources: Option<Sources>,
    /// `None` if the compiler couldn't be asked.
    meanings: Vec<(String, Option<Meaning>)>,
}

/// Tells the check the sources of a program that was linked or came from a cache, and so has none.
pub fn note_sources(program: &Program, sources: &dyn Fn() -> Option<Sources>) {
    if layer::guard_bytes() > 0 {
        lock(&program.0.state.attachments.get::<Mutex<Types>>()).sources = sources();
    }
}

/// Fails if an argument has another size or type than its parameter.
pub(super) fn check(
    tools: &Tools,
    queue: &CommandQueue,
    launch: &Launch<'_>,
    arguments: &[Argument<'_>],
) -> Result<()> {
    let program = launch.kernel.program()?;
    let types = program.0.state.attachments.get::<Mutex<Types>>();
    let mut types = lock(&types);
    let mut names = Vec::new();
    for name in arguments.iter().filter_map(Argument::unresolved_type) {
        if !names.contains(&name) && types.meanings.iter().all(|known| known.0 != name) {
            names.push(name);
        }
    }
    if !names.is_empty() {
        let meanings = probe(tools, queue, &program, types.sources.as_ref(), &names);
        if let Err(why) = &meanings {
            let (kernel, names) = (&launch.culprit.name, names.join("`, `"));
            Topic::Check
                .log(Level::Warn, format_args!("{kernel}: `{names}` can't be checked: {why}"));
        }
        for (index, name) in names.into_iter().enumerate() {
            types.meanings.push((name.to_owned(), meanings.as_ref().ok().map(|all| all[index])));
        }
    }
    for argument in arguments {
        let meaning = match argument.unresolved_type() {
            Some(name) => types.meanings.iter().find(|known| known.0 == name).and_then(|it| it.1),
            None => launch.kernel.meaning_by_name(argument.index),
        };
        if let Some(misfit) = meaning.and_then(|meaning| argument.misfit(meaning)) {
            let param = launch.kernel.describe(argument.index);
            return Err(Error::finding(format!("{param} {misfit} ({})", launch.culprit.place())));
        }
    }
    Ok(())
}

fn probe(
    tools: &Tools,
    queue: &CommandQueue,
    program: &Program,
    sources: Option<&Sources>,
    names: &[&str],
) -> Result<Vec<Meaning>> {
    let Sources { mut parts, options, headers } = match sources {
        Some(sources) => sources.clone(),
        None if matches!(program.0.state.origin, Origin::Source) => Sources {
            parts: vec![CString::new(program.source()?)?],
            options: CString::new(program.last_build().options.clone())?,
            headers: Vec::new(),
        },
        None => return Err("the program has no source".into()),
    };
    let mut text = format!("\n\n{}", include_str!("probe.cl"));
    text += "kernel void ocl_probe(global unsigned *ocl_out) {\n";
    for (index, name) in names.iter().enumerate() {
        let _ = writeln!(text, "OCL_PROBE({index}, {name})");
    }
    parts.push(CString::new(text + "}\n")?);

    let (context, device) = queue.context_and_device()?;
    let (mut probe, only) = (create_program_with_source(context, &parts)?, [device]);
    let devices = Some(&only[..]);
    if headers.is_empty() {
        build_program(&probe, devices, &options, None, None)?;
    } else {
        let header =
            |[_, text]: &[CString; 2]| create_program_with_source(context, slice::from_ref(text));
        let (texts, paths) =
            (headers.try_map_to_vec(header)?, headers.map_to_vec(|it| it[0].clone()));
        compile_program(
            &probe,
            devices,
            &options,
            &texts.map_to_vec(|it| it),
            &paths,
            None,
            None,
            None,
        )?;
        probe = link_program(context, devices, &CString::default(), &[&probe], None, None, None)?;
    }
    let out = tools::words(queue, 2 * names.len())?;
    // SAFETY: it writes two words for each name.
    let words = unsafe { tools.ask(&create_kernel(&probe, "ocl_probe")?, &out) }?;
    let mut meanings = Vec::new();
    for answer in words.chunks(2) {
        let (size_bytes, code) = (answer[0] as usize, answer[1] as usize);
        meanings.push(match Scalar::ALL.get(code / 32).filter(|_| code > 0) {
            Some(&scalar) => Meaning::BuiltIn(PrmType { scalar, lanes: code % 32 }),
            None => Meaning::Other { size_bytes },
        });
    }
    Ok(meanings)
}
