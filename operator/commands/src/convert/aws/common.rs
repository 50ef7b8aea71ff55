//! What the converters of all services share.

use crate::convert::fields::Fields;
use crate::convert::source::{Mapping, Role};

pub struct Converter {
    pub mapping: Mapping,
    /// It does nothing for a companion, whose fields are converted by the converter of its parent.
    pub convert: fn(&mut Fields),
}

impl Converter {
    /// Sets [`Mapping::late_init`].
    pub const fn late_init(mut self, fields: &'static [&'static str]) -> Self {
        self.mapping.late_init = fields;
        self
    }
}

pub const fn becomes(kind: &'static str, ours: &'static str, convert: fn(&mut Fields)) -> Converter {
    Converter { mapping: Mapping { kind, role: Role::Becomes(ours), late_init: &[] }, convert }
}

/// For a kind without a converter of its own. There are few in one input, and the process ends after it.
pub fn namesake(kind: String, ours: String) -> &'static Converter {
    Box::leak(Box::new(becomes(kind.leak(), ours.leak(), |fields| {
        fields.source.note("", "it is converted by the names of its fields alone. Read its plan before you manage it");
        fields.source.is_namesake.set(true);
    })))
}

pub const fn part_of(kind: &'static str, field: &'static str, parent: &'static str) -> Converter {
    Converter { mapping: Mapping { kind, role: Role::PartOf(field, parent), late_init: &[] }, convert: |_| {} }
}

pub const fn used_by(kind: &'static str, user: &'static str) -> Converter {
    Converter { mapping: Mapping { kind, role: Role::UsedBy(user), late_init: &[] }, convert: |_| {} }
}

/// The name of a resource whose external name in Crossplane is an id, an ARN or a URL.
pub fn take_name(fields: &Fields) -> Option<String> {
    fields.take_text("name").or_else(|| fields.source.observed("name").as_str().map(String::from))
}

/// Sets the external name, for a kind whose name Terraform generates if none is given.
pub fn set_external_name(fields: &mut Fields, name: Option<String>) {
    if name.is_none() && fields.source.external_name().is_some() {
        fields.lose("name", "Windlass finds the resource by its name, which is not known. Add it");
    } else if name.is_none() {
        let remark = "its name is not known, so it stands for a new resource. To keep one that exists, add that";
        fields.source.note("", remark);
    }
    fields.external_name = Some(name.filter(|name| *name != fields.source.name).unwrap_or_default());
}

/// Keeps only the last part of the external name, for a kind whose full name Windlass derives from that part.
pub fn trim_external_name(fields: &mut Fields, separator: char) {
    let last = fields.source.cloud_name().rsplit(separator).next();
    fields.external_name = last.filter(|name| *name != fields.source.name).map(String::from);
}

/// Reports a loss if the `lists` have fewer items than Crossplane has observed, as Windlass would remove the rest.
pub fn check_complete(fields: &Fields, lists: &[&str], observed: &str) {
    let declared = lists.iter().filter_map(|list| fields.out[list].as_array()).map(Vec::len).reduce(|a, b| a + b);
    let seen = fields.source.observed(observed).as_array().map_or(0, Vec::len);
    if let Some(declared) = declared.filter(|declared| seen > *declared) {
        let problem = format!(
            "it has {seen} items, and the input declares {declared}. Windlass would remove the rest. Declare them too"
        );
        fields.source.lose(&format!("status.atProvider.{observed}"), problem);
    }
}
