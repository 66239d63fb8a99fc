use ocl::OclPrm;
use ocl::prm::Float4;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Gap {
    mass: f32,
    position: Float4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Tail {
    id: u32,
    kind: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct NotPlain {
    level: u8,
    alive: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
struct Reordered {
    id: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Generic<T> {
    value: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Unnamed(u32);

#[derive(Clone, Copy, Debug, PartialEq, OclPrm)]
#[repr(C)]
enum Choice {
    Only,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Keyword {
    local: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct TypeName {
    uchar16: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Foreign {
    größe: u32,
}

fn main() {}
