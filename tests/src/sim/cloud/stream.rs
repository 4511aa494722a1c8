//! The ledger's stream: several shards, each with two readers. It keeps order for one item only.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use outcry_app::{
    auction::store::AuctionRecord,
    billing::{invoices::store::InvoiceRecord, store::OrderRecord},
    platform::{
        change::Change,
        ports::{Fault, Item, Table},
    },
    sale::store::SaleRecord,
    stream::batch::StreamBatch,
};
use outcry_rules::{
    Time,
    sale::{Place, Ticket},
};
use tokio::{sync::Notify, time::Instant};

use super::{Pool, State, pause, place_of};
use crate::sim::{
    deployment::STREAM_BATCH,
    faults::{Mishap, Service},
    model,
};

const RETENTION: Duration = Duration::from_hours(24);

#[derive(Default)]
pub struct Streams {
    /// Those of each shard.
    readers: [Vec<Reader>; model::STREAM_SHARDS],
    /// Every commit of each auction, at its true time.
    pub commits: BTreeMap<String, Vec<(Time, Change<AuctionRecord>)>>,
    /// Every version of each order.
    pub orders: BTreeMap<String, Vec<OrderRecord>>,
    /// When each order could first be read, which is a moment after it was committed.
    pub orders_shown_at: BTreeMap<String, Time>,
    /// Every version of each invoice, at its true time.
    pub invoices: BTreeMap<String, Vec<(Time, InvoiceRecord)>>,
    /// Every commit of each sale.
    pub sales: BTreeMap<String, Vec<SaleStep>>,
}

impl Streams {
    /// Each order as it is now.
    pub fn latest_orders(&self) -> impl Iterator<Item = &OrderRecord> {
        self.orders.values().filter_map(|versions| versions.last())
    }
}

pub struct SaleStep {
    /// In true time.
    pub at: Time,
    pub record: SaleRecord,
    /// Those that it changed.
    pub tickets: Vec<Ticket>,
    /// Those on the pages that it wrote.
    pub places: Vec<Place>,
}

#[derive(Default)]
struct Reader {
    /// Each with the time from which it can be read.
    records: VecDeque<(Time, StreamBatch)>,
    written_at: Option<Time>,
    written: Arc<Notify>,
}

impl Streams {
    /// Whether an auction is open past the moment at which it should close.
    pub(super) fn is_due(&self, auction: &str, now: Time) -> bool {
        let last = self.commits.get(auction).and_then(|commits| commits.last());
        last.and_then(|(_, change)| change.new.auction.due_at()).is_some_and(|due_at| due_at <= now)
    }
}

