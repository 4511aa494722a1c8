//! Plays a plan through a client. Bids go on a fixed schedule and are timed from their planned
//! send, so a slow stack cannot slow the crowd and flatter itself.

mod bidder;
pub mod checker;
pub mod history;
mod plan;
pub mod watcher;

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use outcry_app::{auction::live::frame::Frame, platform::ids::AuctionId};
use outcry_rules::Time;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tokio::{task::JoinHandle, time::sleep};

use self::watcher::{Gallery, Glances, TICK_JITTER, Watcher};
use crate::{
    client::{Client, Page, Refused, SELLER},
    scenarios::auction::history::{Attempt, History, PublicBid},
};

pub use self::plan::{Crowd, Format, Lot, Plan, PlannedBid, scatter};

/// How many requests the listing and the checking make at once.
const CALLS_AT_ONCE: usize = 4;
/// A page opens with the state in it, and these watchers open blank. So they do not look at first.
const PAGE_LOAD: Duration = Duration::from_secs(1);

pub async fn run(client: &Client, plan: Plan) -> Result<Vec<History>> {
    run_with(client, plan, || ()).await
}

/// Calls `after_bidding` when the bidding is over and the checking begins.
pub async fn run_with(
    client: &Client,
    plan: Plan,
    after_bidding: impl FnOnce(),
) -> Result<Vec<History>> {
    let soonest_end = plan.lots.iter().map(|lot| client.now() + lot.ends_after).min();
    let (epoch, ids) = match list_lots(client, &plan).await {
        // An outage kept the seller out until a lot's end had passed, so they begin again.
        Err(error) if error.is::<Refused>() && Some(client.now()) > soonest_end => {
            list_lots(client, &plan).await
        }
        listed => listed,
    }?;

    let plan = Arc::new(plan);
    let stages = ids.into_iter().enumerate().map(|(index, id)| {
        let lot = plan.lots[index].clone();
        let prices = (0..lot.watchers).map(|_| AtomicU64::new(lot.start_price)).collect();
        let gallery = Gallery { audience: Default::default(), prices };
        let seed = plan.seed.wrapping_mul(1 << 20) + index as u64;
        Arc::new(Stage {
            client: client.clone(),
            plan: plan.clone(),
            epoch,
            id,
            lot,
            gallery,
            seed,
        })
    });
    let stages: Vec<_> = stages.collect();
    let watchers: Vec<_> = stages.iter().map(|stage| stage.spawn_watchers()).collect();
    let bidding = stages.iter().map(|stage| tokio::spawn(stage.clone().bid()));
    let attempts = finish(bidding.collect()).await;
    after_bidding();

    let mut histories = Vec::new();
    for ((stage, attempts), watchers) in stages.iter().zip(attempts).zip(watchers) {
        finish(watchers).await;
        histories.push(stage.conclude(attempts).await?);
    }
    Ok(histories)
}

/// One lot, being played.
struct Stage {
    client: Client,
    plan: Arc<Plan>,
    epoch: Time,
    id: AuctionId,
    lot: Lot,
    gallery: Gallery,
    seed: u64,
}

impl Stage {
    async fn sleep_until(&self, time: Time) {
        sleep(time.since(self.client.now())).await;
    }

    fn gives_up_at(&self) -> Time {
        self.epoch + self.lot.ends_after + self.plan.patience
    }

    fn spawn_watchers(self: &Arc<Self>) -> Vec<JoinHandle<()>> {
        let (mut rng, warm_up) = (SmallRng::seed_from_u64(!self.seed), self.plan.warm_up);
        let spawn = |index| {
            let arrives_at = match self.lot.watched_from {
                Some(from) => self.epoch + from,
                None => self.epoch - warm_up.mul_f64(rng.random_range(0.02..1.0)),
            };
            let (stage, jitter) = (self.clone(), TICK_JITTER.mul_f64(rng.random()));
            tokio::spawn(async move {
                stage.sleep_until(arrives_at).await;
                let Self { client, id, gallery, plan, lot, .. } = &*stage;
                let (sync_interval, gives_up_at) = (plan.sync_interval, stage.gives_up_at());
                let is_follower = index < lot.followers;
                let people = if is_follower { lot.people_per_follower } else { 1 };
                let looks_from = stage.epoch.max(arrives_at + PAGE_LOAD);
                let glances = Glances::starting(looks_from, (stage.seed << 20) + index as u64);
                let watcher = Watcher {
                    client,
                    id,
                    gallery,
                    index,
                    people,
                    jitter,
                    glances,
                    sync_interval,
                    gives_up_at,
                };
                watcher.watch(!is_follower).await;
            })
        };
        (0..self.lot.watchers).map(spawn).collect()
    }

