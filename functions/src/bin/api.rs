//! The REST API. It is deployed three times, so that bids and joins each have their own.

use std::sync::Arc;

use axum::{
    body::to_bytes,
    extract::{Request, State},
    http::header::CONTENT_LENGTH,
    middleware::{self, Next},
    response::Response,
};
use lambda_http::{Error, RequestExt, request::RequestContext};
use outcry_app::{Context, context::Port, triggers};
use outcry_functions::{bucket, queues, sequencer_function, setting, start, with_stripe};
use outcry_http::{Arrival, router};
use outcry_rules::Time;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, context) = start().await?;
    let pool_id = Some(setting::<String>("USER_POOL_ID")?).filter(|id| !id.is_empty());
    let context = Arc::new(Context {
        queues: queues(&aws)?,
        sequencer_function: sequencer_function(&aws)?,
        bucket: bucket(&aws)?,
        turnstile_secret: Port::new(aws.secret(setting("TURNSTILE_SECRET_ARN")?)),
        user_pool: pool_id.map(|id| aws.user_pool(id, &context.settings.issuer.discovery_url) as _),
        ..with_stripe(&aws, context)?
    });
    let router = router(context.clone());
    lambda_http::run(router.layer(middleware::from_fn_with_state(context, receive))).await
}

/// Notes when the gateway had a request. An event that is not the gateway's is a warming call.
async fn receive(
    State(context): State<Arc<Context>>,
    mut request: Request,
    next: Next,
) -> Response {
    let Some(RequestContext::ApiGatewayV1(gateway)) = request.request_context_ref() else {
        triggers::warm(&context).await;
        return Response::new("null".into());
    };
    let arrival = Arrival(Time::from_millis(gateway.request_time_epoch));
    request.extensions_mut().insert(arrival);
    keep_byte_order_mark(next.run(request).await).await
}

/// `lambda_http` takes one byte-order mark off any text, so an export is given one to lose.
async fn keep_byte_order_mark(response: Response) -> Response {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    let (mut parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("every reply is in memory");
    if !body.starts_with(MARK) {
        return Response::from_parts(parts, body.into());
    }
    parts.headers.insert(CONTENT_LENGTH, body.len().into());
    Response::from_parts(parts, [MARK, &body].concat().into())
}
