//! Procedural macros of the `ocl` OpenCL library. Use them through `ocl`, which re-exports them.

mod c_name;
mod derive_prm;
mod kernels;
mod table;

use proc_macro::TokenStream;

fn expand<T: syn::parse::Parse>(
    input: TokenStream,
    generate: fn(T) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    syn::parse(input).and_then(generate).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Implements `OclPrm` and `ocl::typed::OclStruct` for a `#[repr(C)]` struct.
///
/// It refuses a field that isn't `OclPrm`, padding that no field fills, and a name that OpenCL C
/// reserves. `ocl::typed::OclStruct` has an example.
#[proc_macro_derive(OclPrm)]
pub fn derive_ocl_prm(input: TokenStream) -> TokenStream {
    expand(input, derive_prm::generate)
}

/// Declares a program's kernels as Rust signatures, and defines a struct with a method for each.
#[proc_macro]
pub fn kernels(input: TokenStream) -> TokenStream {
    expand(input, kernels::generate)
}

/// Defines the queries of a `clGet*Info` function. `ocl-core/src/tables/mod.rs` has the syntax.
#[doc(hidden)]
#[proc_macro]
pub fn info_table(input: TokenStream) -> TokenStream {
    expand(input, table::info::generate)
}

/// Defines a C enumeration or a set of error codes.
#[doc(hidden)]
#[proc_macro]
pub fn enum_table(input: TokenStream) -> TokenStream {
    expand(input, table::enumeration::generate)
}

/// Defines a bit field.
#[doc(hidden)]
#[proc_macro]
pub fn flags_table(input: TokenStream) -> TokenStream {
    expand(input, table::flags::generate)
}

/// Declares the rows that an extension adds to other tables.
#[doc(hidden)]
#[proc_macro]
pub fn extension_rows(input: TokenStream) -> TokenStream {
    expand(input, table::extension::generate)
}

/// Gathers the items of the listed tables by kind.
#[doc(hidden)]
#[proc_macro]
pub fn table_index(input: TokenStream) -> TokenStream {
    expand(input, table::index::generate)
}
