//! Declares a managed resource.

/// Declares a kind as `Object`, from the `Parameters` and `Facts` of the same module. Its cloud is AWS unless it names one.
/// A kind that shares its name with a better known one gives a `singular` of its own, so that kubectl finds the other.
macro_rules! managed {
    ($group:literal, $kind:literal, $plural:literal, $doc:literal; cloud: $cloud:literal; $(singular: $singular:literal;)? $(limited: {$($field:ident: $value:expr),+};)? columns: $columns:expr; references: $references:expr) => {
        use crate::reference::Reference;

        pub type Status = crate::status::ManagedStatus<Facts>;

        impl crate::manifest::Managed for Object {
            type Parameters = Parameters;
            type AtProvider = Facts;
            const WIDE_COLUMNS: &'static [(&'static str, &'static str)] = &$columns;
            const REFERENCES: &'static [Reference] = &$references;
            $(const LIMITED: crate::limited::Limited = crate::limited::Limited { $($field: $value,)+ ..crate::limited::Limited::USUAL };)?
        }

        objects!(
            /// The resource as it should be.
            #[derive(kube::CustomResource)]
            #[kube(group = $group, version = "v1beta1", kind = $kind, plural = $plural, root = "Object")]
            #[kube(namespaced, category = $cloud, status = "Status", doc = $doc)]
            $(#[kube(singular = $singular)])?
            pub struct Spec {
                #[serde(flatten)]
                pub envelope: crate::envelope::Envelope,
                /// The resource's settings. One that is left out is neither read nor managed.
                pub for_provider: Parameters,
            }
        );
    };
    ($group:literal, $kind:literal, $plural:literal, $doc:literal; $($rest:tt)+) => {
        managed!($group, $kind, $plural, $doc; cloud: "aws"; $($rest)+);
    };
}
