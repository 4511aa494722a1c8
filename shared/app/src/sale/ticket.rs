//! Where a customer stands in a sale, and how they are shown it.

use outcry_rules::{
    Time, UserId,
    order::{Item, Status},
    sale::{Ending, JoinRequest, Phase, Place, Stage, Ticket},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    store::{self, SaleRecord},
    waiting,
};
use crate::{
    Context, Timestamp,
    billing::{self, store::OrderRecord},
    platform::{
        ids::{OrderId, SaleId},
        limits::TICKETS_PER_CUSTOMER,
        ports::{Fault, Read},
        waiting::await_shown,
    },
};

#[derive(Clone, Debug)]
pub enum CustomerState {
    /// Stored, and certain to be placed.
    Parked(JoinRequest),
    Placed(Ticket),
}

/// A customer's tickets, oldest first. All but the last have ended.
pub(crate) async fn tickets_of(
    context: &Context,
    sale: &SaleId,
    customer: &UserId,
) -> Result<Vec<Ticket>, Fault> {
    let mut tickets = Vec::new();
    let mut next: Vec<Place> =
        store::first_place(context, sale, customer).await?.into_iter().collect();
    while let Some(record) = store::tickets(context, sale, next).await?.pop() {
        let position = record.ticket.next.filter(|_| tickets.len() < TICKETS_PER_CUSTOMER);
        tickets.push(record.ticket);
        let Some(position) = position else { break };
        next = store::places(context, sale, position..=position).await?;
    }
    Ok(tickets)
}

pub(crate) async fn state_of(
    context: &Context,
    record: &SaleRecord,
    customer: &UserId,
) -> Result<Option<CustomerState>, Fault> {
    let last = tickets_of(context, &record.id, customer).await?.pop();
    let may_have_joined = |it: &Ticket| it.may_be_followed() || record.sale.may_choose_again(it);
    if last.as_ref().is_some_and(|ticket| !may_have_joined(ticket)) {
        return Ok(last.map(CustomerState::Placed));
    }
    let after = last.map(|ticket| ticket.place.position);
    if let Some(draw_number) = record.draw_number(customer).filter(|_| after.is_none())
        && let Some(entry) = store::entry(context, &record.id, customer, draw_number).await?
    {
        return Ok(Some(CustomerState::Parked(entry)));
    }
    match store::unplaced_join(context, &record.id, customer, after).await? {
        Some(join) => Ok(Some(CustomerState::Parked(join))),
        // A row is deleted after it is placed, which may have been since the first look.
        None => {
            Ok(tickets_of(context, &record.id, customer).await?.pop().map(CustomerState::Placed))
        }
    }
}

/// A ticket that names an order is shown only once the order can be read, and agrees with it.
pub(super) async fn view(
    context: &Context,
    record: &SaleRecord,
    customer: &UserId,
    state: &CustomerState,
) -> Result<TicketView, Fault> {
    if let CustomerState::Placed(Ticket { has_order: true, place, stage, .. }) = state {
        let id = OrderId::new(&record.id, place.position);
        let agrees = |it: &OrderRecord| {
            matches!(stage, Stage::Holding { .. }) || it.order.status != Status::AwaitingPayment
        };
        await_shown(|| billing::store::order(context, &id), agrees).await?;
    }
    // A record from before the place may have a price that was corrected before the offer.
    let newer = match state {
        CustomerState::Placed(Ticket { place, stage, .. })
            if *stage != Stage::Waiting && record.sale.line.length < place.position =>
        {
            store::sale(context, &record.id, Read::Strong).await?
        }
        _ => None,
    };
    let record = newer.as_ref().unwrap_or(record);
    let mut view = TicketView::new(record, customer, state, context.now());
    if let (CustomerState::Placed(ticket), TicketStatus::Waiting) = (state, view.status) {
        let (position, wants) = (ticket.place.position, record.sale.wants(&ticket.basket));
        let ahead = waiting::count_ahead(context, record, position, &wants).await?;
        view.ahead = Some(ahead);
        view.estimated_wait_seconds = record.sale.wait_seconds(position, &wants, ahead);
    }
    Ok(view)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum TicketStatus {
    Waiting,
    Offered,
    Holding,
    Ordered,
    Expired,
    SoldOut,
}

/// A field that does not apply is null.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Ticket)]
pub struct TicketView {
    pub sale_id: String,
    /// The customer's public name in this sale, by which a lottery draws.
    pub ticket_id: String,
    pub status: TicketStatus,
    /// Why it is EXPIRED.
    pub reason: Option<Ending>,
    /// From 1, and final. It is given about a second after joining, or at a lottery's draw.
    pub position: Option<u32>,
    /// How many people before it are still waiting, for something in its basket.
    pub ahead: Option<u32>,
    pub estimated_wait_seconds: Option<u64>,
    /// What it wants, and from its offer on what it was given.
    pub items: Vec<Item>,
    /// The units of all its items.
    pub quantity: Option<u32>,
    pub joined_at: Option<Timestamp>,
    /// When the offer or the hold runs out.
    pub expires_at: Option<Timestamp>,
    pub order_id: Option<String>,
}

impl TicketView {
    fn new(record: &SaleRecord, customer: &UserId, state: &CustomerState, now: Time) -> Self {
        let (join, basket, ticket) = match state {
            CustomerState::Parked(join) => (join, &join.basket, None),
            CustomerState::Placed(ticket) => (&ticket.place.join, &ticket.basket, Some(ticket)),
        };
        let sale = &record.sale;
        let (status, reason, expires_at) =
            match ticket.map_or(Stage::Waiting, |ticket| ticket.stage) {
                Stage::Waiting if sale.stock.is_sold_out() => (TicketStatus::SoldOut, None, None),
                Stage::Waiting if sale.phase_at(now) == Phase::Ended => {
                    (TicketStatus::Expired, Some(Ending::SaleEnded), None)
                }
                Stage::Waiting if sale.is_gone(basket) => (TicketStatus::SoldOut, None, None),
                Stage::Waiting => (TicketStatus::Waiting, None, None),
                Stage::Offered { .. } => {
                    let deadline = ticket.and_then(|ticket| sale.offer_deadline(ticket));
                    (TicketStatus::Offered, None, deadline.map(|deadline| deadline.at))
                }
                Stage::Holding { until, .. } => (TicketStatus::Holding, None, Some(until)),
                Stage::Ordered => (TicketStatus::Ordered, None, None),
                Stage::Ended { why, .. } => (TicketStatus::Expired, Some(why), None),
            };
        let items = sale.priced(basket);
        Self {
            sale_id: record.id.to_string(),
            ticket_id: record.ticket_id(customer),
            status,
            reason,
            position: ticket.map(|ticket| ticket.place.position),
            ahead: None,
            estimated_wait_seconds: None,
            quantity: Some(items.iter().map(|item| item.quantity).sum()),
            items,
            joined_at: Some(Timestamp(join.stamp)),
            expires_at: expires_at.map(Timestamp),
            order_id: ticket
                .filter(|ticket| ticket.has_order)
                .map(|ticket| OrderId::new(&record.id, ticket.place.position).to_string()),
        }
    }
}
