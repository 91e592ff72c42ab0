//! The SQLite file that every engine of one config writes to.

mod file;
mod retention;
pub(crate) mod rows;
mod schema;
mod writer;

pub(crate) use file::{clear, open_to_read};
pub(crate) use writer::Writer;
