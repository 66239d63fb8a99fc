//! Extension functions, each found once for each platform.
//!
//! An extension's file declares them, in the syntax of [`extension_functions!`].

use std::ffi::{CString, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::OnceLock;
use std::{fmt, mem};

use super::{get_device_ids, get_extension_function_address_for_platform};
use crate::driver::{Abilities, Gate, PlatformId};
use crate::error::{Error, Result, check, check_created};
use crate::handle::{ClDeviceIdPtr, ClPlatformIdPtr, device_of, platform_of};
use crate::sys;
use crate::tables::{DeviceType, Need};

/// The extension functions of one platform, each under its C name and with its C signature.
///
/// A getter fails, naming the extension, unless the platform or device lists it. The function that
/// it returns is `unsafe` to call, and takes only objects of this platform.
///
/// ```
/// use ocl_core::ext::ExtensionFunctions;
///
/// let device = ocl_core::default_device()?;
/// let functions = ExtensionFunctions::of_device(device)?;
/// match functions.clSetPerfHintQCOM() {
///     Ok(set_hint) => println!("found at {set_hint:p}"),
///     Err(error) => assert!(error.to_string().contains("cl_qcom_perf_hint")),
/// }
/// # Ok::<(), ocl_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExtensionFunctions(Vec<&'static Abilities>);

impl ExtensionFunctions {
    /// The functions of the extensions that the device has.
    pub fn of_device<D: ClDeviceIdPtr>(device: D) -> Result<ExtensionFunctions> {
        Ok(ExtensionFunctions(vec![Abilities::of_device(device_of(device)?)?]))
    }

    /// The functions of the extensions that the platform or any of its devices has.
    pub fn of_platform<P: ClPlatformIdPtr>(platform: P) -> Result<ExtensionFunctions> {
        let platform = platform_of(platform)?;
        let devices = get_device_ids(platform, Some(DeviceType::ALL), None)?;
        let devices = devices.into_iter().map(Abilities::of_device);
        let abilities = [Abilities::of_platform(platform)].into_iter().chain(devices);
        abilities.collect::<Result<_>>().map(ExtensionFunctions)
    }
}

impl Gate for ExtensionFunctions {
    fn abilities<R>(&self, with: impl FnOnce(&[&'static Abilities]) -> Result<R>) -> Result<R> {
        with(&self.0)
    }
}

/// An extension function of any type. Over a hundred types share this code.
pub(crate) struct Entry {
    pub name: &'static str,
    needs: &'static [Need],
    found: Link,
}

type Address = unsafe extern "system" fn();

/// A list that only grows, so that reading it takes no lock.
type Link = OnceLock<Box<Found>>;

struct Found {
    platform: PlatformId,
    address: Address,
    next: Link,
}

impl Entry {
    /// Whether the object has the extension.
    pub fn is_in(&self, object: &impl Gate) -> Result<bool> {
        object.meets(self.needs)
    }

    #[inline]
    fn address(&self, object: &impl Gate) -> Result<Address> {
        object.require(self.name, self.needs)?;
        self.on_platform(object.platform_id()?, &|need| object.meets(&[need]))
    }

    fn on_platform(
        &self,
        platform: PlatformId,
        meets: &dyn Fn(Need) -> Result<bool>,
    ) -> Result<Address> {
        let mut link = &self.found;
        loop {
            match link.get() {
                Some(found) if found.platform == platform => return Ok(found.address),
                Some(found) => link = &found.next,
                None => {
                    let address = as_function(self.find(platform, meets)?);
                    // If another thread got here first, the next turn looks at what it found.
                    link.get_or_init(|| Box::new(Found { platform, address, next: Link::new() }));
                }
            }
        }
    }

    #[cold]
    fn find(
        &self,
        platform: PlatformId,
        meets: &dyn Fn(Need) -> Result<bool>,
    ) -> Result<*mut c_void> {
        if self.needs.is_empty() {
            // It is the loader's own, of which no platform knows.
            let name = CString::new(self.name)?;
            // SAFETY: the name ends in NUL.
            let address = unsafe { sys::clGetExtensionFunctionAddress(name.as_ptr()) };
            let lacking = || Error::unsupported(self.name, "a loader with cl_loader_info");
            return (!address.is_null()).then_some(address).ok_or_else(lacking);
        }
        // SAFETY: the address is only returned.
        let ask =
            |name| unsafe { get_extension_function_address_for_platform(&platform, name, None) };
        // NVIDIA's older form of Direct3D sharing differs only in its suffix. Asking tells nothing:
        // the loader of Windows returns Khronos's functions for every platform.
        let khronos = Need::Extension("cl_khr_d3d11_sharing");
        let is_nvidias = self.needs.contains(&khronos) && !meets(khronos)?;
        let nvidia = self.name.replace("KHR", "NV");
        match ask(if is_nvidias { &nvidia } else { self.name }) {
            // Drivers leave out what the library exports: OpenGL's functions, and Apple's.
            Err(Error::Unsupported(problem)) => sys::symbol(self.name).ok_or_else(|| {
                let needs: Vec<_> = self.needs.iter().map(|need| format!(" of {need}")).collect();
                Error::Unsupported(problem + &needs.join(" or"))
            }),
            result => result,
        }
    }
}

/// The address, which is not null, in a form that threads may share.
fn as_function(address: *mut c_void) -> Address {
    // SAFETY: any address but null is a valid function pointer, until it is called.
    unsafe { mem::transmute::<*mut c_void, Option<Address>>(address) }.expect("it was found")
}

/// An extension function whose pointer type is `F`. It is a static, and so is never dropped.
pub(crate) struct Function<F>(ManuallyDrop<Entry>, PhantomData<F>);

impl<F> Deref for Function<F> {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.0
    }
}

impl<F> PartialEq for Function<F> {
    fn eq(&self, other: &Function<F>) -> bool {
        self.name == other.name
    }
}

impl<F> Eq for Function<F> {}

impl<F> fmt::Debug for Function<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl<F: Copy> Function<F> {
    /// # Safety
    /// `F` is the pointer type of the C function `name`.
    pub const unsafe fn new(name: &'static str, needs: &'static [Need]) -> Function<F> {
        Function(ManuallyDrop::new(Entry { name, needs, found: Link::new() }), PhantomData)
    }

    /// The function of the object's platform, if the object has the extension.
    #[inline]
    pub fn of(&self, object: &impl Gate) -> Result<F> {
        Ok(Self::cast(self.0.address(object)?))
    }

    /// The library's own symbol of this name, which forwards to the driver of its argument.
    pub fn exported(&self) -> Option<F> {
        Some(Self::cast(as_function(sys::symbol(self.name)?)))
    }

    fn cast(address: Address) -> F {
        const { assert!(size_of::<F>() == size_of::<Address>()) };
        // SAFETY: it is the address of the function `name`, whose type is `F`.
        unsafe { (&raw const address).cast::<F>().read() }
    }

    /// Runs `call` on the function, and checks the status that it returns.
    #[inline]
    pub fn call(&self, object: &impl Gate, call: impl FnOnce(F) -> sys::cl_int) -> Result<()> {
        check(self.name, call(self.of(object)?))
    }

    /// Runs `call` on the function and a place for its status, and checks what it created.
    pub fn create(
        &self,
        object: &impl Gate,
        call: impl FnOnce(F, *mut sys::cl_int) -> *mut c_void,
    ) -> Result<*mut c_void> {
        let mut status = sys::CL_SUCCESS;
        let created = call(self.of(object)?, &mut status);
        check_created(self.name, status, created)
    }
}

/// An extension function, as the audit sees it.
#[derive(Debug)]
pub struct FunctionRow {
    /// The name in C.
    pub name: &'static str,
    /// Any one of these provides it.
    pub extensions: &'static [&'static str],
    /// The pointer type, with every alias resolved.
    pub signature: fn() -> &'static str,
    /// Calls its getter.
    pub address: fn(&ExtensionFunctions) -> Result<usize>,
}

/// Makes a [`Function`], a getter of [`ExtensionFunctions`] and a [`FunctionRow`] of each row.
///
/// Rows are grouped by the extensions, any one of which provides them. `; errcode_ret` marks a
/// trailing status pointer.
///
/// `exported` is for functions that cl-sys declares too. The module `exported` gets a function of
/// each name, with which `ffi` shadows those, so that nothing needs linking.
macro_rules! extension_functions {
    (exported $extensions:tt { $(
        fn $name:ident($($arg:ident: $ty:ty),* $(; $status:ident)?) -> $ret:ty;
    )* }) => {
        $crate::api::extension_functions! {
            $extensions { $(fn $name($($arg: $ty),* $(; $status)?) -> $ret;)* }
        }

        #[allow(non_snake_case)]
        pub(crate) mod exported {
            use $crate::sys::*;
            $(
                #[doc = concat!("Calls the OpenCL library's `", stringify!($name), "`.")]
                ///
                /// Fails with `CL_INVALID_OPERATION` if the library or the symbol is missing.
                ///
                /// # Safety
                /// The platform implements the call, and the arguments meet the specification.
                #[inline]
                pub unsafe fn $name($($arg: $ty,)* $($status: *mut cl_int)?) -> $ret {
                    let Some(function) = super::$name.exported() else {
                        // SAFETY: the caller passes null or a pointer to write the status through.
                        $(if let Some(status) = unsafe { $status.as_mut() } {
                            *status = CL_INVALID_OPERATION;
                        })?
                        return Absent::VALUE;
                    };
                    // SAFETY: the caller's contract.
                    unsafe { function($($arg,)* $($status)?) }
                }
            )*
        }
    };
    ($($extensions:tt { $(
        fn $name:ident($($arg:ident: $ty:ty),* $(; $status:ident)?) $(-> $ret:ty)?;
    )* })*) => {
        $($(
            $crate::api::extension_functions! { @function $extensions $name:
                unsafe extern "system" fn(
                    $($arg: $ty,)* $($status: *mut $crate::sys::cl_int)?
                ) $(-> $ret)?
            }
        )*)*

        pub(crate) const FUNCTIONS: &[$crate::api::extension::FunctionRow] = &[$($($crate::api::extension::FunctionRow {
            name: stringify!($name),
            extensions: &$extensions,
            signature: std::any::type_name::<
                unsafe extern "system" fn($($ty,)* $($status: *mut $crate::sys::cl_int)?) $(-> $ret)?
            >,
            address: |functions| match $crate::api::ExtensionFunctions::$name(functions) {
                Ok(function) => Ok(function as usize),
                Err(error) => Err(error),
            },
        },)*)*];
    };
    (@function [$($extension:literal),*] $name:ident: $pointer:ty) => {
        #[allow(non_upper_case_globals)]
        pub(crate) static $name: $crate::api::Function<$pointer> = {
            let needs = &[$($crate::tables::Need::Extension($extension)),*];
            // SAFETY: a row has the registry's signature, which the audit checks.
            unsafe { $crate::api::Function::new(stringify!($name), needs) }
        };

        impl $crate::api::ExtensionFunctions {
            #[doc = concat!("`", stringify!($name), "`.")]
            $(#[doc = concat!("`", $extension, "` has it.")])*
            #[allow(non_snake_case)]
            // So that only the programs that use it compile it.
            #[inline]
            pub fn $name(&self) -> $crate::error::Result<$pointer> {
                $name.of(self)
            }
        }
    };
}

pub(crate) use extension_functions;
