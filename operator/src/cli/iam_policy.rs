//! `windlass iam-policy`.

use clap::builder::PossibleValuesParser;
use windlass_aws::iam_policy::{self, Holder};

use super::{Failure, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The services whose kinds you use [default: all]
    #[arg(long = "service", value_delimiter = ',', value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(iam_policy::services()))]
    services: Vec<String>,
    /// Only what observing takes, as for `windlass run --observe-only`
    #[arg(long)]
    read_only: bool,
    /// Only what `windlass plan` and `windlass import` take, none of which writes
    #[arg(long, conflicts_with = "read_only")]
    commands: bool,
}

pub fn print(arguments: &Arguments) -> Result<(), Failure> {
    let holder = match arguments {
        Arguments { commands: true, .. } => Holder::Commands,
        Arguments { read_only: true, .. } => Holder::Observer,
        _ => Holder::Operator,
    };
    output::print(&format!("{:#}\n", iam_policy::document(&arguments.services, holder)))
}
