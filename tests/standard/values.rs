//! Plain values: dimensions, versions, descriptions and choices.

use ocl::builders::{BuildOpt, DeviceSpecifier};
use ocl::core::{ArgVal, BufferRegion, ImageFormat, OpenclVersion};
use ocl::enums::{DeviceInfo, DeviceInfoResult, ReadDst, WriteSrc};
use ocl::traits::{MemLen, WorkDims};
use ocl::{Device, DeviceType, Program, Result, SpatialDims, ffi};

use crate::common::assert_err;

#[test]
fn dimensions() -> Result<()> {
    let dims = SpatialDims::new(Some(5), Some(3), None)?;
    assert_eq!((dims, dims.try_to_padded_len(8)?), (SpatialDims::Two(5, 3), 16));
    assert_err(dims.try_to_padded_len(0), &["no next multiple of 0"]);
    assert_err(SpatialDims::Unspecified.try_to_padded_len(8), &["unspecified"]);
    assert_err(SpatialDims::new(Some(5), None, Some(3)), &["gap"]);

    let pair = (5, 3);
    assert_eq!((pair.to_len_padded(8), pair.to_lens(), pair.dim_count()), (16, [5, 3, 1], 2));
    assert_eq!((pair.to_work_size(), pair.to_work_offset()), (Some([5, 3, 1]), Some([5, 3, 0])));
    assert_eq!(SpatialDims::Unspecified.to_work_size(), None);
    Ok(())
}

#[test]
fn versions() {
    let version = OpenclVersion::from_packed(3 << 22 | 1 << 12 | 7);
    assert_eq!([version.major(), version.minor(), version.patch()], [3, 1, 7]);
    assert!(OpenclVersion::max(&version) > OpenclVersion::new(u16::MAX, u16::MAX));
}

#[test]
fn c_forms() -> Result<()> {
    let bytes = BufferRegion::<u32>::new(2, 3).to_bytes();
    assert_eq!((bytes.origin, bytes.size), (8, 12));
    let again = BufferRegion::<u16>::from_bytes(bytes).to_bytes();
    assert_eq!((again.origin, again.size), (8, 12));

    let rgba = ImageFormat::new_rgba();
    let parsed = ImageFormat::list_from_raw(vec![rgba.to_raw(), ImageFormat::new_raw()]);
    assert!(parsed[0] == Ok(rgba) && parsed[1].is_err());

    let sizes = |count| {
        let reply = [4_usize, 2].map(usize::to_ne_bytes).concat();
        DeviceInfoResult::from_bytes_max_work_item_sizes(DeviceInfo::MaxWorkItemSizes, reply, count)
    };
    assert!(matches!(sizes(2)?, DeviceInfoResult::MaxWorkItemSizes(sizes) if sizes == [4, 2]));
    assert_err(sizes(3), &["list of 3 sizes"]);

    assert!(ArgVal::mem_null().is_mem_null() && !ArgVal::vector(&[0_u32; 2]).is_mem_null());
    // SAFETY: it is never given to a kernel.
    let null = unsafe { ArgVal::from_raw(size_of::<ffi::cl_mem>(), std::ptr::null(), true) };
    assert!(null.is_mem_null());
    Ok(())
}

#[test]
fn the_host_side_of_a_transfer() {
    let mut data = [0_u32; 3];
    assert_eq!(WriteSrc::from(&data[1..]).len(), 2);
    assert_eq!(ReadDst::from(&mut data[..]).len(), 3);
}

#[test]
fn a_builder_shows_what_it_would_compile() -> Result<()> {
    let mut builder = Program::builder();
    builder.bo(BuildOpt::cmplr_def("WIDTH", 41)).src("int first;").src("int second;");
    let mut parts = builder.get_src_strings()?;
    parts.insert(0, builder.get_compiler_options()?);
    let text = String::from_iter(parts.iter().map(|part| part.to_str().unwrap()));
    let places = ["WIDTH", "41", "int first;", "int second;"].map(|part| text.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
    Ok(())
}

#[test]
fn device_specifiers() -> Result<()> {
    let platform = Device::best()?.platform()?;
    let all = Device::list_all(platform)?;
    let (first, start) = (all[0], || DeviceSpecifier::First);
    for (specifier, expected) in [
        (start().all(), all.clone()),
        (start().type_flags(DeviceType::ALL), all.clone()),
        (start().single(first), vec![first]),
        (start().list(vec![first; 2]), vec![first; 2]),
        // SAFETY: the index is checked.
        (unsafe { start().indices(vec![0]) }, vec![first]),
        (start().wrapping_indices(vec![all.len()]), vec![first]),
    ] {
        assert_eq!(specifier.to_device_list(Some(platform))?, expected, "{specifier:?}");
    }
    assert!(Device::list_select(platform, None, &[all.len()]).is_err());
    Ok(())
}
