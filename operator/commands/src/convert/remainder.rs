//! Reports all that is in the input besides the kinds that convert, and names the way forward for each.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use serde_json::Value;

use super::conversion::Conversion;
use super::input::Input;
use super::kustomize::{self, Kustomizations};
use super::signs::{self, is_crossplanes};
use super::source::{Mapping, Role, short_kind, upbound_service};
use crate::manifests::{Cause, FieldError, Manifest, Repository, Unread, misspelt};

const FROM_CLUSTER: &str = "kubectl get managed -o yaml | windlass convert -f -";
/// Fields of `spec` that Crossplane gives to every composite or claim.
const COMPOSITE_FIELDS: [&str; 8] = [
    "crossplane",
    "compositionRef",
    "compositionSelector",
    "compositionRevisionRef",
    "compositionUpdatePolicy",
    "compositeDeletePolicy",
    "resourceRefs",
    "writeConnectionSecretToRef",
];
/// The kinds that the community provider calls otherwise than Upbound's does.
const COMMUNITY_KINDS: [(&str, &str); 11] = [
    ("autoscaling.AutoScalingGroup", "autoscaling.AutoscalingGroup"),
    ("ec2.Address", "ec2.EIP"),
    ("ec2.VPCCIDRBlock", "ec2.VPCIPv4CidrBlockAssociation"),
    ("elbv2.Listener", "elbv2.LBListener"),
    ("elbv2.LoadBalancer", "elbv2.LB"),
    ("elbv2.TargetGroup", "elbv2.LBTargetGroup"),
    ("identity.IAMPolicy", "iam.Policy"),
    ("identity.IAMRole", "iam.Role"),
    ("identity.IAMRolePolicyAttachment", "iam.RolePolicyAttachment"),
    ("route53.HostedZone", "route53.Zone"),
    ("route53.ResourceRecordSet", "route53.Record"),
];

struct Remainder<'a> {
    input: &'a Input,
    mappings: &'a [&'static Mapping],
    /// The API groups that the XRDs and Compositions in the input define kinds in.
    composite_groups: HashSet<&'a str>,
}

