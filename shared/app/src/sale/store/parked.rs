//! A sale's two buffers: join requests, and ticket requests. A FIFO group takes only 300 a second.

use futures::future::try_join_all;
use outcry_rules::{
    Time, UserId,
    sale::{JoinRequest, Place, Rank},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::SaleRecord;
use crate::{
    Context,
    platform::{
        buffer::Buffer,
        ids::{SaleId, digest, spread},
        limits::{
            BUFFER_PAGE, JOIN_PAGE, JOIN_SHARDS, JOINS_SEARCHED, RECEIPT_LIFETIME,
            TICKET_REQUEST_SHARDS,
        },
        ports::{Condition, Fault, Item, Key, Put, Query, Rows, Table},
        store::{WORKING, bodies, item, key, sortable},
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinRow {
    #[serde(rename = "tap")]
    pub join: JoinRequest,
    /// Drawn by the server, to order equal stamps.
    #[serde(rename = "draw")]
    pub tiebreak: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TicketAction {
    Claim,
    Leave,
}

/// What a customer wants done with their ticket. The ticket shows the verdict, so it has no receipt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TicketRequest {
    pub place: Place,
    #[serde(rename = "deed")]
    pub action: TicketAction,
    pub stamp: Time,
}

/// The oldest rows of a buffer, in order.
#[derive(Debug)]
pub struct Parked<T> {
    pub rows: Vec<T>,
    /// Whether they are all that were asked for.
    pub is_all: bool,
    keys: Vec<Key>,
}

impl<T> Default for Parked<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), is_all: true, keys: Vec::new() }
    }
}

impl<T: DeserializeOwned> Parked<T> {
    /// Beyond the end of a shard that was cut short, rows of other shards could be out of order.
    fn merge(shards: Vec<Rows>) -> Result<Self, Fault> {
        let cut = shards.iter().filter(|rows| rows.cut_short).filter_map(|rows| rows.items.last());
        let horizon = cut.map(|last| last.key.sort.clone()).min();
        let mut items: Vec<_> = shards.into_iter().flat_map(|rows| rows.items).collect();
        items.retain(|item| horizon.as_ref().is_none_or(|horizon| item.key.sort <= *horizon));
        items.sort_by(|a, b| a.key.sort.cmp(&b.key.sort));
        let (rows, keys) = (bodies(&items)?, items.into_iter().map(|item| item.key).collect());
        Ok(Self { rows, is_all: horizon.is_none(), keys })
    }
}

const JOINS: Buffer = Buffer { name: "taps", shards: JOIN_SHARDS, page_size: JOIN_PAGE };
const TICKET_REQUESTS: Buffer =
    Buffer { name: "wishes", shards: TICKET_REQUEST_SHARDS, page_size: BUFFER_PAGE };

/// All of one customer's joins are in one shard, where they can be looked for.
fn partition_of(sale: &SaleId, customer: &UserId) -> String {
    JOINS.partition(sale, spread(&digest(&[customer.as_str()]), JOIN_SHARDS))
}

/// Rows sort by rank: a dash comes before the digits of a time.
fn join_key(sale: &SaleId, JoinRow { join, tiebreak }: &JoinRow) -> Key {
    let sort = match join.rank() {
        Rank::Drawn(draw_number) => entry_sort(draw_number, &join.customer),
        Rank::Arrived(stamp) => format!("{}-{tiebreak:016x}", sortable(stamp)),
    };
    key(partition_of(sale, &join.customer), sort)
}

/// Entries sort before this, and other joins after it.
const PAST_ENTRIES: &str = "0";

fn entry_sort(draw_number: u64, customer: &UserId) -> String {
    format!("-{draw_number:016x}-{customer}")
}

/// Says whether the row is new. A lottery has one row for each customer, and the first stands.
pub(crate) async fn park_join(
    context: &Context,
    record: &SaleRecord,
    row: &JoinRow,
) -> Result<bool, Fault> {
    // A lottery that is ended before its start is never drawn, which leaves its rows behind.
    let expires_at = Some(record.sale.terms.ends_at + RECEIPT_LIFETIME);
    let item = Item { expires_at, ..item(join_key(&record.id, row), row) };
    let put = Put { table: Table::Working, item, condition: Condition::Absent };
    context.store.put(&put).await
}

