//! `windlass import`.

use std::process::ExitCode;

use windlass_commands::import::{self, Output, Query};
use windlass_commands::terminal::Progress;

use super::Failure;
use super::args::Clouds;
use super::dry_run::DryRunArgs;
use super::output::{self, ManifestFormat};

pub const HELP: &str = "\
It writes nothing. Applying its output adopts the resources, and deleting those objects orphans them.

Examples:
  windlass import bucket site.example.com > bucket.yaml
  windlass import vpc main --region eu-west-1
  windlass import role --tag team=web
  windlass import table.dynamodb orders
  windlass import queue --type 'AWS::SNS::Topic,AWS::SNS::Subscription'
  windlass import --all --tag env=prod --region eu-west-1 -n platform";

#[derive(clap::Args)]
pub struct Arguments {
    /// A kind of managed resource, such as bucket, loadbalancer or topic.sns
    #[arg(required_unless_present_any = ["all", "types"])]
    kind: Option<String>,
    /// The names, ids or Name tags of the resources [default: all of the kind]
    #[arg(value_name = "NAME", conflicts_with_all = ["all", "tags", "types"])]
    names: Vec<String>,
    /// Look at every hand-written kind, unless one is named
    #[arg(long)]
    all: bool,
    /// Look at these Cloud Control types too, in which * stands for any text
    #[arg(long = "type", value_delimiter = ',', value_name = "PATTERN")]
    types: Vec<String>,
    /// Only resources with each of these tags; may be repeated
    #[arg(long = "tag", value_name = "KEY[=VALUE]", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    tags: Vec<String>,
    /// Where to look [default: AWS_REGION or your profile's; for buckets, everywhere]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    region: Option<String>,
    /// The ProviderConfig for the objects, whose account is read [default: default]
    #[arg(long, value_name = "NAME")]
    provider_config: Option<String>,
    /// How to write the manifests
    #[arg(short, long, default_value = "yaml", value_name = "FORMAT")]
    output: ManifestFormat,
    #[command(flatten)]
    dry_run: DryRunArgs,
}

pub async fn print(arguments: Arguments, clouds: &Clouds) -> Result<ExitCode, Failure> {
    let Arguments { kind, names, all, types, tags, region, provider_config, output, dry_run } = arguments;
    let progress = Progress::start("looking for the cluster");
    let env = dry_run.environment(clouds, None).await?;
    let is_managed = |kind| env.kinds.registry.managed().any(|(managed, _)| managed == kind);
    let kind = kind.map(|word| env.kinds.named(&word, is_managed)).transpose()?;
    let (mut kinds, is_all) = (Vec::from_iter(kind), all && kind.is_none());
    for catalogue in env.kinds.registry.catalogues() {
        for pattern in &types {
            for selected in catalogue.select(pattern)? {
                let kind = env.kinds.registry.load(selected.type_name)?;
                kinds.extend((!kinds.contains(&kind)).then_some(kind));
            }
        }
    }
    let query =
        Query { kinds, is_all, names, tags, region, config: provider_config, namespace: dry_run.access.namespace };
    let Output { objects, warnings, errors } = import::import(&env, &query, &progress).await?;
    drop(progress);

    output::print_manifests(&objects, output)?;
    warnings.iter().for_each(|warning| output::print_stderr(&format!("warning: {warning}")));
    errors.iter().for_each(|error| output::print_stderr(&format!("windlass: {error}")));
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
