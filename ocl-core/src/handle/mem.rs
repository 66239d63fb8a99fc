//! The handle of a buffer, image or pipe.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use num_traits::FromPrimitive;

use super::standing::Standing;
use super::{
    Access, Attachment, Attachments, Blank, ContextFacts, Exposure, ImageLayout, Mode, Record,
    WHOLE, belongs_to_context, counted_handle,
};
use crate::driver::ask;
use crate::error::{Error, Result};
use crate::length;
use crate::sys::{cl_mem, remember};
use crate::tables::{MemFlags, MemObjectType};

counted_handle! {
    /// A buffer, image or pipe. Clones share it. See [an example](crate).
    pub struct Mem(cl_mem, MemState);
    retain_mem_object = clRetainMemObject;
    release_mem_object = clReleaseMemObject;
    exposed note_exposure;
}
belongs_to_context!(Mem: clGetMemObjectInfo, CL_MEM_CONTEXT);

#[derive(Default)]
pub(crate) struct MemState {
    facts: OnceLock<Arc<ContextFacts>>,
    layout: OnceLock<Layout>,
    /// The buffer whose memory this object is a view of.
    parent: Option<Mem>,
    /// That of the whole allocation, and this object's bytes in it if it is only a part.
    record: Arc<Record>,
    part: Option<Range<usize>>,
    /// Whether its flags forbid kernels to write it.
    is_read_only: bool,
    /// Whether it has `ALLOC_HOST_PTR` only so that it was allocated at once.
    hides_flag: bool,
    /// How the memory is being used, if it is a pool's.
    usage: Option<Arc<Usage>>,
    /// Gives the memory back to its pool when it is dropped.
    _lease: Option<Attachment>,
    /// Whether it started with neither contents nor zeros.
    starts_blank: AtomicBool,
    /// Whether other code has had the C handle of this object, or of a view of it.
    is_exposed: AtomicBool,
    standing: OnceLock<Standing>,
    attachments: Attachments,
}

/// What a pool must know before it lends memory again.
#[derive(Default)]
pub(crate) struct Usage {
    /// How many mappings have not been unmapped.
    pub mappings: AtomicUsize,
    /// Whether the user made the pool, and so knows to keep a buffer while C code uses it.
    pub is_asked_for: bool,
    /// Whether other code may use the memory after the last handle has gone.
    pub has_escaped: AtomicBool,
}

impl MemState {
    #[inline]
    fn note_exposure(&self, how: Exposure) {
        self.whole().is_exposed.store(true, Relaxed);
        self.record.expose();
        if self.part.is_some() {
            self.record.await_zeros();
        }
        if let Some(usage) = &self.usage {
            if how == Exposure::Retained || !usage.is_asked_for {
                usage.has_escaped.store(true, Relaxed);
            }
        }
    }

    #[inline]
    fn whole(&self) -> &MemState {
        self.parent.as_ref().map_or(self, |parent| parent.0.state.whole())
    }

    pub fn new(
        facts: &Arc<ContextFacts>,
        layout: Option<Layout>,
        parent: Option<&Mem>,
    ) -> MemState {
        MemState {
            facts: facts.clone().into(),
            layout: layout.map(OnceLock::from).unwrap_or_default(),
            parent: parent.cloned(),
            record: parent.map(|parent| parent.0.state.record.clone()).unwrap_or_default(),
            part: parent.and_then(|parent| parent.0.state.part.clone()),
            is_read_only: parent.is_some_and(|parent| parent.0.state.is_read_only),
            hides_flag: parent.is_some_and(|parent| parent.0.state.hides_flag),
            usage: parent.and_then(|parent| parent.0.state.usage.clone()),
            ..MemState::default()
        }
    }

    /// The state of an object that was created with these flags.
    pub fn with_flags(self, flags: MemFlags) -> MemState {
        MemState { is_read_only: self.is_read_only || flags.contains(MemFlags::READ_ONLY), ..self }
    }

    /// The state of an object to whose flags the library has added these.
    pub fn hiding(self, added: MemFlags) -> MemState {
        MemState { hides_flag: self.hides_flag || !added.is_empty(), ..self }
    }

    /// The state of a buffer that is these bytes of another.
    pub fn sub_buffer(parent: &Mem, bytes: Range<usize>) -> Result<MemState> {
        let layout = Layout::Buffer { size_bytes: bytes.len() };
        let part = Some(parent.access(bytes, Mode::Read).bytes());
        Ok(MemState { part, ..MemState::new(parent.facts()?, Some(layout), Some(parent)) })
    }

    /// The state of a buffer of its own.
    pub fn buffer(facts: &Arc<ContextFacts>, size_bytes: usize) -> MemState {
        MemState::new(facts, Some(Layout::Buffer { size_bytes }), None)
    }

