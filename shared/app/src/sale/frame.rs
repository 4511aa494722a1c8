//! What watchers of a sale are sent.

use outcry_rules::{
    Amount, Time,
    sale::{LineOrder, Mark, Outlook, Phase, Prospect, Queue, Sale, SaleOption, Status, Stock},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::store::SaleRecord;
use crate::{
    Timestamp,
    platform::limits::{QUIET_SPAN, QUIET_TICK_SLOT, SALE_TICK_SLOT, WAITING_PER_SLOT},
};

/// The public state of a sale. Of two frames, the one with the higher `seq` is newer.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SaleFrame {
    pub sale_id: String,
    pub seq: u64,
    pub title: Option<String>,
    pub status: Status,
    pub quantity: u32,
    #[serde(flatten)]
    pub stock: Stock,
    /// How many places have been given.
    pub joined: u32,
    /// None once the sale has ended.
    pub waiting: u32,
    /// In the order listed. A sale that was listed without any has one, with no title.
    pub options: Vec<OptionFrame>,
    /// How many positions each count in an option's `waitingBySpan` is for.
    pub span: u32,
    /// The last position that has had its turn. With one option, so have all before it.
    pub called: u32,
    /// The latest `joinedAt` among those that have.
    #[schema(required)]
    pub called_until: Option<Timestamp>,
    /// Pairs of Unix milliseconds and the position reached by then.
    #[schema(value_type = Vec<Vec<i64>>)]
    pub marks: Vec<Mark>,
    /// Whether those who entered a lottery have their positions.
    pub drawn: bool,
    #[serde(flatten)]
    pub outlook: Outlook,
    pub per_customer_limit: u32,
    pub claim_seconds: u32,
    pub hold_seconds: u32,
    pub order: LineOrder,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub server_time: Timestamp,
    /// How often a follower of ticks should ask: at multiples of this, in server time.
    pub slot_ms: u64,
}

/// One of a sale's options, such as a size, with those who wait for it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = SaleOption)]
pub struct OptionFrame {
    pub option_id: String,
    #[schema(required)]
    pub title: Option<String>,
    /// Of one unit.
    pub price: Amount,
    pub quantity: u32,
    #[serde(flatten)]
    pub stock: Stock,
    pub waiting: u32,
    /// The positions of the first few who wait.
    pub front: Vec<u32>,
    /// How many wait in each `span` of positions, from the first.
    pub waiting_by_span: Vec<u32>,
    /// The last position that has had its turn at this option.
    pub called: u32,
    /// The latest `joinedAt` among those that have.
    #[schema(required)]
    pub called_until: Option<Timestamp>,
    #[serde(flatten)]
    pub prospect: Prospect,
}

impl OptionFrame {
    fn new(sale: &Sale, option: &SaleOption, now: Time) -> Self {
        let (SaleOption { id, title, stock, queue, .. }, nobody) = (option, Queue::default());
        let waiting = if sale.phase_at(now) == Phase::Ended { &nobody } else { queue };
        Self {
            option_id: id.clone(),
            title: title.clone(),
            price: sale.price_of(option),
            quantity: stock.quantity(),
            stock: *stock,
            waiting: waiting.waiting(),
            front: waiting.front.clone(),
            waiting_by_span: waiting.counts.clone(),
            called: queue.called,
            called_until: queue.called_until.map(Timestamp),
            prospect: sale.prospect(*stock),
        }
    }
}

impl SaleFrame {
    pub fn new(record: &SaleRecord, now: Time) -> Self {
        let sale = &record.sale.with_all_listed();
        let line = &sale.line;
        let is_quiet = now.since(record.changed_at) > QUIET_SPAN
            && sale.stock.held == 0
            && sale.due_at().is_none_or(|due_at| due_at.since(now) > QUIET_SPAN);
        let slot = if is_quiet { QUIET_TICK_SLOT } else { SALE_TICK_SLOT };
        Self {
            sale_id: record.id.to_string(),
            seq: record.version - 1,
            title: sale.terms.title.clone(),
            status: sale.status_at(now),
            quantity: sale.stock.quantity(),
            stock: sale.stock,
            joined: line.length,
            waiting: sale.waiting_at(now),
            options: sale.options.iter().map(|it| OptionFrame::new(sale, it, now)).collect(),
            span: line.span,
            called: line.called,
            called_until: line.called_until.map(Timestamp),
            marks: line.marks.clone(),
            drawn: record.seed.is_some() && record.is_drawn,
            outlook: sale.outlook(),
            per_customer_limit: sale.terms.per_customer_limit,
            claim_seconds: sale.terms.claim_seconds,
            hold_seconds: sale.terms.hold_seconds,
            order: sale.terms.order,
            starts_at: Timestamp(sale.terms.starts_at),
            ends_at: Timestamp(sale.terms.ends_at),
            server_time: Timestamp(now),
            slot_ms: (slot * (1 + line.waiting / WAITING_PER_SLOT)).as_millis() as u64,
        }
    }
}
