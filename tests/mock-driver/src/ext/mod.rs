//! Extension functions. Each file declares some with `extension_functions!` and joins `TABLES`.

mod command_buffer;
mod contexts;
mod older;
mod semaphore;
mod sharing;
mod suggested_local_work_size;

use crate::abi::Address;
use crate::platform::Platform;

const TABLES: &[&[Function]] = &[
    command_buffer::FUNCTIONS,
    contexts::FUNCTIONS,
    older::FUNCTIONS,
    semaphore::FUNCTIONS,
    sharing::FUNCTIONS,
    suggested_local_work_size::FUNCTIONS,
];

pub(crate) struct Function {
    pub extension: &'static str,
    pub name: &'static str,
    pub address: *const (),
}

/// The function of this name, if the platform or one of its devices lists its extension.
pub(crate) fn resolve(platform: &Platform, name: &str) -> Option<Address> {
    let mut functions = TABLES.iter().copied().flatten();
    let function = functions.find(|f| f.name == name && platform.has(f.extension))?;
    Some(Address(function.address as usize))
}