    /// The state of a buffer that is the first `size_bytes` of a pool's block, which has this record.
    #[inline]
    pub fn of_block(
        facts: &Arc<ContextFacts>,
        size_bytes: usize,
        record: &Arc<Record>,
    ) -> MemState {
        MemState {
            facts: facts.clone().into(),
            layout: Layout::Buffer { size_bytes }.into(),
            parent: None,
            record: record.clone(),
            part: None,
            is_read_only: false,
            hides_flag: facts.allocates_late,
            usage: None,
            _lease: None,
            starts_blank: false.into(),
            is_exposed: false.into(),
            standing: OnceLock::new(),
            attachments: Attachments::default(),
        }
    }

    /// The same, with a lease on the block.
    #[inline]
    pub fn leased(self, usage: Arc<Usage>, lease: Attachment) -> MemState {
        MemState { usage: Some(usage), _lease: Some(lease), ..self }
    }
}

/// What kind of object a [`Mem`] is, and how big.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    Buffer { size_bytes: usize },
    Image(ImageLayout),
    Pipe,
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Layout::Buffer { .. } => "a buffer",
            Layout::Image(_) => "an image",
            Layout::Pipe => "a pipe",
        })
    }
}

impl Mem {
    /// The C handle for this library's own calls. `as_ptr` would take the memory out of its pool.
    #[inline]
    pub(crate) fn raw(&self) -> cl_mem {
        self.0.ptr
    }

    /// How many whole `T`s a buffer holds, with no driver call.
    #[inline]
    pub fn buffer_len<T>(&self) -> Result<usize> {
        const CALL: &str = "Mem::buffer_len";
        Ok(self.buffer_bytes(CALL)? / length::bytes::<T>(CALL, 1)?)
    }

    /// An image's size as [`ImageDescriptor::extent`](crate::ImageDescriptor::extent) gives it,
    /// with no driver call.
    pub fn image_extent(&self) -> Result<[usize; 3]> {
        Ok(self.image_layout("Mem::image_extent")?.extent)
    }

    /// The buffer that this object is a view of, or else itself, and its first byte in that.
    pub(crate) fn whole(&self) -> Result<(&Mem, usize)> {
        let Some(parent) = &self.0.state.parent else { return Ok((self, 0)) };
        let (whole, start) = parent.whole()?;
        let offset = ask!(clGetMemObjectInfo(self.raw()), CL_MEM_OFFSET).value::<usize>()?;
        Ok((whole, start + offset))
    }

    /// Only the first call asks the driver.
    #[inline]
    pub(crate) fn standing(&self) -> Result<&Standing> {
        remember(&self.0.state.standing, || {
            let whole = self.associated_memobject()?.map_or(self.raw(), |whole| whole.raw());
            Ok(Standing {
                flags: self.flags()?,
                whole: whole.addr(),
                offset_bytes: self.offset_bytes()?,
            })
        })
    }

    pub(crate) fn attachments(&self) -> &Attachments {
        &self.0.state.attachments
    }

    pub(crate) fn is_exposed(&self) -> bool {
        self.0.state.is_exposed.load(Relaxed)
    }

    /// Has it count as written, although no layer has seen that happen.
    #[inline]
    pub(crate) fn assume_contents(&self) {
        self.0.state.whole().starts_blank.store(false, Relaxed);
    }

    /// Whether it may have contents that no command of this library has given it.
    pub(crate) fn has_outside_contents(&self) -> bool {
        !self.0.state.starts_blank.load(Relaxed) || self.is_exposed()
    }

    /// Whether it is known, without asking the driver, to be a buffer in the context of `other`.
    #[inline]
    pub(crate) fn is_buffer_beside(&self, other: &Mem) -> bool {
        let facts = self.0.state.facts.get().zip(other.0.state.facts.get());
        matches!(self.0.state.layout.get(), Some(Layout::Buffer { .. }))
            && facts.is_some_and(|(own, its)| Arc::ptr_eq(own, its))
    }

    /// The size that a buffer must be said to have, if it only passes for an ordinary one.
    #[inline]
    pub(crate) fn disguised_size_bytes(&self) -> Option<usize> {
        let is_disguised = self.0.state.usage.as_ref().is_some_and(|usage| !usage.is_asked_for);
        match self.0.state.layout.get() {
            Some(&Layout::Buffer { size_bytes }) if is_disguised => Some(size_bytes),
            _ => None,
        }
    }

    /// The pool's count of the memory's mappings, if it is a pool's.
    pub(crate) fn pooled_mappings(&self) -> Option<&AtomicUsize> {
        self.0.state.usage.as_ref().map(|usage| &usage.mappings)
    }

    #[inline]
    pub(crate) fn record(&self) -> &Arc<Record> {
        &self.0.state.record
    }

