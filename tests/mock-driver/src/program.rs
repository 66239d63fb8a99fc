//! Programs. A build fails if the source has an `#error` line, which becomes the log, as does
//! a `#warning`.

use crate::context::Context;
use crate::device::{BUILT_IN_KERNELS, Unit};
use crate::kernel::Kernel;
use crate::log::Value;
use crate::prelude::*;
use crate::signature::{self, Signature};

/// A binary is this, followed by the source.
const MAGIC: &[u8] = b"mock binary\n";
const NO_LONG: &str = "error: 64-bit integers need cles_khr_int64";

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Source,
    /// A binary or IL.
    Compiled,
    BuiltIn,
}

#[derive(Default)]
pub(crate) struct Program {
    pub origin: Origin,
    /// Whether its devices lack 64-bit integers.
    lacks_long: bool,
    devices: Vec<Handle>,
    source: String,
    il: Vec<u8>,
    pub options: String,
    log: String,
    status: Option<Code>,
    binary_type: u32,
}
object!(Program, "program", INVALID_PROGRAM);

impl Program {
    fn from_source(source: &[u8]) -> Program {
        Program { source: String::from_utf8_lossy(source).into(), ..Program::default() }
    }

    fn register(mut self, cl: &mut Locked, context: Handle) -> Result<Handle> {
        self.lacks_long =
            cl.habits_of(context).is_embedded && !cl.has_extension(context, "cles_khr_int64");
        let Context { devices, .. } = cl.get(context)?;
        if self.devices.is_empty() {
            self.devices = devices.clone();
        }
        Ok(cl.create(self, &[context]))
    }

    pub fn kernels(&self) -> Result<Vec<Signature>> {
        require(self.binary_type == PROGRAM_BINARY_TYPE_EXECUTABLE, INVALID_PROGRAM_EXECUTABLE)?;
        Ok(signature::parse(&self.source))
    }

    fn binary(&self) -> Vec<u8> {
        [MAGIC, self.source.as_bytes()].concat()
    }

    /// Whether it succeeded.
    fn build(&mut self, options: Text, binary_type: u32) -> bool {
        let error = self.source.lines().find(|line| line.trim_start().starts_with("#error"));
        let warning = self.source.lines().find_map(|line| line.strip_prefix("#warning"));
        let warning = warning.map(|text| format!("warning:{text}")).unwrap_or_default();
        let has_long =
            || signature::names_long(&self.source) || signature::names_long(&options.get());
        let error = error.or((self.lacks_long && has_long()).then_some(NO_LONG));
        (self.options, self.log) = (options.get(), error.map_or(warning, str::to_owned));
        (self.status, self.binary_type) = match error {
            None => (Some(BUILD_SUCCESS), binary_type),
            Some(_) => (Some(BUILD_ERROR), PROGRAM_BINARY_TYPE_NONE),
        };
        error.is_none()
    }
}

/// The program, unless a pedantic driver would refuse to build it with these options.
fn buildable(cl: &mut Locked, program: Handle, options: Text) -> Result<&mut Program> {
    if cl.habits_of(program).is_pedantic {
        let is_built_in = cl.get::<Program>(program)?.origin == Origin::BuiltIn;
        require(!is_built_in && !cl.has_child::<Kernel>(program), INVALID_OPERATION)?;
        let is_glued = |word: &str| word.starts_with("-D") && word != "-D";
        require(!options.get().split_whitespace().any(is_glued), INVALID_BUILD_OPTIONS)?;
    }
    cl.get(program)
}

fn announce(cl: &mut Locked, program: Handle, notify: Notify, user_data: Address) {
    if let Some(notify) = notify {
        cl.call_back(move || notify(program, user_data));
    }
}

pub(crate) fn from_il(cl: &mut Locked, context: Handle, il: Vec<u8>) -> Result<Handle> {
    require(!il.is_empty(), INVALID_VALUE)?;
    let program = Program::from_source(&il);
    Program { il, origin: Origin::Compiled, ..program }.register(cl, context)
}

