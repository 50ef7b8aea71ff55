//! Log set-up.

use std::io::IsTerminal;

use tracing::Level;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

pub fn start() {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("windlass=info"));
    // Libraries log whole requests, replies and objects, credentials and Secrets included: the AWS
    // SDK at debug, kube at warn. So RUST_LOG can raise Windlass's own level only.
    let safe = filter_fn(|event| event.target().starts_with("windlass") || *event.level() == Level::ERROR);
    let output =
        fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).with_target(false);
    tracing_subscriber::registry().with(wanted).with(safe).with(output).init();
}
