//! Asks the compiler what the typedefs and structs in a program's signatures are.
//!
//! A driver gives only the name of a parameter's type. So the source is compiled once more, with a
//! *probe* after it: a kernel that writes down each type's size and identity. That happens at most once
//! for a build, and only if such a parameter gets a checked argument.

use std::ffi::CString;
use std::fmt::Write;
use std::ptr;

use super::build::{rebuild, unit_of};
use super::checks::position;
use crate::api::{ArgVal, Kernel, create_buffer, create_kernel, set_kernel_arg_unchecked};
use crate::driver::{DeviceId, cl, create};
use crate::error::{Error, Result};
use crate::handle::{BareQueue, Context, Meaning, NamedType, Origin, Program, Unit};
use crate::sys::{Level, MapToVec, Topic};
use crate::tables::MemFlags;

/// A type, as the unit with this index spells it.
type Question<'a> = (usize, &'a str);

/// Makes `kernel`'s type `name` known, and with it all others of the program.
pub(crate) fn meaning_of(program: &Program, kernel: &Kernel, name: &str) -> Result<Meaning> {
    let (kernel, _locked) = (kernel.function_name()?, program.lock());
    learn_types(program)?;
    let last = program.last_build();
    let found = last.types.iter().flatten().find(|it| it.kernel == kernel && it.name == name);
    Ok(found.map_or(Meaning::Unknown, |it| Meaning::from_words(it.words)))
}

/// The typedefs and structs of the program's signatures. This may run the compiler.
pub fn named_types(program: &Program) -> Result<Vec<NamedType>> {
    let _locked = program.lock();
    learn_types(program)?;
    Ok(program.last_build().types.clone().unwrap_or_default())
}

/// Gives a program of binaries the [`named_types`] of the program that they came from.
pub fn set_named_types(program: &Program, types: Vec<NamedType>) {
    program.last_build().types = Some(types);
}

/// The program is locked.
fn learn_types(program: &Program) -> Result<()> {
    let last = program.last_build();
    if last.types.is_some() {
        return Ok(());
    }
    let (mut units, options) = (last.units.clone(), CString::new(last.options.as_str())?);
    drop(last);
    let is_one_unit = program.0.state.origin == Origin::Source;
    let mut types =
        if is_one_unit || !units.is_empty() { unresolved(program)? } else { Vec::new() };
    if !types.is_empty() {
        if is_one_unit {
            units = vec![unit_of(program, &options, &[], &[])?];
        }
        resolve(program, &units, &mut types)?;
    }
    program.last_build().types = Some(types);
    Ok(())
}

/// The types of the program's signatures whose names say nothing.
fn unresolved(program: &Program) -> Result<Vec<NamedType>> {
    let kernels = match program.kernel_name_list() {
        // Such a driver describes no parameters either.
        Err(Error::Unsupported(_)) => Vec::new(),
        names => names?,
    };
    let mut types = Vec::new();
    for kernel in kernels {
        // One that the driver can't create gets no arguments, and must not spoil the others.
        let Ok(created) = create_kernel(program, &kernel) else { continue };
        for param in created.params()?.unwrap_or_default() {
            if let Some(name) = param.name_for_compiler() {
                types.push(NamedType { kernel: kernel.clone(), name, words: [0; 2] });
            }
        }
    }
    Ok(types)
}

fn resolve(program: &Program, units: &[Unit], types: &mut [NamedType]) -> Result<()> {
    let (context, built) = (program.context()?, program.last_build().devices.clone());
    let mut devices = Vec::new();
    for device in context.devices()? {
        devices.extend(position(&built, device)?.map(|_| device));
    }
    let (mut questions, mut asked) = (Vec::new(), Vec::new());
    for NamedType { kernel, name, .. } in &*types {
        asked.push(home_of(kernel, units).map(|unit| {
            let question = (unit, name.as_str());
            questions.iter().position(|known| *known == question).unwrap_or_else(|| {
                questions.push(question);
                questions.len() - 1
            })
        }));
    }
    let mut answers = vec![[0; 2]; questions.len()];
    Probe { context: &context, devices: &devices, units }.answer(&questions, &mut answers)?;
    for (named, asked) in types.iter_mut().zip(asked) {
        match asked {
            Some(index) => named.words = answers[index],
            None => cannot_check(&named.name, &"no linked source spells out its kernel"),
        }
    }
    Ok(())
}

