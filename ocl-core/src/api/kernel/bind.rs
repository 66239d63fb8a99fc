//! Setting a kernel's arguments, and keeping them alive.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::mem;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use super::arg::{ArgVal, DevicePointer, Element, HANDLE_BYTES, Value};
use super::fit::lanes_of_other_sign;
use super::param::{KernelParam, Kind, Verdict};
use super::{Kernel, Signature};
use crate::driver::cl;
use crate::error::{Detail, Error, Result, ensure};
use crate::handle::{CommandQueue, InContext, Meaning, Mem, Sampler};
use crate::prm::PrmType;
use crate::tables::MemObjectType;

/// One parameter, and its argument.
#[derive(Clone)]
pub(super) struct Slot {
    pub kind: Kind,
    /// `None` until the first checked argument, since only the compiler may know it.
    meaning: Cell<Option<Meaning>>,
    /// The type and size of the value that the driver has, if that is the slot's whole state.
    /// Another such value needs no bookkeeping, and no check but that of its sign.
    plain: Cell<Option<(Option<PrmType>, usize)>>,
    /// How many of that value's lanes the kernel reads with the other sign.
    other_sign: Cell<usize>,
    /// Likewise, the buffer that is bound, if it passed the checks for a pointer.
    buffer: Cell<Option<Checked>>,
    /// The type of the last argument or of its elements, unless that was set unchecked.
    pub element: Cell<Option<&'static Element>>,
    pub bound: RefCell<Bound>,
    /// An argument that the driver hasn't been given, and whether a launch may give it.
    waiting: RefCell<Option<(ArgVal<'static>, Verdict)>>,
}

/// The addresses of a buffer's shared state and of its elements' description. The slot keeps the
/// buffer alive, so no other has that address.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Checked {
    buffer: NonNull<()>,
    element: *const Element,
}

impl Checked {
    #[inline(always)]
    fn of(buffer: &Mem, element: Option<&'static Element>) -> Checked {
        Checked {
            buffer: NonNull::from(&*buffer.0).cast(),
            element: element.map_or(ptr::null(), ptr::from_ref),
        }
    }
}

/// What the driver has. It keeps no reference of its own to an argument.
#[derive(Clone, Default)]
#[allow(dead_code, reason = "some objects are only held")]
pub(super) enum Bound {
    #[default]
    Unset,
    Plain,
    Local {
        size_bytes: usize,
    },
    Mem(Mem),
    Pointer(Arc<dyn DevicePointer>),
    Sampler(Sampler),
    Queue(CommandQueue),
}

impl Slot {
    pub fn new(param: Option<&KernelParam>) -> Slot {
        let kind = param.map_or(Kind::Unknown, KernelParam::kind);
        Slot {
            kind,
            meaning: Cell::new(None),
            plain: Cell::new(None),
            other_sign: Cell::new(0),
            buffer: Cell::new(None),
            element: Cell::new(None),
            bound: RefCell::default(),
            waiting: RefCell::default(),
        }
    }

    #[inline]
    pub fn forget_checks(&self) {
        self.plain.set(None);
        self.buffer.set(None);
    }

    pub fn local_bytes(&self) -> Option<u64> {
        match *self.bound.borrow() {
            Bound::Local { size_bytes } => Some(size_bytes as u64),
            _ => None,
        }
    }
}

