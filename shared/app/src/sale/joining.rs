//! Joining a sale's line, which parks a row in its buffer, and reading the ticket that follows.

use std::sync::Arc;

use futures::future::{join, try_join_all, try_join3};
use outcry_rules::{
    Time, UserId,
    sale::{Item, JoinRequest, Refusal, Stage},
};
use tokio::time::Instant;

use super::{
    captcha,
    store::{self, Entrant, JoinRow, SaleRecord},
    ticket::{CustomerState, TicketView, state_of, tickets_of, view},
};
use crate::{
    Context, Error,
    account::profiles,
    listing::commands::{Message, Task},
    platform::{
        ids::{SaleId, digest},
        limits::{
            CLOCK_SKEW, LONGEST_SALE_CACHE, OPTIONS_PER_READ, STATE_CACHE, TICKETS_PER_CUSTOMER,
            WAKE_SLOT,
        },
        memory::Recent,
        ports::Fault,
        retry::retry,
        store::Page,
    },
};

const NO_TICKET: Error = Error::NotFound("ticket");

pub struct Joining<'a> {
    pub customer: &'a UserId,
    pub idempotency_key: &'a str,
    /// For a sale with one option, in place of `items`.
    pub quantity: Option<u32>,
    pub items: Option<Vec<Item>>,
    pub captcha: Option<&'a str>,
    pub stamp: Time,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Done(TicketView),
    /// Stored, and certain to be decided. This is the ticket meanwhile.
    Pending(TicketView),
    Refused(Refusal),
}

/// Opens the connections that a join needs.
pub async fn warm(context: &Context) {
    let nobody = UserId::from("-");
    let _ =
        join(profiles::seems_blocked(context, &nobody), profiles::seems_blocked(context, &nobody))
            .await;
    if context.settings.turnstile_site_key.is_some() {
        captcha::warm(context).await;
    }
}

pub async fn join_line(
    context: &Context,
    id: &SaleId,
    joining: Joining<'_>,
) -> Result<Answer, Error> {
    let Joining { customer, idempotency_key, quantity, items, captcha, stamp } = joining;
    let (mut record, tickets, is_blocked) = try_join3(
        recent_sale(context, id),
        async { Ok(tickets_of(context, id, customer).await?) },
        async { Ok(profiles::seems_blocked(context, customer).await?) },
    )
    .await?;
    if items.is_some() && tickets.last().is_some_and(|last| last.stage == Stage::Waiting) {
        // They may be choosing again because their option has only just sold out.
        record = Arc::new(super::managing::get(context, id).await?);
    }
    let (sale, basket) = (&record.sale, record.sale.basket(quantity, items));
    let key = digest(&[idempotency_key])[..8].to_owned();
    let done = async |state| Ok(Answer::Done(view(context, &record, customer, &state).await?));

    let first = tickets.iter().map(|ticket| &ticket.place.join).find(|join| join.key == key);
    if first.is_some_and(|first| basket.as_ref().is_ok_and(|it| !first.basket.matches(it))) {
        return Err(Error::KeyReused);
    }
    if let Some(last) = tickets.last() {
        let is_new = first.is_none() && tickets.len() < TICKETS_PER_CUSTOMER;
        let is_same = basket.as_ref().is_ok_and(|basket| basket.matches(&last.basket));
        if !(is_new && (last.may_be_followed() || (sale.may_choose_again(last) && !is_same))) {
            return done(CustomerState::Placed(last.clone())).await;
        }
    }
    let admitted = Refusal::Blocked.when(is_blocked).and(sale.admit(customer, stamp));
    let basket = match admitted.and(basket.map_err(Refusal::from)) {
        Ok(basket) => basket,
        Err(refusal) => return Ok(Answer::Refused(refusal)),
    };
    if context.settings.turnstile_site_key.is_some()
        && !captcha::passes(context, captcha, (&record.id, customer)).await?
    {
        return Ok(Answer::Refused(Refusal::Captcha));
    }

    let draw_number =
        if stamp < record.sale.terms.starts_at { record.draw_number(customer) } else { None };
    let after = tickets.last().map(|last| last.place.position);
    let join = JoinRequest { customer: customer.clone(), basket, stamp, key, draw_number, after };
    done(CustomerState::Parked(park(context, &record, join).await?)).await
}

