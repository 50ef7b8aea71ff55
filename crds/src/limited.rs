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
    };
}
