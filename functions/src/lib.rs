//! What the binaries share: their settings, their log, and Lambda's events in the use cases' terms.

pub mod events;
mod log;
mod settings;

use std::sync::Arc;

use lambda_runtime::Error;
use outcry_app::{
    Context,
    context::{Port, Queues},
    platform::ports::{Bucket, Workers},
};
use outcry_aws::{Aws, System, Web};

pub use self::settings::setting;

/// Gives a context with the ports that every function has. A binary adds those that it needs.
pub async fn start() -> Result<(Aws, Context), Error> {
    log::start(&setting::<String>("STACK_NAME")?, setting("AWS_LAMBDA_FUNCTION_NAME")?);
    let (aws, system) = (Aws::load().await, Arc::new(System));
    let tables = aws.tables(setting("LEDGER_TABLE")?, setting("WORKING_TABLE")?);
    Ok((aws, Context::new(settings::read()?, tables, system.clone(), system)))
}

/// By its name, since a function's variables cannot refer to the function itself.
pub fn sequencer_function(aws: &Aws) -> Result<Port<dyn Workers>, Error> {
    Ok(Port::new(aws.workers(format!("{}-sequencer", setting::<String>("STACK_NAME")?))))
}

pub fn bucket(aws: &Aws) -> Result<Port<dyn Bucket>, Error> {
    Ok(Port::new(aws.bucket(setting("PICTURE_BUCKET")?, setting("PICTURE_BUCKET_URL")?)))
}

/// Adds the web, and the keys that Stripe asks for there.
pub fn with_stripe(aws: &Aws, context: Context) -> Result<Context, Error> {
    let keys = aws.secret(setting("STRIPE_SECRET_ARN")?);
    Ok(Context { web: Port::new(Arc::new(Web)), stripe_secret: Port::new(keys), ..context })
}

pub fn queues(aws: &Aws) -> Result<Port<Queues>, Error> {
    let at_url = aws.queues();
    let queue = |name| setting(name).map(&at_url);
    Ok(Port::new(Arc::new(Queues {
        auction_commands: queue("COMMAND_QUEUE_URL")?,
        sale_commands: queue("SALE_QUEUE_URL")?,
        invoice_jobs: queue("INVOICE_QUEUE_URL")?,
        timers: queue("TIMER_QUEUE_URL")?,
        payment_jobs: queue("ERRAND_QUEUE_URL")?,
        catalogue_jobs: queue("CHORE_QUEUE_URL")?,
        notification_jobs: queue("NEWS_QUEUE_URL")?,
        mails: queue("PARCEL_QUEUE_URL")?,
        webhooks: queue("WEBHOOK_QUEUE_URL")?,
    })))
}
