//! A project's own tests as evidence for contract items.
