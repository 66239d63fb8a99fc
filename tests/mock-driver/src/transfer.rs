//! Commands on buffers, and the strided copy that images share with them.

use crate::log::Value;
use crate::memory::{Memory, host_may};
use crate::prelude::*;

/// Rows of bytes within a larger block.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// The first byte's offset in the block, or its address once `within` has placed it.
    pub start: usize,
    /// Bytes in a row, rows in a slice, and slices.
    pub region: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Rows {
    /// A pitch of zero means tightly packed.
    pub fn new(origin: Triple, region: Triple, row_pitch: usize, slice_pitch: usize) -> Rows {
        let row_pitch = if row_pitch == 0 { region[0] } else { row_pitch };
        let slice_pitch = if slice_pitch == 0 { row_pitch * region[1] } else { slice_pitch };
        let start = origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch;
        Rows { start, region: *region, row_pitch, slice_pitch }
    }

    /// A box of a buffer command, whose pitches must hold a row and a whole number of rows.
    fn boxed(origin: Triple, region: Triple, row_pitch: usize, slice_pitch: usize) -> Result<Rows> {
        let rows = Rows::new(origin, region, row_pitch, slice_pitch);
        rows.span()?;
        let holds = rows.row_pitch >= region[0] && rows.slice_pitch / rows.row_pitch >= region[1];
        require(holds && rows.slice_pitch % rows.row_pitch == 0, INVALID_VALUE).and(Ok(rows))
    }

    pub fn line(offset: usize, size: usize) -> Rows {
        Rows::new(&[offset, 0, 0], &[size, 1, 1], 0, 0)
    }

    /// Bytes from the first to the last.
    pub fn span(self) -> Result<usize> {
        let [width, height, depth] = self.region;
        require(!self.region.contains(&0), INVALID_VALUE)?;
        Ok((depth - 1) * self.slice_pitch + (height - 1) * self.row_pitch + width)
    }

    pub fn within(self, block: Address) -> Result<Rows> {
        require(block != Address::NULL, INVALID_VALUE)?;
        Ok(Rows { start: block.0 + self.start, ..self })
    }

    pub fn within_memory(self, cl: &mut Locked, memory: Handle) -> Result<Rows> {
        let Address(start) = cl.get::<Memory>(memory)?.range(self.start, self.span()?)?;
        Ok(Rows { start, ..self })
    }

    /// Fails if two placed boxes have a byte in common.
    fn apart_from(self, other: Rows) -> Result {
        let is_near = |a: Address, b: Address| a.0.abs_diff(b.0) < self.region[0];
        let overlap = self.addresses().any(|a| other.addresses().any(|b| is_near(a, b)));
        require(!overlap, MEM_COPY_OVERLAP)
    }

    fn addresses(self) -> impl Iterator<Item = Address> {
        let slices = (0..self.region[2]).map(move |z| self.start + z * self.slice_pitch);
        slices.flat_map(move |z| (0..self.region[1]).map(move |y| Address(z + y * self.row_pitch)))
    }
}

impl Command {
    pub fn copy(kind: u32, from: Rows, to: Rows) -> Command {
        Command::new(kind).doing(move || {
            for (source, target) in from.addresses().zip(to.addresses()) {
                target.write(&source.read(from.region[0]));
            }
        })
    }

    pub fn fill(kind: u32, rows: Rows, pattern: Vec<u8>) -> Result<Command> {
        require(!pattern.is_empty() && rows.region[0] % pattern.len() == 0, INVALID_VALUE)?;
        let row = pattern.repeat(rows.region[0] / pattern.len());
        Ok(Command::new(kind).doing(move || rows.addresses().for_each(|to| to.write(&row))))
    }
}

