//! Promise 11: no deadline takes effect in an outage, and no more time is given than one took.

#[cfg(test)]
mod tests;

use std::{ops::Range, time::Duration};

use outcry_app::auction::store::Entry;
use outcry_rules::{
    Time,
    auction::Event,
    order::{Bill, Status},
    sale::{Ending, Stage, Ticket},
};

use super::{
    cloud::Cloud,
    deployment::Function,
    faults::{Door, Faults, Service},
};
use crate::scenarios::auction::checker::{Breach, promise};

const SHORTEST_OUTAGE: Duration = Duration::from_secs(5);
const EXTRA_TIME: Duration = Duration::from_secs(10);
/// A request that passed a door just before it shut may be stamped this much later.
const ON_ITS_WAY: Duration = Duration::from_millis(300);
/// How much longer a gap may be than the outage in it. Before it, a command can have waited for the
/// turn ahead and then for the slowest FIFO delivery, of 2.9 s. After it, a timer that it caught
/// stays hidden in its queue.
const GAP_BEFORE: Duration = Duration::from_secs(4);
const GAP_AFTER: Duration = Duration::from_secs(13);

impl Faults {
    /// When no request could reach `function`.
    fn lockout(&self, function: Function) -> Option<&Range<Time>> {
        let (service, span) = self.outage.as_ref()?;
        let is_shut = match service {
            Service::Failing(door) | Service::Throttling(door) => {
                [Door::Cdn, Door::Gateway, Door::Function(function)].contains(door)
            }
            _ => [Service::Everything, Service::Gateway, Service::Lambda].contains(service),
        };
        is_shut.then_some(span)
    }

    /// Whether a deadline that was set at `set_at` came in a lockout that counts as an outage.
    fn hides(&self, function: Function, set_at: Time, deadline: Time) -> bool {
        self.lockout(function).is_some_and(|span| {
            let since = span.start.max(set_at) + ON_ITS_WAY;
            (since..span.end).contains(&deadline) && span.end.since(since) > SHORTEST_OUTAGE
        })
    }
}

impl Cloud {
    pub(super) fn check_auction_outages(&self, log: &[Entry]) -> Result<(), Breach> {
        let faults = self.state().faults.clone();
        let (mut end, mut set_at) = (log[0].event.ends_at().unwrap(), log[0].decided_at);
        let mut extensions = 0;
        for Entry { event, decided_at, .. } in log {
            match event {
                // A lot that is bought outright closes without waiting for its end.
                Event::Bid(_) if event.implied_close().is_some() => return Ok(()),
                Event::Closed { .. } => promise!(
                    11,
                    !faults.hides(Function::Bid, set_at, end),
                    "it closed on an end at {end:?}, in {:?}",
                    faults.outage
                ),
                Event::Outage { since, until, ends_at } => {
                    extensions += 1;
                    let (given, length) = (ends_at.since(end), until.since(*since));
                    let is_fair = (length..=length + EXTRA_TIME).contains(&given);
                    promise!(11, is_fair, "{event:?} moved the end from {end:?}");
                    if faults.chances.is_empty() && !self.was_overloaded(*since..*until) {
                        check_against_truth(&faults, *since..*until, extensions)?;
                    }
                }
                _ => {}
            }
            if let Some(moved) = event.ends_at().filter(|it| *it != end) {
                (end, set_at) = (moved, *decided_at);
            }
        }
        Ok(())
    }

    /// A crowd can make an outage of its own: by using up Lambda's quota, or by filling a group,
    /// behind which a bid then waits for its verdict.
    fn was_overloaded(&self, gap: Range<Time>) -> bool {
        let state = self.state();
        let mut spans = state.concurrency.shortages.iter().chain(&state.fifo.backlogs);
        spans.any(|span| span.end.since(span.start) > SHORTEST_OUTAGE && explains(span, &gap))
    }

    /// Offers, holds and payment deadlines.
    pub(super) fn check_lapses(&self) -> Result<(), Breach> {
        let state = self.state();
        let faults = &state.faults;
        let orders = state.streams.orders.values().map(|versions| {
            Vec::from_iter(versions.iter().map(|it| (it.changed_at, &it.order.bill)))
        });
        let shared = state.streams.invoices.values().filter(|it| it[0].1.id.order().is_none());
        let shared = shared.map(|versions| {
            Vec::from_iter(versions.iter().map(|(_, it)| (it.changed_at, &it.invoice.bill)))
        });
        for versions in orders.chain(shared) {
            let mut set_at = versions[0].0;
            for [(_, old), (changed_at, new)] in versions.array_windows() {
                // A customer who leaves sets a hold's deadline anew, even one that has passed.
                let is_released = new.is_hold && new.deadline_set_at != old.deadline_set_at;
                if new.deadline != old.deadline || is_released {
                    set_at = *changed_at;
                }
                let is_wronged = *changed_at >= new.deadline
                    && ran_out(old, new)
                    && faults.hides(Function::Api, set_at, new.deadline);
                promise!(11, !is_wronged, "{new:?} ran out in {:?}", faults.outage);
            }
        }
        for steps in state.streams.sales.values() {
            let mut offers = Vec::<&Ticket>::new();
            for [before, step] in steps.array_windows() {
                for ticket in &step.tickets {
                    // An ended ticket changes again if its customer joins anew.
                    let offer = offers.extract_if(.., |it| it.place == ticket.place).last();
                    if let Stage::Ended { why: Ending::Unclaimed, .. } = ticket.stage
                        && let Some(it) = offer.and_then(|it| before.record.sale.offer_deadline(it))
                    {
                        let is_wronged = faults.hides(Function::Api, it.set_at.unwrap(), it.at);
                        promise!(11, !is_wronged, "{ticket:?} lapsed in {:?}", faults.outage);
                    }
                    offers.extend(matches!(ticket.stage, Stage::Offered { .. }).then_some(ticket));
                }
            }
        }
        Ok(())
    }
}

fn explains(outage: &Range<Time>, gap: &Range<Time>) -> bool {
    gap.start + GAP_BEFORE >= outage.start && gap.end <= outage.end + GAP_AFTER
}

/// With nothing else going wrong, an extension must answer to the one outage that there was.
fn check_against_truth(faults: &Faults, gap: Range<Time>, count: usize) -> Result<(), Breach> {
    let is_true = faults.outage.as_ref().is_some_and(|(service, span)| match service {
        // Until these are back, and the next sweep has run, no timer books a heartbeat.
        Service::Scheduler | Service::Streams => true,
        _ => count == 1 && explains(span, &gap),
    });
    promise!(11, is_true, "extension {count} is for {gap:?}, with {:?}", faults.outage);
    Ok(())
}

/// Whether a deadline that has come took effect between these two versions.
fn ran_out(old: &Bill, new: &Bill) -> bool {
    let is_open = old.status == Status::Offered || old.is_collecting();
    // A buyer who won and is late fails. Only a person cancels that order.
    let reason = new.credits.last().map(|credit| credit.reason.as_str());
    let is_asked_for = matches!(reason, Some("Cancelled" | "Declined"));
    let can_lapse = (old.status == Status::Offered || old.is_hold) && !is_asked_for;
    let is_over = new.status == Status::Failed || new.status == Status::Cancelled && can_lapse;
    is_open && (is_over || new.is_past_deadline && !old.is_past_deadline)
}
