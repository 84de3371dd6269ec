//! A shopping basket, with a discount for large ones. Amounts are in cents.

/// The subtotal from which the discount applies.
pub const LARGE: u32 = 10_000;

/// The prices of the items that a customer has chosen.
#[derive(Debug, Default)]
pub struct Basket(Vec<u32>);

impl Basket {
    /// Adds one item.
    pub fn add(&mut self, price: u32) {
        self.0.push(price);
    }

    /// The sum of the prices.
    pub fn subtotal(&self) -> u32 {
        self.0.iter().sum()
    }

    /// What the customer pays: a tenth less, rounded down, for a large basket.
    pub fn total(&self) -> u32 {
        let subtotal = self.subtotal();
        if subtotal >= LARGE { subtotal - subtotal / 10 } else { subtotal }
    }
}
