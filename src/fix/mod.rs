//! Patches that end a finding.
//!
//! A recipe for each cause proposes drafts ([`recipes`]), from shared ways of writing a value or a
//! rule ([`write`]). Each draft is turned into text ([`text`]) and checked by planning again
//! ([`check`]). Only what passes is offered.

mod check;
mod combine;
mod context;
mod draft;
mod mended;
mod model;
mod offer;
mod recipes;
mod source;
mod stale;
mod text;
mod write;

pub use combine::{combine, predict};
pub use model::*;
pub use offer::fixes;
pub use stale::contradiction;
pub use text::{apply, patch};
