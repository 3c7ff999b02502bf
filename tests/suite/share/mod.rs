//! Links: what they carry, what they hide, and how they open.

mod answers;
mod cases;
mod golden;
mod opening;
mod redaction;
mod slicing;

use unchurn::causes::Cause;
use unchurn::session::Session;

fn opened(link: &str) -> Session {
    let mut session = Session::default();
    session.set_plan(link.into()).unwrap();
    session
}

/// The main cause of each change that has one.
fn causes(session: &Session) -> Vec<Cause> {
    let report = session.report();
    let main = report.changes.iter().filter_map(|change| change.findings.first());
    main.map(|index| report.findings[*index].cause).collect()
}
