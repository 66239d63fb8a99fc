use ocl::OclPrm;
use ocl::prm::Float4;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Gap {
    mass: f32, //~ `Gap` has 12 bytes of padding after `mass`; add a field `_pad: [u8; 12]` there
    position: Float4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Tail {
    id: u32,
    kind: u8, //~ `Tail` has 3 bytes of padding after `kind`
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct NotPlain {
    level: u8,
    alive: bool, //~ `bool` is not plain data
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
struct Reordered { //~ needs `#[repr(C)]`
    id: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Generic<T> { //~ without generics
    value: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Unnamed(u32); //~ a name for each

#[derive(Clone, Copy, Debug, PartialEq, OclPrm)]
#[repr(C)]
enum Choice { //~ needs a struct
    Only,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Keyword {
    local: u32, //~ `local` is reserved in OpenCL C
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct TypeName {
    uchar16: u32, //~ `uchar16` is reserved in OpenCL C
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Foreign {
    größe: u32, //~ is not ASCII
}
