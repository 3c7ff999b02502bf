//! Configuration files as a module tree with spans.

mod archive;
mod expr;
mod intake;
mod lifecycle;
mod model;
mod parse;
mod paths;
mod syntax;
mod tree;

pub use archive::unzip;
pub use intake::{check_limits, check_size, is_source, is_wanted};
pub use model::*;
pub use parse::{parse_expression, parse_template, parses};
pub use syntax::*;
pub use tree::Faults;
