//! Kernels. A launch checks its arguments and sizes, and computes nothing.

use crate::device::MAX_WORK_GROUP;
use crate::habits::ArgInfo;
use crate::log::Value;
use crate::memory::Memory;
use crate::prelude::*;
use crate::program::{Origin, Program};
use crate::queue::Queue;
use crate::sampler::Sampler;
use crate::signature::Signature;

const SUB_GROUP: usize = 32;
/// How many parameters a kernel claims to have, if they are hidden.
const HIDDEN_PARAMS: usize = 128;

#[derive(Clone)]
pub(crate) struct Kernel {
    program: Handle,
    signature: Signature,
    /// `None` until set. Like PoCL 3 and Intel, a kernel does not keep its arguments alive.
    args: Vec<Option<Arg>>,
}
object!(Kernel, "kernel", INVALID_KERNEL);

#[derive(Clone, Copy)]
enum Arg {
    Plain,
    Memory(Handle),
    Sampler(Handle),
}

impl Arg {
    /// The live object that it names, if it names one.
    fn object(self, cl: &mut Locked) -> Result<Option<Handle>> {
        match self {
            Arg::Plain | Arg::Memory(Handle::NULL) => Ok(None),
            Arg::Memory(memory) => cl.get::<Memory>(memory).and(Ok(Some(memory))),
            Arg::Sampler(sampler) => cl.get::<Sampler>(sampler).and(Ok(Some(sampler))),
        }
    }
}

fn create(cl: &mut Locked, program: Handle, signature: Signature) -> Handle {
    let args = match &signature.params {
        Some(params) => vec![None; params.len()],
        None => vec![Some(Arg::Plain); HIDDEN_PARAMS],
    };
    cl.create(Kernel { program, args, signature }, &[program])
}

/// The kernel, and the objects that are its arguments now.
pub(crate) fn launched(cl: &mut Locked, kernel: Handle) -> Result<Vec<Handle>> {
    let mut uses = vec![kernel];
    for arg in cl.get::<Kernel>(kernel)?.args.clone() {
        uses.extend(arg.ok_or(INVALID_KERNEL_ARGS)?.object(cl)?);
    }
    Ok(uses)
}

/// Reads and logs one size for each dimension. Empty if null.
fn sizes(cl: &mut Locked, name: &'static str, array: In<usize>, dims: u32) -> Result<Vec<usize>> {
    require((1..=3).contains(&dims), INVALID_WORK_DIMENSION)?;
    let sizes = array.list(dims as usize);
    cl.note(name, &sizes[..]);
    Ok(sizes)
}

/// Suggests, for each dimension, the largest divisor of the global size up to 6.
pub(crate) fn suggest_local_size(
    cl: &mut Locked,
    queue: Handle,
    kernel: Handle,
    dims: u32,
    offset: In<usize>,
    global: In<usize>,
    local: Out<usize>,
) -> Result {
    cl.get::<Queue>(queue)?;
    cl.get::<Kernel>(kernel)?;
    sizes(cl, "offset", offset, dims)?;
    let divisor = |size: usize| (1..=6).rfind(|&n| size % n == 0).unwrap_or(1);
    local.fill(&Vec::from_iter(sizes(cl, "global", global, dims)?.into_iter().map(divisor)));
    Ok(())
}

