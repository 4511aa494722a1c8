//! Stripe. What is exported here is all that the rest of Outcry knows of it.

mod api;
mod cards;
mod collect;
mod decline;
mod forgotten;
mod refund;
mod session;
mod webhook;

use outcry_rules::order::Finding;

pub use self::{
    cards::{begin_setup, refresh},
    forgotten::NotedInstrument,
    webhook::job_for,
};
pub(crate) use self::{
    cards::{delete_customer, note_newest_card},
    forgotten::unrecorded,
};
use super::payable::Payable;
use crate::{Context, platform::ports::Fault};

/// The decline that a bill is given when its buyer has no card to try.
pub(crate) const NO_SAVED_CARD: &str = "no_saved_card";

/// Takes a bill one step on at Stripe, and gives what came of that, if anything did.
pub(super) async fn step(
    context: &Context,
    payable: &Payable<'_>,
) -> Result<Option<Finding>, Fault> {
    match (&payable.bill.attempt, payable.bill.card_payment()) {
        (Some(attempt), _) => collect::collect(context, payable, attempt, context.now()).await,
        (None, Some(payment)) => refund::refund(context, payable.bill, payment).await,
        (None, None) => Ok(None),
    }
}
