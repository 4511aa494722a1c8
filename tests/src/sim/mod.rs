//! The real router and use cases on virtual time, over ports that enforce a model of AWS. A seed replays exactly.

mod bidding;
mod calibration;
pub mod cases;
pub mod catalogues;
pub mod cloud;
mod cost;
mod crowd;
mod defaults;
#[cfg(test)]
mod deliveries;
pub mod deployment;
mod drain;
pub mod faults;
mod heartbeat;
mod inspection;
pub mod invoicing;
pub mod model;
mod outages;
#[cfg(test)]
mod people;
pub mod routes;
mod sales;
pub mod seeds;
mod selling;
pub mod settlement;
mod side;
pub mod specimens;
mod stack;
mod venue;
mod views;
mod watching;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use outcry_app::auction::store::Entry;
use outcry_rules::Time;

use self::{
    cloud::Cloud,
    deployment::{Deployment, SWEEP_INTERVAL},
    faults::{Faults, Mishap},
    model::SCHEDULER_LATENESS,
    venue::SimVenue,
};
use crate::{
    client::Client,
    scenarios::auction::{self, Plan, checker, history::History},
};

pub use self::side::Side;

/// After the last close, long enough for any batch in flight to come back and be done with.
const SETTLING_TIME: Duration = Duration::from_secs(20);

pub struct Scenario {
    pub deployment: Deployment,
    pub faults: Faults,
    pub plan: Plan,
}

/// A scenario that ran to its end and broke no promise.
pub struct Run {
    pub histories: Vec<History>,
    pub logs: Vec<Vec<Entry>>,
    venue: Arc<SimVenue>,
}

impl Scenario {
    pub fn run(self) -> Result<Run> {
        in_virtual_time(async {
            let seed = self.plan.seed;
            let cloud = Cloud::new(seed, self.deployment, self.faults);
            let venue = Arc::new(SimVenue::new(&cloud));
            let note_bill = || *venue.bill_for_bidding.lock().unwrap() = cloud.state().bill.clone();
            let histories = auction::run_with(&venue.client, self.plan, note_bill).await?;
            histories.iter().try_for_each(checker::check)?;

            let faults_end = cloud.state().faults.end();
            cloud.sleep_until(faults_end.max(Some(cloud.now())).unwrap() + SETTLING_TIME).await;
            if histories.iter().any(|history| venue.needs_sweep(history)) {
                cloud.sleep_until(cloud.now() + SWEEP_INTERVAL + SCHEDULER_LATENESS).await;
            }
            let mut logs = Vec::new();
            for history in &histories {
                logs.push(venue.inspect(history).await?);
            }
            venue.inspect_cloud().await?;
            views::check_rebuild(&cloud, seed).await?;
            Ok(Run { histories, logs, venue })
        })
    }
}

pub fn in_virtual_time<T>(work: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(work)
}

/// A client of a new stack that meets no faults. It needs [`in_virtual_time`].
pub fn quiet_client() -> Client {
    let cloud = Cloud::new(0, Deployment::for_storms(), Faults::default());
    SimVenue::new(&cloud).client
}

impl SimVenue {
    /// The true time of the commit that held `seq`.
    fn committed_at(&self, history: &History, seq: u64) -> Option<Time> {
        let state = self.cloud.state();
        let commits = &state.streams.commits[history.id.as_str()];
        let (time, _) =
            commits.get(commits.partition_point(|(_, change)| change.new.auction.seq < seq))?;
        Some(*time)
    }

    /// Only a sweep closes the storm lane of a lot that a standby sold, if its timer is lost.
    fn needs_sweep(&self, history: &History) -> bool {
        let state = self.cloud.state();
        let is_sold_in_storm =
            state.streams.commits[history.id.as_str()].last().is_some_and(|(_, it)| {
                it.new.auction.winner().is_some() && it.new.storm_since.is_some()
            });
        is_sold_in_storm && state.fired.contains_key(&Mishap::LostTimer)
    }

    fn close_lateness(&self, history: &History) -> Duration {
        let closed_at = self.committed_at(history, history.last.seq);
        closed_at.map_or(Duration::ZERO, |closed_at| closed_at.since(history.last.ends_at.0))
    }
}
