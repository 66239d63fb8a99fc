//! Rust identifiers as OpenCL C identifiers.

use syn::{Error, Ident, Result, ext::IdentExt};

const KEYWORDS: &str = "auto break case const continue default do else enum extern for goto if \
    inline register restrict return signed sizeof static struct switch typedef union unsigned void \
    volatile while asm typeof true false NULL global local constant private generic kernel \
    read_only write_only read_write pipe uniform complex imaginary vec_step \
    size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t ndrange_t clk_event_t \
    reserve_id_t cl_mem_fence_flags image1d_t image1d_array_t image1d_buffer_t image2d_t \
    image2d_array_t image2d_depth_t image2d_array_depth_t image3d_t";

const SCALARS: &str = "bool char uchar short ushort int uint long ulong half float double quad";

fn is_reserved(name: &str) -> bool {
    let is_vector_of =
        |scalar| matches!(name.strip_prefix(scalar), Some("" | "2" | "3" | "4" | "8" | "16"));
    // C keeps `__x` and `_X` for the compiler.
    matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..])
        || KEYWORDS.split(' ').any(|keyword| keyword == name)
        || SCALARS.split(' ').any(is_vector_of)
}

/// The identifier's spelling in OpenCL C, or an error at it.
pub fn c_name(ident: &Ident) -> Result<String> {
    let name = ident.unraw().to_string();
    let problem = match &name {
        name if !name.is_ascii() => "is not ASCII, as names in OpenCL C must be",
        name if is_reserved(name) => "is reserved in OpenCL C",
        _ => return Ok(name),
    };
    Err(Error::new(ident.span(), format!("`{name}` {problem}; choose another name")))
}
