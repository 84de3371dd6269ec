//! Which results a `TEST` bullet names.

use super::{judge, junit};
use crate::evidence::Outcome::{self, Failed, Passed, Skipped};

#[track_caller]
fn check(bullet: &str, rows: &[&str], expected: Outcome) {
    let (outcome, message) = judge(&[("r.xml", &junit(rows))], &format!("- **TEST** `{bullet}`\n"));
    assert_eq!(outcome, expected, "{message}");
}

#[test]
fn a_bullet_names_the_whole_of_a_name() {
    check("test_add", &["t.cart|test_add", "!t.cart|test_add_twice"], Passed);
    check("test_add", &["t.cart|test_add_twice"], Failed);
    check("add", &["t.cart|test_add"], Failed);
    check("signs in", &["a.test.js|never signs in"], Failed);
    check("signs in", &["a.test.js|signs in (as a guest)"], Failed);
    check("cart", &["t.cart|test_add"], Failed);
}

#[test]
fn a_price_is_no_hole_unless_a_table_fills_it() {
    let verdict = |source| {
        let files = [("r.xml", &*junit(&["a.test.js|costs nothing"])), ("a.test.js", source)];
        judge(&files, "- **TEST** `costs $0`\n").0
    };
    assert_eq!(verdict("it('costs nothing', f)"), Failed);
    assert_eq!(verdict("it.each(all)('costs $0', f)"), Passed);
}

#[test]
fn a_title_is_not_cut_at_its_own_marks() {
    let rows = ["a.test.js|paths > etc/passwd", "!a.test.js|paths > /etc/passwd"];
    check("paths > etc/passwd", &rows, Passed);
    for gone in ["paths > ../etc/passwd", "./etc/passwd", "a.test.js > paths/etc/passwd"] {
        check(gone, &rows, Failed);
    }
}

#[test]
fn a_place_in_front_picks_one_of_two() {
    let rows = ["com.shop.CartTest$Empty|adds", "!com.shop.TillTest|adds"];
    for bullet in
        ["CartTest.adds", "CartTest#adds", "Empty::adds", "shop/CartTest.java::adds", "CartTest > adds"]
    {
        check(bullet, &rows, Passed);
    }
    check("DoorTest.adds", &rows, Failed);
    check("Cart.adds", &rows, Failed);
}

#[test]
fn a_bullet_that_fits_two_tests_fails_though_both_pass() {
    check("adds", &["Cart|adds", "Till|adds"], Failed);
    check("adds", &["Cart|adds", "Cart|adds"], Failed);
    check("adds", &["Cart|adds[1]", "Till|adds[2]"], Failed);
}

#[test]
fn a_function_is_told_from_a_method_of_its_name() {
    check("cart.py::test_add", &["t.cart|test_add", "!t.cart.TestMore|test_add"], Passed);
}

#[test]
fn every_case_counts_however_a_runner_writes_it() {
    let cases = [
        ("adds", "adds[0: n=1]", "adds[1: n=2]"),
        ("adds", "adds(int)[1]", "adds(int)[2]"),
        ("Adds", "Shop.Cart.Adds(n: 1.5)", "Shop.Cart.Adds(n: 2)"),
        ("testAdds", "testAdds with data set #0", "testAdds with data set \"a b\""),
        ("TestAdds", "TestAdds", "TestAdds/two"),
        ("adds %i items", "cart > adds 1 items", "cart > adds 2 items"),
        ("adds $count", "adds 1", "adds 2"),
    ];
    for (bullet, first, second) in cases {
        for (mark, outcome) in [("", Passed), ("~", Skipped), ("!", Failed)] {
            check(bullet, &[&format!("Cart|{first}"), &format!("{mark}Cart|{second}")], outcome);
        }
    }
}

#[test]
fn a_name_may_hold_spaces_and_dots() {
    check("CartTest.adds 1.5 kg", &["shop.CartTest|adds 1.5 kg"], Passed);
    check("adds an item", &["shop.CartTest|adds an item()"], Passed);
    check("加入购物车", &["shop.CartTest|加入购物车"], Passed);
}

#[test]
fn a_bullet_of_nothing_but_a_hole_names_no_test() {
    check("%s", &["Cart|adds"], Failed);
}

#[test]
fn a_failure_goes_before_a_skip_among_several_bullets() {
    let report = junit(&["c|a", "~c|b", "!c|d"]);
    let verdict = |names: [&str; 2]| {
        judge(&[("r.xml", &report)], &names.map(|it| format!("- **TEST** `{it}`\n")).concat())
    };
    assert_eq!(verdict(["a", "b"]), (Skipped, "`b` was skipped".to_owned()));
    assert_eq!(verdict(["b", "d"]), (Failed, "`d` failed".to_owned()));
}
