//! Does the durable work that commits call for, or hands it to a queue. It is deployed twice: on the
//! ledger's stream, and as the repair function, which operators call to do that work again.

use lambda_runtime::{Error, LambdaEvent, service_fn};
use outcry_app::{Context, triggers};
use outcry_functions::{events::stream_batch, queues, start, with_stripe};
use serde_json::{Value, from_value};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, context) = start().await?;
    let (aws, context) = (&aws, &Context { queues: queues(&aws)?, ..context });
    lambda_runtime::run(service_fn(|LambdaEvent { payload, .. }: LambdaEvent<Value>| async move {
        if payload.get("Records").is_none() {
            let context = &with_stripe(aws, context.clone())?;
            return Ok(Some(triggers::repair(context, from_value(payload)?).await?));
        }
        triggers::dispatch(context, &stream_batch(from_value(payload)?)?).await?;
        Ok::<_, Error>(None)
    }))
    .await
}
