//! What the tables generate, and how replies are decoded. No driver is needed.

use num_traits::{FromPrimitive, ToPrimitive};
use ocl::core::*;

fn device(query: DeviceInfo, bytes: &[u8]) -> Result<DeviceInfoResult> {
    DeviceInfoResult::from_bytes(query, bytes.to_vec())
}

fn words(words: &[isize]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

#[test]
fn a_row_yields_its_variant_name_and_constant() {
    assert_eq!(DeviceInfo::MaxComputeUnits as u32, 0x1002);
    assert_eq!(DeviceInfo::Uuid.c_name(), "CL_DEVICE_UUID");
    assert_eq!((ffi::CL_DEVICE_UUID, ffi::CL_DEVICE_UUID_KHR), (0x106A, 0x106A));
    assert!(PlatformInfo::ALL.contains(&PlatformInfo::IcdSuffixKhr));
    assert_eq!(Status::from_code(-1001), Some(Status::CL_PLATFORM_NOT_FOUND_KHR));
    assert_eq!(Status::from_code(-29), None);
    assert_eq!(Status::CL_INVALID_SPEC_ID.to_string(), "CL_INVALID_SPEC_ID");
    assert!(FilterMode::try_from((1_u64 << 32) + FilterMode::Linear as u64).is_err());
}

#[test]
fn every_enum_converts_from_and_to_numbers() {
    macro_rules! check {
        ($($table:ident)*) => {$(
            for &variant in $table::ALL {
                let number = variant as i64;
                assert_eq!((variant.to_i64(), variant.to_u64()), (Some(number), Some(number as u64)));
                assert_eq!($table::from_u64(number as u64), Some(variant));
                assert_eq!($table::try_from(number as i32), Ok(variant));
                assert_eq!($table::try_from(number + (1 << 32)), Err("Unknown variant"));
            }
            assert_eq!($table::try_from(u8::MAX), Err("Unknown variant"));
        )*};
    }
    // The first two have the derive. Some have negative values.
    check!(Status ImageChannelOrder ProgramBuildStatus ContextProperty CommandType DeviceInfo);
}

#[test]
fn flags_have_three_spellings_and_keep_unknown_bits() {
    assert_eq!(
        MemFlags::new().read_only().copy_host_ptr(),
        MEM_READ_ONLY | MemFlags::COPY_HOST_PTR
    );
    assert_eq!(MemFlags::default(), MemFlags::READ_WRITE);
    assert_eq!(DeviceType::default(), DEVICE_TYPE_ALL);
    assert!(MapFlags::default().is_empty());
    assert_eq!(DeviceType::GPU.c_name(), Some("CL_DEVICE_TYPE_GPU"));
    assert_eq!(format!("{:?}", MAP_READ | MAP_WRITE), "MapFlags(READ | WRITE)");
    assert_eq!(format!("{0:?} {0}", MapFlags::new()), "MapFlags(0x0) NONE");

    let config = device(DeviceInfo::SingleFpConfig, &(1_u64 << 40 | 3).to_ne_bytes()).unwrap();
    assert_eq!(config.to_string(), "DENORM | INF_NAN | 0x10000000000");
    let narrow = device(DeviceInfo::DeviceEnqueueCapabilities, &1_u32.to_ne_bytes()).unwrap();
    assert_eq!(narrow.to_string(), "SUPPORTED");
}

#[test]
fn a_reply_of_the_wrong_size_is_an_error() {
    for size in [0, 3, 8] {
        let error = device(DeviceInfo::MaxComputeUnits, &vec![1; size]).unwrap_err().to_string();
        assert!(error.contains("CL_DEVICE_MAX_COMPUTE_UNITS"), "{error}");
        assert!(error.contains(&format!("{size} bytes, where 4")), "{error}");
    }
    assert!(device(DeviceInfo::MaxWorkItemSizes, &[0; 13]).is_err());
    assert_eq!(device(DeviceInfo::MaxComputeUnits, &7_u32.to_ne_bytes()).unwrap().to_string(), "7");
}

#[test]
fn text_is_decoded_lossily_up_to_its_end() {
    let name = |bytes| String::from(device(DeviceInfo::Name, bytes).unwrap());
    assert_eq!(name(b"caf\xE9\0junk"), "caf\u{FFFD}");
    assert_eq!(name(b"unterminated"), "unterminated");
    assert_eq!(name(b""), "");
}

#[test]
fn an_unknown_value_is_kept() {
    let result = device(DeviceInfo::LocalMemType, &0x77_u32.to_ne_bytes()).unwrap();
    assert_eq!(result.to_string(), "unknown value 0x77");
    let result = device(DeviceInfo::PartitionProperties, &words(&[0x1086, 0x7777])).unwrap();
    let DeviceInfoResult::Unknown { query, values } = result else { panic!("{result:?}") };
    assert_eq!((query, values), (DeviceInfo::PartitionProperties, vec![0x1086, 0x7777]));
}

#[test]
fn a_partitions_counts_are_not_taken_for_properties() {
    let scheme = |list| device(DeviceInfo::PartitionType, &words(list)).unwrap().to_string();
    assert_eq!(scheme(&[0x1087, 0x1086, 3, 0, 0]), "[ByCounts]");
    assert_eq!(scheme(&[0]), "[]");
}

#[test]
fn a_failed_commands_status_is_an_error() {
    let status = (-5_i32).to_ne_bytes().to_vec();
    let error = EventInfoResult::from_bytes(EventInfo::CommandExecutionStatus, status).unwrap_err();
    assert_eq!(error.api_status(), Some(Status::CL_OUT_OF_RESOURCES));
}

#[test]
fn bytes_never_become_handles() {
    let forged = || words(&[0x1084, 8, 0]);
    let errors = [
        device(DeviceInfo::Platform, &words(&[8])).err(),
        device(DeviceInfo::SpirvExtensions, &forged()).err(),
        ContextInfoResult::from_bytes(ContextInfo::Devices, forged()).err(),
        ContextInfoResult::from_bytes(ContextInfo::Properties, forged()).err(),
        MemInfoResult::from_bytes(MemInfo::AssociatedMemobject, words(&[8])).err(),
        KernelInfoResult::from_bytes(KernelInfo::Program, words(&[8])).err(),
        ProgramInfoResult::from_bytes(ProgramInfo::Binaries, forged()).err(),
    ];
    for error in errors {
        assert!(error.unwrap().to_string().contains("handles can't be made from bytes"));
    }
}

#[test]
fn random_replies_decode_or_name_their_query() {
    let mut rng = fastrand::Rng::with_seed(3);
    for &query in DeviceInfo::ALL {
        for size in [0, 1, 4, 8, 16, 24, 68, 137] {
            let bytes: Vec<u8> = (0..size).map(|_| rng.u8(..)).collect();
            match device(query, &bytes) {
                Ok(result) => assert!(!result.to_string().contains('\0'), "{query}"),
                Err(error) if query == DeviceInfo::Version => {
                    assert!(error.to_string().contains("OpenCL 3.0"))
                }
                Err(error) => assert!(error.to_string().contains(query.c_name()), "{error}"),
            }
        }
    }
}

#[test]
fn versions_parse_pack_and_compare() {
    let parse = |text| OpenclVersion::from_info_str(text).ok().map(|version| version.to_raw());
    assert_eq!(parse("OpenCL 3.0 PoCL 3.1+debian"), Some((3, 0)));
    assert_eq!(parse("OpenCL C 1.2 "), Some((1, 2)));
    assert_eq!(parse("OpenCL 2.10(build 7)"), Some((2, 10)));
    assert_eq!([parse(""), parse("3.0"), parse("OpenCL 3"), parse("OpenCL 99999.0")], [None; 4]);

    let mut rng = fastrand::Rng::with_seed(4);
    for (a, b) in (0..1000).map(|_| (rng.u32(..), rng.u32(..))) {
        let (left, right) = (OpenclVersion::from_packed(a), OpenclVersion::from_packed(b));
        assert_eq!((left.to_packed(), left.cmp(&right)), (a, a.cmp(&b)));
    }
    assert_eq!(OpenclVersion::new(3, 1).with_patch(2).to_packed(), 0xC0_1002);
}
