//! Images.

use crate::context::Context;
use crate::memory::{Memory, host_may};
use crate::prelude::*;
use crate::transfer::Rows;

/// A channel order and a channel type.
type Format = [u32; 2];

/// The channel orders and their channel counts.
const ORDERS: [(u32, usize); 3] = [(R, 1), (RG, 2), (RGBA, 4)];
/// The channel types and their sizes.
const TYPES: [(u32, usize); 5] =
    [(UNORM_INT8, 1), (UNSIGNED_INT8, 1), (SIGNED_INT32, 4), (UNSIGNED_INT32, 4), (FLOAT, 4)];

/// The formats of a context. OpenCL 1.2 and 3.0 require only those with four channels.
fn formats(cl: &Locked, context: Handle) -> Vec<Format> {
    let is_pedantic = cl.habits_of(context).is_pedantic;
    let orders = ORDERS.iter().filter(|(order, _)| *order == RGBA || !is_pedantic);
    orders.flat_map(|&(order, _)| TYPES.map(|(channel, _)| [order, channel])).collect()
}

/// `cl_image_desc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Descriptor {
    kind: u32,
    size: [usize; 3],
    layers: usize,
    row_pitch: usize,
    slice_pitch: usize,
    mip_levels_and_samples: [u32; 2],
    buffer: Handle,
}

#[derive(Clone, Copy)]
pub(crate) struct Image {
    kind: u32,
    format: Format,
    pixel: usize,
    /// In pixels. Layers take the axis after the last spatial one.
    extent: [usize; 3],
    /// The whole image, in bytes.
    rows: Rows,
}

impl Image {
    fn of(cl: &mut Locked, image: Handle) -> Result<Image> {
        cl.get::<Memory>(image)?.image.ok_or(INVALID_MEM_OBJECT)
    }

    /// A region of this image's pixels, as the host lays it out.
    fn on_host(self, region: Triple, row_pitch: usize, slice_pitch: usize) -> Rows {
        let rows_are_layers = self.kind == MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0;
        let row_pitch = if rows_are_layers { slice_pitch } else { row_pitch };
        Rows::new(&[0; 3], &[region[0] * self.pixel, region[1], region[2]], row_pitch, slice_pitch)
    }

    fn slice_pitch(self) -> usize {
        match self.kind {
            MEM_OBJECT_IMAGE1D_ARRAY => self.rows.row_pitch,
            MEM_OBJECT_IMAGE2D_ARRAY | MEM_OBJECT_IMAGE3D => self.rows.slice_pitch,
            _ => 0,
        }
    }

    /// The pixel for a fill colour of four 32-bit channels.
    fn encode(self, color: Vec<u32>) -> Vec<u8> {
        let channels = color.into_iter().flat_map(|bits| match self.format[1] {
            UNORM_INT8 => vec![(f32::from_bits(bits) * 255.0).round() as u8],
            UNSIGNED_INT8 => vec![bits.min(255) as u8],
            _ => bits.to_ne_bytes().into(),
        });
        channels.take(self.pixel).collect()
    }
}

/// Where a region of an image is.
fn pixels(cl: &mut Locked, image: Handle, origin: Triple, region: Triple) -> Result<Rows> {
    let Image { pixel, extent, rows, .. } = Image::of(cl, image)?;
    require((0..3).all(|i| origin[i].saturating_add(region[i]) <= extent[i]), INVALID_VALUE)?;
    let [origin, region] = [origin, region].map(|&[x, y, z]| [x * pixel, y, z]);
    Rows::new(&origin, &region, rows.row_pitch, rows.slice_pitch).within_memory(cl, image)
}

