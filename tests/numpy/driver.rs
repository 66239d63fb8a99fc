//! Runs our calls of docs/numpy.md. check.py has written them to `rows.rs`, and reads the results.

use std::fs;
use std::path::{Path, PathBuf};

use num_complex::Complex32;
use ocl::algo::{self, Number, expr};
use ocl::array::linalg::{self, Norm};
use ocl::array::{self, Array, Expr, NpyElement, Overlap, Padding, Slice, Unique, fft};
use ocl::{Buffer, Queue, Result};

/// Writes the arrays of one result, to numbered files.
struct Output<'a> {
    queue: &'a Queue,
    stem: PathBuf,
    written: usize,
}

trait Outcome {
    fn save(&self, out: &mut Output) -> Result<()>;
}

macro_rules! outcomes {
    ($([$($generics:tt)*] $t:ty = |$it:ident, $out:ident| $save:expr;)*) => {$(
        impl<$($generics)*> Outcome for $t {
            fn save(&self, $out: &mut Output) -> Result<()> {
                let $it = self;
                $save
            }
        }
    )*};
}

outcomes! {
    [T: NpyElement] Expr<T> = |values, out| {
        out.written += 1;
        values.write_npy(out.stem.with_extension(format!("{}.npy", out.written)))
    };
    [T: NpyElement] Array<T> = |array, out| expr(array).save(out);
    [T: NpyElement + Number] Buffer<T> = |buffer, out| expr(buffer).save(out);
    [] f32 = |number, out| Array::full(out.queue, [], *number)?.save(out);
    [] i32 = |number, out| Array::full(out.queue, [], *number)?.save(out);
    [] usize = |number, out| (*number as i32).save(out);
    [] &[usize] = |shape, out| Array::from_slice(out.queue, shape, [shape.len()])?.save(out);
    [] Vec<usize> = |shape, out| (&shape[..]).save(out);
    [T: NpyElement] Vec<Array<T>> = |all, out| all.iter().try_for_each(|one| one.save(out));
    [A: Outcome] [A; 2] = |all, out| all.iter().try_for_each(|one| one.save(out));
    [A: Outcome, B: Outcome] (A, B) = |all, out| all.0.save(out).and_then(|()| all.1.save(out));
    [A: Outcome, B: Outcome, C: Outcome] (A, B, C) = |all, out| {
        all.0.save(out).and_then(|()| all.1.save(out)).and_then(|()| all.2.save(out))
    };
    [] Unique<i32> = |all, out| {
        all.values.save(out)?;
        [&all.indices, &all.inverse_indices, &all.counts].iter().try_for_each(|one| one.save(out))
    };
}

/// Among the views, its axes lie in reverse order, and its first goes backwards.
fn input<T: NpyElement>(queue: &Queue, folder: &Path, name: &str) -> Result<Array<T>> {
    let plain = Array::<T>::read_npy(queue, folder.join(name).with_extension("npy"))?;
    match folder.ends_with("views") {
        true => plain.flip(0)?.t().to_array()?.t().flip(0),
        false => Ok(plain),
    }
}

macro_rules! rows {
    (
        $q:ident $x:ident $y:ident $i:ident $j:ident $n:ident $m:ident $k:ident $z:ident $w:ident
        $v:ident $u:ident $t:ident $c:ident $a:ident $b:ident $s:ident;
        $($number:literal => $call:expr,)*
    ) => {
        fn run_rows($q: &Queue, folder: &Path) -> Result<()> {
            rows!(@read $q folder f32: $x $y $v $u $a $b $s);
            rows!(@read $q folder i32: $i $j $n $t $c);
            rows!(@read $q folder bool: $m $k);
            rows!(@read $q folder Complex32: $z $w);
            $(run_row($q, folder.join($number.to_string()), &|out| $call.save(out));)*
            Ok(())
        }
    };
    (@read $q:ident $folder:ident $t:ty: $($name:ident)*) => {
        $(let $name = input::<$t>($q, $folder, stringify!($name))?;)*
    };
}

include!("rows.rs");

fn run_row(queue: &Queue, stem: PathBuf, row: &dyn Fn(&mut Output) -> Result<()>) {
    let mut out = Output { queue, stem, written: 0 };
    if let Err(error) = row(&mut out) {
        fs::write(out.stem.with_extension("error"), error.to_string()).unwrap();
    }
}

fn main() -> Result<()> {
    let queue = Queue::builder().build()?;
    println!("{}", queue.device().name()?);
    std::env::args().skip(1).try_for_each(|folder| run_rows(&queue, folder.as_ref()))
}
