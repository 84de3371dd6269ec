//! The phrases of the basket's spec, and what its property observes.

use basket::Basket;
use conformance::proptest::collection::vec;
use conformance::proptest::strategy::Strategy;
use conformance::{Result, World};

/// GIVEN a basket holding an item of `<price>` cents
/// WHEN an item of `<price>` cents is added
pub fn add(world: &mut World, price: u32) {
    world.state::<Basket>().add(price);
}

/// THEN the total is `<expected>` cents
pub fn total_is(world: &mut World, expected: u32) -> Result {
    let actual = world.state::<Basket>().total();
    if actual == expected { Ok(()) } else { Err(format!("expected {expected}, actual {actual}").into()) }
}

pub fn prices() -> impl Strategy<Value = Vec<u32>> {
    vec(0..6_000u32, 0..8)
}

pub struct Bill {
    pub subtotal: u32,
    pub total: u32,
}

pub fn p_discount(prices: Vec<u32>) -> Bill {
    let mut basket = Basket::default();
    prices.into_iter().for_each(|price| basket.add(price));
    Bill { subtotal: basket.subtotal(), total: basket.total() }
}