fn new(
    cl: &mut Locked,
    context: Handle,
    flags: u64,
    format: Format,
    d: Descriptor,
    host: Address,
) -> Result<Memory> {
    let size_in = |table: &[(u32, usize)], key| table.iter().find(|row| row.0 == key).map(|r| r.1);
    let pixel =
        size_in(&ORDERS, format[0]).zip(size_in(&TYPES, format[1])).map(|(n, size)| n * size);
    let pixel = pixel.filter(|_| formats(cl, context).contains(&format));
    let pixel = pixel.ok_or(IMAGE_FORMAT_NOT_SUPPORTED)?;
    let has_data = host != Address::NULL || d.buffer != Handle::NULL;
    require(has_data || (d.row_pitch, d.slice_pitch) == (0, 0), INVALID_IMAGE_DESCRIPTOR)?;
    if d.kind == MEM_OBJECT_IMAGE2D && d.buffer != Handle::NULL {
        let is_core = cl.version_of(context).0 == 2;
        let has = is_core || cl.has_extension(context, "cl_khr_image2d_from_buffer");
        require(has, INVALID_IMAGE_DESCRIPTOR)?;
    }
    let extent = match d.kind {
        MEM_OBJECT_IMAGE1D | MEM_OBJECT_IMAGE1D_BUFFER => [d.size[0], 1, 1],
        MEM_OBJECT_IMAGE1D_ARRAY => [d.size[0], d.layers, 1],
        MEM_OBJECT_IMAGE2D => [d.size[0], d.size[1], 1],
        MEM_OBJECT_IMAGE2D_ARRAY => [d.size[0], d.size[1], d.layers],
        MEM_OBJECT_IMAGE3D => d.size,
        _ => return Err(INVALID_IMAGE_DESCRIPTOR),
    };
    require(extent.iter().all(|side| (1..=2048).contains(side)), INVALID_IMAGE_SIZE)?;
    let mut image = Image { kind: d.kind, format, pixel, extent, rows: Rows::line(0, 0) };
    image.rows = image.on_host(&extent, d.row_pitch, d.slice_pitch);
    let Rows { row_pitch, slice_pitch, .. } = image.rows;
    require(row_pitch % pixel == 0 && slice_pitch % row_pitch == 0, INVALID_IMAGE_DESCRIPTOR)?;
    let size = image.rows.span()?;
    let mut memory = match d.buffer {
        Handle::NULL => Memory::new(flags, size, host)?,
        buffer => Memory::part(cl, flags, (buffer, 0), size)?,
    };
    (memory.kind, memory.image) = (d.kind, Some(image));
    Ok(memory)
}

/// An image of 4 x 2 x `depth` pixels of four bytes.
pub(crate) fn blank(cl: &mut Locked, context: Handle, flags: u64, depth: usize) -> Result<Handle> {
    let kind = if depth > 1 { MEM_OBJECT_IMAGE3D } else { MEM_OBJECT_IMAGE2D };
    let descriptor = Descriptor { kind, size: [4, 2, depth], ..Descriptor::default() };
    new(cl, context, flags, [RGBA, UNORM_INT8], descriptor, Address::NULL)?.register(cl, context)
}

