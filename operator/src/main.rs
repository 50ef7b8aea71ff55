//! The `windlass` binary.

mod cli;
mod engine;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use windlass_contract::Cloud;

fn clouds() -> Vec<Arc<dyn Cloud>> {
    vec![Arc::new(windlass_aws::Aws)]
}

fn main() -> ExitCode {
    match cli::Cli::parse().execute(&clouds()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("windlass: {error}");
            ExitCode::FAILURE
        }
    }
}
