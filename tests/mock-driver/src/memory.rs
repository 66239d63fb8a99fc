//! Memory objects: buffers, pipes, and what images share with them.

use crate::context::Context;
use crate::device::MAX_ALLOCATION;
use crate::image::Image;
use crate::prelude::*;

/// Groups of flags, of each of which a memory object has at most one.
const KERNEL_ACCESS: u64 = MEM_READ_WRITE | MEM_WRITE_ONLY | MEM_READ_ONLY;
const HOST_ACCESS: u64 = MEM_HOST_WRITE_ONLY | MEM_HOST_READ_ONLY | MEM_HOST_NO_ACCESS;
const HOST_MEMORY: u64 = MEM_USE_HOST_PTR | MEM_ALLOC_HOST_PTR | MEM_COPY_HOST_PTR;

fn check_flags(flags: u64) -> Result {
    let groups = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        HOST_MEMORY & !MEM_ALLOC_HOST_PTR,
        HOST_MEMORY & !MEM_COPY_HOST_PTR,
    ];
    require(groups.iter().all(|group| (flags & group).count_ones() <= 1), INVALID_VALUE)
}

/// Fails unless the host may use a memory object as these map flags say.
pub(crate) fn host_may(cl: &mut Locked, memory: Handle, access: u64) -> Result {
    let invalidates = access & MAP_WRITE_INVALIDATE_REGION != 0;
    require(!invalidates || access == MAP_WRITE_INVALIDATE_REGION, INVALID_VALUE)?;
    let allowed = match cl.get::<Memory>(memory)?.flags & HOST_ACCESS {
        MEM_HOST_NO_ACCESS => 0,
        MEM_HOST_READ_ONLY => MAP_READ,
        MEM_HOST_WRITE_ONLY => !MAP_READ,
        _ => access,
    };
    require(access & !allowed == 0, INVALID_OPERATION)
}

pub(crate) struct Memory {
    pub kind: u32,
    flags: u64,
    pub size: usize,
    pub data: Address,
    _storage: Option<Allocation>,
    /// The memory object whose bytes these are, or null, and where in it they start.
    pub origin: (Handle, usize),
    pub properties: Vec<u64>,
    pub mappings: Vec<Address>,
    pub image: Option<Image>,
    packet_size: u32,
}
object!(Memory, "memory object", INVALID_MEM_OBJECT);

impl Memory {
    /// A buffer over bytes that something else owns.
    fn view(flags: u64, size: usize, data: Address, origin: (Handle, usize)) -> Memory {
        Memory {
            kind: MEM_OBJECT_BUFFER,
            flags,
            size,
            data,
            _storage: None,
            origin,
            properties: Vec::new(),
            mappings: Vec::new(),
            image: None,
            packet_size: 0,
        }
    }

    /// `size` bytes at `origin`, which may not have more access than the object that they are of.
    pub fn part(
        cl: &mut Locked,
        flags: u64,
        origin: (Handle, usize),
        size: usize,
    ) -> Result<Memory> {
        let whole = cl.get::<Memory>(origin.0)?;
        check_flags(flags)?;
        require(flags & HOST_MEMORY == 0, INVALID_VALUE)?;
        let mut all = flags | whole.flags & HOST_MEMORY;
        for (group, widest, narrowest) in
            [(KERNEL_ACCESS, MEM_READ_WRITE, 0), (HOST_ACCESS, 0, MEM_HOST_NO_ACCESS)]
        {
            let (ours, theirs) = (flags & group, whole.flags & group);
            let fits = [0, theirs, narrowest].contains(&ours) || [0, widest].contains(&theirs);
            require(fits, INVALID_VALUE)?;
            all |= if ours == 0 { theirs } else { 0 };
        }
        Ok(Memory::view(all, size, whole.range(origin.1, size)?, origin))
    }

    /// A buffer that uses, copies or ignores `host`, as `flags` say.
    pub fn new(flags: u64, size: usize, host: Address) -> Result<Memory> {
        require((1..=MAX_ALLOCATION).contains(&size), INVALID_BUFFER_SIZE)?;
        check_flags(flags)?;
        let needs_host = flags & (MEM_USE_HOST_PTR | MEM_COPY_HOST_PTR) != 0;
        require(needs_host == (host != Address::NULL), INVALID_HOST_PTR)?;
        let memory = Memory::view(flags, size, host, (Handle::NULL, 0));
        if flags & MEM_USE_HOST_PTR != 0 {
            return Ok(memory);
        }
        let storage = Allocation::new(size)?;
        // Not zeros, so that a test can tell whether anyone cleared it.
        storage.address().write(&if needs_host { host.read(size) } else { vec![0xAB; size] });
        Ok(Memory { data: storage.address(), _storage: Some(storage), ..memory })
    }