entry_points! {
    since 1, 0 {
        create fn clCreateImage2D(
            cl, context: Handle, flags: u64, format: In<Format>, width: usize, height: usize,
            row_pitch: usize, host: Address,
        ) {
            let (kind, size) = (MEM_OBJECT_IMAGE2D, [width, height, 1]);
            let descriptor = Descriptor { kind, size, row_pitch, ..Descriptor::default() };
            new(cl, context, flags, format.at(0), descriptor, host)?.register(cl, context)
        }

        create fn clCreateImage3D(
            cl, context: Handle, flags: u64, format: In<Format>, width: usize, height: usize,
            depth: usize, row_pitch: usize, slice_pitch: usize, host: Address,
        ) {
            let (kind, size, rest) = (MEM_OBJECT_IMAGE3D, [width, height, depth], <_>::default());
            let descriptor = Descriptor { kind, size, row_pitch, slice_pitch, ..rest };
            new(cl, context, flags, format.at(0), descriptor, host)?.register(cl, context)
        }

        status fn clGetSupportedImageFormats(
            cl, context: Handle, flags: u64, kind: u32, capacity: u32, found: Out<Format>,
            count: Out<u32>,
        ) {
            cl.get::<Context>(context)?;
            found.list(&formats(cl, context), capacity, count)
        }

        info fn clGetImageInfo(cl, image: Handle, param: u32) {
            let it = Image::of(cl, image)?;
            Ok(match (param, it.kind) {
                (IMAGE_FORMAT, _) => Info::list(it.format),
                (IMAGE_ELEMENT_SIZE, _) => it.pixel.into(),
                (IMAGE_ROW_PITCH, _) => it.rows.row_pitch.into(),
                (IMAGE_SLICE_PITCH, _) => it.slice_pitch().into(),
                (IMAGE_WIDTH, _) => it.extent[0].into(),
                (IMAGE_HEIGHT, MEM_OBJECT_IMAGE2D..=MEM_OBJECT_IMAGE2D_ARRAY)
                | (IMAGE_ARRAY_SIZE, MEM_OBJECT_IMAGE1D_ARRAY) => it.extent[1].into(),
                (IMAGE_DEPTH, MEM_OBJECT_IMAGE3D)
                | (IMAGE_ARRAY_SIZE, MEM_OBJECT_IMAGE2D_ARRAY) => it.extent[2].into(),
                (IMAGE_HEIGHT | IMAGE_DEPTH, _) => 0usize.into(),
                _ if cl.version_of(image) < (1, 2) => return Err(INVALID_VALUE),
                (IMAGE_ARRAY_SIZE, _) => 0usize.into(),
                (IMAGE_BUFFER, _) => cl.get::<Memory>(image)?.origin.0.into(),
                (IMAGE_NUM_MIP_LEVELS | IMAGE_NUM_SAMPLES, _) => 0u32.into(),
                _ => return Err(INVALID_VALUE),
            })
        }

        enqueue fn clEnqueueReadImage(
            cl, queue: Handle, image: Handle, blocking: u32, origin: Triple, region: Triple,
            row_pitch: usize, slice_pitch: usize, host: Address,
        ) {
            host_may(cl, image, MAP_READ)?;
            let from = pixels(cl, image, origin, region)?;
            let to = Image::of(cl, image)?.on_host(region, row_pitch, slice_pitch).within(host)?;
            Ok(Command::copy(COMMAND_READ_IMAGE, from, to).using(&[image]).blocking(blocking))
        }

        enqueue fn clEnqueueWriteImage(
            cl, queue: Handle, image: Handle, blocking: u32, origin: Triple, region: Triple,
            row_pitch: usize, slice_pitch: usize, host: Address,
        ) {
            host_may(cl, image, MAP_WRITE)?;
            let to = pixels(cl, image, origin, region)?;
            let from = Image::of(cl, image)?.on_host(region, row_pitch, slice_pitch).within(host)?;
            Ok(Command::copy(COMMAND_WRITE_IMAGE, from, to).using(&[image]).blocking(blocking))
        }

        enqueue fn clEnqueueCopyImage(
            cl, queue: Handle, src: Handle, dst: Handle, src_origin: Triple, dst_origin: Triple,
            region: Triple,
        ) {
            let alike = Image::of(cl, src)?.format == Image::of(cl, dst)?.format;
            require(alike, IMAGE_FORMAT_MISMATCH)?;
            let from = pixels(cl, src, src_origin, region)?;
            let to = pixels(cl, dst, dst_origin, region)?;
            Ok(Command::copy(COMMAND_COPY_IMAGE, from, to).using(&[src, dst]))
        }

        enqueue fn clEnqueueCopyImageToBuffer(
            cl, queue: Handle, image: Handle, buffer: Handle, origin: Triple, region: Triple,
            offset: usize,
        ) {
            let from = pixels(cl, image, origin, region)?;
            let to = Rows::new(&[offset, 0, 0], &from.region, 0, 0).within_memory(cl, buffer)?;
            Ok(Command::copy(COMMAND_COPY_IMAGE_TO_BUFFER, from, to).using(&[image, buffer]))
        }

        enqueue fn clEnqueueCopyBufferToImage(
            cl, queue: Handle, buffer: Handle, image: Handle, offset: usize, origin: Triple,
            region: Triple,
        ) {
            let to = pixels(cl, image, origin, region)?;
            let from = Rows::new(&[offset, 0, 0], &to.region, 0, 0).within_memory(cl, buffer)?;
            Ok(Command::copy(COMMAND_COPY_BUFFER_TO_IMAGE, from, to).using(&[image, buffer]))
        }

        create fn clEnqueueMapImage(
            cl, queue: Handle, image: Handle, blocking: u32, flags: u64, origin: Triple,
            region: Triple, row_pitch: Out<usize>, slice_pitch: Out<usize>, num_events: u32,
            wait_list: In<Handle>, event: Out<Handle>,
        ) {
            host_may(cl, image, flags)?;
            let rows = pixels(cl, image, origin, region)?;
            let command = Command::new(COMMAND_MAP_IMAGE).using(&[image]).blocking(blocking);
            cl.enqueue(queue, command, num_events, wait_list, event)?;
            row_pitch.set(rows.row_pitch);
            slice_pitch.set(Image::of(cl, image)?.slice_pitch());
            cl.get::<Memory>(image)?.mappings.push(Address(rows.start));
            Ok(Address(rows.start))
        }
    }

    since 1, 2 {
        create fn clCreateImage(
            cl, context: Handle, flags: u64, format: In<Format>, descriptor: In<Descriptor>,
            host: Address,
        ) {
            new(cl, context, flags, format.at(0), descriptor.at(0), host)?.register(cl, context)
        }

        enqueue fn clEnqueueFillImage(
            cl, queue: Handle, image: Handle, color: In<u32>, origin: Triple, region: Triple,
        ) {
            let pixel = Image::of(cl, image)?.encode((0..4).map(|i| color.at(i)).collect());
            let rows = pixels(cl, image, origin, region)?;
            Ok(Command::fill(COMMAND_FILL_IMAGE, rows, pixel)?.using(&[image]))
        }
    }

    since 3, 0 {
        create fn clCreateImageWithProperties(
            cl, context: Handle, properties: Properties, flags: u64, format: In<Format>,
            descriptor: In<Descriptor>, host: Address,
        ) {
            let mut image = new(cl, context, flags, format.at(0), descriptor.at(0), host)?;
            image.properties = properties.words();
            image.register(cl, context)
        }
    }
}
