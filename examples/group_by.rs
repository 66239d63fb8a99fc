//! `SELECT shop, COUNT(*), SUM(cents), MAX(cents) FROM sales GROUP BY shop`, on a million rows.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use indicatif::ProgressBar;
use ocl::{Queue, Result, algo};

const ROWS: usize = 1 << 20;

fn main() -> Result<()> {
    // Each step compiles kernels, which takes seconds on some drivers.
    let progress = ProgressBar::new(3);
    progress.tick();
    let queue = Queue::builder().build()?;
    let shops = (&algo::uniform::<u32>(&queue, ROWS, 1)? % 1000 * 7).eval()?;
    let cents = (&algo::uniform::<u32>(&queue, ROWS, 2)? % 50_000).eval()?;
    progress.inc(1);

    // Sorting brings each shop's rows together. One order serves any number of columns.
    let order = algo::argsort(&shops)?;
    let (keys, values) = (algo::gather(&shops, &order)?, algo::gather(&cents, &order)?);
    progress.inc(1);
    let (distinct, counts) = algo::sum_by_key(&keys, 1u32)?;
    let (_, sums) = algo::sum_by_key(&keys, &values)?;
    let (_, largest) = algo::max_by_key(&keys, &values)?;
    progress.finish_and_clear();

    let columns = [distinct.to_vec()?, counts.to_vec()?, sums.to_vec()?, largest.to_vec()?];
    let groups =
        Vec::from_iter((0..distinct.len()).map(|k| columns.each_ref().map(|column| column[k])));
    println!("shop  sales     cents  largest");
    for [shop, count, sum, most] in &groups[..5] {
        println!("{shop:4} {count:6} {sum:9} {most:8}");
    }

    let mut expected = BTreeMap::new();
    for (shop, cents) in shops.to_vec()?.into_iter().zip(cents.to_vec()?) {
        let [_, count, sum, most] = expected.entry(shop).or_insert([shop, 0, 0, 0]);
        (*count, *sum, *most) = (*count + 1, *sum + cents, cents.max(*most));
    }
    assert!(expected.values().eq(&groups));
    println!("The host agrees on all {} shops.", groups.len());
    Ok(())
}
