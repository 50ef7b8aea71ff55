//! What the kinds that are generated from AWS's schemas share. Their CRDs start as copies of this one.

use serde_json::{Value, json};

use super::common::Regional;
use crate::ApiResource;
use crate::envelope::SecretKeyRef;
use crate::manifest::Managed;
pub use crate::schema::cel_name;

managed!("awscc.windlass.dev", "Generated", "generated", "A resource that Cloud Control manages.";
    columns: [("ARN", ".status.atProvider.arn")];
    references: []);

objects!(
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// Lets deletion destroy the resource with all the data that it holds, or a policy that denies access. Default: false.
        pub force_destroy: Option<bool>,
    }

    pub struct Facts {
        /// The resource's ARN, if it has one.
        pub arn: Option<String>,
    }
);

/// The CRD of a kind that has only the shared fields.
pub fn crd(resource: &ApiResource) -> Value {
    let mut crd = json!(Object::manifest());
    crd["metadata"]["name"] = json!(format!("{}.{}", resource.plural, resource.group));
    let spec = &mut crd["spec"];
    (spec["group"], spec["versions"][0]["name"]) = (json!(resource.group), json!(resource.version));
    let names = &mut spec["names"];
    (names["kind"], names["plural"]) = (json!(resource.kind), json!(resource.plural));
    names["singular"] = json!(resource.kind.to_lowercase());
    crd
}

/// The schema of a field that names a key of a Secret.
pub fn secret_ref() -> Value {
    let schema = schemars::schema_for!(SecretKeyRef).to_value();
    json!({"type": "object", "required": schema["required"], "properties": schema["properties"]})
}

/// Adds the reference's fields and rule to the schema of `forProvider`.
pub fn add_reference(for_provider: &mut Value, reference: &Reference) {
    reference.add_to(for_provider);
}
