//! Tests of the drift check, through small projects on disk.

mod commands;
mod functions;
mod idioms;
mod invariants;
mod lines;
mod manual;
mod names;
mod project;
mod routes;
mod tasks;
mod trees;
