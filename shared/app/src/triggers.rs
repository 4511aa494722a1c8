//! What each background function does when it is triggered. The binaries and the simulator both
//! call these. Those that take a queue's batch give the ids of the messages to deliver again.

use futures::future::join;
use tokio::time::sleep;

use crate::{
    Context,
    account::{
        identity::Verifier,
        pictures::cleaning::{self, Cleaned},
    },
    auction::{self, sequencer::direct::DirectTurn},
    billing, catalogue, invoicer, notify,
    platform::{
        format::decode,
        ids::ListingId,
        limits::WARMING,
        ports::Fault,
        queue::{QueueMessage, handle_each},
    },
    sale,
    stream::{self, batch::StreamBatch, repair::Repair},
};

/// Auctions and sales have a queue each, so a batch is all of one kind.
pub async fn sequence(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    let context = &context.with_more_retries();
    match batch.first().map(|message| ListingId::from(message.group.clone())) {
        Some(ListingId::Sale(_)) => sale::sequencer::take_turns(context, batch).await,
        _ => auction::sequencer::take_turns(context, batch).await,
    }
}

/// Says whether it decided the bid that it was invoked for.
pub async fn take_direct_turn(context: &Context, body: &str) -> Result<bool, Fault> {
    Ok(decode::<DirectTurn>(body)?.take(context).await)
}

pub async fn fan_out(context: &Context, batch: &StreamBatch) -> Result<(), Fault> {
    let showing = auction::live::fanout::show_changes(context, &batch.auctions);
    join(showing, sale::warming::warm_before_starts(context, &batch.sales)).await.0
}

pub async fn push(context: &Context, body: &str) -> Result<(), Fault> {
    auction::live::push::push_frame(context, &decode(body)?).await
}

pub async fn dispatch(context: &Context, batch: &StreamBatch) -> Result<(), Fault> {
    stream::dispatch::dispatch(&context.with_more_retries(), batch).await
}

pub async fn repair(context: &Context, repair: Repair) -> Result<Repair, Fault> {
    repair.advance(&context.with_more_retries()).await
}

pub async fn move_timers(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    handle_each(batch, |message| stream::timers::take(context, message)).await
}

pub async fn sweep_timers(context: &Context) -> Result<(), Fault> {
    stream::timers::sweep(context).await
}

pub async fn settle(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    let context = &context.with_more_retries();
    let read_ranking = |id| async move { auction::reading::ranking(context, &id).await };
    handle_each(batch, |job| billing::payment::run(context, job, read_ranking)).await
}

pub async fn invoice(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    invoicer::take_turns(&context.with_more_retries(), batch).await
}

pub async fn notify(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    let context = &context.with_more_retries();
    handle_each(batch, |job| notify::jobs::run(context, job)).await
}

pub async fn deliver(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    // What was sent goes out again unless the write that records it lands.
    let context = &context.with_more_retries();
    handle_each(batch, |delivery| notify::jobs::deliver(context, delivery)).await
}

pub async fn advance_catalogues(context: &Context, batch: &[QueueMessage]) -> Vec<String> {
    let context = &context.with_more_retries();
    handle_each(batch, |job| catalogue::jobs::run(context, job)).await
}

/// One at a time, since a picture may need all of the function's memory.
pub async fn clean_pictures(
    context: &Context,
    batch: &[QueueMessage],
    clean: impl Fn(Vec<u8>) -> Result<Cleaned, Fault>,
) -> Vec<String> {
    let mut failed = Vec::new();
    for message in batch {
        if let Err(fault) = cleaning::take(context, &message.body, &clean).await {
            tracing::error!(%fault, "a picture was not cleaned");
            failed.push(message.id.clone());
        }
    }
    failed
}

/// Readies one environment of the join function, and keeps it busy so that the next call starts
/// another.
pub async fn warm(context: &Context) {
    let verifier = Verifier::of(context);
    join(join(verifier.warm(), sale::joining::warm(context)), sleep(WARMING)).await;
}