entry_points! {
    since 1, 0 {
        create fn clCreateProgramWithSource(
            cl, context: Handle, count: u32, strings: In<Address>, lengths: In<usize>,
        ) {
            require(count > 0, INVALID_VALUE)?;
            let source = Vec::from_iter((0..count as usize).flat_map(|i| {
                match if lengths.is_null() { 0 } else { lengths.at(i) } {
                    0 => Text::from(strings.at(i)).get().into_bytes(),
                    len => strings.at(i).read(len),
                }
            }));
            let program = Program::from_source(&source);
            cl.note("strings", Value::Text(program.source.clone()));
            program.register(cl, context)
        }

        create fn clCreateProgramWithBinary(
            cl, context: Handle, num_devices: u32, devices: In<Handle>, lengths: In<usize>,
            binaries: In<Address>, statuses: Out<Code>,
        ) {
            require(num_devices > 0, INVALID_VALUE)?;
            let devices = cl.list::<Unit>("devices", devices, num_devices)?;
            let binary = |i| binaries.at(i).read(lengths.at(i));
            let status = |i| if binary(i).starts_with(MAGIC) { SUCCESS } else { INVALID_BINARY };
            let all = Vec::from_iter((0..devices.len()).map(status));
            statuses.fill(&all);
            require(!all.contains(&INVALID_BINARY), INVALID_BINARY)?;
            let program = Program::from_source(&binary(0)[MAGIC.len()..]);
            Program { devices, origin: Origin::Compiled, ..program }.register(cl, context)
        }

        status fn clRetainProgram(cl, program: Handle) {
            cl.retain::<Program>(program)
        }

        status fn clReleaseProgram(cl, program: Handle) {
            cl.release::<Program>(program)
        }

        status fn clBuildProgram(
            cl, program: Handle, num_devices: u32, devices: In<Handle>, options: Text,
            notify: Notify, user_data: Address,
        ) {
            cl.list::<Unit>("devices", devices, num_devices)?;
            let it = buildable(cl, program, options)?;
            let built = it.build(options, PROGRAM_BINARY_TYPE_EXECUTABLE);
            announce(cl, program, notify, user_data);
            require(built, BUILD_PROGRAM_FAILURE)
        }

        status fn clGetProgramInfo(
            cl, program: Handle, param: u32, size: usize, value: Address, size_ret: Out<usize>,
        ) {
            let reply = cl.attempt(|cl| {
                let version = cl.version_of(program);
                let it = cl.get::<Program>(program)?;
                Ok(match param {
                    PROGRAM_REFERENCE_COUNT => cl.references(program),
                    PROGRAM_CONTEXT => cl.context_of(program).into(),
                    PROGRAM_NUM_DEVICES => (it.devices.len() as u32).into(),
                    PROGRAM_DEVICES => Info::list(it.devices.clone()),
                    PROGRAM_SOURCE => it.source.as_str().into(),
                    PROGRAM_BINARY_SIZES => Info::list(vec![it.binary().len(); it.devices.len()]),
                    // The caller's array says where to put the binaries, and stays as it is.
                    PROGRAM_BINARIES => {
                        let room = size / size_of::<Address>();
                        let mut targets = value.cast::<Address>().list(room.min(it.devices.len()));
                        targets.iter().for_each(|target| target.write(&it.binary()));
                        targets.resize(it.devices.len(), Address::NULL);
                        Info::list(targets)
                    }
                    _ if version < (1, 2) => return Err(INVALID_VALUE),
                    PROGRAM_NUM_KERNELS => it.kernels()?.len().into(),
                    PROGRAM_KERNEL_NAMES => {
                        Vec::from_iter(it.kernels()?.into_iter().map(|k| k.name)).join(";").into()
                    }
                    PROGRAM_IL if version >= (2, 1) => Info(it.il.clone()),
                    _ => return Err(INVALID_VALUE),
                })
            });
            cl.answer(reply, size, value, size_ret)
        }

        info fn clGetProgramBuildInfo(cl, program: Handle, device: Handle, param: u32) {
            let version = cl.version_of(program);
            let it = cl.get::<Program>(program)?;
            require(it.devices.contains(&device), INVALID_DEVICE)?;
            Ok(match param {
                PROGRAM_BUILD_STATUS => it.status.unwrap_or(BUILD_NONE).into(),
                PROGRAM_BUILD_OPTIONS => it.options.as_str().into(),
                PROGRAM_BUILD_LOG => it.log.as_str().into(),
                PROGRAM_BINARY_TYPE if version >= (1, 2) => it.binary_type.into(),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 1, 2 {
        create fn clCreateProgramWithBuiltInKernels(
            cl, context: Handle, num_devices: u32, devices: In<Handle>, names: Text,
        ) {
            let devices = cl.list::<Unit>("devices", devices, num_devices)?;
            let (origin, binary_type) = (Origin::BuiltIn, PROGRAM_BINARY_TYPE_EXECUTABLE);
            let status = (!cl.habits_of(context).is_pedantic).then_some(BUILD_SUCCESS);
            let mut program = Program { origin, devices, binary_type, status, ..<_>::default() };
            for name in names.get().split(';') {
                require(BUILT_IN_KERNELS.split(' ').any(|known| known == name), INVALID_VALUE)?;
                program.source += &format!("kernel void {name}(global float* data);");
            }
            program.register(cl, context)
        }

        status fn clCompileProgram(
            cl, program: Handle, num_devices: u32, devices: In<Handle>, options: Text,
            num_headers: u32, headers: In<Handle>, names: In<Text>, notify: Notify,
            user_data: Address,
        ) {
            cl.list::<Unit>("devices", devices, num_devices)?;
            cl.list::<Program>("headers", headers, num_headers)?;
            let names = Vec::from_iter(names.list(num_headers as usize).into_iter().map(Text::get));
            cl.note("names", Value::Text(names.join(";")));
            let it = buildable(cl, program, options)?;
            let compiled = it.build(options, PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
            announce(cl, program, notify, user_data);
            require(compiled, COMPILE_PROGRAM_FAILURE)
        }

        create fn clLinkProgram(
            cl, context: Handle, num_devices: u32, devices: In<Handle>, options: Text,
            num_inputs: u32, inputs: In<Handle>, notify: Notify, user_data: Address,
        ) {
            let devices = cl.list::<Unit>("devices", devices, num_devices)?;
            let mut linked = Program { devices, ..Program::default() };
            let mut inherited = String::new();
            for input in cl.list::<Program>("inputs", inputs, num_inputs)? {
                let input = cl.get::<Program>(input)?;
                require(input.binary_type != PROGRAM_BINARY_TYPE_NONE, INVALID_OPERATION)?;
                linked.source += &input.source;
                inherited += &input.options;
            }
            match options.get().contains("-create-library") {
                true => linked.build(options, PROGRAM_BINARY_TYPE_LIBRARY),
                false => linked.build(options, PROGRAM_BINARY_TYPE_EXECUTABLE),
            };
            linked.options += &inherited;
            let linked = linked.register(cl, context)?;
            announce(cl, linked, notify, user_data);
            Ok(linked)
        }
    }

    since 2, 1 {
        // Any bytes pass for IL, and kernel signatures are found in them as in source.
        create fn clCreateProgramWithIL(cl, context: Handle, il: Address, length: usize) {
            from_il(cl, context, il.read(length))
        }
    }

    since 2, 2 {
        status fn clSetProgramSpecializationConstant(
            cl, program: Handle, id: u32, size: usize, value: Address,
        ) {
            cl.note("value", Value::Bytes(value.read(size)));
            require(!cl.get::<Program>(program)?.il.is_empty(), INVALID_PROGRAM)
        }

        status fn clSetProgramReleaseCallback(
            cl, program: Handle, notify: Notify, user_data: Address,
        ) {
            cl.on_destruction::<Program>(program, notify, user_data)
        }
    }
}
