//! Programs that must not compile. Beside each one in `cases/` is what the compiler says about it.
//!
//! That wording depends on the compiler's version, so a plain `cargo test` leaves this out, and
//! `.ci/run refusals` runs it with Rust 1.95. After changing a message or the compiler, run
//! `TRYBUILD=overwrite cargo test -p refusals`, and read the difference.

#[test]
fn the_macros_say_what_is_wrong_and_where() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