impl State {
    pub(super) fn stream_write(&mut self, old: Option<&Item>, new: &Item) {
        if let ["line", sale, _] = Vec::from_iter(new.key.partition.split('#'))[..] {
            let step = self.streams.sales.get_mut(sale).and_then(|steps| steps.last_mut());
            step.unwrap().places.extend(serde_json::from_str::<Vec<Place>>(&new.body).unwrap());
        }
        let mut record = StreamBatch::default();
        record.push(old, new).unwrap();
        // The mappings' filters let nothing else through.
        let StreamBatch {
            auctions: changes,
            pages,
            orders,
            invoices,
            sales,
            tickets,
            entrants,
            catalogues,
            registrations,
        } = &record;
        if changes.len()
            + pages.len()
            + orders.len()
            + invoices.len()
            + sales.len()
            + tickets.len()
            + entrants.len()
            + catalogues.len()
            + registrations.len()
            == 0
        {
            return;
        }
        let shard = place_of(&new.key, model::STREAM_SHARDS);
        // Whoever has an item's record can read that item.
        let shown_at =
            self.items.transactions.shown_at(Table::Ledger, &new.key).unwrap_or(self.now);
        for at in 0..self.streams.readers[shard].len() {
            // The items of one transaction that share a shard arrive together.
            let last = self.streams.readers[shard][at].written_at.replace(self.now);
            let is_same_commit = last == Some(self.now);
            let lag = if is_same_commit {
                Duration::ZERO
            } else {
                self.delivery_time(self.profile.stream)
            };
            let reader = &mut self.streams.readers[shard][at];
            reader.records.push_back((shown_at.max(self.now + lag), record.clone()));
            reader.written.notify_one();
        }
        for Change { new, .. } in record.orders {
            self.streams.orders_shown_at.entry(new.id.to_string()).or_insert(shown_at);
            self.streams.orders.entry(new.id.to_string()).or_default().push(new);
        }
        for Change { new, .. } in record.invoices {
            self.streams.invoices.entry(new.id.to_string()).or_default().push((self.now, new));
        }
        for Change { new: sale, .. } in record.sales {
            let steps = self.streams.sales.entry(sale.id.to_string()).or_default();
            steps.push(SaleStep {
                at: self.now,
                record: sale,
                tickets: Vec::new(),
                places: Vec::new(),
            });
        }
        // A transaction has the state first.
        for Change { new, .. } in record.tickets {
            let step = self.streams.sales.get_mut(new.sale.as_str()).and_then(|it| it.last_mut());
            step.unwrap().tickets.push(new.ticket);
        }
        for change in record.auctions {
            let commits = self.streams.commits.entry(change.new.id.to_string()).or_default();
            commits.push((self.now, change));
        }
    }

    fn read_stream(&mut self, shard: usize, reader: usize) -> StreamBatch {
        let (records, mut batch) =
            (&mut self.streams.readers[shard][reader].records, StreamBatch::default());
        let ready =
            std::iter::from_fn(|| records.pop_front_if(|(ready_at, _)| *ready_at <= self.now));
        for (_, record) in ready.take(STREAM_BATCH) {
            batch.auctions.extend(record.auctions);
            batch.pages.extend(record.pages);
            batch.orders.extend(record.orders);
            batch.invoices.extend(record.invoices);
            batch.sales.extend(record.sales);
            batch.tickets.extend(record.tickets);
            batch.entrants.extend(record.entrants);
            batch.catalogues.extend(record.catalogues);
            batch.registrations.extend(record.registrations);
        }
        batch
    }
}

/// Feeds a function one batch at a time from each shard. A record waits for every record before
/// it in its shard.
pub fn consume_stream<App, F>(
    pool: Arc<Pool<App>>,
    retries: usize,
    handle: fn(Arc<App>, Arc<StreamBatch>) -> F,
) where
    App: Send + Sync + 'static,
    F: Future<Output = Result<(), Fault>> + Send + 'static,
{
    for (shard, readers) in pool.cloud.state().streams.readers.iter_mut().enumerate() {
        tokio::spawn(read_shard(pool.clone(), shard, readers.len(), retries, handle));
        readers.push(Reader::default());
    }
}

async fn read_shard<App, F: Future<Output = Result<(), Fault>>>(
    pool: Arc<Pool<App>>,
    shard: usize,
    reader: usize,
    retries: usize,
    handle: fn(Arc<App>, Arc<StreamBatch>) -> F,
) {
    let cloud = &pool.cloud;
    let written = cloud.state().streams.readers[shard][reader].written.clone();
    loop {
        let first = cloud.state().streams.readers[shard][reader].records.front().map(|it| it.0);
        let Some(ready_at) = first else {
            written.notified().await;
            continue;
        };
        cloud.sleep_until(ready_at).await;
        cloud.await_service(Service::Streams).await;

        let batch = Arc::new(cloud.state().read_stream(shard, reader));
        for _ in 0..=retries {
            let result = pool
                .invoke_until(Instant::now() + RETENTION, |app| handle(app, batch.clone()))
                .await;
            if result == Ok(Ok(())) && !cloud.state().strikes(Mishap::DuplicateDelivery) {
                break;
            }
            pause(model::INVOKE_RETRY).await;
        }
    }
}