/// Gives the join request that counts, which in a lottery may be an earlier one.
async fn park(
    context: &Context,
    record: &SaleRecord,
    join: JoinRequest,
) -> Result<JoinRequest, Fault> {
    let row = JoinRow { join, tiebreak: context.entropy.draw() as u64 };
    let is_new = store::park_join(context, record, &row).await?;
    wake_for_join(context, record).await?;
    let Some(draw_number) = row.join.draw_number else { return Ok(row.join) };
    let earlier = match is_new {
        true => None,
        false => store::entry(context, &record.id, &row.join.customer, draw_number).await?,
    };
    let entrant = Entrant { sale: record.id.clone(), join: earlier.unwrap_or(row.join) };
    entrant.note(context).await?;
    Ok(entrant.join)
}

/// The sequencer polls from a sale's start without being woken.
async fn wake_for_join(context: &Context, record: &SaleRecord) -> Result<(), Fault> {
    wake(context, record, record.polling_until.max(Some(record.sale.terms.starts_at))).await
}

/// Makes certain that a row which has just been stored will be read.
pub(super) async fn wake(
    context: &Context,
    record: &SaleRecord,
    polling_until: Option<Time>,
) -> Result<(), Fault> {
    let now = context.now();
    if Some(now + CLOCK_SKEW) < polling_until {
        return Ok(());
    }
    let message = Message { listing: (&record.id).into(), task: Task::Wake };
    let name = format!("wake-{}", now.slot(WAKE_SLOT));
    retry(|| message.send(context, &name)).await
}

pub async fn ticket(
    context: &Context,
    id: &SaleId,
    customer: &UserId,
) -> Result<TicketView, Error> {
    let (record, state) = read_state(context, id, customer).await?;
    Ok(view(context, &record, customer, &state).await?)
}

/// The lotteries that a customer has entered, newest first, each with their ticket.
pub async fn entries(
    context: &Context,
    customer: &UserId,
    cursor: Option<String>,
) -> Result<Page<(SaleRecord, TicketView)>, Error> {
    let Page { items, next } = store::entered_by(context, customer, cursor).await?;
    let read = async |Entrant { sale, .. }: Entrant| {
        let record = super::managing::get(context, &sale).await?;
        let Some(state) = state_of(context, &record, customer).await? else { return Ok(None) };
        let ticket = view(context, &record, customer, &state).await?;
        Ok::<_, Error>(Some((record, ticket)))
    };
    let found = try_join_all(items.into_iter().map(read)).await?;
    Ok(Page { items: found.into_iter().flatten().collect(), next })
}

pub(super) async fn read_state(
    context: &Context,
    id: &SaleId,
    customer: &UserId,
) -> Result<(Arc<SaleRecord>, CustomerState), Error> {
    // A crowd that has no places yet would use up the reads that the sequencer needs to give them.
    let record = match store::first_place(context, id, customer).await? {
        Some(_) => Arc::new(super::managing::get(context, id).await?),
        None => recent_sale(context, id).await?,
    };
    let state = state_of(context, &record, customer).await?;
    if let Some(CustomerState::Parked(_)) = state {
        // Its request may have died between storing it and calling the sequencer.
        wake_for_join(context, &record).await?;
    }
    Ok((record, state.ok_or(NO_TICKET)?))
}

async fn recent_sale(context: &Context, id: &SaleId) -> Result<Arc<SaleRecord>, Error> {
    let recent = context.memory.get::<Recent<SaleRecord>>();
    if let Some(record) = recent.find(|record| record.id == *id) {
        return Ok(record);
    }
    let read_at = Instant::now();
    let record = Arc::new(super::managing::get(context, id).await?);
    let reads = record.sale.options.len().div_ceil(OPTIONS_PER_READ) as u32;
    let lifetime = LONGEST_SALE_CACHE.min(STATE_CACHE * reads);
    recent.keep(record.clone(), read_at + lifetime);
    Ok(record)
}
