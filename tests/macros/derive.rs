//! `#[derive(OclPrm)]`: the declaration gives the device the host's layout.

use std::mem::offset_of;

use ocl::prm::{Float3, Half4, Uchar2};
use ocl::typed::OclStruct;
use ocl::{Buffer, OclPrm, ProQue, Program};

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Tag {
    id: u16,
    r#type: Uchar2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Particle {
    position: Float3,
    tags: [Tag; 2],
    grid: [[i8; 3]; 2],
    by_hand: ByHand,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct ByHand(u16);

// SAFETY: it is one number.
unsafe impl OclPrm for ByHand {}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C, packed)]
struct Packed {
    flag: u8,
    count: u64,
    tag: Tag,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C, align(32))]
struct Aligned {
    packed: Packed,
    rest: [u8; 19],
}

#[test]
fn a_field_may_have_any_type_and_length() {
    type Second<A, B> = <(A, B) as Pair>::Second;
    trait Pair {
        type Second;
    }
    impl<A, B> Pair for (A, B) {
        type Second = B;
    }
    macro_rules! record {
        ($hint:meta, $ty:ty) => {
            #[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
            #[repr($hint)]
            pub struct Odd {
                pub(crate) a: [u32; if 1 < 2 { 2 } else { 3 }],
                /// Docs.
                b: Second<fn() -> u8, u32>,
                c: $ty,
                d: <(u8, Tag) as Pair>::Second,
            }
        };
    }
    record!(C, <(u8, f32) as Pair>::Second);
    let fields = "    uint a[2];\n    uint b;\n    float c;\n    Tag d;\n";
    assert!(Odd::c_declaration().contains(fields), "{}", Odd::c_declaration());
}

#[test]
fn a_declaration_has_inner_structs_first() {
    let expected = "\
typedef struct Tag {
    ushort id;
    uchar2 type;
} Tag;
typedef struct Particle {
    float3 position;
    Tag tags[2];
    char grid[2][3];
    uchar by_hand[2];
} Particle;
";
    assert_eq!(Particle::c_declaration(), expected);
}

/// Each measure as an OpenCL C expression, and its value on the host.
macro_rules! measures {
    ($($name:ident { $($field:ident)* })*) => {[$(
        (concat!("sizeof(", stringify!($name), ")"), size_of::<$name>()),
        (concat!("__alignof__(", stringify!($name), ")"), align_of::<$name>()),
        $((
            concat!("__builtin_offsetof(", stringify!($name), ", ", stringify!($field), ")"),
            offset_of!($name, $field),
        ),)*
    )*]};
}

ocl::kernels! {
    struct Kernels {
        fn measure(out: &Buffer<u32>);
        fn advance(particles: &Buffer<Particle>, tag: Tag);
    }
}

#[test]
fn the_device_agrees_on_sizes_offsets_and_values() -> ocl::Result<()> {
    let measures = measures! {
        Tag { id } Particle { position tags grid by_hand } Packed { flag count tag } Aligned { packed rest }
    };
    let source = format!(
        "kernel void measure(global uint *out) {{ {} }}
         kernel void advance(global Particle *particles, Tag tag) {{
             global Particle *p = particles + get_global_id(0);
             p->position.z += p->grid[1][2];
             p->tags[1] = tag;
             p->tags[0].type.y = tag.id;
         }}",
        measures.map(|(measure, _)| format!("*out++ = {measure};")).concat(),
    );
    let queue = crate::queue()?;
    // `Tag` is inside all of them, and is declared only once.
    let program = (Program::builder().declare::<Particle>().declare::<Aligned>().declare::<Tag>())
        .src(source)
        .build(&queue.context())?;
    let mut kernels = Kernels::new(&program, &queue)?;

    let out = Buffer::from_slice(&queue, &measures.map(|_| 0))?;
    // SAFETY: one work-item writes one value for each measure.
    unsafe { kernels.measure(&out)?.global_work_size(1).enq()? };
    for ((measure, host), device) in measures.into_iter().zip(out.to_vec()?) {
        assert_eq!(host, device as usize, "{measure}");
    }

    let before = [1_i8, 2, 3].map(|n| Particle {
        position: Float3::splat(n.into()),
        grid: [[0; 3], [0, 0, -n]],
        by_hand: ByHand(7),
        ..Particle::default()
    });
    let (particles, tag) =
        (Buffer::from_slice(&queue, &before)?, Tag { id: 9, r#type: Uchar2::new(4, 5) });
    // SAFETY: there is a particle for each work-item.
    unsafe { kernels.advance(&particles, tag)?.global_work_size(3).enq()? };
    let after = before.map(|mut particle| {
        particle.position[2] = 0.0;
        particle.tags = [Tag { id: 0, r#type: Uchar2::new(0, 9) }, tag];
        particle
    });
    assert_eq!(particles.to_vec()?, after);
    Ok(())
}

#[test]
fn half_and_double_fields_enable_their_extensions() -> ocl::Result<()> {
    #[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
    #[repr(C)]
    struct Mixed {
        wide: f64,
        narrow: Half4,
    }
    let has = |extension| crate::common::device_id().has_extension(extension);
    need!(has("cl_khr_fp16")? && has("cl_khr_fp64")?, "cl_khr_fp16 and cl_khr_fp64");
    let source = "kernel void widen(global Mixed *m) { m->wide = m->narrow.w; }";
    let pq = ProQue::builder()
        .prog_bldr(Program::builder().declare::<Mixed>().src(source).clone())
        .build()?;
    let mixed = Buffer::from_slice(pq.queue(), &[Mixed { wide: 0.0, narrow: Half4::one() }])?;
    // SAFETY: one work-item touches the one element.
    unsafe { pq.kernel_builder("widen").arg(&mixed).global_work_size(1).build()?.enq()? };
    assert_eq!(mixed.to_vec()?[0].wide, 1.0);
    Ok(())
}
