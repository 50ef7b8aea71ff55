//! Looks at the existence and tags of many resources with few calls.

use std::time::{Duration, Instant};

use itertools::Itertools;
use windlass_contract::change_feed::{Address, Sweep, SweepResult};
use windlass_contract::{Class, Error, Reason};

use crate::arn::Arn;
use crate::registry;
use crate::session::AwsSession;
use crate::sweep_source::{Backoff, SweepSource, TAGGING};

const GIVEN_UP_FOR: Duration = Duration::from_secs(3600);
/// An endpoint that cannot be reached, as from a private network, is given up after this many sweeps in a row.
const MOST_FAILURES: u32 = 5;

/// The bulk calls that show the resource with this ARN.
pub fn sources(arn: &str) -> &'static [SweepSource] {
    Arn::parse(arn).and_then(|arn| registry::descriptor_of(Some(arn))).map_or(&[], |kind| kind.sweep)
}

pub async fn sweep(session: &AwsSession, addresses: &[Address]) -> Sweep {
    let questions = addresses.iter().enumerate().flat_map(|(place, address)| {
        const OF_GENERATED: &[SweepSource] = &[TAGGING];
        let sources = if address.is_generated { OF_GENERATED } else { sources(&address.id) };
        sources.iter().map(move |source| {
            let region = if source.spans_regions && session.aws_account().is_some() { "" } else { &address.region };
            ((region, source.action), (source, place, address.id.as_str()))
        })
    });
    let answers = questions.into_group_map().into_iter().map(async |((region, _), asked)| {
        let (places, arns): (Vec<_>, Vec<_>) = asked.iter().map(|&(_, place, arn)| (place, arn)).unzip();
        let source = *asked[0].0;
        (places, query(session, region, source, &arns).await)
    });
    let mut sweep = Sweep { results: vec![SweepResult::Nothing; addresses.len()], refusals: vec![] };
    let mut is_in_doubt = vec![false; addresses.len()];
    for (places, answer) in futures::future::join_all(answers.collect_vec()).await {
        match answer {
            Outcome::Shown(results) => {
                for (place, result) in places.into_iter().zip(results) {
                    let known = &mut sweep.results[place];
                    if precedence(&result) > precedence(known) {
                        *known = result;
                    }
                }
            }
            Outcome::Failed => places.into_iter().for_each(|place| is_in_doubt[place] = true),
            Outcome::GivenUp(why) => sweep.refusals.extend(why),
        }
    }
    // A result that lacks one source would look like a change, and so would the complete one after it.
    for (result, _) in sweep.results.iter_mut().zip(is_in_doubt).filter(|(_, is_in_doubt)| *is_in_doubt) {
        *result = SweepResult::Nothing;
    }
    sweep
}

/// When two sources show one resource, the result with the higher precedence counts.
fn precedence(result: &SweepResult) -> u8 {
    match result {
        SweepResult::Nothing => 0,
        SweepResult::Listed => 1,
        SweepResult::Tagged(_) => 2,
        SweepResult::Missing => 3,
    }
}

enum Outcome {
    Shown(Vec<SweepResult>),
    Failed,
    /// It has the error only in the sweep that gave the source up.
    GivenUp(Option<Error>),
}

async fn query(session: &AwsSession, region: &str, source: SweepSource, arns: &[&str]) -> Outcome {
    let (key, backoffs) = ((region.to_owned(), source.action), &session.sweep_failures);
    let failures = match backoffs.lock().get(&key) {
        Some(Backoff::GivenUp(since)) if since.elapsed() < GIVEN_UP_FOR => return Outcome::GivenUp(None),
        Some(Backoff::Failures(count)) => count + 1,
        _ => 1,
    };
    let clients = session.clients(region);
    let answer = if source.action == TAGGING.action && session.aws_account().is_none() {
        Err(Error::terminal(Reason::NotSupported, "this store has no tagging API").into())
    } else {
        (source.read)(&clients, arns).await
    };
    let error = match answer {
        Ok(results) => {
            backoffs.lock().remove(&key);
            return Outcome::Shown(results);
        }
        Err(failure) => failure.error,
    };
    match (error.class, error.reason) {
        (_, Reason::Unreachable) if failures < MOST_FAILURES => {
            backoffs.lock().insert(key, Backoff::Failures(failures));
        }
        // The ProviderConfig reports these, and they say nothing about the call.
        (_, Reason::InvalidCredentials) => {}
        (Class::Terminal, _) | (_, Reason::Unreachable) => {
            backoffs.lock().insert(key, Backoff::GivenUp(Instant::now()));
            return Outcome::GivenUp(Some(error));
        }
        _ => {}
    }
    Outcome::Failed
}
