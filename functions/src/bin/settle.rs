//! Charges, refunds, and finds the next bidder.

use lambda_runtime::Error;
use outcry_app::{Context, triggers};
use outcry_functions::{events::serve_queue, queues, start, with_stripe};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let (aws, context) = start().await?;
    let context = &Context { queues: queues(&aws)?, ..with_stripe(&aws, context)? };
    serve_queue(async |batch| triggers::settle(context, batch).await).await
}
