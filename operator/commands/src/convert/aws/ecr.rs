//! ECR repositories.

use super::common::{Converter, becomes, part_of};
use crate::convert::fields::Fields;

const REPOSITORY: &str = "ecr.Repository";

pub const KINDS: &[Converter] = &[
    becomes(REPOSITORY, "Repository.ecr", repository),
    part_of("ecr.LifecyclePolicy", "repository", REPOSITORY),
    part_of("ecr.RepositoryPolicy", "repository", REPOSITORY),
];

fn repository(repository: &mut Fields) {
    repository.rename(&[("forceDelete", "forceDestroy")]);
    repository.list("imageTagMutabilityExclusionFilter", "imageTagMutabilityExclusionFilters", |filter| {
        filter.rename(&[
            ("filter", "imageTagMutabilityExclusionFilterValue"),
            ("filterType", "imageTagMutabilityExclusionFilterType"),
        ]);
    });
    repository.fold("ecr.LifecyclePolicy", &["lifecyclePolicy"], |policy| {
        policy.rename(&[("policy", "lifecyclePolicy.lifecyclePolicyText")]);
    });
    repository.fold("ecr.RepositoryPolicy", &["repositoryPolicyText"], |policy| {
        policy.json("policy", "repositoryPolicyText");
    });
}