/// Sets an argument, which the kernel then keeps alive.
///
/// It is refused unless the kernel would read it as what it is in Rust:
///
/// - The kind must match: value, buffer, image, pipe, local memory, sampler or queue.
/// - A value must have the parameter's type. An integer may have the other sign if that leaves it the
///   same number. A struct must have the parameter's size.
/// - So must the elements of memory, but their sign doesn't matter. A scalar passes for its vectors
///   and the reverse, and `u64`, `u32` and `u16` for narrower unsigned integers. Bytes pass for
///   anything, and anything for a pointer to `char`, `uchar` or `void`.
///
/// Only the compiler knows what a typedef or struct is. So the first argument for such a parameter
/// has the program's source compiled once more, which settles all of the program's types.
///
/// Where the driver doesn't describe the parameter, an argument that it might follow as a handle
/// reaches it only with the launch.
#[inline(always)]
#[doc(alias = "clSetKernelArg")]
pub fn set_kernel_arg(kernel: &Kernel, index: u32, arg_val: ArgVal<'_>) -> Result<()> {
    let slot = kernel.signature.get().and_then(|known| known.slots.get(index as usize));
    // These own nothing, but their destructor would still be called.
    match (slot, &arg_val.value) {
        (Some(slot), &Value::Bytes(Cow::Borrowed(bytes)))
            if slot.plain.get() == Some((arg_val.cl_type(), bytes.len()))
                && !(arg_val.has_high_bit(usize::MAX) && slot.other_sign.get() > 0) =>
        {
            mem::forget(arg_val);
            // SAFETY: a value of this type and size has passed the checks for this parameter.
            unsafe { cl!(clSetKernelArg(kernel.ptr, index, bytes.len(), bytes.as_ptr().cast())) }
        }
        (Some(slot), &Value::Mem(Cow::Borrowed(buffer))) => {
            let element = arg_val.element;
            mem::forget(arg_val);
            if slot.buffer.get() != Some(Checked::of(buffer, element)) {
                return set_buffer(kernel, index, slot, buffer, element);
            }
            // SAFETY: it has passed the checks for this parameter.
            unsafe { kernel.pass_buffer(index, buffer) }
        }
        _ => check_and_set(kernel, index, arg_val),
    }
}

/// A buffer like the last one needs no check.
#[inline]
fn set_buffer(
    kernel: &Kernel,
    index: u32,
    slot: &Slot,
    new: &Mem,
    element: Option<&'static Element>,
) -> Result<()> {
    let checked = Checked::of(new, element);
    if slot.buffer.get().is_some_and(|old| old.element == checked.element) {
        if let Bound::Mem(old) = &mut *slot.bound.borrow_mut() {
            if new.is_buffer_beside(old) {
                // SAFETY: the checks would say of it what they said of the old one.
                unsafe { kernel.pass_buffer(index, new) }?;
                slot.buffer.set(Some(checked));
                *old = new.clone();
                return Ok(());
            }
        }
    }
    check_and_set(kernel, index, ArgVal { value: Value::Mem(Cow::Borrowed(new)), element })
}

fn check_and_set(kernel: &Kernel, index: u32, arg: ArgVal<'_>) -> Result<()> {
    let slot = kernel.slot(index)?;
    let element = arg.element;
    let meaning = match (slot.meaning.get(), slot.kind) {
        (_, Kind::Unchecked) => Meaning::Unknown,
        (Some(meaning), _) => meaning,
        (None, _) => kernel.meaning(index).inspect(|&it| slot.meaning.set(Some(it)))?,
    };
    let verdict = slot.kind.judge(&arg, meaning)?;
    if verdict == Verdict::Refuse {
        return Err(kernel.mismatch(index, &arg, ""));
    }
    if let Some(element) = element.filter(|element| !element.fits(slot.kind, meaning)) {
        return Err(kernel.mismatch(index, &arg, &kernel.why_not(index, element, meaning)));
    }
    let other_sign = lanes_of_other_sign(arg.cl_type(), meaning);
    if arg.has_high_bit(other_sign) {
        return Err(kernel.mismatch(index, &arg, OUT_OF_RANGE));
    }
    if verdict == Verdict::Set {
        // SAFETY: the argument is of the parameter's kind, or can't be taken for a handle.
        unsafe { kernel.bind(index, slot, &arg) }?;
        match (&arg.value, slot.kind) {
            (Value::Bytes(bytes), _) => {
                slot.plain.set(Some((arg.cl_type(), bytes.len())));
                slot.other_sign.set(other_sign);
            }
            (Value::Mem(buffer), Kind::Pointer) => {
                slot.buffer.set(Some(Checked::of(buffer, element)));
            }
            _ => {}
        }
    } else {
        kernel.hold(slot, arg, verdict);
    }
    slot.element.set(element);
    Ok(())
}

const OUT_OF_RANGE: &str =
    ", which is out of its range. To pass the same bits, convert it with `as`";

