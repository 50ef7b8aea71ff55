//! `windlass crds`.

use std::collections::BTreeMap;

use windlass_commands::Failure;
use windlass_contract::catalogue::GeneratedKind;
use windlass_crds::CustomResourceDefinition;
use windlass_crds::dialect::Dialect;

use super::args::Clouds;
use super::output;

pub const HELP: &str = "Examples:
  windlass crds | kubectl apply --server-side -f -
  windlass crds --type AWS::DynamoDB::Table --type 'AWS::SNS::*' | kubectl apply --server-side -f -";

#[derive(clap::Args)]
pub struct Arguments {
    /// Add Crossplane's ProviderConfig and Bucket, for a cluster without Crossplane's AWS provider
    #[arg(long)]
    upbound: bool,
    /// Print only the CRDs of these Cloud Control types. A * stands for any text; may be repeated
    #[arg(long = "type", value_delimiter = ',', value_name = "PATTERN", conflicts_with = "upbound")]
    pub types: Vec<String>,
    /// Apply those CRDs to the cluster that KUBECONFIG names, and wait until they are served
    #[arg(long, requires = "types")]
    pub install: bool,
    /// Print one line for each of those types: its name, its kind and the name of its CRD
    #[arg(long, requires = "types", conflicts_with = "install")]
    names: bool,
}

pub fn print(arguments: &Arguments, clouds: &Clouds) -> Result<(), Failure> {
    if arguments.types.is_empty() {
        return print_each(built_in(clouds, arguments.upbound).map(Ok));
    }
    // Every pattern is checked first, so that a mistake in one pipes nothing to kubectl.
    let mut selected = BTreeMap::new();
    for catalogue in clouds.iter().filter_map(|cloud| cloud.catalogue()) {
        for pattern in &arguments.types {
            selected
                .extend(catalogue.select(pattern.trim())?.into_iter().map(|kind| (kind.type_name, (kind, catalogue))));
        }
    }
    if arguments.names {
        let line = |kind: &GeneratedKind| format!("{} {} {}\n", kind.type_name, kind.resource.kind, kind.crd_name());
        return output::print(&selected.values().map(|(kind, _)| line(kind)).collect::<String>());
    }
    print_each(selected.into_iter().map(|(type_name, (_, catalogue))| Ok(catalogue.load(type_name)?.crd())))
}

fn built_in(clouds: &Clouds, upbound: bool) -> impl Iterator<Item = CustomResourceDefinition> {
    let of = |dialect| {
        let clouds = clouds.iter().filter(move |cloud| cloud.dialect() == dialect);
        clouds.flat_map(|cloud| {
            std::iter::once(cloud.config_crd()).chain(cloud.kinds().into_iter().map(|kind| kind.crd()))
        })
    };
    let crossplane = upbound.then(|| of(Dialect::Crossplane)).into_iter().flatten();
    of(Dialect::Windlass)
        .chain(windlass_networking::crds())
        .chain([windlass_crds::provider::manifest()])
        .chain(crossplane)
}

fn print_each(crds: impl Iterator<Item = Result<CustomResourceDefinition, Failure>>) -> Result<(), Failure> {
    for crd in crds {
        if !output::print_if_read(&format!("---\n{}", serde_saphyr::to_string(&crd?)?))? {
            break;
        }
    }
    Ok(())
}
