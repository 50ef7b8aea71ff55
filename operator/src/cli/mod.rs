//! The command line.

mod crds;
mod iam_policy;
mod listen;
mod logging;
mod output;
mod run;
mod webhook;

use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use windlass_contract::Cloud;

/// Keeps cloud resources as Kubernetes objects declare them.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the controllers for whichever Windlass CRDs are installed
    #[command(after_help = "Follows KUBECONFIG or the in-cluster identity, RUST_LOG, and AWS_ENDPOINT_URL.")]
    Run(Box<run::Arguments>),
    /// Print the CRDs
    #[command(after_help = "Example:\n  windlass crds | kubectl apply --server-side -f -")]
    Crds(crds::Arguments),
    /// Print the least AWS IAM policy that Windlass needs
    #[command(after_help = "Example:\n  windlass iam-policy --service s3 --read-only")]
    IamPolicy(iam_policy::Arguments),
}

/// Printed as one line.
pub type Failure = Box<dyn std::error::Error>;

impl Cli {
    pub fn execute(self, clouds: &[Arc<dyn Cloud>]) -> Result<(), Failure> {
        match self.command {
            Command::Run(arguments) => match arguments.conflict() {
                Some(conflict) => Self::command().error(ErrorKind::ArgumentConflict, conflict).exit(),
                None => run::run(*arguments, clouds),
            },
            Command::Crds(arguments) => crds::print(&arguments, clouds),
            Command::IamPolicy(arguments) => iam_policy::print(&arguments),
        }
    }
}
