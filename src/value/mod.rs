//! Values as plans and expressions hold them.

mod json;
mod map;
mod number;
mod path;

use crate::sorting::Sort;
use std::fmt;
use std::rc::Rc;

pub use map::Map;
pub use number::Number;
pub use path::{Path, Step};

/// A value. Cloning is cheap. Tuples are lists and objects are maps, since plans lose those types.
///
/// `==` and the order are structural, so two unknowns are equal; [`Value::agrees`] is the
/// comparison for values that may be partly hidden. Sensitive marks are kept beside the value, as
/// paths, in [`crate::plan::Values`].
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    List(Rc<[Value]>),
    /// Sorted and without repeats, unknowns last. Only evaluation makes sets: plans show lists.
    Set(Rc<[Value]>),
    Map(Rc<Map>),
    /// Known after apply.
    Unknown(Rc<Unknown>),
    /// The input does not say: a hidden unchanged attribute, a missing file, a block that does not
    /// parse. It is opaque: neither null nor unknown, and never a mismatch.
    Absent,
    /// One side of a change whose content is withheld, as `(sensitive value)` or `***`. It is not
    /// known to equal anything, another masked value included.
    Masked,
}

/// What is known about an unknown value. It takes no part in comparisons.
#[derive(Debug, Clone, Default)]
pub struct Unknown {
    /// Where it came from: an index that [`crate::eval`] hands out and resolves.
    pub origin: Option<u32>,
    pub shape: Shape,
    /// The refinements. Only releases that refine unknowns may act on them.
    pub not_null: bool,
    pub prefix: String,
    pub min_length: usize,
}

/// The type of an unknown, as far as propagation depends on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Any,
    /// A string, number or bool.
    Primitive,
    /// A list, tuple or set.
    Sequence,
    /// A map or object.
    Mapping,
}

impl PartialEq for Unknown {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Unknown {}

impl PartialOrd for Unknown {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Unknown {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}

impl std::hash::Hash for Unknown {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Value {
    /// An unknown about which nothing is known.
    pub fn unknown() -> Self {
        Self::Unknown(Rc::default())
    }

    /// An unknown that takes its origin from the first unknown in `inputs`.
    pub fn unknown_from<'a>(inputs: impl IntoIterator<Item = &'a Self>, shape: Shape) -> Self {
        let origin = inputs.into_iter().find_map(Self::first_unknown).and_then(|u| u.origin);
        Self::Unknown(Rc::new(Unknown { origin, shape, ..Unknown::default() }))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// Elements that are not wholly known never count as repeats.
    pub fn set(items: impl IntoIterator<Item = Self>) -> Self {
        let (mut known, rest): (Vec<Self>, Vec<Self>) = items.into_iter().partition(Self::is_known);
        known.order();
        known.dedup();
        Self::Set(known.into_iter().chain(rest).collect())
    }

    pub fn map<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The elements of a list or set.
    pub fn as_items(&self) -> Option<&[Self]> {
        if let Self::List(items) | Self::Set(items) = self { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// A string, number or bool as the string that it converts to.
    pub fn to_text(&self) -> Option<Rc<str>> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the value as a whole is unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    /// Whether the value as a whole is absent or masked.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Absent | Self::Masked)
    }

    pub fn has_unknown(&self) -> bool {
        self.first_unknown().is_some()
    }

    /// Whether any part is absent or masked, or any map may have more keys than it shows.
    pub fn has_opaque(&self) -> bool {
        self.is_opaque()
            || self.as_map().is_some_and(|map| map.partial)
            || self.children().any(Self::has_opaque)
    }

    /// Whether every part is known and shown.
    pub fn is_known(&self) -> bool {
        !self.has_unknown() && !self.has_opaque()
    }

    /// Whether this is what providers store for "not set": null, `""`, `false`, 0, `[]` or `{}`.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Null | Self::Bool(false) => true,
            Self::Number(number) => number.as_i64() == Some(0),
            Self::String(text) => text.is_empty(),
            Self::List(items) | Self::Set(items) => items.is_empty(),
            Self::Map(map) => map.is_empty() && !map.partial,
            _ => false,
        }
    }

    pub fn first_unknown(&self) -> Option<&Unknown> {
        match self {
            Self::Unknown(unknown) => Some(unknown),
            _ => self.children().find_map(Self::first_unknown),
        }
    }

