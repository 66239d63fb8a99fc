//! Procedural macros of the `ocl` OpenCL library. Use them through `ocl`, which re-exports them.

mod c_name;
mod derive_prm;
mod kernels;
#[cfg(feature = "lang")]
mod lang;
mod table;
mod type_tokens;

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
/// reserves. C has no generics and no fields without names, so those are refused too. `ocl::typed::OclStruct` has an example.
#[proc_macro_derive(OclPrm)]
pub fn derive_ocl_prm(input: TokenStream) -> TokenStream {
    expand(input, derive_prm::generate)
}

/// Declares a program's kernels as Rust signatures, and defines a struct with a method for each.
///
/// The method sets the arguments and returns the launch. A field of the same name is the `Kernel`
/// itself, for queries such as its work-group size.
///
/// A kernel's attributes go to its method, and `cfg` leaves it out altogether.
/// `#[link_name = "..."]` gives its name in OpenCL C, if that differs.
///
/// A parameter is any `OclPrm` type, `&Buffer<T>`, `&mut Buffer<T>`, `Option<&Buffer<T>>`, a contiguous `&Array<T>`,
/// `&SvmVec<T>`, `&UsmVec<T>`, `&Image<T>`, `&Sampler`, `&Pipe<T>`, or `ocl::typed::Local<T>` for a `local T*`.
///
/// The macro doesn't read the OpenCL C. Instead, the struct's `new` checks each signature once, as
/// `KernelBuilder::arg` would. Your parameters needn't have the kernel's names. But one that has the name of another
/// of the kernel's is an error, since swapping `x` and `y` would pass every other check.
#[proc_macro]
pub fn kernels(input: TokenStream) -> TokenStream {
    expand(input, kernels::generate)
}

/// Makes a function a kernel, which computes one piece of the output. `ocl::lang` has the language.
///
/// The function stays as it is. A struct of its name gets `launch`, which runs it on a device, and
/// `source`, which returns its OpenCL C.
#[cfg(feature = "lang")]
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    lang::expand(lang::Kind::Kernel, arguments.into(), item.into()).into()
}

/// Lets kernels call a function, or the methods or the operator of an `impl`. `ocl::lang` has the
/// language.
///
/// The function stays as it is. A struct of its name gets `source`, which returns its OpenCL C, and
/// for a function of numbers `map`, which applies it in an expression.
#[cfg(feature = "lang")]
#[proc_macro_attribute]
pub fn function(arguments: TokenStream, item: TokenStream) -> TokenStream {
    lang::expand(lang::Kind::Function, arguments.into(), item.into()).into()
}

/// Turns tables of constants into `ocl-core`'s types. That crate's `tables/mod.rs` has the syntax.
#[doc(hidden)]
#[proc_macro]
pub fn __private(input: TokenStream) -> TokenStream {
    table::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
