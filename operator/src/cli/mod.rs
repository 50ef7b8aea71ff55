//! The command line.

mod args;
mod convert;
mod crds;
mod drift;
mod dry_run;
mod iam_policy;
mod import;
mod install_crds;
mod listen;
mod logging;
mod output;
mod plan;
mod run;
mod status;
mod types;
mod webhook;

use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use windlass_commands::Failure;

use self::args::Clouds;
pub use self::output::print_stderr;

/// These commands exit with 1 on a usage error, because clap's 2 would be taken for [`output::NEEDS_REVIEW`].
const FAIL_WITH_ONE: [&str; 5] = ["plan", "status", "drift", "import", "convert"];

/// Keeps cloud resources as Kubernetes objects declare them.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what applying manifests would change in the cloud
    #[command(after_help = plan::HELP)]
    Plan(Box<plan::Arguments>),
    /// Show what is not ready, and why
    #[command(after_help = status::HELP)]
    Status(status::Arguments),
    /// Print the manifest edit that would keep a change made by hand
    #[command(after_help = drift::HELP)]
    Drift(drift::Arguments),
    /// Print manifests for what exists in the cloud
    #[command(after_help = import::HELP)]
    Import(import::Arguments),
    /// Turn the manifests of Crossplane's AWS provider into Windlass's
    #[command(after_help = convert::HELP)]
    Convert(convert::Arguments),
    /// Run the controllers for whichever Windlass CRDs are installed
    #[command(after_help = "Follows KUBECONFIG or the in-cluster identity, RUST_LOG, and AWS_ENDPOINT_URL.")]
    Run(Box<run::Arguments>),
    /// Find an AWS type that Cloud Control serves, and print a manifest to start from
    #[command(after_help = types::HELP)]
    Types(types::Arguments),
    /// Print the CRDs
    #[command(after_help = crds::HELP)]
    Crds(crds::Arguments),
    /// Print the least AWS IAM policy that Windlass needs
    #[command(after_help = iam_policy::HELP)]
    IamPolicy(iam_policy::Arguments),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(windlass completion bash)")]
    Completion { shell: clap_complete::Shell },
}

impl Cli {
    /// Exits on a usage error, and after `--help`.
    pub fn read() -> Self {
        let mut words = std::env::args_os();
        let (program, first) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let command = match Path::new(&program).ends_with("kubectl-windlass") {
            true => Self::command().bin_name("kubectl windlass"),
            false => Self::command(),
        };
        command.try_get_matches().and_then(|matches| Self::from_arg_matches(&matches)).unwrap_or_else(|error| {
            if error.use_stderr() && FAIL_WITH_ONE.iter().any(|name| first == *name) {
                drop(error.print());
                std::process::exit(1);
            }
            error.exit()
        })
    }

    pub fn execute(self, clouds: &Clouds) -> Result<ExitCode, Failure> {
        match self.command {
            Command::Plan(arguments) => return block_on(plan::show(*arguments, clouds)),
            Command::Drift(arguments) => return block_on(drift::print(arguments, clouds)),
            Command::Import(arguments) => return block_on(import::print(arguments, clouds)),
            Command::Convert(arguments) => return convert::print(&arguments, clouds),
            Command::Types(arguments) => types::print(&arguments)?,
            Command::Status(arguments) => block_on(status::show(arguments, clouds))?,
            Command::Run(arguments) => match arguments.conflict() {
                Some(conflict) => Self::command().error(ErrorKind::ArgumentConflict, conflict).exit(),
                None => block_on(run::serve(*arguments, clouds))?,
            },
            Command::Crds(arguments) if arguments.install => block_on(install_crds::install(&arguments.types, clouds))?,
            Command::Crds(arguments) => crds::print(&arguments, clouds)?,
            Command::IamPolicy(arguments) => iam_policy::print(&arguments)?,
            Command::Completion { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "windlass", &mut script);
                output::print(&String::from_utf8_lossy(&script))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    /// Each thread costs memory for its heap, and a pod without a CPU limit would get one for every core of its node.
    const MAX_THREADS: usize = 4;
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?.block_on(Box::pin(work))
}