/// `others` are the objects that are no source. Call it before the conversion, as it gives losses to sources too.
pub fn report(
    input: &Input,
    mappings: &[&'static Mapping],
    repository: &Repository,
    others: &[&Manifest],
    kustomizations: &Kustomizations,
) -> Conversion {
    let composite_groups = others.iter().filter_map(|other| defined_group(other)).collect();
    let (remainder, mut report) = (Remainder { input, mappings, composite_groups }, Conversion::default());
    let mut passed_over: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for other in others {
        if let Some(problem) = remainder.problem(other, kustomizations) {
            signs::suspect_parents(input, mappings, &other.location(""), &other.value.to_string(), false);
            report.losses.push(other.explain(&FieldError::new("", problem)));
        } else {
            passed_over.entry(category(other)).or_default().push(other.kind().into());
        }
    }
    // Another declaration of a companion may name another parent.
    for conflict in input.sources.iter().flat_map(|source| &source.conflicts) {
        signs::suspect_parents(input, mappings, &conflict.location(""), &conflict.value.to_string(), false);
    }
    for (category, kinds) in passed_over {
        let counts =
            kinds.iter().counts().into_iter().sorted().map(|(kind, count)| format!("{count} {kind}")).join(", ");
        report.notes.push(format!("passed over {category}: {counts}"));
    }
    remainder.files(repository, &mut report);
    report
}

impl Remainder<'_> {
    /// Why the object is not converted, and what to do instead. `None` if it has nothing to convert.
    fn problem(&self, manifest: &Manifest, kustomizations: &Kustomizations) -> Option<String> {
        let (group, kind, spec) = (manifest.group(), manifest.kind(), &manifest.value["spec"]);
        if is_tooling(manifest) || group.ends_with("windlass.dev") || kind == "CustomResourceDefinition" {
            return None;
        }
        let is_providers =
            !spec["forProvider"].is_null() || (is_crossplanes(group) && kind.ends_with("ProviderConfig"));
        let is_composite = !is_providers && self.is_composite(manifest);
        if !is_crossplanes(group) && !is_providers && !is_composite {
            let fields = manifest.value.as_object().into_iter().flatten();
            let mut content = fields.filter(|(key, _)| !["metadata", "status"].contains(&key.as_str()));
            let problem = match group.starts_with("kustomize.") {
                true => format!("it patches Crossplane's resources. {}", kustomize::BUILD),
                false => format!("it may hold Crossplane's resources. Convert what it creates: {FROM_CLUSTER}"),
            };
            return content.any(|(_, value)| signs::names_api_version(&value.to_string())).then_some(problem);
        }
        let composed = format!("Convert the managed resources that it composes: {FROM_CLUSTER}");
        let rendered = "Without a cluster, convert the output of crossplane render";
        Some(match (kind, upbound_service(group), community_service(group)) {
            _ if kustomizations.is_patch(manifest) => format!("it is a patch. {}", kustomize::BUILD),
            ("Composition" | "CompositionRevision", ..) if is_crossplanes(group) => {
                format!("Windlass has no Compositions. {composed}. {rendered}")
            }
            ("CompositeResourceDefinition", ..) => format!(
                "Windlass has no composite kinds. Convert the managed resources of its composites: {FROM_CLUSTER}. {rendered}"
            ),
            ("Usage" | "ClusterUsage", ..) if is_crossplanes(group) => self.usage(manifest),
            (_, Some(service), _) => self.unknown_kind(manifest, service),
            (_, _, Some(service)) => self.community_kind(manifest, service),
            _ if self.input.sources.iter().any(|source| source.owners().any(|owner| is_owner(owner, manifest))) => {
                "Windlass has no composites, and converts only its managed resources. Pause it before they move".into()
            }
            _ if is_composite => {
                format!("it looks like a composite or a claim, and Windlass has neither. {composed}. {rendered}")
            }
            _ => format!("{group} is unsupported: only Upbound's AWS provider converts. Leave it with Crossplane"),
        })
    }

    /// Without its XRD, a composite shows only by Crossplane's fields or by the conventions of its documentation.
    fn is_composite(&self, manifest: &Manifest) -> bool {
        let (group, spec) = (manifest.group(), &manifest.value["spec"]);
        let has_prefix = matches!(manifest.kind().as_bytes(), [b'X', second, ..] if second.is_ascii_uppercase());
        let is_conventional = (has_prefix || spec["parameters"].is_object()) && !group.ends_with(".gatekeeper.sh");
        let has_field = COMPOSITE_FIELDS.iter().any(|field| !spec[field].is_null());
        self.composite_groups.contains(group) || (is_custom(group) && (has_field || is_conventional))
    }

    /// A Usage keeps its resource from being deleted, and the converted object would lack that protection.
    fn usage(&self, usage: &Manifest) -> String {
        let used = &usage.value["spec"]["of"];
        let name = used["resourceRef"]["name"].as_str();
        let sources = self.input.sources.iter().filter(|source| used["kind"] == source.manifest.kind());
        for source in sources.filter(|source| name.is_none_or(|name| name == source.manifest.name())) {
            let problem = format!("the Usage at {} may guard it against deletion", usage.location(""));
            source.lose("", problem + ". Convert it without the Usage, and guard the new object");
        }
        "Windlass has no Usages. Give the user spec.dependsOn, or give the used object deletionPolicy: Orphan".into()
    }

    fn unknown_kind(&self, manifest: &Manifest, service: &str) -> String {
        let siblings = self.mappings.iter().filter_map(|mapping| mapping.kind.strip_prefix(service)?.strip_prefix('.'));
        let Some(near) = misspelt(manifest.kind(), siblings) else {
            return "Windlass has nothing for this kind, so it is unsupported. Leave it with Crossplane".into();
        };
        signs::suspect_parents(
            self.input,
            self.mappings,
            &manifest.location(""),
            &format!("{near} {}", manifest.value),
            false,
        );
        format!("{} has no such kind. Did you mean {near}?", manifest.group())
    }

    /// The community provider's fields differ from Upbound's, but an import reads the same resource from AWS.
    fn community_kind(&self, manifest: &Manifest, service: &str) -> String {
        let given = format!("{service}.{}", manifest.kind());
        let mut kind =
            COMMUNITY_KINDS.iter().find(|(theirs, _)| *theirs == given).map_or(given.as_str(), |pair| pair.1);
        let remedy = loop {
            match self.mappings.iter().find(|mapping| mapping.kind == kind).map(|mapping| &mapping.role) {
                Some(Role::PartOf(_, parent) | Role::UsedBy(parent)) => kind = parent,
                Some(Role::Becomes(ours)) => {
                    break format!("Read the {ours} from AWS instead: windlass import {}", ours.to_lowercase());
                }
                None if short_kind(kind) == "ProviderConfig" => break "Write Windlass's ProviderConfig by hand".into(),
                None => break "Its kind is unsupported too. Leave it with Crossplane".into(),
            }
        };
        format!("it is of the community provider, of which only databases, keys and certificates convert. {remedy}")
    }

    fn files(&self, repository: &Repository, report: &mut Conversion) {
        let mut passed_over: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let mut other_documents = repository.other_files;
        for Unread { place, cause, text, is_named } in &repository.unread {
            let is_wanted = *is_named
                || signs::may_hold_resource(text)
                || self.composite_groups.iter().any(|group| text.contains(&format!("{group}/")));
            let may_hold = "it may hold Crossplane's resources, but";
            let problem = match cause {
                Cause::Prose => Err("documentation that mentions Crossplane's resources"),
                Cause::Unopened => Err("archives and links, without opening them"),
                Cause::Template if !is_wanted => Err("templates that name nothing of Crossplane's"),
                Cause::Invalid(_) if !is_wanted => Err("invalid files that name nothing of Crossplane's"),
                Cause::NotAnObject(_) if !is_wanted => {
                    other_documents += 1;
                    continue;
                }
                Cause::Invalid(problem) => Ok(problem.clone()),
                Cause::NotAnObject(_) => Ok(format!(
                    "{may_hold} it is no Kubernetes object. Give it an apiVersion and a kind. If it is a patch or a \
                     chart's values, convert the output of kubectl kustomize or helm template"
                )),
                Cause::Template => Ok(format!(
                    "{may_hold} it is a template. Render it first: helm template CHART | windlass convert -f -"
                )),
                Cause::OtherFormat => Ok(format!(
                    "{may_hold} it is no .yaml, .yml or .json file. Convert what it creates: {FROM_CLUSTER}"
                )),
                Cause::Hidden => Ok(format!("{may_hold} it is hidden. To convert it, name it with -f")),
                Cause::Subfolder => Ok(format!("{may_hold} it is a folder within the folder. Add -R")),
                Cause::TooLarge => Ok(format!("{may_hold} it is over the size limit. Give it in parts")),
                Cause::Unreadable(error) => Ok(format!("it cannot be read ({error}). Check its permissions")),
                Cause::LinkedFolder => {
                    Ok("it links to a folder outside the input. To convert that, name it with -f".into())
                }
            };
            match problem {
                Ok(problem) => {
                    signs::suspect_parents(self.input, self.mappings, place, text, *cause == Cause::Template);
                    report.losses.push(format!("{place}: {problem}"));
                }
                Err(what) => passed_over.entry(what).or_default().push(place),
            }
        }
        // The files of one subfolder all have the same message.
        report.losses.dedup();
        report
            .notes
            .extend(passed_over.iter().map(|(what, places)| format!("passed over {what}: {}", places.join(", "))));
        if other_documents > 0 {
            report
                .notes
                .push(format!("passed over other files, which name nothing of Crossplane's: {other_documents}"));
        }
    }
}

