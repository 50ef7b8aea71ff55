//! The one path that every call to AWS takes.

use std::time::Duration;

use windlass_contract::Class;

use crate::failure::Answer;
use crate::session::Clients;

const ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);

/// Sends an SDK request. `$action` is the IAM action that it needs, which a denial names.
macro_rules! call {
    ($clients:expr, $action:expr, $request:expr) => {{
        let (action, request): (&str, _) = ($action, $request);
        $clients
            .attempt(action, move || {
                let sending = request.clone().send();
                // Boxed, because the SDK's futures are tens of kilobytes each.
                Box::pin(async move { sending.await.map_err(|error| $crate::failure::Failure::new(action, &error)) })
            })
            .await
    }};
}

/// Sends a request once for each page, and gathers the `$items` of all of them.
macro_rules! pages {
    ($clients:expr, $action:expr, $request:expr, $set_token:ident <- $next_token:ident, $items:ident) => {
        async {
            let (request, mut items, mut token) = ($request, Vec::new(), None);
            loop {
                let page = call!($clients, $action, request.clone().$set_token(token.clone()))?;
                items.extend(page.$items.unwrap_or_default());
                // A repeated token would never end.
                match page.$next_token.filter(|next| !next.is_empty() && Some(next) != token.as_ref()) {
                    Some(next) => token = Some(next),
                    None => return $crate::failure::Answer::Ok(items),
                }
            }
        }
        .await
    };
}

impl Clients {
    /// The SDK's own retries are off, because they would repeat a create whose answer was lost. A
    /// read is repeated after any passing failure, and a write only after a throttle, which did nothing.
    pub async fn attempt<T, Sending>(&self, action: &str, send: impl Fn() -> Sending) -> Answer<T>
    where
        Sending: Future<Output = Answer<T>>,
    {
        let mut attempt = 1;
        loop {
            let failure = match send().await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            tracing::debug!(action, attempt, code = failure.code, "call failed");
            let repeatable = failure.is_throttle() || (is_read(action) && failure.error.class == Class::Retryable);
            if !repeatable || attempt == ATTEMPTS {
                return Err(failure);
            }
            tokio::time::sleep((FIRST_BACKOFF * attempt * attempt).mul_f64(0.5 + fastrand::f64())).await;
            attempt += 1;
        }
    }
}

fn is_read(action: &str) -> bool {
    [":Get", ":List", ":Describe"].iter().any(|verb| action.contains(verb))
}