/// The lottery's entries, then the joins stamped before `horizon`.
pub async fn parked_joins(
    context: &Context,
    sale: &SaleId,
    horizon: Time,
) -> Result<Parked<JoinRow>, Fault> {
    Parked::merge(JOINS.oldest(&context.store, sale, Some(sortable(horizon))).await?)
}

/// A customer's entry in a lottery that has yet to place it.
pub async fn entry(
    context: &Context,
    sale: &SaleId,
    customer: &UserId,
    draw_number: u64,
) -> Result<Option<JoinRequest>, Fault> {
    let key = key(partition_of(sale, customer), entry_sort(draw_number, customer));
    Ok(context.store.get::<JoinRow>(Table::Working, &key).await?.map(|row| row.join))
}

/// Whether a lottery has an entry that it has yet to place.
pub(crate) async fn has_entries(context: &Context, sale: &SaleId) -> Result<bool, Fault> {
    let firsts = Buffer { page_size: 1, ..JOINS };
    let shards = firsts.oldest(&context.store, sale, Some(PAST_ENTRIES.into())).await?;
    Ok(shards.iter().any(|rows| !rows.items.is_empty()))
}

async fn entry_rows(context: &Context, sale: &SaleId, shard: u64) -> Result<Vec<Item>, Fault> {
    let query = Query::new(WORKING, JOINS.partition(sale, shard), 0);
    context.store.query_all(Query { to: Some(PAST_ENTRIES.into()), ..query }).await
}

/// All such entries in one of the [`JOIN_SHARDS`].
pub(crate) async fn entries_in(
    context: &Context,
    sale: &SaleId,
    shard: u64,
) -> Result<Vec<JoinRequest>, Fault> {
    let rows: Vec<JoinRow> = bodies(&entry_rows(context, sale, shard).await?)?;
    Ok(rows.into_iter().map(|row| row.join).collect())
}

pub(crate) async fn count_entries(context: &Context, sale: &SaleId) -> Result<u32, Fault> {
    let count = async |shard| Ok(entry_rows(context, sale, shard).await?.len() as u32);
    try_join_all((0..JOIN_SHARDS).map(count)).await.map(|counts| counts.iter().sum())
}

pub(crate) async fn withdraw_entry(
    context: &Context,
    sale: &SaleId,
    customer: &UserId,
    draw_number: u64,
) -> Result<(), Fault> {
    context
        .store
        .delete_all(&[key(partition_of(sale, customer), entry_sort(draw_number, customer))])
        .await
}

/// A customer's oldest join that follows the position `after`, and has yet to be placed.
///
/// It is looked for among the first rows of their shard, which usually holds a second's worth. If
/// there are more the request is shed, since a crowd of longer reads would starve the sequencer.
pub(crate) async fn unplaced_join(
    context: &Context,
    sale: &SaleId,
    customer: &UserId,
    after: Option<u32>,
) -> Result<Option<JoinRequest>, Fault> {
    let query = Query::new(WORKING, partition_of(sale, customer), JOINS_SEARCHED);
    let Rows { items, cut_short } =
        context.store.query(&Query { from: Some(PAST_ENTRIES.into()), ..query }).await?;
    let mut joins = bodies::<JoinRow>(&items)?.into_iter().map(|row| row.join);
    match joins.find(|join| join.customer == *customer && join.after == after) {
        None if cut_short => Err(Fault::Throttled),
        found => Ok(found),
    }
}

pub(crate) async fn park_ticket_request(
    context: &Context,
    sale: &SaleId,
    request: &TicketRequest,
) -> Result<(), Fault> {
    let TicketRequest { place: Place { position, .. }, action, stamp } = request;
    let partition = TICKET_REQUESTS.partition(sale, (*position).into());
    let sort = format!("{}-{position}-{action:?}", sortable(*stamp));
    context.store.put_working(item(key(partition, sort), request)).await
}

pub async fn parked_ticket_requests(
    context: &Context,
    sale: &SaleId,
) -> Result<Parked<TicketRequest>, Fault> {
    Parked::merge(TICKET_REQUESTS.oldest(&context.store, sale, None).await?)
}

pub async fn clear<T>(context: &Context, parked: &Parked<T>) -> Result<(), Fault> {
    context.store.delete_all(&parked.keys).await
}
