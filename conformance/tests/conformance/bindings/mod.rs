//! The Rust that spk's own specs need: the generators and observers of their properties.

pub(crate) mod doctor;