/// As [`set_kernel_arg`], with no check against the parameter.
///
/// # Safety
/// The argument suits the parameter.
#[inline]
pub unsafe fn set_kernel_arg_unchecked(
    kernel: &Kernel,
    index: u32,
    arg_val: ArgVal<'_>,
) -> Result<()> {
    let slot = kernel.slot(index)?;
    if slot.kind.judge(&arg_val, Meaning::Unknown)? == Verdict::Placeholder {
        return set_kernel_arg(kernel, index, arg_val);
    }
    slot.element.set(None);
    // SAFETY: the caller's contract.
    unsafe { kernel.bind(index, slot, &arg_val) }
}

impl Kernel {
    /// Makes [`set_kernel_arg`] pass every later argument to the driver unchecked.
    ///
    /// # Safety
    /// Every such argument suits its parameter.
    pub unsafe fn disable_arg_checks(&mut self) -> Result<()> {
        self.signature()?;
        for slot in self.signature.get_mut().into_iter().flat_map(|known| &mut known.slots) {
            // Images and pipes have no types to check, and must keep their placeholders.
            if !matches!(slot.kind, Kind::Image(_) | Kind::Pipe) {
                slot.kind = Kind::Unchecked;
            }
        }
        Ok(())
    }

    #[inline]
    fn slot(&self, index: u32) -> Result<&Slot> {
        let slots = &self.signature()?.slots;
        slots.get(index as usize).ok_or_else(|| self.no_such_slot(index, slots.len()))
    }

    /// # Safety
    /// The driver can be given `arg` for this parameter.
    #[inline(always)]
    unsafe fn bind(&self, index: u32, slot: &Slot, arg: &ArgVal<'_>) -> Result<()> {
        const CALL: &str = "clSetKernelArg";
        slot.forget_checks();
        let (size, value) = arg.as_raw();
        // SAFETY: the caller's contract; `value` is null or `size` bytes.
        let set = || unsafe { cl!(clSetKernelArg(self.ptr, index, size, value)) };
        let explain = || self.describe(index);
        match &arg.value {
            Value::Bytes(_) | Value::Word(_) | Value::NullMem | Value::Raw { .. } => {
                set().detail(|| format!("{} was given {size} bytes", explain()))?;
                slot.bound.replace(Bound::Plain);
            }
            Value::Mem(mem) => {
                self.ensure_same_context(CALL, &**mem)?;
                set().detail(explain)?;
                let mut bound = slot.bound.borrow_mut();
                if !matches!(&*bound, Bound::Mem(old) if Arc::ptr_eq(&old.0, &mem.0)) {
                    *bound = Bound::Mem(Mem::clone(mem));
                }
            }
            // SAFETY: the caller's contract.
            _ => unsafe { self.bind_rare(index, slot, arg) }?,
        }
        if self.needs_care.get() {
            slot.waiting.take();
        }
        Ok(())
    }

    /// # Safety
    /// The parameter is a pointer, and the buffer is of the kernel's context.
    #[inline(always)]
    unsafe fn pass_buffer(&self, index: u32, buffer: &Mem) -> Result<()> {
        let handle = ptr::from_ref(&buffer.0.ptr).cast();
        // SAFETY: the caller's contract.
        unsafe { cl!(clSetKernelArg(self.ptr, index, HANDLE_BYTES, handle)) }
            .or_else(|error| Err(error).detail(|| self.describe(index)))
    }

    /// # Safety
    /// As for [`bind`](Self::bind).
    unsafe fn bind_rare(&self, index: u32, slot: &Slot, arg: &ArgVal<'_>) -> Result<()> {
        const CALL: &str = "clSetKernelArg";
        let param = || self.describe(index);
        match &arg.value {
            Value::Pointer(pointer) => {
                self.ensure_same_context(CALL, pointer.context())?;
                // SAFETY: the caller's contract.
                unsafe { pointer.bind(self, index) }.detail(param)?;
                slot.bound.replace(Bound::Pointer(pointer.clone()));
                return Ok(());
            }
            &Value::Local { size_bytes } => {
                // PoCL aborts on too much.
                let limit = self.signature()?.program.facts()?.max_local_bytes;
                ensure!(
                    (1..=limit).contains(&(size_bytes as u64)),
                    param(),
                    "local memory must have 1 to {limit} bytes on this device, not {size_bytes}"
                );
                if slot.local_bytes() != Some(size_bytes as u64) {
                    self.local_fits_on.set(None);
                }
            }
            Value::Sampler(sampler) => self.ensure_same_context(CALL, &**sampler)?,
            Value::Queue(queue) => {
                self.ensure_same_context(CALL, &**queue)?;
                ensure!(queue.is_on_device()?, param(), "the queue is not an on-device queue");
            }
            _ => {}
        }
        let (size, value) = arg.as_raw();
        // SAFETY: the caller's contract; `value` is null or `size` bytes.
        unsafe { cl!(clSetKernelArg(self.ptr, index, size, value)) }.detail(param)?;
        slot.bound.replace(match &arg.value {
            Value::Sampler(sampler) => Bound::Sampler(Sampler::clone(sampler)),
            Value::Queue(queue) => Bound::Queue(CommandQueue::clone(queue)),
            &Value::Local { size_bytes } => Bound::Local { size_bytes },
            _ => Bound::Plain,
        });
        Ok(())
    }

