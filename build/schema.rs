//! The sections of a provider file and their fields. Each section mirrors a struct in
//! `src/providers`, and `docs/providers.md` describes it for contributors.

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Holds {
    /// A list of type patterns. It goes into the section's index, not into the row.
    Types,
    /// One type pattern, which goes into the index and the row.
    Type,
    /// A list of path patterns.
    Paths,
    /// One path pattern.
    Path,
    Text,
    /// Prose that ends with a full stop.
    Sentence,
    /// Text with `{...}` placeholders.
    Template,
    List,
    /// A table of strings.
    Pairs,
    Flag,
    /// One of the words, which name the variants of the enum.
    Choice(&'static str, &'static [&'static str]),
}

pub struct Field {
    pub name: &'static str,
    pub holds: Holds,
    pub required: bool,
}

pub struct Section {
    pub name: &'static str,
    /// The Rust type of a row.
    pub row: &'static str,
    pub fields: &'static [Field],
}

const fn required(name: &'static str, holds: Holds) -> Field {
    Field { name, holds, required: true }
}

/// Left out, it is empty, false or the first choice.
const fn optional(name: &'static str, holds: Holds) -> Field {
    Field { name, holds, required: false }
}

const fn section(name: &'static str, row: &'static str, fields: &'static [Field]) -> Section {
    Section { name, row, fields }
}

const TYPES: Field = required("types", Holds::Types);
const PATHS: Field = required("paths", Holds::Paths);
const ADVICE: Field = optional("advice", Holds::Sentence);

const FORMS: &[&str] = &[
    "case",
    "trailing-dot",
    "whitespace",
    "location",
    "reference",
    "revision",
    "duration",
    "quantity",
    "version-prefix",
    "unordered-words",
    "json",
    "yaml",
    "ecs-containers",
];

pub const SECTIONS: &[Section] = &[
    section(
        "rivalry",
        "Rivalry",
        &[
            required("parent", Holds::Type),
            required("attribute", Holds::Path),
            required("rival", Holds::Type),
            optional("links", Holds::Pairs),
            optional("same_except", Holds::List),
            optional("constants", Holds::Pairs),
            optional("members", Holds::Pairs),
            optional("keys", Holds::List),
            optional("singles", Holds::List),
            optional("even_when_omitted", Holds::Flag),
            optional("ignore_is_fix", Holds::Flag),
            optional("import_id", Holds::Template),
            ADVICE,
        ],
    ),
    section("managed", "Manager", &[TYPES, PATHS, required("who", Holds::Text), ADVICE]),
    section(
        "nested",
        "Nested",
        &[
            TYPES,
            PATHS,
            required("order", Holds::Choice("Order", &["set", "sorted", "significant"])),
            optional("identity", Holds::List),
            optional("apply", Holds::Choice("Apply", &["not-known", "leaves-alone", "recreates"])),
            optional("note", Holds::Sentence),
        ],
    ),
    section("holds_data", "Listed", &[TYPES]),
    section("on_local_disk", "Listed", &[TYPES]),
    section("local", "Listed", &[TYPES]),
    section("renders", "Listed", &[TYPES]),
    section(
        "not_read_back",
        "NotReadBack",
        &[
            TYPES,
            PATHS,
            optional("import_only", Holds::Flag),
            optional("records", Holds::Text),
            ADVICE,
        ],
    ),
    section(
        "server_default",
        "ServerDefault",
        &[TYPES, PATHS, optional("generated", Holds::Flag), ADVICE],
    ),
    section(
        "wrong_argument",
        "WrongArgument",
        &[
            TYPES,
            PATHS,
            required("values", Holds::List),
            optional("except", Holds::List),
            required("right", Holds::Path),
            ADVICE,
        ],
    ),
    section("follows", "Follows", &[TYPES, PATHS, optional("leaders", Holds::List)]),
    section("free_text", "Place", &[TYPES, PATHS]),
    section("read_only", "Place", &[TYPES, PATHS]),
    section("digest", "Place", &[TYPES, PATHS]),
    section(
        "moves",
        "Moves",
        &[
            TYPES,
            required("what", Holds::Text),
            optional("when", Holds::List),
            optional("machine", Holds::Flag),
            ADVICE,
        ],
    ),
    section("form", "Normalised", &[TYPES, PATHS, required("form", Holds::Choice("Form", FORMS))]),
    section("alias", "Alias", &[TYPES, PATHS, required("values", Holds::List)]),
    section("json_default", "JsonDefault", &[TYPES, PATHS, required("members", Holds::Pairs)]),
];