entry_points! {
    since 1, 0 {
        create fn clCreateKernel(cl, program: Handle, name: Text) {
            let mut kernels = cl.get::<Program>(program)?.kernels()?.into_iter();
            let signature = kernels.find(|it| it.name == name.get()).ok_or(INVALID_KERNEL_NAME)?;
            Ok(create(cl, program, signature))
        }

        status fn clCreateKernelsInProgram(
            cl, program: Handle, capacity: u32, kernels: Out<Handle>, count: Out<u32>,
        ) {
            let all = cl.get::<Program>(program)?.kernels()?;
            count.set(all.len() as u32);
            if !kernels.is_null() {
                require(capacity as usize >= all.len(), INVALID_VALUE)?;
                kernels.fill(&Vec::from_iter(all.into_iter().map(|it| create(cl, program, it))));
            }
            Ok(())
        }

        status fn clRetainKernel(cl, kernel: Handle) {
            cl.retain::<Kernel>(kernel)
        }

        status fn clReleaseKernel(cl, kernel: Handle) {
            cl.release::<Kernel>(kernel)
        }

        status fn clSetKernelArg(cl, kernel: Handle, index: u32, size: usize, value: Address) {
            cl.note("value", Value::Bytes(value.read(size)));
            let Some(params) = &cl.get::<Kernel>(kernel)?.signature.params else {
                return require((index as usize) < HIDDEN_PARAMS, INVALID_ARG_INDEX);
            };
            let param = params.get(index as usize).ok_or(INVALID_ARG_INDEX)?;
            let handle = || {
                require(size == size_of::<Handle>(), INVALID_ARG_SIZE)?;
                Ok::<Handle, Code>(value.cast().list(1).pop().unwrap_or_default())
            };
            let arg = match param.address {
                KERNEL_ARG_ADDRESS_LOCAL => {
                    require(value == Address::NULL, INVALID_ARG_VALUE)?;
                    require(size > 0, INVALID_ARG_SIZE).and(Ok(Arg::Plain))?
                }
                KERNEL_ARG_ADDRESS_PRIVATE if param.type_name == "sampler_t" => {
                    Arg::Sampler(handle()?)
                }
                KERNEL_ARG_ADDRESS_PRIVATE => {
                    require(value != Address::NULL, INVALID_ARG_VALUE)?;
                    let fits = param.size().is_none_or(|declared| declared == size);
                    require(fits, INVALID_ARG_SIZE).and(Ok(Arg::Plain))?
                }
                _ => Arg::Memory(handle()?),
            };
            arg.object(cl)?;
            cl.get::<Kernel>(kernel)?.args[index as usize] = Some(arg);
            Ok(())
        }

        info fn clGetKernelInfo(cl, kernel: Handle, param: u32) {
            let version = cl.version_of(kernel);
            let it = cl.get::<Kernel>(kernel)?;
            Ok(match param {
                KERNEL_FUNCTION_NAME => it.signature.name.as_str().into(),
                KERNEL_NUM_ARGS => (it.args.len() as u32).into(),
                KERNEL_REFERENCE_COUNT => cl.references(kernel),
                KERNEL_CONTEXT => cl.context_of(kernel).into(),
                KERNEL_PROGRAM => it.program.into(),
                KERNEL_ATTRIBUTES if version >= (1, 2) => "".into(),
                _ => return Err(INVALID_VALUE),
            })
        }

        info fn clGetKernelWorkGroupInfo(cl, kernel: Handle, device: Handle, param: u32) {
            cl.get::<Kernel>(kernel)?;
            Ok(match param {
                KERNEL_WORK_GROUP_SIZE => cl.habits_of(kernel).max_kernel_group.into(),
                KERNEL_COMPILE_WORK_GROUP_SIZE => Info::list([0usize; 3]),
                KERNEL_LOCAL_MEM_SIZE | KERNEL_PRIVATE_MEM_SIZE => 0u64.into(),
                KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => SUB_GROUP.into(),
                _ => return Err(INVALID_VALUE),
            })
        }

        enqueue fn clEnqueueNDRangeKernel(
            cl, queue: Handle, kernel: Handle, dims: u32, offset: In<usize>, global: In<usize>,
            local: In<usize>,
        ) {
            let has_offset = !sizes(cl, "offset", offset, dims)?.is_empty();
            require(!has_offset || cl.version_of(queue) >= (1, 1), INVALID_GLOBAL_OFFSET)?;
            let global = sizes(cl, "global", global, dims)?;
            let local = sizes(cl, "local", local, dims)?;
            require(!global.is_empty() && !global.contains(&0), INVALID_GLOBAL_WORK_SIZE)?;
            let divides = global.iter().zip(&local).all(|(g, &l)| g.checked_rem(l) == Some(0));
            let group = local.iter().fold(1, |product: usize, &l| product.saturating_mul(l));
            let fits = group <= cl.habits_of(kernel).max_kernel_group;
            require(divides && fits, INVALID_WORK_GROUP_SIZE)?;
            let device = cl.get::<Queue>(queue)?.device;
            let sides = cl.device_says(device, DEVICE_MAX_WORK_ITEM_SIZES, usize::from_ne_bytes)?;
            require(local.iter().zip(&sides).all(|(l, side)| l <= side), INVALID_WORK_ITEM_SIZE)?;
            Ok(Command::new(COMMAND_NDRANGE_KERNEL).using(&launched(cl, kernel)?))
        }

        enqueue fn clEnqueueTask(cl, queue: Handle, kernel: Handle) {
            Ok(Command::new(COMMAND_TASK).using(&launched(cl, kernel)?))
        }

        enqueue fn clEnqueueNativeKernel(
            cl, queue: Handle, function: Option<extern "system" fn(Address)>, args: Address,
            size: usize, num_buffers: u32, buffers: In<Handle>, locations: In<Address>,
        ) {
            let (function, copy) = (function.ok_or(INVALID_VALUE)?, Allocation::new(size)?);
            copy.address().write(&args.read(size));
            let buffers = cl.list::<Memory>("buffers", buffers, num_buffers)?;
            for (&buffer, location) in buffers.iter().zip(locations.list(buffers.len())) {
                let data = cl.get::<Memory>(buffer)?.data;
                copy.address().offset(location.0 - args.0).write(&data.0.to_ne_bytes());
            }
            let command = Command::new(COMMAND_NATIVE_KERNEL).using(&buffers);
            Ok(command.doing(move || function(copy.address())))
        }
    }

    since 1, 2 {
        info fn clGetKernelArgInfo(cl, kernel: Handle, index: u32, param: u32) {
            let Kernel { program, signature, .. } = cl.get::<Kernel>(kernel)?.clone();
            let params = signature.params.ok_or(KERNEL_ARG_INFO_NOT_AVAILABLE)?;
            let real = params.get(index as usize).ok_or(INVALID_ARG_INDEX)?;
            let (habit, is_hidden) = (cl.habits_of(kernel).arg_info, cl.hides_arg_info);
            let Program { options, origin, .. } = cl.get(program)?;
            let asked = options.contains("-cl-kernel-arg-info");
            let it = match (habit, *origin == Origin::Source) {
                (ArgInfo::OfSourceOrMadeUp, false) => Some(real.made_up(index)),
                (ArgInfo::OfSourceOrMadeUp, true) => Some(real.clone()),
                (ArgInfo::OfSourceOnRequest, false) => None,
                _ => asked.then(|| real.clone()),
            };
            let it = it.filter(|_| !is_hidden).ok_or(KERNEL_ARG_INFO_NOT_AVAILABLE)?;
            Ok(match param {
                KERNEL_ARG_ADDRESS_QUALIFIER => it.address.into(),
                KERNEL_ARG_ACCESS_QUALIFIER => it.access.into(),
                KERNEL_ARG_TYPE_NAME => it.type_name.as_str().into(),
                KERNEL_ARG_TYPE_QUALIFIER => it.qualifiers.into(),
                KERNEL_ARG_NAME => it.name.as_str().into(),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 2, 0 {
        status fn clSetKernelArgSVMPointer(cl, kernel: Handle, index: u32, address: Address) {
            let Kernel { args, .. } = cl.get(kernel)?;
            *args.get_mut(index as usize).ok_or(INVALID_ARG_INDEX)? = Some(Arg::Plain);
            Ok(())
        }

        status fn clSetKernelExecInfo(cl, kernel: Handle, param: u32, size: usize, value: Address) {
            cl.note("value", Value::Bytes(value.read(size)));
            cl.get::<Kernel>(kernel)?;
            let is_lawful = (size == 0) == (value == Address::NULL);
            let is_empty_set = param == KERNEL_EXEC_INFO_SVM_PTRS && size == 0;
            let is_refused = is_empty_set && cl.habits_of(kernel).refuses_empty_svm_set;
            require(is_lawful && !is_refused, INVALID_VALUE)
        }
    }

    since 2, 1 {
        create fn clCloneKernel(cl, kernel: Handle) {
            let clone = cl.get::<Kernel>(kernel)?.clone();
            let program = clone.program;
            Ok(cl.create(clone, &[program]))
        }

        info fn clGetKernelSubGroupInfo(
            cl, kernel: Handle, device: Handle, param: u32, input_size: usize, input: In<usize>,
        ) {
            cl.get::<Kernel>(kernel)?;
            let input: usize = input.list(input_size / size_of::<usize>()).iter().product();
            Ok(match param {
                KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => SUB_GROUP.into(),
                KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => input.div_ceil(SUB_GROUP).into(),
                KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => Info::list([input * SUB_GROUP, 1, 1]),
                KERNEL_MAX_NUM_SUB_GROUPS => (MAX_WORK_GROUP / SUB_GROUP).into(),
                KERNEL_COMPILE_NUM_SUB_GROUPS => 0usize.into(),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 3, 1 {
        status fn clGetKernelSuggestedLocalWorkSize(
            cl, queue: Handle, kernel: Handle, dims: u32, offset: In<usize>, global: In<usize>,
            local: Out<usize>,
        ) {
            suggest_local_size(cl, queue, kernel, dims, offset, global, local)
        }
    }
}
