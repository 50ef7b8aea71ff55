//! Turns generated kinds on.

use kube::{CustomResource, CustomResourceExt};

use crate::schema::matching;
use crate::status::{Condition, Problem};
use crate::{CustomResourceDefinition, manifest};

/// The types of the conditions that Crossplane's Provider has too.
pub const INSTALLED: &str = "Installed";
pub const HEALTHY: &str = "Healthy";

objects!(
    /// The types whose CRDs Windlass installs.
    #[derive(CustomResource)]
    #[kube(group = "pkg.windlass.dev", version = "v1beta1", kind = "Provider")]
    #[kube(status = "ProviderStatus", doc = "Turns on types of AWS's Cloud Control API, by installing their CRDs.")]
    pub struct ProviderSpec {
        /// AWS's names of the types, such as AWS::SNS::Topic. One * stands for any text, as in AWS::SNS::*.
        #[schemars(length(max = 200), extend("items" = matching(200, r"^[^\s*]*\*?[^\s*]*$")))]
        pub types: Vec<String>,
    }

    /// Which types are turned on, and whether they can be used.
    pub struct ProviderStatus {
        /// The generation of spec that this status describes; -1 until Windlass has seen the object.
        pub observed_generation: Option<i64>,
        /// Synced and Ready, then Reconciling or Stalled while one of them applies, then Installed and Healthy.
        #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
        pub conditions: Option<Vec<Condition>>,
        /// The most telling reason among the conditions.
        pub reason: Option<String>,
        /// Each problem behind the Reconciling or Stalled condition.
        pub problems: Option<Vec<Problem>>,
        /// How many of its kinds have a CRD.
        pub kinds: Option<i64>,
        /// The types that spec.types selects, and those that it has dropped and that are not turned off yet.
        pub types: Option<Vec<String>>,
    }
);

pub fn manifest() -> CustomResourceDefinition {
    let columns = [
        (INSTALLED, ".status.conditions[?(@.type=='Installed')].status"),
        (HEALTHY, ".status.conditions[?(@.type=='Healthy')].status"),
        ("Kinds", ".status.kinds"),
    ];
    manifest::complete(Provider::crd(), &["windlass"], &columns, &[])
}
