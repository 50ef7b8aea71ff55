//! The `iam.aws.windlass.dev` group.

pub mod instance_profile;
pub mod oidc_provider;
pub mod policy;
pub mod role;

objects!(
    pub struct Ids {
        /// The unique id that IAM gave it.
        pub id: Option<String>,
        /// Its ARN.
        pub arn: Option<String>,
    }
);