    pub(super) fn hold(&self, slot: &Slot, arg: ArgVal<'_>, verdict: Verdict) {
        slot.forget_checks();
        slot.waiting.replace(Some((arg.into_owned(), verdict)));
        self.needs_care.set(true);
    }

    /// Gives the driver the arguments that were held back.
    ///
    /// # Safety
    /// The arguments that were held back suit their parameters.
    #[inline]
    pub(crate) unsafe fn prepare_launch(&self, queue: &CommandQueue) -> Result<()> {
        self.ensure_same_context("a launch", queue)?;
        self.check_local_memory(queue)?;
        if self.needs_care.get() {
            // SAFETY: the caller's contract.
            unsafe { self.prepare_slots() }?;
        }
        if self.signature()?.fears_lone_image { self.refuse_lone_image() } else { Ok(()) }
    }

    /// The driver finds an image's buffer only while it sorts two or more memory objects.
    #[cold]
    fn refuse_lone_image(&self) -> Result<()> {
        let (mut objects, mut has_image) = (0, false);
        for slot in &self.signature()?.slots {
            if let Bound::Mem(mem) = &*slot.bound.borrow() {
                objects += 1;
                has_image |= mem.kind()? == MemObjectType::Image1dBuffer;
            }
        }
        if objects == 1 && has_image {
            let what = format!("{}, whose only memory is an Image1dBuffer,", self.label());
            let needs = "PoCL 7 or later; with this driver, give the kernel a buffer as well";
            return Err(Error::unsupported(what, needs));
        }
        Ok(())
    }

    /// # Safety
    /// As for [`prepare_launch`](Self::prepare_launch).
    unsafe fn prepare_slots(&self) -> Result<()> {
        for (index, slot) in (0..).zip(&self.signature()?.slots) {
            let waiting = slot.waiting.borrow().clone();
            if let Some((arg, verdict)) = waiting {
                ensure!(verdict == Verdict::HoldBack, self.describe(index), "it is still `None`");
                // SAFETY: the caller's contract.
                unsafe { self.bind(index, slot, &arg) }?;
            }
        }
        self.needs_care.set(false);
        Ok(())
    }

    /// The first parameter that was never given an argument.
    pub(crate) fn first_unset(&self) -> Option<String> {
        let signature = self.signature().ok()?;
        let unset = |slot: &Slot| matches!(*slot.bound.borrow(), Bound::Unset);
        Some(signature.param_label(signature.slots.iter().position(unset)? as u32))
    }

    /// "kernel `blur`: parameter 1 (`int radius`)"
    #[cold]
    pub(crate) fn describe(&self, index: u32) -> String {
        let param = self.signature().map(|signature| signature.param_label(index));
        format!("{}: {}", self.label(), param.unwrap_or_default())
    }

    #[cold]
    fn mismatch(&self, index: u32, arg: &ArgVal<'_>, why: &str) -> Error {
        Error::InvalidInput(format!("{} can't take {arg}{why}", self.describe(index)))
    }

    #[cold]
    fn no_such_slot(&self, index: u32, count: usize) -> Error {
        Error::invalid(
            self.label(),
            format_args!("it has {count} parameters, so none at index {index}"),
        )
    }
}

impl Signature {
    pub(super) fn param_label(&self, index: u32) -> String {
        match self.params.as_ref().and_then(|params| params.get(index as usize)) {
            Some(param) => format!("parameter {index} (`{param} {}`)", param.name),
            None => format!("parameter {index}"),
        }
    }
}
