//! `windlass iam-policy`.

use clap::builder::PossibleValuesParser;
use windlass_aws::iam_policy::{self, Holder, Policy};

use super::{Failure, output};

pub const HELP: &str = "\
Examples:
  windlass iam-policy --service s3 --read-only
  windlass iam-policy --type AWS::DynamoDB::Table --type 'AWS::SNS::*'";

#[derive(clap::Args)]
pub struct Arguments {
    /// The services whose kinds you use [default: all, but the operator's policy leaves out acm, kms, rds and secretsmanager]
    #[arg(long = "service", value_delimiter = ',', value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(iam_policy::services()))]
    services: Vec<String>,
    /// The Cloud Control types that you use, in which * stands for any text; no service is included unless it is named
    #[arg(long = "type", value_delimiter = ',', value_name = "PATTERN")]
    types: Vec<String>,
    /// Only what observing takes, as for `windlass run --observe-only`
    #[arg(long)]
    read_only: bool,
    /// Only what `windlass plan` and `windlass import` take, none of which writes
    #[arg(long, conflicts_with = "read_only")]
    commands: bool,
    /// Only what assuming this role takes, for the identity before it in an assumeRoleChain; may be repeated
    #[arg(long = "assume-role", value_name = "ARN", value_parser = iam_policy::parse_role_arn)]
    #[arg(conflicts_with_all = ["services", "types", "read_only", "commands"])]
    roles: Vec<String>,
}

pub fn print(Arguments { services, types, read_only, commands, roles }: &Arguments) -> Result<(), Failure> {
    if !roles.is_empty() {
        return output::print(&format!("{:#}\n", iam_policy::assume_role_document(roles)));
    }
    let holder = match (commands, read_only) {
        (true, _) => Holder::Commands,
        (false, true) => Holder::Observer,
        (false, false) => Holder::Operator,
    };
    let types: Vec<String> = types.iter().map(|pattern| pattern.trim().into()).collect();
    let Policy { document, remarks } = iam_policy::policy(services, &types, holder)?;
    output::print(&format!("{document:#}\n"))?;
    remarks.iter().for_each(|remark| output::print_stderr(remark));
    Ok(())
}