/// The unit that declares the kernel. Two units may mean different types by one name.
fn home_of(kernel: &str, units: &[Unit]) -> Option<usize> {
    let declares = |text: &CString| {
        let text = text.to_string_lossy();
        text.match_indices(kernel).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + kernel.len()..]);
            before.ends_with(char::is_whitespace)
                && before.trim_end().ends_with("void")
                && after.trim_start().starts_with('(')
        })
    };
    match units {
        [_] => Some(0),
        _ => units.iter().position(|unit| declares(&unit.source)),
    }
}

fn cannot_check(name: &str, why: &dyn std::fmt::Display) {
    Topic::Build
        .log(Level::Warn, format_args!("arguments of type `{name}` can't be checked: {why}"));
}

struct Probe<'a> {
    context: &'a Context,
    devices: &'a [DeviceId],
    units: &'a [Unit],
}

impl Probe<'_> {
    /// Leaves zeros where the compiler won't tell, as for a struct that is never defined.
    fn answer(&self, questions: &[Question<'_>], answers: &mut [[u32; 2]]) -> Result<()> {
        if questions.is_empty() {
            return Ok(());
        }
        match (self.build(questions), questions) {
            (Err(why @ Error::ProgramBuild(_)), [(_, name)]) => cannot_check(name, &why),
            (Err(Error::ProgramBuild(_)), _) => {
                let (some, others) = questions.split_at(questions.len() / 2);
                let (first, second) = answers.split_at_mut(some.len());
                self.answer(some, first)?;
                self.answer(others, second)?;
            }
            (program, _) => {
                let program = program?;
                let run = |&device: &DeviceId| self.run(&program, device, questions);
                let all = self.devices.try_map_to_vec(run)?;
                for (index, answer) in answers.iter_mut().enumerate() {
                    // A typedef may depend on the device, and one kernel serves them all.
                    match all.iter().all(|its| its[index] == all[0][index]) {
                        true => *answer = all.first().map_or([0; 2], |its| its[index]),
                        false => cannot_check(questions[index].1, &"it differs between devices"),
                    }
                }
            }
        }
        Ok(())
    }

    /// Each unit gets a kernel that answers its own questions.
    fn build(&self, questions: &[Question<'_>]) -> Result<Program> {
        let mut units = self.units.to_vec();
        for (number, unit) in units.iter_mut().enumerate() {
            let mut text = format!("\n\n{}", include_str!("probe.cl"));
            let _ =
                writeln!(text, "__kernel void ocl_probe{number}(__global unsigned *ocl_out) {{");
            for (index, (_, name)) in questions.iter().enumerate().filter(|it| it.1.0 == number) {
                let _ = writeln!(text, "OCL_PROBE({index}, {name})");
            }
            unit.source = CString::new([unit.source.as_bytes(), text.as_bytes(), b"}\n"].concat())?;
        }
        rebuild(self.context, self.devices, &units)
    }

    /// The queue is the probe's own, since the program's may be held up. No layer sees it.
    fn run(
        &self,
        program: &Program,
        device: DeviceId,
        questions: &[Question<'_>],
    ) -> Result<Vec<[u32; 2]>> {
        let mut words = vec![[0u32; 2]; questions.len()];
        let (size, start) = (size_of_val(&words[..]), words.as_mut_ptr().cast());
        let (none, no_event) = (ptr::null(), ptr::null_mut());
        // SAFETY: the handles are live. Each kernel writes only the words of its questions, and the
        // read blocks. The buffer gets no contents, since NVIDIA's upload waits for running kernels.
        unsafe {
            let out = create_buffer::<_, u8>(self.context, MemFlags::READ_WRITE, size, None)?;
            let own = create!(clCreateCommandQueue(self.context.as_ptr(), device.as_ptr(), 0))?;
            let own = BareQueue::adopt(own);
            let queue = own.as_ptr();
            for number in (0..self.units.len()).filter(|&n| questions.iter().any(|it| it.0 == n)) {
                let kernel = create_kernel(program, format!("ocl_probe{number}"))?;
                set_kernel_arg_unchecked(&kernel, 0, ArgVal::mem(&out))?;
                let (kernel, offset) = (kernel.as_ptr(), ptr::null());
                cl!(clEnqueueNDRangeKernel(queue, kernel, 1, offset, &1, &1, 0, none, no_event))?;
            }
            cl!(clEnqueueReadBuffer(queue, out.raw(), 1, 0, size, start, 0, none, no_event))?;
        }
        Ok(words)
    }
}
