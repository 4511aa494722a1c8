//! Payments that a restore has taken out of the ledger, and that must not be asked for again.
//!
//! A restore leaves the working table alone, so each instrument is noted there before it can be paid.
//! A repair names every such payment, since some are for bills that will never ask for money again.

use std::{collections::BTreeMap, time::Duration};

use futures::future::try_join_all;
use outcry_rules::{
    Time,
    order::{Cause, Means, Trouble},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    api::{self, Declined, Listed},
    refund,
    session::Session,
};
use crate::{
    Context,
    billing::payment::payable::{Payable, PayableId},
    platform::{
        limits::{CHECKOUT_LIFETIME, RECEIPT_LIFETIME},
        ports::{Fault, Item, Query},
        store::{WORKING, bodies, item, key},
    },
};

/// By then a bill has recorded a new instrument, if it ever will. A restore takes longer.
const INSTRUMENT_RECORDING: Duration = Duration::from_mins(2);

/// An instrument that was made for a bill.
#[derive(Serialize, Deserialize)]
pub struct NotedInstrument {
    id: String,
    means: Means,
    at: Time,
}

#[derive(Deserialize)]
struct PaymentIntent {
    id: String,
    status: String,
    amount: u64,
}

/// One page is enough: a bill is paid by card once, and at most once more after each restore.
#[derive(Deserialize)]
struct Found {
    data: Vec<PaymentIntent>,
}

fn partition(bill: &PayableId) -> String {
    format!("instruments#{bill}")
}

pub(super) async fn note(
    context: &Context,
    bill: &PayableId,
    means: Means,
    id: &str,
) -> Result<(), Fault> {
    let at = context.now();
    let row = item(key(partition(bill), id), &NotedInstrument { id: id.to_owned(), means, at });
    context.store.put_working(Item { expires_at: Some(at + RECEIPT_LIFETIME), ..row }).await
}

/// The trouble, if Stripe holds money for a bill that is about to ask for some.
///
/// Staff decide, since after a restore the same id can stand for another buyer or another price.
pub(super) async fn look(
    context: &Context,
    Payable { id, bill, .. }: &Payable<'_>,
) -> Result<Option<Trouble>, Fault> {
    if !context.settings.has_restored_ledger {
        return Ok(None);
    }
    let mut intents = search(context, id).await?;
    let rows = context.store.query_all(Query::new(WORKING, partition(id), 0)).await?;
    for noted in bodies(&rows)? {
        intents.extend(intent_of(context, noted).await?);
    }
    let paid = intents.into_iter().filter(|it| it.status == "succeeded");
    for (payment, amount) in BTreeMap::from_iter(paid.map(|it| (it.id, it.amount))) {
        let returned = refund::returned(context, bill, &payment).await?;
        if returned < bill.currency.of_stripe_units(amount) {
            let detail = format!("{payment} was paid for this before the ledger was restored");
            return Ok(Some(Cause::PaymentUnknown.with(detail)));
        }
    }
    Ok(None)
}

/// One page of the payments from `since` on. Gives those that the ledger lacks, each with its bill's
/// id, and the next page. They are noted too, in case an earlier release made them.
pub(crate) async fn unrecorded(
    context: &Context,
    since: Time,
    after: Option<&str>,
) -> Result<(Vec<(String, String)>, Option<String>), Fault> {
    // An intent is made before it is paid, at worst when its page opens.
    let from = ((since - CHECKOUT_LIFETIME).millis() / 1000).to_string();
    let page = api::page(context, "payment_intents", ("created[gte]", &from), after).await??;
    let lacking = async |Listed { id, object }: Listed<Value>| {
        let paid_for = PayableId::in_metadata(&object["metadata"]);
        let Some(paid_for) = paid_for.filter(|_| object["status"] == "succeeded") else {
            return Ok(None);
        };
        if paid_for.read_bill(context).await?.is_some_and(|bill| bill.has_payment(&id)) {
            return Ok(None);
        }
        note(context, &paid_for, Means::SavedCard, &id).await?;
        Ok::<_, Fault>(Some((id, paid_for.to_string())))
    };
    let found = try_join_all(page.objects.into_iter().map(lacking)).await?;
    Ok((found.into_iter().flatten().collect(), page.next))
}

/// For payments that have no note yet: an earlier release made them, or the working table is new.
/// It cannot replace the notes, since it may lag by an hour and is refused to accounts in India.
async fn search(context: &Context, id: &PayableId) -> Result<Vec<PaymentIntent>, Fault> {
    let query = format!("metadata['outcry_{}']:'{id}' AND status:'succeeded'", id.noun());
    let found = api::get::<Found>(context, "payment_intents/search", &[("query", &query)]).await?;
    Ok(found.map(|it| it.data).unwrap_or_default())
}

/// A page that is still open is closed, unless another step may be about to record it.
async fn intent_of(
    context: &Context,
    NotedInstrument { id, means, at }: NotedInstrument,
) -> Result<Option<PaymentIntent>, Fault> {
    let intent = match means {
        Means::SavedCard => Some(id),
        Means::Checkout => {
            let must_end = context.now().since(at) > INSTRUMENT_RECORDING;
            if_known(Session::read(context, &id, must_end).await?)?.and_then(|it| it.payment())
        }
    };
    let Some(intent) = intent else { return Ok(None) };
    if_known(api::get(context, &format!("payment_intents/{intent}"), &[]).await?)
}

/// What was made under other keys can never be read, and must not hold the bill up for good.
fn if_known<T>(answer: Result<T, Declined>) -> Result<Option<T>, Fault> {
    match answer {
        Err(declined) if declined.is_missing() => Ok(None),
        answer => Ok(Some(answer?)),
    }
}
