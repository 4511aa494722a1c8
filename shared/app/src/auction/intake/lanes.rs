//! The two ways to the sequencer: the auction's FIFO group, and in a storm its buffer.
//!
//! A request may take both, since it can get only one receipt.

use std::{
    convert::Infallible,
    future::pending,
    slice,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use futures::future::join;
use outcry_rules::{Time, evidence::WATCHED_SPAN};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::second_turn;
use crate::{
    Context, Error,
    auction::store::{self, AuctionRecord, Receipt},
    heartbeat::{self, Entrance},
    listing::commands::{AuctionRequest, Message, Task},
    platform::{
        ids::AuctionId,
        limits::{
            BUSY_REQUESTS, DIRECT_WAIT, FIRST_POLL, LONG_WAIT, OPENING_WAIT, POLL_PAUSE,
            SHORT_WAIT, STANDBY_WAIT, STORM_BEAT_SAMPLE, STORM_FIRST_POLL, STORM_POLL_PAUSE,
            STORM_WAIT,
        },
        ports::{Fault, Read},
        retry::retry,
        waiting::poll,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Load {
    Quiet,
    /// The group has had so many requests that the sequencer is about to open the storm lane.
    Rising,
    /// The storm lane is open.
    Storm,
}

/// Whether this environment's last wait ran out. Waiting holds concurrency that the sequencer may
/// be short of, so the next wait is then a short one.
#[derive(Default)]
struct IsBehind(AtomicBool);

/// Gives the verdict, or none if it is certain to come later. A request of which neither can be
/// said is shed.
pub(super) async fn await_verdict(
    context: &Context,
    auction: &AuctionId,
    request: &AuctionRequest,
    load: Load,
    ends_at: Option<Time>,
) -> Result<Option<Receipt>, Error> {
    let mut lanes = Lanes { context, auction, request, load, is_queued: false, is_parked: false };
    let counting = async {
        if load == Load::Quiet {
            let _ = timeout(SHORT_WAIT, store::count_queued(context, auction, request)).await;
        }
    };
    let (result, ()) = join(lanes.enter_and_wait(ends_at), counting).await;
    if let Err(Error::Fault(fault)) = &result {
        let id = request.id.as_str();
        tracing::warn!(%auction, request = id, %fault, shed_bids = 1, "request shed");
        // It is withdrawn as far as possible, and leaves evidence of the outage.
        let _ = join(lanes.unpark(), store::note_shed(context, auction, request.stamp)).await;
    }
    result
}

pub(super) async fn send(
    context: &Context,
    auction: &AuctionId,
    request: &AuctionRequest,
) -> Result<(), Fault> {
    let message = Message { listing: auction.into(), task: Task::Auction(request.clone()) };
    message.send(context, request.id.as_str()).await
}

struct Lanes<'a> {
    context: &'a Context,
    auction: &'a AuctionId,
    request: &'a AuctionRequest,
    load: Load,
    is_queued: bool,
    is_parked: bool,
}

impl Lanes<'_> {
    async fn enter_and_wait(&mut self, ends_at: Option<Time>) -> Result<Option<Receipt>, Error> {
        let began_at = Instant::now();
        self.enter().await?;
        let (context, request, stored_at) = (self.context, self.request, Instant::now());
        let read_receipt = || context.store.receipt(&request.id);
        let (first_poll, pause) = match self.load {
            Load::Quiet => (FIRST_POLL, Duration::ZERO),
            Load::Rising | Load::Storm => (STORM_FIRST_POLL, STORM_POLL_PAUSE),
        };
        let _ = join(sleep(first_poll), timeout(first_poll, self.count_as_beat(ends_at))).await;

        let first_wait = if self.load == Load::Rising { OPENING_WAIT } else { SHORT_WAIT };
        let mut receipt = tokio::select! {
            biased;
            receipt = poll(stored_at, first_wait, pause, read_receipt) => receipt,
            never = self.hurry(began_at) => match never {},
        };
        let is_behind = context.memory.get::<IsBehind>();
        if receipt.is_none() {
            let is_confirmed = match self.confirm().await {
                Err(Error::Fault(_)) => false,
                other => other.map(|()| true)?,
            };
            let is_in_crowd = self.load == Load::Storm && request.came_as_bid();
            if is_in_crowd || !is_behind.0.load(Relaxed) {
                let wait = if is_in_crowd { STORM_WAIT } else { LONG_WAIT };
                receipt = poll(stored_at, wait, pause.max(POLL_PAUSE), read_receipt).await;
            }
            if receipt.is_none() && !is_confirmed {
                self.confirm().await?;
            }
        }
        is_behind.0.store(receipt.is_none(), Relaxed);
        Ok(receipt)
    }

    /// A bid that is safely stored near the end shows that bids could get in, even while a crowd
    /// keeps the heartbeat itself out.
    async fn count_as_beat(&self, ends_at: Option<Time>) {
        let request = self.request;
        let is_near_end = ends_at.is_some_and(|end| request.stamp + WATCHED_SPAN >= end);
        let counts = match self.load {
            Load::Storm => request.tiebreak.is_multiple_of(STORM_BEAT_SAMPLE),
            Load::Quiet | Load::Rising => self.is_queued,
        };
        if is_near_end && counts && request.came_as_bid() {
            let _ = heartbeat::note(self.context, Entrance::Bids, request.stamp).await;
        }
    }

    /// Gets a slow bid a second turn. It never returns, and is dropped when the wait ends.
    async fn hurry(&mut self, began_at: Instant) -> Infallible {
        let Self { context, auction, request, load, .. } = *self;
        if request.came_as_bid() {
            sleep_until(began_at + if load == Load::Storm { STANDBY_WAIT } else { DIRECT_WAIT })
                .await;
            // Direct turns on one auction would conflict, so a busy one gets its storm lane instead.
            let is_busy = self.is_parked
                || store::queued_in_second(context, auction, request.stamp).await >= BUSY_REQUESTS;
            if !is_busy {
                second_turn::decide_now(context, auction, request).await;
            } else if self.is_parked || self.park().await.is_ok() {
                second_turn::ask_for_standby(context, auction).await;
            }
        }
        pending().await
    }

    /// Stores the request in the lane that suits the load, or failing that in the other.
    async fn enter(&mut self) -> Result<(), Fault> {
        let is_quiet = self.load == Load::Quiet;
        if !is_quiet && self.park().await.is_ok() {
            return Ok(());
        }
        let sent = match self.send().await {
            Err(Fault::Failed(_)) => retry(|| self.send()).await,
            sent_or_throttled => sent_or_throttled,
        };
        self.is_queued = sent.is_ok();
        if self.is_queued || !is_quiet {
            return sent;
        }
        if sent == Err(Fault::Throttled) {
            self.load = Load::Rising;
        }
        self.park().await
    }

    /// Makes certain that the request will be decided, and that it waits in the faster lane.
    ///
    /// The buffer is emptied after every closing of the storm lane. So a parked request is safe
    /// once a later read has found the lane open, and otherwise it must be queued.
    async fn confirm(&mut self) -> Result<(), Error> {
        let record = store::auction(self.context, self.auction, Read::Strong).await;
        let record = record.ok().map(|record| record.ok_or(Error::NO_AUCTION)).transpose()?;
        let in_storm = record.as_ref().is_some_and(|record| record.storm_since.is_some());
        // A sealed bid gets no second turn. If it waited in the queue alone and the lane opened,
        // later bids would pass it, and win a tie.
        let keeps_place = record.as_ref().is_some_and(|AuctionRecord { auction, .. }| {
            auction.is_under_seal() && !auction.is_overdue(self.request.stamp)
        });
        if (in_storm || keeps_place) && !self.is_parked {
            // It is queued already, so after a failure it is still decided, though later.
            let _ = self.park().await;
        } else if !in_storm && !self.is_queued {
            retry(|| self.send()).await?;
            self.is_queued = true;
            // While a close check may be ahead in the queue, the row is what keeps a bid timely.
            if record.is_some_and(|record| record.auction.status.is_final()) {
                self.unpark().await;
            }
        }
        Ok(())
    }

    async fn send(&self) -> Result<(), Fault> {
        send(self.context, self.auction, self.request).await
    }

    async fn park(&mut self) -> Result<(), Fault> {
        store::park(self.context, self.auction, self.request).await?;
        self.is_parked = true;
        Ok(())
    }

    async fn unpark(&self) {
        if self.is_parked {
            let _ = store::unpark(self.context, self.auction, slice::from_ref(self.request)).await;
        }
    }
}
