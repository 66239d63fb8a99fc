//! The objects that a sequence has made, and the random choice of them and of values.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use ocl::{Buffer, Context, Device, Event, EventList, Image, Kernel, Program, Queue};

use crate::common::{child, device_id};

/// Makes a call or two. It gives up with `None` if an object is missing or a call is refused.
pub type Step = fn(&mut World) -> Option<()>;

/// Prints the values and the call, makes the call, and gives its result as an `Option`.
macro_rules! call {
    ($($value:ident),* => $call:expr) => {{
        println!("{}", Vec::from_iter(stringify!($call).split_whitespace()).join(" "));
        println!(concat!($("  ", stringify!($value), "={:?}"),*), $($value),*);
        let result = $call;
        match &result {
            Ok(_) => println!("  Ok"),
            Err(error) => println!("  Err: {}", error.to_string().lines().next().unwrap_or("")),
        }
        result.ok()
    }};
}

/// An object, which prints as a name such as `b12`: the letter of its context, and its number.
pub struct Named<T> {
    side: usize,
    number: usize,
    object: Rc<T>,
}

impl<T> Deref for Named<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> fmt::Debug for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ["a", "b"][self.side], self.number)
    }
}

/// The live objects of one type.
pub struct Objects<T> {
    live: Vec<Named<T>>,
    made: usize,
    /// The context that the current step prefers.
    side: usize,
}

impl<T> Objects<T> {
    fn new() -> Objects<T> {
        Objects { live: Vec::new(), made: 0, side: 0 }
    }

    /// Mostly an object of the step's context, so that most calls get past the first check.
    pub fn pick(&self) -> Option<Named<T>> {
        let any_side = one_in(8);
        let choices = Vec::from_iter(self.live.iter().filter(|o| any_side || o.side == self.side));
        let Named { side, number, object } = fastrand::choice(choices)?;
        Some(Named { side: *side, number: *number, object: object.clone() })
    }

    /// Keeps an object that belongs to the same context as `origin`.
    pub fn keep<O>(&mut self, origin: &Named<O>, object: T) -> Option<()> {
        self.add(origin.side, object);
        // Few objects, so that the calls meet on them.
        if self.live.len() > 10 {
            self.drop_one()?;
        }
        Some(())
    }

    fn add(&mut self, side: usize, object: T) {
        let named = Named { side, number: self.made, object: Rc::new(object) };
        println!("  it is {named:?}");
        self.live.push(named);
        self.made += 1;
    }

    pub fn drop_one(&mut self) -> Option<()> {
        let dropped = self.live.swap_remove(fastrand::choice(0..self.live.len())?);
        println!("drop {} {dropped:?}", std::any::type_name::<T>());
        Some(())
    }
}

pub struct World {
    pub contexts: Objects<Context>,
    pub devices: Objects<Device>,
    pub queues: Objects<Queue>,
    pub buffers: Objects<Buffer<u32>>,
    pub images: Objects<Image<u32>>,
    pub programs: Objects<Program>,
    pub kernels: Objects<Kernel>,
    pub events: Objects<Event>,
    /// The user events that are not complete yet.
    pub gates: Vec<Event>,
}

impl World {
    /// The first context has the device under test. The second has all devices of some platform.
    pub fn new() -> World {
        let mut world = World {
            contexts: Objects::new(),
            devices: Objects::new(),
            queues: Objects::new(),
            buffers: Objects::new(),
            images: Objects::new(),
            programs: Objects::new(),
            kernels: Objects::new(),
            events: Objects::new(),
            gates: Vec::new(),
        };
        child::report(device_id());
        let other = one_of(&ocl::core::ranked_devices().unwrap()).platform().unwrap();
        let sides =
            [vec![device_id().into()], Device::list_all(ocl::Platform::from(other)).unwrap()];
        for (side, devices) in sides.iter().enumerate() {
            println!("a context, a queue and the devices of {}", devices[0].name().unwrap());
            let context = Context::builder().devices(&devices[..]).build().unwrap();
            world.queues.add(side, Queue::new(&context, devices[0], None).unwrap());
            world.contexts.add(side, context);
            devices.iter().for_each(|&device| world.devices.add(side, device));
        }
        world
    }

    pub fn begin_step(&mut self) {
        let side = usize::from(one_in(3));
        (self.contexts.side, self.devices.side, self.queues.side) = (side, side, side);
        (self.buffers.side, self.images.side, self.events.side) = (side, side, side);
        (self.programs.side, self.kernels.side) = (side, side);
    }

    /// Completes every user event. A call that blocks comes after this, or it could rightly hang.
    pub fn open_gates(&mut self) {
        for gate in self.gates.drain(..) {
            call!(=> gate.set_complete());
        }
    }

    /// A wait list, which is often empty and may name an event twice.
    pub fn waits(&self) -> Waits {
        let picked = (0..one_of(&[0, 0, 1, 1, 3])).filter_map(|_| self.events.pick());
        let (names, events): (_, Vec<_>) = picked.map(|e| (format!("{e:?}"), e.clone())).unzip();
        Waits { names, list: events.into() }
    }
}

pub struct Waits {
    names: Vec<String>,
    pub list: EventList,
}

impl fmt::Debug for Waits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.names.join(", "))
    }
}

pub fn one_in(n: u32) -> bool {
    fastrand::u32(..n) == 0
}

pub fn one_of<T: Copy>(choices: &[T]) -> T {
    *fastrand::choice(choices).unwrap()
}

/// Mostly one of the `usual` values, and sometimes one at an edge.
pub fn number(usual: &[usize]) -> usize {
    const MAX: usize = usize::MAX;
    one_of(if one_in(12) { &[0, 1, 3, 4097, MAX / 4 + 1, MAX / 2, MAX - 1, MAX] } else { usual })
}

pub fn origin() -> [usize; 3] {
    [number(&[0, 0, 1]), number(&[0]), number(&[0])]
}

pub fn region() -> [usize; 3] {
    [number(&[1, 2, 4]), number(&[1, 1, 2]), number(&[1])]
}

pub fn flags() -> ocl::MemFlags {
    use ocl::MemFlags as F;
    let device = [F::empty(), F::READ_WRITE, F::READ_ONLY, F::WRITE_ONLY];
    let host = [F::ALLOC_HOST_PTR, F::HOST_READ_ONLY, F::HOST_WRITE_ONLY, F::HOST_NO_ACCESS];
    match fastrand::u32(..12) {
        0 => F::from_bits_retain(fastrand::u64(..1 << 13)),
        1..4 => one_of(&device) | one_of(&host),
        _ => one_of(&device),
    }
}
