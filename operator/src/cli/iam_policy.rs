//! `windlass iam-policy`.

use clap::builder::PossibleValuesParser;
use windlass_aws::iam_policy;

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
}

pub fn print(arguments: &Arguments) -> Result<(), Failure> {
    output::print(&format!("{:#}\n", iam_policy::document(&arguments.services, arguments.read_only)))
}
