//! Log set-up.

use std::io::IsTerminal;

use tracing::Level;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    /// One object on each line
    Json,
}

pub fn start(format: Format) {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("windlass=info"));
    // Libraries log whole requests, replies and objects, credentials and Secrets included: the AWS
    // SDK at debug, kube at warn. So RUST_LOG can raise Windlass's own level only.
    let safe = filter_fn(|event| event.target().starts_with("windlass") || *event.level() == Level::ERROR);
    let output = fmt::layer().with_writer(std::io::stderr).with_target(false);
    let output = match format {
        Format::Text => output.with_ansi(std::io::stderr().is_terminal()).boxed(),
        Format::Json => output.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(wanted).with(safe).with(output).init();
}