    /// The elements of a list or set, or the members of a map.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let members = self.as_map().into_iter().flat_map(Map::values);
        self.as_items().unwrap_or_default().iter().chain(members)
    }

    /// One step down. Below an unknown or opaque value lies the same; what is missing is null, or
    /// absent in a partial map.
    pub fn get(&self, step: &Step) -> Self {
        match (self, step) {
            (_, Step::Key(key)) => self.member(key),
            (Self::List(items) | Self::Set(items), Step::Index(index)) => {
                items.get(*index).cloned().unwrap_or_default()
            }
            (Self::Unknown(_) | Self::Absent | Self::Masked, _) => self.clone(),
            _ => Self::Null,
        }
    }

    /// [`Value::get`] for a key.
    pub fn member(&self, key: &str) -> Self {
        match self {
            Self::Map(map) => match map.get(key) {
                Some(value) => value.clone(),
                None if map.partial => Self::Absent,
                None => Self::Null,
            },
            Self::Unknown(_) | Self::Absent | Self::Masked => self.clone(),
            _ => Self::Null,
        }
    }

    pub fn at(&self, path: &[Step]) -> Self {
        path.iter().fold(self.clone(), |value, step| value.get(step))
    }

    /// Visits every value that is not a collection, with its path.
    pub fn for_each_leaf(&self, visit: &mut dyn FnMut(&[Step], &Self)) {
        fn walk(value: &Value, path: &mut Vec<Step>, visit: &mut dyn FnMut(&[Step], &Value)) {
            let mut descend = |step: Step, child: &Value| {
                path.push(step);
                walk(child, path, visit);
                path.pop();
            };
            match value {
                Value::List(items) | Value::Set(items) => {
                    items.iter().enumerate().for_each(|(i, item)| descend(Step::Index(i), item));
                }
                Value::Map(map) => map.iter().for_each(|(k, v)| descend(Step::Key(k.clone()), v)),
                leaf => visit(path, leaf),
            }
        }
        walk(self, &mut Vec::new(), visit);
    }

    /// Whether nothing shown tells the two apart: an absent part agrees with anything, and a
    /// masked one with nothing else.
    pub fn agrees(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, _) | (_, Self::Absent) => true,
            (Self::Masked, _) | (_, Self::Masked) => false,
            (Self::String(a), Self::String(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Map(a), Self::Map(b)) if a.has_keys_of(b) => {
                a.values().zip(b.values()).all(|(a, b)| a.agrees(b))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.iter().all(|(key, value)| value.agrees(&other.member(key)))
                    && b.iter()
                        .all(|(key, value)| a.get(key).is_some() || a.partial || value.is_null())
            }
            (Self::List(a) | Self::Set(a), Self::List(b) | Self::Set(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.agrees(b))
            }
            _ => self == other,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(Number::from(number))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Rc::new(map))
    }
}

/// Writes text as an HCL string literal that holds no interpolation or control character.
pub fn write_quoted(out: &mut dyn fmt::Write, text: &str) -> fmt::Result {
    out.write_char('"')?;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default())?,
            '$' | '%' if chars.peek() == Some(&'{') => write!(out, "{c}{c}")?,
            c if c.is_control() => write!(out, "\\u{:04x}", u32::from(c))?,
            c => out.write_char(c)?,
        }
    }
    out.write_char('"')
}

/// One line of HCL, with Terraform's words for what is unknown or hidden.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |i: usize| if i == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(text) => write_quoted(f, text),
            Self::List(items) | Self::Set(items) => {
                f.write_str("[")?;
                items
                    .iter()
                    .enumerate()
                    .try_for_each(|(i, item)| write!(f, "{}{item}", comma(i)))?;
                f.write_str("]")
            }
            Self::Map(map) if map.is_empty() => f.write_str("{}"),
            Self::Map(map) => {
                f.write_str("{ ")?;
                for (i, (key, value)) in map.iter().enumerate() {
                    f.write_str(comma(i))?;
                    if crate::address::is_identifier(key) && &**key != "for" {
                        f.write_str(key)?;
                    } else {
                        write_quoted(f, key)?;
                    }
                    write!(f, " = {value}")?;
                }
                f.write_str(" }")
            }
            Self::Unknown(_) => f.write_str("(known after apply)"),
            Self::Absent => f.write_str("(not shown)"),
            Self::Masked => f.write_str("(sensitive value)"),
        }
    }
}
