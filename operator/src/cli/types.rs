//! `windlass types`.

use windlass_aws::cloud_control::CloudControl;
use windlass_aws::cloud_control::starter::starting_manifest;
use windlass_aws::cloud_control::summary::{TypeSummary, find_types};
use windlass_commands::Failure;
use windlass_contract::catalogue::Catalogue;

use super::output;

pub const HELP: &str = "If the words fit exactly one type, this prints a manifest to start from.

Examples:
  windlass types dynamodb
  windlass types AWS::DynamoDB::Table > table.yaml";

#[derive(clap::Args)]
pub struct Arguments {
    /// Parts of the type's name, or else of its description [default: list every type]
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// With json, print the limits of each type that fits
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn print(Arguments { words, output: format }: &Arguments) -> Result<(), Failure> {
    match (find_types(words).as_slice(), format) {
        ([], _) => Err(format!(
            "no type fits {:?}. Try a shorter word, or the service's name. Cloud Control does not offer every type",
            words.join(" ")
        )
        .into()),
        (found, Format::Json) => output::print_json(&found),
        ([only], Format::Text) => {
            // This refuses a type that has a hand-written kind.
            CloudControl.select(only.type_name)?;
            output::print(&starting_manifest(only.type_name).ok_or("the type's schema cannot be read")?)
        }
        (found, Format::Text) => {
            output::print(&table(found))?;
            output::print_stderr("For a manifest to start from, run: windlass types TYPE");
            Ok(())
        }
    }
}

fn table(found: &[TypeSummary]) -> String {
    let width = found.iter().map(|it| it.type_name.len()).max().unwrap_or_default();
    let rows = found.iter().map(|TypeSummary { type_name, kind, hand_written, .. }| {
        format!("{type_name:width$}   {kind}{}\n", if *hand_written { " (hand-written)" } else { "" })
    });
    format!("{:width$}   KIND\n{}", "TYPE", rows.collect::<String>())
}
