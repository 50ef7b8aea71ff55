//! The fields of a kind that a ProviderConfig's limits apply to.

/// Each field is a path under `forProvider`, which may pass through lists.
///
/// Every kind's `region` and `tags` are limited without an entry here. So is the object's name, or its annotation
/// `crossplane.io/external-name`, wherever that becomes the resource's name or a part of it.
#[derive(Clone, Copy, Debug)]
pub struct Limited {
    /// The name of a resource whose id the cloud assigns. If the field is left out, the object's name is used.
    pub name: Option<&'static str>,
    /// The names of the resource's parts, if they are unique beyond the resource.
    pub part_names: &'static [&'static str],
    /// Top-level sets of names, each with the start that the cloud requires of them. The prefix follows that start.
    pub member_names: &'static [(&'static str, &'static str)],
    /// Top-level sets whose members each have a `region` that the resource is copied to.
    pub replicas: &'static [&'static str],
    /// Further maps of tags that are written to the cloud. A map that only selects by tags does not belong here.
    pub tags: &'static [&'static str],
    /// Maps of tags whose change would replace running instances. A limit never rewrites one.
    pub launch_tags: &'static [&'static str],
    /// The top-level field that holds the ARN of the resource's permissions boundary.
    pub boundary: Option<&'static str>,
    /// A resource of this kind can be a permissions boundary, whose ARN ends in the resource's name.
    pub can_be_boundary: bool,
    /// A resource of this kind can give rights that no permissions boundary holds.
    pub escapes_boundary: bool,
    pub listing: Listing,
    /// The prefix may also follow one of these starts of a name.
    pub name_starts: &'static [&'static str],
    /// The resource's name counts only inside its parent, or is a DNS name.
    pub has_exempt_name: bool,
    /// Fields that name a region for the resource, or for a copy of it.
    pub regions: &'static [&'static str],
    /// Lists of tags, each with a `key` and a `value`. A limit never rewrites one.
    pub tag_lists: &'static [&'static str],
}

/// When `allow.kinds` has to include a kind, although a ProviderConfig without that list allows all kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Never,
    /// If the ProviderConfig has a limit. Its author may never have seen the kind.
    UnderLimits,
    /// Always, and not through a pattern, for this reason.
    ByName(&'static str),
}

impl Limited {
    pub const USUAL: Self = Self {
        name: None,
        part_names: &[],
        member_names: &[],
        replicas: &[],
        tags: &[],
        launch_tags: &[],
        boundary: None,
        can_be_boundary: false,
        escapes_boundary: false,
        listing: Listing::Never,
        name_starts: &[],
        has_exempt_name: false,
        regions: &[],
        tag_lists: &[],
    };
}