    /// A use of these bytes of a buffer.
    #[inline]
    pub(crate) fn access(&self, bytes: Range<usize>, mode: Mode) -> Access<'_> {
        let state = &self.0.state;
        let part = state.part.as_ref().unwrap_or(&WHOLE);
        // The last byte stands for the end, so that writes of all the parts add up to one of the whole.
        let is_last = matches!(state.layout.get(), Some(&Layout::Buffer { size_bytes }) if size_bytes == bytes.end);
        let bytes =
            part.start + bytes.start..if is_last { part.end } else { part.start + bytes.end };
        Access::new(&state.record, bytes, mode)
    }

    /// A use of all of the object.
    #[inline]
    pub(crate) fn whole_access(&self, mode: Mode) -> Access<'_> {
        let MemState { record, part, .. } = &self.0.state;
        Access::new(record, part.clone().unwrap_or(WHOLE), mode)
    }

    /// A use of a region of an image, which counts as a use of all of it.
    pub(crate) fn pixel_access(&self, region: [usize; 3], mode: Mode) -> Access<'_> {
        let is_all = matches!(self.0.state.layout.get(), Some(Layout::Image(it)) if it.extent == region)
            && self.0.state.parent.is_none();
        self.whole_access(if mode == Mode::Overwrite && !is_all { Mode::Write } else { mode })
    }

    /// Its use as an argument whose parameter allows `mode`. The kernels of a pipe run side by side.
    #[inline]
    pub(crate) fn kernels_access(&self, mode: Mode) -> Option<Access<'_>> {
        let mode = if self.0.state.is_read_only { Mode::Read } else { mode };
        (!matches!(self.0.state.layout.get(), Some(Layout::Pipe))).then(|| self.whole_access(mode))
    }

    /// Has a new object read as zeros.
    pub(crate) fn owe_zeros(&self) -> Result<()> {
        Blank::of(self).map(|blank| self.record().renew(Some(blank)))
    }

    /// Saves the time that it takes to fill a new buffer or image with zeros. Until they are written,
    /// its elements are then whatever the memory last held, which may be another part of the program's
    /// data. It does nothing once a command has used the object, or to a view of another.
    ///
    /// It is worth calling if the first command is a kernel that writes every element. A write, a fill
    /// or a copy that covers the whole object skips the zeros by itself.
    #[inline]
    pub fn skip_zeros(&self) {
        if self.0.state.parent.is_none() && self.record().take_blank().is_some() {
            self.0.state.starts_blank.store(true, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn layout(&self) -> Result<&Layout> {
        remember(&self.0.state.layout, || {
            Ok(match self.ask_kind()? {
                MemObjectType::Buffer => Layout::Buffer {
                    size_bytes: ask!(clGetMemObjectInfo(self.raw()), CL_MEM_SIZE).value()?,
                },
                MemObjectType::Pipe => Layout::Pipe,
                image_type => Layout::Image(ImageLayout::query(self, image_type)?),
            })
        })
    }

    /// The flags that the program asked for, if the driver's differ.
    #[inline]
    pub(crate) fn disguised_flags(&self) -> Result<Option<u64>> {
        let own = || ask!(clGetMemObjectInfo(self.raw()), CL_MEM_FLAGS).value::<u64>();
        let asked = || Ok(own()? & !MemFlags::ALLOC_HOST_PTR.bits());
        self.0.state.hides_flag.then(asked).transpose()
    }

    /// The object's type, with no driver call once its layout is known.
    pub(crate) fn kind(&self) -> Result<MemObjectType> {
        match self.0.state.layout.get() {
            Some(Layout::Buffer { .. }) => Ok(MemObjectType::Buffer),
            Some(Layout::Image(image)) => Ok(image.image_type),
            Some(Layout::Pipe) => Ok(MemObjectType::Pipe),
            None => self.ask_kind(),
        }
    }

    fn ask_kind(&self) -> Result<MemObjectType> {
        let number = ask!(clGetMemObjectInfo(self.raw()), CL_MEM_TYPE).value::<u32>()?;
        let unknown = || Error::reply("CL_MEM_TYPE", format_args!("unknown value {number:#x}"));
        MemObjectType::from_u32(number).ok_or_else(unknown)
    }

    /// The size of a buffer, with no driver call.
    #[inline]
    pub(crate) fn buffer_bytes(&self, call: &'static str) -> Result<usize> {
        match self.layout()? {
            Layout::Buffer { size_bytes } => Ok(*size_bytes),
            other => Err(Error::invalid(call, format_args!("it takes a buffer, not {other}"))),
        }
    }

    pub(crate) fn image_layout(&self, call: &'static str) -> Result<&ImageLayout> {
        match self.layout()? {
            Layout::Image(layout) => Ok(layout),
            other => Err(Error::invalid(call, format_args!("it takes an image, not {other}"))),
        }
    }
}
