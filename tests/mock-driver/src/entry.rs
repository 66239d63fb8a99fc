//! The macros that declare entry points.
//!
//! A declaration starts with its shape, which supplies the trailing C parameters:
//!
//! | Shape | Adds | The body returns |
//! |---|---|---|
//! | `status` | nothing | `Result<()>` |
//! | `create` | `errcode_ret` | `Result` of a handle or an address |
//! | `info` | size, value, size returned | `Result<Info>`; the query must be named `param` |
//! | `enqueue` | wait list, event | `Result<Command>`; the queue comes first |
//! | `address` | nothing | `Result<Address>`; an error becomes null |
//!
//! The first parameter is not a C parameter: it names the locked driver.

/// Exports core entry points, grouped by the version that introduced them.
macro_rules! entry_points {
    ($(since $major:literal, $minor:literal {
        $($shape:ident fn $name:ident $params:tt $body:block)*
    })*) => {$($(
        entry!($shape [#[unsafe(no_mangle)]] $crate::state::Gate::Since(($major, $minor)),
            $name $params $body);
    )*)*};
}

/// Declares extension functions, grouped by extension, and lists them in `FUNCTIONS`.
macro_rules! extension_functions {
    ($($extension:literal { $($shape:ident fn $name:ident $params:tt $body:block)* })*) => {
        $($(entry!($shape [] $crate::state::Gate::Extension($extension), $name $params $body);)*)*

        pub(crate) const FUNCTIONS: &[$crate::ext::Function] = &[$($($crate::ext::Function {
            extension: $extension,
            name: stringify!($name),
            address: $name as *const (),
        },)*)*];
    };
}

/// Exports functions of an extension that, like OpenGL's, no platform returns by name.
macro_rules! exported_functions {
    ($extensions:literal { $($shape:ident fn $name:ident $params:tt $body:block)* }) => {$(
        entry!($shape [#[unsafe(no_mangle)]] $crate::state::Gate::Extension($extensions),
            $name $params $body);
    )*};
}

macro_rules! entry {
    (status [$($attr:tt)*] $gate:expr, $name:ident($cl:tt $(, $arg:ident: $ty:ty)* $(,)?)
        $body:block
    ) => {
        $($attr)* extern "system" fn $name($($arg: $ty),*) -> Code {
            entry!(@call $gate, $name($($arg)*), |$cl| $body).err().unwrap_or(SUCCESS)
        }
    };
    (create [$($attr:tt)*] $gate:expr, $name:ident($cl:tt $(, $arg:ident: $ty:ty)* $(,)?)
        $body:block
    ) => {
        $($attr)* extern "system" fn $name($($arg: $ty,)* errcode_ret: Out<Code>) -> Address {
            let result = entry!(@call $gate, $name($($arg)*), |$cl| $body);
            errcode_ret.set(result.err().unwrap_or(SUCCESS));
            result.map_or(Address::NULL, Address::from)
        }
    };
    (address [$($attr:tt)*] $gate:expr, $name:ident($cl:tt $(, $arg:ident: $ty:ty)* $(,)?)
        $body:block
    ) => {
        $($attr)* extern "system" fn $name($($arg: $ty),*) -> Address {
            entry!(@call $gate, $name($($arg)*), |$cl| $body).unwrap_or(Address::NULL)
        }
    };
    (info $attr:tt $gate:expr, $name:ident($cl:ident $(, $arg:ident: $ty:ty)* $(,)?)
        $body:block
    ) => {
        entry!(status $attr $gate,
            $name($cl $(, $arg: $ty)*, size: usize, value: Address, size_ret: Out<usize>) {
                let reply = $cl.attempt(|$cl| $body);
                $cl.answer(reply, size, value, size_ret)
            });
    };
    (enqueue $attr:tt $gate:expr,
        $name:ident($cl:ident, $queue:ident: Handle $(, $arg:ident: $ty:ty)* $(,)?) $body:block
    ) => {
        entry!(status $attr $gate, $name(
            $cl, $queue: Handle $(, $arg: $ty)*,
            num_events: u32, wait_list: In<Handle>, event: Out<Handle>,
        ) {
            let command = $cl.attempt(|#[allow(unused_variables)] $cl| $body)?;
            $cl.enqueue($queue, command, num_events, wait_list, event)
        });
    };
    (@call $gate:expr, $name:ident($($arg:ident)*), $body:expr) => {
        $crate::state::DRIVER.call(
            stringify!($name),
            $gate,
            vec![$((stringify!($arg), $crate::log::Argument::value(&$arg))),*],
            $body,
        )
    };
}