/// The API group of the composites that an XRD or a Composition is for.
fn defined_group(manifest: &Manifest) -> Option<&str> {
    let spec = &manifest.value["spec"];
    let composed = || Some(spec["compositeTypeRef"]["apiVersion"].as_str()?.split_once('/')?.0);
    let group = spec["group"].as_str().or_else(composed);
    group.filter(|group| manifest.group() == "apiextensions.crossplane.io" && !group.is_empty())
}

/// The service of a group such as `s3.aws.crossplane.io`. It is empty for the group of the ProviderConfig.
fn community_service(group: &str) -> Option<&str> {
    let service = group.strip_suffix("aws.crossplane.io").or(group.strip_suffix("aws.jet.crossplane.io"))?;
    Some(service.trim_end_matches('.'))
}

fn is_owner(reference: &Value, manifest: &Manifest) -> bool {
    reference["kind"] == manifest.kind() && reference["name"] == manifest.name()
}

fn is_tooling(manifest: &Manifest) -> bool {
    signs::is_tooling(manifest.group()) || manifest.kind() == "ProviderConfigUsage"
}

/// Whether a group is neither built into Kubernetes nor one of its projects'.
fn is_custom(group: &str) -> bool {
    group.contains('.') && !group.ends_with("k8s.io")
}

/// What an object that has nothing to convert is listed as.
fn category(manifest: &Manifest) -> &'static str {
    match manifest.group() {
        _ if is_tooling(manifest) => "Crossplane's packages and bookkeeping, which Windlass does not need",
        group if group.ends_with("windlass.dev") => "objects that are Windlass's already",
        group if is_custom(group) => "custom resources (if one is a claim, convert the output of kubectl get managed)",
        _ => "objects that are not Crossplane's",
    }
}
