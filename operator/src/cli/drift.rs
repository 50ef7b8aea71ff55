//! `windlass drift`.

use std::process::ExitCode;

use windlass_commands::drift::{self, Output};
use windlass_commands::terminal::{Progress, one_line};
use windlass_commands::{manifests, status};
use windlass_managed::provider;
use windlass_runtime::{Key, KindId, Role};

use super::args::Clouds;
use super::dry_run::DryRunArgs;
use super::{Failure, output};

pub const HELP: &str = "\
It writes nothing. It prints a JSON merge patch of the object, for its manifest in Git or for kubectl patch.
It takes the change that stands in the cloud now, or else the one that the last repair has undone.
Exit status: 0 if the patch keeps the whole change, 2 if it leaves a part out, 1 for an error.

Examples:
  windlass drift bucket/site -n web
  windlass drift bucket/site > keep.yaml && kubectl patch bucket site --type=merge --patch-file keep.yaml";

#[derive(clap::Args)]
#[command(mut_arg("no_cluster", |flag| flag.hide(true)))]
pub struct Arguments {
    /// The object
    #[arg(value_name = "KIND/NAME")]
    kind: String,
    /// The object's name, if it does not follow a slash
    name: Option<String>,
    /// Take the last repair, even if another change stands
    #[arg(long)]
    last_repair: bool,
    /// How to write the patch
    #[arg(short, long, default_value = "yaml", value_name = "FORMAT")]
    output: Format,
    #[command(flatten)]
    dry_run: DryRunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub async fn print(arguments: Arguments, clouds: &Clouds) -> Result<ExitCode, Failure> {
    let (word, name) = match (arguments.kind.split_once('/'), arguments.name.as_deref()) {
        (Some(both), None) => both,
        (None, Some(name)) => (arguments.kind.as_str(), name),
        _ => return Err("name one object, as KIND/NAME or KIND NAME. windlass status shows which have drifted".into()),
    };
    let progress = Progress::start("reading the cluster and the cloud");
    let env = arguments.dry_run.environment(clouds, None).await?;
    if env.cluster.is_none() {
        return Err("it needs the cluster that holds the object. Set KUBECONFIG, or give --kubeconfig".into());
    }
    let registry = &env.kinds.registry;
    let is_setting =
        |kind: KindId| matches!(registry[kind].role, Role::Config(_)) || Some(kind) == provider::kind(registry);
    let kind = env.kinds.named(word, |kind| status::can_show(registry, kind) && !is_setting(kind))?;
    let key = Key::new(kind, if env.kinds.is_namespaced(kind) { env.namespace.as_str() } else { "" }, name);
    let Output { summary, patch, losses, warnings } = drift::keep(&env, &key, arguments.last_repair).await?;
    drop(progress);

    match arguments.output {
        Format::Yaml => output::print(&format!("# {}\n{}", one_line(&summary), manifests::patch_to_yaml(&patch)?))?,
        Format::Json => {
            output::print_stderr(&summary);
            output::print_json(&patch)?;
        }
    }
    warnings.iter().for_each(|warning| output::print_stderr(&format!("warning: {warning}")));
    losses.iter().for_each(|loss| output::print_stderr(&format!("not kept: {loss}")));
    Ok(if losses.is_empty() { ExitCode::SUCCESS } else { output::NEEDS_REVIEW.into() })
}
