//! Extension functions. Each file declares some with `extension_functions!` and joins `TABLES`.

mod command_buffer;
mod contexts;
mod older;
mod semaphore;
mod sharing;
mod suggested_local_work_size;
mod usm;

use crate::abi::Address;
use crate::platform::Platform;

const TABLES: &[&[Function]] = &[
    command_buffer::FUNCTIONS,
    contexts::FUNCTIONS,
    older::FUNCTIONS,
    semaphore::FUNCTIONS,
    sharing::FUNCTIONS,
    suggested_local_work_size::FUNCTIONS,
    usm::FUNCTIONS,
];

pub(crate) struct Function {
    pub extension: &'static str,
    pub name: &'static str,
    pub address: *const (),
}

/// The function of this name, if the platform or one of its devices lists its extension.
///
/// On Windows, Khronos's loader returns its own Direct3D functions whatever the platform lists.
pub(crate) fn resolve(platform: &Platform, name: &str) -> Option<Address> {
    let mut functions = TABLES.iter().copied().flatten();
    let is_found = |extension| extension == "cl_khr_d3d11_sharing" || platform.has(extension);
    let function = functions.find(|f| f.name == name && is_found(f.extension))?;
    Some(Address(function.address as usize))
}