entry_points! {
    since 1, 0 {
        enqueue fn clEnqueueReadBuffer(
            cl, queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize,
            host: Address,
        ) {
            host_may(cl, buffer, MAP_READ)?;
            let from = Rows::line(offset, size).within_memory(cl, buffer)?;
            let to = Rows::line(0, size).within(host)?;
            Ok(Command::copy(COMMAND_READ_BUFFER, from, to).using(&[buffer]).blocking(blocking))
        }

        enqueue fn clEnqueueWriteBuffer(
            cl, queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize,
            host: Address,
        ) {
            host_may(cl, buffer, MAP_WRITE)?;
            let from = Rows::line(0, size).within(host)?;
            let to = Rows::line(offset, size).within_memory(cl, buffer)?;
            Ok(Command::copy(COMMAND_WRITE_BUFFER, from, to).using(&[buffer]).blocking(blocking))
        }

        enqueue fn clEnqueueCopyBuffer(
            cl, queue: Handle, src: Handle, dst: Handle, src_offset: usize, dst_offset: usize,
            size: usize,
        ) {
            let from = Rows::line(src_offset, size).within_memory(cl, src)?;
            let to = Rows::line(dst_offset, size).within_memory(cl, dst)?;
            from.apart_from(to)?;
            Ok(Command::copy(COMMAND_COPY_BUFFER, from, to).using(&[src, dst]))
        }

        create fn clEnqueueMapBuffer(
            cl, queue: Handle, buffer: Handle, blocking: u32, flags: u64, offset: usize,
            size: usize, num_events: u32, wait_list: In<Handle>, event: Out<Handle>,
        ) {
            host_may(cl, buffer, flags)?;
            let mapped = cl.get::<Memory>(buffer)?.range(offset, size)?;
            let command = Command::new(COMMAND_MAP_BUFFER).using(&[buffer]).blocking(blocking);
            cl.enqueue(queue, command, num_events, wait_list, event)?;
            cl.get::<Memory>(buffer)?.mappings.push(mapped);
            Ok(mapped)
        }

        enqueue fn clEnqueueUnmapMemObject(cl, queue: Handle, memory: Handle, mapped: Address) {
            let Memory { mappings, .. } = cl.get(memory)?;
            match mappings.iter().position(|&address| address == mapped) {
                Some(position) => mappings.remove(position),
                None => return Err(cl.violation("the address is not mapped", INVALID_VALUE)),
            };
            Ok(Command::new(COMMAND_UNMAP_MEM_OBJECT).using(&[memory]))
        }
    }

    since 1, 1 {
        enqueue fn clEnqueueReadBufferRect(
            cl, queue: Handle, buffer: Handle, blocking: u32, origin: Triple, host_origin: Triple,
            region: Triple, row_pitch: usize, slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, host: Address,
        ) {
            host_may(cl, buffer, MAP_READ)?;
            let from = Rows::boxed(origin, region, row_pitch, slice_pitch)?;
            let to = Rows::boxed(host_origin, region, host_row_pitch, host_slice_pitch)?;
            let (from, to) = (from.within_memory(cl, buffer)?, to.within(host)?);
            let command = Command::copy(COMMAND_READ_BUFFER_RECT, from, to);
            Ok(command.using(&[buffer]).blocking(blocking))
        }

        enqueue fn clEnqueueWriteBufferRect(
            cl, queue: Handle, buffer: Handle, blocking: u32, origin: Triple, host_origin: Triple,
            region: Triple, row_pitch: usize, slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, host: Address,
        ) {
            host_may(cl, buffer, MAP_WRITE)?;
            let from = Rows::boxed(host_origin, region, host_row_pitch, host_slice_pitch)?;
            let to = Rows::boxed(origin, region, row_pitch, slice_pitch)?;
            let (from, to) = (from.within(host)?, to.within_memory(cl, buffer)?);
            let command = Command::copy(COMMAND_WRITE_BUFFER_RECT, from, to);
            Ok(command.using(&[buffer]).blocking(blocking))
        }

        enqueue fn clEnqueueCopyBufferRect(
            cl, queue: Handle, src: Handle, dst: Handle, src_origin: Triple, dst_origin: Triple,
            region: Triple, src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize,
            dst_slice_pitch: usize,
        ) {
            let from = Rows::boxed(src_origin, region, src_row_pitch, src_slice_pitch)?;
            let to = Rows::boxed(dst_origin, region, dst_row_pitch, dst_slice_pitch)?;
            let alike = (from.row_pitch, from.slice_pitch) == (to.row_pitch, to.slice_pitch);
            require(src != dst || alike, INVALID_VALUE)?;
            let (from, to) = (from.within_memory(cl, src)?, to.within_memory(cl, dst)?);
            from.apart_from(to)?;
            Ok(Command::copy(COMMAND_COPY_BUFFER_RECT, from, to).using(&[src, dst]))
        }
    }

    since 1, 2 {
        enqueue fn clEnqueueFillBuffer(
            cl, queue: Handle, buffer: Handle, pattern: Address, pattern_size: usize, offset: usize,
            size: usize,
        ) {
            require(pattern_size.is_power_of_two() && pattern_size <= 128, INVALID_VALUE)?;
            require(offset % pattern_size == 0, INVALID_VALUE)?;
            let pattern = pattern.read(pattern_size);
            cl.note("pattern", Value::Bytes(pattern.clone()));
            let rows = Rows::line(offset, size).within_memory(cl, buffer)?;
            Ok(Command::fill(COMMAND_FILL_BUFFER, rows, pattern)?.using(&[buffer]))
        }

        enqueue fn clEnqueueMigrateMemObjects(
            cl, queue: Handle, num_objects: u32, objects: In<Handle>, flags: u64,
        ) {
            require(num_objects > 0, INVALID_VALUE)?;
            let objects = cl.list::<Memory>("objects", objects, num_objects)?;
            Ok(Command::new(COMMAND_MIGRATE_MEM_OBJECTS).using(&objects))
        }
    }
}