    async fn bid(self: Arc<Self>) -> Vec<Attempt> {
        let mut rng = SmallRng::seed_from_u64(self.seed);
        let mut bidders = Vec::new();
        for (index, planned) in self.lot.bids.iter().enumerate() {
            let planned_at = self.epoch + planned.after;
            if planned_at > self.client.now() {
                self.sleep_until(planned_at).await;
            }
            let screen = self.gallery.prices.get(rng.random_range(0..self.lot.watchers.max(1)));
            let shown_price = screen.map_or(self.lot.start_price, |price| price.load(Relaxed));
            let attempt = Attempt {
                bidder: planned.bidder,
                key: format!("bid-{index}"),
                maximum: (planned.maximum)
                    .unwrap_or_else(|| self.lot.amount(index, shown_price, &mut rng)),
                buys_now: planned.buys_now,
                planned_at,
                replies: Vec::new(),
                looked_up: None,
                latency: None,
                resent: None,
            };
            let (stage, copy_after) = (self.clone(), planned.copy_after);
            let jitter = Duration::from_millis(rng.random_range(0..250));
            bidders.push(tokio::spawn(async move {
                bidder::place(&stage.client, &stage.id, attempt, copy_after, jitter).await
            }));
        }
        finish(bidders).await
    }

    async fn conclude(&self, mut attempts: Vec<Attempt>) -> Result<History> {
        let last = self.await_close().await?;
        let settle = async |attempt| {
            bidder::settle(&self.client, &self.id, attempt, self.plan.resend_all).await;
        };
        stream::iter(&mut attempts).for_each_concurrent(CALLS_AT_ONCE, settle).await;
        let audience = mem::take(&mut *self.gallery.audience.lock().unwrap());
        Ok(History {
            lot: self.lot.clone(),
            id: self.id.clone(),
            epoch: self.epoch,
            starts_at: self.starts_at().await?,
            attempts,
            audience,
            last,
            public_bids: self.public_bids().await?,
        })
    }

    async fn starts_at(&self) -> Result<Option<Time>> {
        match self.lot.format {
            // One that is listed late starts late.
            Format::Dutch { .. } => {
                insist(async || self.client.starts_at(&self.id).await).await.map(Some)
            }
            _ => Ok(self.lot.starts_after.map(|after| self.epoch + after)),
        }
    }

    /// The final state, or the last one seen when patience ran out.
    async fn await_close(&self) -> Result<Frame> {
        loop {
            let frame = insist(async || self.client.auction(&self.id).await).await?;
            if frame.status.is_final() || self.client.now() > self.gives_up_at() {
                return Ok(frame);
            }
            self.sleep_until(frame.ends_at.0.max(self.client.now()) + Duration::from_secs(2)).await;
        }
    }

    async fn public_bids(&self) -> Result<Vec<PublicBid>> {
        let (mut bids, mut cursor) = (Vec::new(), None::<String>);
        loop {
            let read = async || self.client.history(&self.id, cursor.as_deref()).await;
            let Page { items, next } = insist(read).await?;
            bids.extend(items);
            cursor = next;
            if cursor.is_none() {
                bids.reverse();
                return Ok(bids);
            }
        }
    }
}

/// One by one: `join_all` spins on tokio's budget when it is given 100,000 tasks.
async fn finish<T>(tasks: Vec<JoinHandle<T>>) -> Vec<T> {
    stream::iter(tasks).then(|task| task).map(Result::unwrap).collect().await
}

/// Gives the start of the schedule too.
async fn list_lots(client: &Client, plan: &Plan) -> Result<(Time, Vec<AuctionId>)> {
    let epoch = client.now() + plan.lead_time();
    let listings = stream::iter(plan.lots.iter().enumerate()).map(async |(index, lot)| {
        let key = format!("{}-{index}", epoch.millis());
        let list = async || client.list_auction(SELLER, &key, lot.listing(&key, epoch)).await;
        insist(list).await.context("listing a lot")
    });
    Ok((epoch, listings.buffered(CALLS_AT_ONCE).try_collect().await?))
}

/// Tries each second, for up to a minute.
async fn insist<T>(call: impl AsyncFn() -> Result<T>) -> Result<T> {
    for _ in 0..60 {
        match call().await {
            Err(error) if !error.is::<Refused>() => sleep(Duration::from_secs(1)).await,
            answer => return answer,
        }
    }
    call().await
}