    /// The address of `size` bytes at `offset`, if they are in bounds.
    pub fn range(&self, offset: usize, size: usize) -> Result<Address> {
        let fits = size > 0 && offset.checked_add(size).is_some_and(|end| end <= self.size);
        require(fits, INVALID_VALUE).map(|()| self.data.offset(offset))
    }

    pub fn register(self, cl: &mut Locked, context: Handle) -> Result<Handle> {
        cl.get::<Context>(context)?;
        let parent = if self.origin.0 == Handle::NULL { context } else { self.origin.0 };
        Ok(cl.create(self, &[parent]))
    }
}

entry_points! {
    since 1, 0 {
        create fn clCreateBuffer(cl, context: Handle, flags: u64, size: usize, host: Address) {
            Memory::new(flags, size, host)?.register(cl, context)
        }

        status fn clRetainMemObject(cl, memory: Handle) {
            cl.retain::<Memory>(memory)
        }

        status fn clReleaseMemObject(cl, memory: Handle) {
            cl.release::<Memory>(memory)
        }

        info fn clGetMemObjectInfo(cl, memory: Handle, param: u32) {
            let version = cl.version_of(memory);
            let it = cl.get::<Memory>(memory)?;
            Ok(match param {
                MEM_TYPE => it.kind.into(),
                MEM_FLAGS => it.flags.into(),
                MEM_SIZE => it.size.into(),
                MEM_HOST_PTR if it.flags & MEM_USE_HOST_PTR != 0 => it.data.into(),
                MEM_HOST_PTR => Address::NULL.into(),
                MEM_MAP_COUNT => (it.mappings.len() as u32).into(),
                MEM_REFERENCE_COUNT => cl.references(memory),
                MEM_CONTEXT => cl.context_of(memory).into(),
                MEM_ASSOCIATED_MEMOBJECT if version >= (1, 1) => it.origin.0.into(),
                MEM_OFFSET if version >= (1, 1) => it.origin.1.into(),
                MEM_USES_SVM_POINTER if version >= (2, 0) => false.into(),
                MEM_PROPERTIES if version >= (3, 0) => Info::list(it.properties.clone()),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 1, 1 {
        create fn clCreateSubBuffer(cl, buffer: Handle, flags: u64, kind: u32, region: In<usize>) {
            require(kind == BUFFER_CREATE_TYPE_REGION, INVALID_VALUE)?;
            let (offset, size) = (region.at(0), region.at(1));
            cl.note("region", &[offset, size][..]);
            let whole = cl.get::<Memory>(buffer)?;
            require(whole.origin.0 == Handle::NULL, INVALID_MEM_OBJECT)?;
            require(offset % 128 == 0, MISALIGNED_SUB_BUFFER_OFFSET)?;
            let part = Memory::part(cl, flags, (buffer, offset), size)?;
            Ok(cl.create(part, &[buffer]))
        }

        status fn clSetMemObjectDestructorCallback(
            cl, memory: Handle, notify: Notify, user_data: Address,
        ) {
            cl.on_destruction::<Memory>(memory, notify, user_data)
        }
    }

    since 2, 0 {
        create fn clCreatePipe(
            cl, context: Handle, flags: u64, packet_size: u32, packets: u32, properties: Properties,
        ) {
            let size = packet_size as usize * packets as usize;
            let bytes = Memory::new(flags, size, Address::NULL).or(Err(INVALID_PIPE_SIZE))?;
            let properties = properties.words();
            Memory { kind: MEM_OBJECT_PIPE, packet_size, properties, ..bytes }.register(cl, context)
        }

        info fn clGetPipeInfo(cl, pipe: Handle, param: u32) {
            let pipe = cl.get::<Memory>(pipe)?;
            require(pipe.kind == MEM_OBJECT_PIPE, INVALID_MEM_OBJECT)?;
            Ok(match param {
                PIPE_PACKET_SIZE => pipe.packet_size.into(),
                PIPE_MAX_PACKETS => (pipe.size as u32 / pipe.packet_size).into(),
                PIPE_PROPERTIES => Info::list(pipe.properties.clone()),
                _ => return Err(INVALID_VALUE),
            })
        }
    }

    since 3, 0 {
        create fn clCreateBufferWithProperties(
            cl, context: Handle, properties: Properties, flags: u64, size: usize, host: Address,
        ) {
            let buffer = Memory::new(flags, size, host)?;
            Memory { properties: properties.words(), ..buffer }.register(cl, context)
        }
    }
}
