//! `aws.upbound.io` ProviderConfig. What Windlass cannot honour is in the schema so that it is refused, not pruned.

use std::collections::BTreeMap;

use kube::CustomResource;
use serde_json::json;

use crate::aws::ARN;
use crate::aws::provider_config::WebIdentity;
use crate::config::{ConfigStatus, SecretRef};
use crate::schema::{rules, text};
use crate::{CustomResourceDefinition, manifest};

pub fn manifest() -> CustomResourceDefinition {
    let mut crd = super::served(manifest::config::<ProviderConfig>());
    crd.spec.names.categories = Some(["crossplane", "providerconfig", "aws"].map(Into::into).into());
    crd
}

objects!(
    /// Credentials for one AWS account.
    #[derive(CustomResource)]
    #[kube(group = "aws.upbound.io", version = "v1beta1", kind = "ProviderConfig", status = "ConfigStatus")]
    #[kube(doc = "Crossplane's AWS ProviderConfig, served by Windlass.")]
    pub struct ProviderConfigSpec {
        /// Where the first credentials come from.
        pub credentials: Credentials,
        /// Roles to assume in order, starting from those credentials.
        #[schemars(length(max = 10))]
        pub assume_role_chain: Option<Vec<AssumeRole>>,
        /// Sends every call somewhere other than AWS's public endpoints.
        pub endpoint: Option<Endpoint>,
        /// Puts the bucket's name in the path instead of the host name.
        #[serde(rename = "s3_use_path_style")]
        pub s3_use_path_style: Option<bool>,
        /// Not needed: where STS does not answer, Windlass tries the credentials on S3.
        #[serde(rename = "skip_credentials_validation")]
        pub skip_credentials_validation: Option<bool>,
        /// Not needed: Windlass keeps no list of regions.
        #[serde(rename = "skip_region_validation")]
        pub skip_region_validation: Option<bool>,
        /// Not needed: Windlass does not probe the instance metadata service.
        #[serde(rename = "skip_metadata_api_check")]
        pub skip_metadata_api_check: Option<bool>,
        /// Has no effect, as in Crossplane.
        #[serde(rename = "skip_requesting_account_id")]
        pub skip_requesting_account_id: Option<bool>,
        /// Not supported.
        #[schemars(extend("x-kubernetes-validations" = rules(&[("false", "Windlass has its own back-off; remove reconciliationPolicy")])))]
        pub reconciliation_policy: Option<ReconciliationPolicy>,
    }

    pub struct ReconciliationPolicy {
        /// Not supported.
        #[schemars(extend("maxProperties" = 2, "additionalProperties" = text(32)))]
        pub exponential_failure_rate_limiter: Option<BTreeMap<String, String>>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("self.source != 'Secret' || has(self.secretRef)", "source Secret needs secretRef"),
        ("self.source != 'WebIdentity' || has(self.webIdentity)", "source WebIdentity needs webIdentity"),
    ])))]
    pub struct Credentials {
        /// As in Crossplane, IRSA and PodIdentity both stand for the SDK's default chain.
        #[schemars(extend("enum" = ["Secret", "IRSA", "PodIdentity", "WebIdentity"]))]
        pub source: String,
        /// The Secret key that holds an AWS credentials file.
        pub secret_ref: Option<SecretRef>,
        /// The role to assume with an OpenID Connect token.
        pub web_identity: Option<WebIdentity>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "!has(self.tags) && !has(self.transitiveTagKeys)",
        "Windlass sends no session tags; remove tags and transitiveTagKeys",
    )])))]
    pub struct AssumeRole {
        /// The role to assume.
        #[serde(rename = "roleARN")]
        #[schemars(length(max = 2048), pattern(ARN))]
        pub role_arn: String,
        /// The external id that the role's trust policy asks for.
        #[serde(rename = "externalID")]
        #[schemars(length(min = 2, max = 1224))]
        pub external_id: Option<String>,
        /// Not supported.
        #[schemars(length(max = 50))]
        pub tags: Option<Vec<SessionTag>>,
        /// Not supported.
        #[schemars(length(max = 50), extend("items" = text(128)))]
        pub transitive_tag_keys: Option<Vec<String>>,
    }

    pub struct SessionTag {
        /// The tag's key.
        #[schemars(length(max = 128))]
        pub key: String,
        /// The tag's value.
        #[schemars(length(max = 256))]
        pub value: String,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.services) || 's3' in self.services", "Windlass sends every call to the endpoint; add s3 to services"),
        (
            "!has(self.partitionId) && !has(self.signingName) && !has(self.signingRegion) && !has(self.signingMethod)",
            "Windlass signs for the bucket's own region; remove partitionId, signingName, signingRegion and signingMethod",
        ),
    ])))]
    pub struct Endpoint {
        /// Where calls go.
        pub url: EndpointUrl,
        /// If given, it must name s3. Every call goes to the endpoint, STS's too.
        #[schemars(length(max = 400), extend("items" = text(63)))]
        pub services: Option<Vec<String>>,
        /// True keeps the bucket's name out of the host name, like s3_use_path_style.
        pub hostname_immutable: Option<bool>,
        /// Has no effect.
        #[schemars(extend("enum" = ["ServiceMetadata", "Custom"]))]
        pub source: Option<String>,
        /// Not supported.
        #[schemars(length(max = 63))]
        pub partition_id: Option<String>,
        /// Not supported.
        #[schemars(length(max = 63))]
        pub signing_name: Option<String>,
        /// Not supported.
        #[schemars(length(max = 63))]
        pub signing_region: Option<String>,
        /// Not supported.
        #[schemars(length(max = 63))]
        pub signing_method: Option<String>,
    }

    pub struct EndpointUrl {
        /// Only Static is supported.
        #[schemars(extend("enum" = json!(["Static"])))]
        pub r#type: String,
        /// The base URL.
        #[schemars(length(max = 2048), pattern(r"^https?://[^\s@?#]+$"))]
        pub r#static: String,
    }
);
