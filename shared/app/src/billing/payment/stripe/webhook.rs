//! Stripe's webhook, which only prompts a fresh read from Stripe.

use outcry_rules::{Time, UserId};
use serde_json::Value;

use super::api;
use crate::{
    Context, Error,
    billing::payment::{PaymentJob, payable::PayableId},
};

/// The job that a webhook from Stripe calls for, if any.
pub async fn job_for(
    context: &Context,
    signature: &str,
    body: &[u8],
    now: Time,
) -> Result<Option<PaymentJob>, Error> {
    if !api::has_signed(context, signature, body, now).await? {
        return Err(Error::Unauthenticated("Stripe-Signature is missing, wrong or too old"));
    }
    let event: Value = serde_json::from_slice(body).unwrap_or_default();
    let mut object = event["data"]["object"].clone();
    // A refund or a dispute has none of its payment's metadata.
    let is_reversal = object["object"] == "refund" || object["object"] == "dispute";
    if let Some(payment) = object["payment_intent"].as_str().filter(|_| is_reversal) {
        object = api::get(context, &format!("payment_intents/{payment}"), &[])
            .await?
            .unwrap_or_default();
    }
    let metadata = &object["metadata"];
    let saver =
        metadata["outcry_user"].as_str().filter(|_| event["type"] == "checkout.session.completed");
    Ok(match PayableId::in_metadata(metadata) {
        Some(PayableId::Order(id)) => Some(PaymentJob::Order(id)),
        Some(PayableId::Invoice(id)) => Some(PaymentJob::Invoice(id)),
        None => saver.and_then(UserId::parse).map(PaymentJob::Card),
    })
}
