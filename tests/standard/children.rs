//! The helper that starts child processes, on which other tests' results rest.

use std::env;

use crate::common::{child, device_id};

#[test]
fn a_child_gets_the_list_of_drivers_that_a_loader_has_cut_short() {
    const NAME: &str = "children::a_child_gets_the_list_of_drivers_that_a_loader_has_cut_short";
    // Not the real list, whose value decides which drivers there are.
    const LIST: &str = "OCL_TEST_LIST";
    if !child::is_child() {
        child::run(child::test(NAME).env(LIST, "first:second"));
    } else if env::var_os("OCL_TEST_GRANDCHILD").is_none() {
        // SAFETY: this process runs one test, and has loaded no driver that could read the variable.
        unsafe { env::set_var(LIST, "first") };
        child::run(child::test(NAME).env("OCL_TEST_GRANDCHILD", "1"));
    } else {
        assert_eq!(env::var(LIST).unwrap(), "first:second");
    }
    child::report(device_id());
}

#[test]
#[should_panic(expected = "the child ran on another device")]
fn a_child_on_another_device_is_a_failure() {
    child::assert_same_device("the child's device: \"abacus\"\n");
}

#[test]
#[should_panic(expected = "the child reported no device")]
fn a_child_that_runs_no_test_is_a_failure() {
    child::run(&mut child::test("no such test"));
}
