//! Keeps the redacted plan in step with the redacted configuration.
//!
//! Stand-ins pass through templates unharmed, but the digest of a stand-in is not the stand-in of
//! the digest. Wherever the two part, the plan takes what the redacted configuration computes.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::role::Role;
use super::stand_ins::StandIns;
use super::{Pass, values};
use crate::config::Config;
use crate::diagnosis::Diagnosis;
use crate::eval::{Evaluator, Index, World};
use crate::plan::Plan;
use crate::share::Snapshot;
use crate::share::slice::Slice;
use crate::value::Value;
use crate::version::Release;

/// One value that is put right can change those that are computed from it.
const ROUNDS: usize = 3;

pub fn settle(
    slice: &Slice<'_>,
    diagnosis: &Diagnosis,
    snapshot: &mut Snapshot,
    stand_ins: &mut StandIns<'_>,
) {
    if snapshot.files.is_empty() {
        return;
    }
    let originals = evaluators(&diagnosis.plan, slice.config, diagnosis.release, slice);
    let config = Config::load(&snapshot.files, &snapshot.plan);
    for _ in 0..ROUNDS {
        let mut pairs = Vec::new();
        for (original, redacted) in
            originals.iter().zip(evaluators(&snapshot.plan, &config, diagnosis.release, slice))
        {
            for (before, after) in slice.plan.changes.iter().zip(&snapshot.plan.changes) {
                for name in before.values().after.keys() {
                    let was = original.argument(&before.address, name);
                    if was.as_str().is_some() || was.children().next().is_some() {
                        parted(
                            &was,
                            &redacted.argument(&after.address, name),
                            stand_ins,
                            &mut pairs,
                        );
                    }
                }
            }
        }
        pairs.retain(|(_, computed)| !stand_ins.survey.is_compromised(computed));
        if pairs.is_empty() {
            return;
        }
        stand_ins.computed.extend(pairs);
        snapshot.plan = values::plan(slice, stand_ins);
    }
}

/// The ways in which a diagnosis evaluates an argument, the most important last.
fn evaluators<'a>(
    plan: &'a Plan,
    config: &'a Config,
    release: Release,
    slice: &Slice<'_>,
) -> Vec<Evaluator<'a>> {
    let planned = Evaluator::new(Rc::new(Index::new(plan)), config, release, World::Planned);
    let line_ends = ["\n", "\r\n"].into_iter().filter(|_| !slice.attachments.is_empty());
    let mut all: Vec<_> = line_ends
        .map(|line_end| planned.in_world(World::Planned).with_line_end(line_end))
        .collect();
    all.extend([planned.in_world(World::Prior), planned]);
    all
}

/// Adds the strings of `original` whose stand-ins are not what is in their place in `redacted`.
fn parted(
    original: &Value,
    redacted: &Value,
    stand_ins: &mut StandIns<'_>,
    pairs: &mut Vec<(Rc<str>, Rc<str>)>,
) {
    let mut expected = |text: &str| Value::from(stand_ins.value(text, Role::Value, &String::new));
    match (original, redacted) {
        (Value::String(was), Value::String(is)) if expected(was) != *redacted => {
            pairs.push((was.clone(), is.clone()));
        }
        (Value::Map(members), Value::Map(_)) => {
            for (key, member) in members.iter() {
                let key = stand_ins.replace(key, Role::Name);
                parted(member, &redacted.member(&key), stand_ins, pairs);
            }
        }
        (Value::List(old) | Value::Set(old), Value::List(new) | Value::Set(new))
            if old.len() == new.len() =>
        {
            // Stand-ins may sort otherwise, so an element that is there in another place is right.
            let present: FxHashSet<&Value> = new.iter().collect();
            let is_present =
                |item: &Value| item.as_str().is_some_and(|text| present.contains(&expected(text)));
            let found: Vec<bool> = old.iter().map(is_present).collect();
            for ((was, is), _) in old.iter().zip(new.iter()).zip(found).filter(|(_, found)| !found)
            {
                parted(was, is, stand_ins, pairs);
            }
        }
        _ => {}
    }
}
