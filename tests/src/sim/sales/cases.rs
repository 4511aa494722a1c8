//! The modelled benchmarks of a flash sale. Every run is checked.

use std::{
    future::ready,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result};
use futures::future::try_join;
use outcry_app::billing::invoices::store::InvoiceRecord;
use outcry_rules::sale::Action;

use super::{inspection::inspect, replay::replay, timeline::Timeline};
use crate::{
    scenarios::{
        auction::{self, Crowd, Lot, checker, scatter},
        report::{Figures, Tally},
        sale::{
            self, Buyer, Meddling, Plan, Record,
            checker::Place,
            figures::{self, Targets},
        },
    },
    sim::{
        cases::Trial,
        cloud::{Cloud, pause},
        deployment::{Deployment, Function},
        faults::Faults,
        in_virtual_time,
        model::{Charge, Profile},
        venue::SimVenue,
    },
};

const UNITS: u32 = 500;
pub(super) const JOINS: usize = 20_000;
pub(super) const SPAN: Duration = Duration::from_secs(2);
/// Short, since every second of it has the whole line asking for a tick.
const HOLD_SECONDS: u32 = 30;

pub(super) const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub(super) fn plan(trial: &Trial, joins: usize, span: Duration) -> Plan {
    Plan::drop(UNITS, joins, span, HOLD_SECONDS, &mut trial.rng())
}

/// The joins alone: nobody waits or claims, and the seller ends the sale once all have their places.
pub(super) fn only_joins(mut plan: Plan, ends_after: Duration) -> Plan {
    for buyer in &mut plan.buyers {
        *buyer = Buyer { claims_after: None, leaves_after: None, ..buyer.clone() };
    }
    let claim_seconds = ends_after.as_secs() as u32;
    Plan {
        actions: vec![(ends_after, Action::End)],
        claim_seconds,
        attention: Duration::ZERO,
        ..plan
    }
}

/// 10,000 joins a second need about 300 environments, and the default quota leaves 170 unreserved.
/// In a table of 40 partitions, some hold several of the buffer's shards and are throttled.
pub(super) fn with_raised_quota() -> Deployment {
    Deployment { lambda_quota: 1200, working_scale: 3, ..Deployment::for_storms() }
}

pub(super) fn venue(trial: &Trial, deployment: Deployment) -> SimVenue {
    SimVenue::new(&Cloud::new(trial.seed, deployment, Faults::default()))
}

pub(super) struct Run {
    pub cloud: Arc<Cloud>,
    pub record: Record,
}

impl Run {
    /// `meanwhile` starts with the listing, and the checking waits for it.
    pub async fn beside<T>(
        venue: &Arc<SimVenue>,
        plan: Plan,
        meanwhile: impl Future<Output = Result<T>>,
    ) -> Result<(Self, T)> {
        let (scenario, mut output) = (venue.open_sale(plan).await?, None);
        let staff = async {
            output = Some(meanwhile.await?);
            Ok(Meddling::default())
        };
        let record = scenario.play(staff).await?;
        inspect(&venue.cloud, &record)?;
        Ok((Self { cloud: venue.cloud.clone(), record }, output.unwrap()))
    }

    pub async fn alone(venue: SimVenue, plan: Plan) -> Result<Self> {
        Ok(Self::beside(&Arc::new(venue), plan, ready(Ok(()))).await?.0)
    }

    pub fn check(&self) -> Result<(Vec<Place<'_>>, Timeline)> {
        let line = sale::checker::check(&self.record)?;
        let steps = &self.cloud.state().streams.sales[self.record.id.as_str()];
        let timeline = Timeline::of(&self.record, &line, steps, &replay(steps, None)?);
        Ok((line, timeline))
    }

    fn units_per_join(&self, function: Function, charge: Charge) -> f64 {
        self.cloud.state().capacity.used[&(function, charge)] / self.record.visits.len() as f64
    }
}

pub fn whole_sale(trial: &Trial, out: &mut Figures, uses_stripe: bool) -> Result<()> {
    judge_whole_sale(trial, out, plan(trial, JOINS, SPAN), uses_stripe)
}

pub(super) fn judge_whole_sale(
    trial: &Trial,
    out: &mut Figures,
    plan: Plan,
    uses_stripe: bool,
) -> Result<()> {
    // A rare size's last units wait for its takers to join, and for the rest of their baskets.
    let first_offers_target = plan.options.is_empty().then_some(3000.0);
    let mut deployment = with_raised_quota();
    deployment.policy.uses_stripe = uses_stripe;
    in_virtual_time(async {
        let run = Run::alone(venue(trial, deployment), plan).await?;
        let (line, timeline) = run.check()?;
        let targets = Targets { p99_millis: Some(200.0), first_places: Some(490.0) };
        figures::of_joins(&run.record, &line, targets, out);
        out.at_most("slowest place, ms", timeline.places.percentile(100.0), Some(3000.0));
        out.at_most(
            "first offers all out, ms",
            timeline.first_offers.as_millis() as f64,
            first_offers_target,
        );
        let Timeline { from_release, from_cause, .. } = timeline;
        out.at_most(
            "release to next offer, slowest, ms",
            from_release.percentile(100.0),
            Some(2000.0),
        );
        out.note("deadline or leaving to next offer p50, ms", from_cause.percentile(50.0));
        out.note("deadline or leaving to next offer p95, ms", from_cause.percentile(95.0));
        out.at_most(
            "deadline or leaving to next offer, slowest, ms",
            from_cause.percentile(100.0),
            Some(2000.0),
        );
        figures::of_outcome(&run.record, &line, out);
        Ok(())
    })
}

/// A whole sale of a tenth as many units as there are people, who all join within 2 s.
pub fn on_account(
    trial: &Trial,
    out: &mut Figures,
    account: Deployment,
    joins: usize,
    shed_target: Option<f64>,
) -> Result<()> {
    let plan = Plan::drop(joins as u32 / 10, joins, SPAN, HOLD_SECONDS, &mut trial.rng());
    // While a small quota keeps people out, their offers and holds are extended.
    let plan =
        Plan { patience: Duration::from_hours(2), ends_after: Duration::from_hours(3), ..plan };
    in_virtual_time(async {
        let deployment = Deployment { profile: trial.profile, ..account };
        let run = Run::alone(venue(trial, deployment), plan).await?;
        let (line, timeline) = run.check()?;
        figures::of_joins(&run.record, &line, Targets::default(), out);
        let shed = run.record.visits.iter().filter(|it| it.joins[0].retries > 0).count();
        out.at_most("shed, %", 100.0 * shed as f64 / joins as f64, shed_target);
        out.note("slowest place, ms", timeline.places.percentile(100.0));
        figures::of_outcome(&run.record, &line, out);
        Ok(())
    })
}

/// 1,000 people want 500 units and pay at once, with the invoicer running and with it stopped.
pub fn numbering(trial: &Trial, out: &mut Figures) -> Result<()> {
    let sell = |has_invoicer| {
        in_virtual_time(async {
            let mut plan = plan(trial, 1000, SPAN);
            for buyer in &mut plan.buyers {
                let at_once = Some(Duration::ZERO);
                (buyer.claims_after, buyer.pays_after) = (at_once, at_once);
                (buyer.leaves_after, buyer.releases_after) = (None, None);
            }
            let deployment = Deployment { has_invoicer, ..with_raised_quota() };
            let run = Run::alone(venue(trial, deployment), plan).await?;
            run.check()?;
            pause(seconds(60)).await;
            run.cloud.check_invoices()?;
            let state = run.cloud.state();
            let waits = state.streams.invoices.values().map(|versions| {
                let (numbered_at, InvoiceRecord { invoice, .. }) = &versions[0];
                numbered_at.since(invoice.bill.payments[0].at.unwrap_or(*numbered_at))
            });
            let sold_out_in =
                run.record.report.seconds_to_sell_out.context("it did not sell out")?;
            anyhow::Ok((sold_out_in, Vec::from_iter(waits)))
        })
    };
    let ((with, waits), (without, _)) = (sell(true)?, sell(false)?);
    out.at_least("invoices numbered", waits.len() as f64, Some(UNITS.into()));
    out.note(
        "payment to number, slowest, s",
        waits.into_iter().max().unwrap_or_default().as_secs_f64(),
    );
    out.note("seconds to sell out", with);
    // Runs differ in their random draws.
    out.at_most("the same over that with no numbering", with / without, Some(1.2));
    Ok(())
}

/// The two readings of AWS that a sale's start depends on, each taken the other way.
pub fn other_readings(trial: &Trial, out: &mut Figures) -> Result<()> {
    in_virtual_time(async {
        let at_the_door = venue(trial, with_raised_quota());
        at_the_door.front.stamps_at_the_door.store(true, Relaxed);
        let run = Run::alone(at_the_door, only_joins(plan(trial, JOINS, SPAN), seconds(5))).await?;
        let first_places = figures::first_places(&run.record, &run.check()?.0);
        out.note("stamped at the door: of the first 500, in the first 500 places", first_places);
        anyhow::Ok(())
    })?;
    in_virtual_time(async {
        let strict = Deployment { profile: Profile::STRICT_LAMBDA, ..with_raised_quota() };
        let run =
            Run::alone(venue(trial, strict), only_joins(plan(trial, JOINS, SPAN), seconds(20)))
                .await?;
        out.note("strict Lambda: slowest place, ms", run.check()?.1.places.percentile(100.0));
        Ok(())
    })
}

/// `times` the usual crowd, within `span_seconds`. The cost is that of its joins and places.
pub fn crowd(trial: &Trial, out: &mut Figures, times: u32, span_seconds: u64) -> Result<()> {
    crowd_on(Deployment::for_storms(), trial, out, times, span_seconds)
}

pub fn crowd_on_raised_quota(trial: &Trial, out: &mut Figures) -> Result<()> {
    crowd_on(with_raised_quota(), trial, out, 1, SPAN.as_secs())
}

fn crowd_on(
    account: Deployment,
    trial: &Trial,
    out: &mut Figures,
    times: u32,
    span_seconds: u64,
) -> Result<()> {
    let (joins, allowed) = (JOINS * times as usize, seconds(3) * times);
    let plan = only_joins(plan(trial, joins, seconds(span_seconds)), allowed + seconds(2));
    in_virtual_time(async {
        let deployment = Deployment { profile: trial.profile, ..account };
        let venue = Arc::new(venue(trial, deployment));
        let until = plan.lead + allowed;
        let metering = async {
            pause(until).await;
            Ok(venue.cloud.state().bill.clone())
        };
        let (run, mut bill) = Run::beside(&venue, plan, metering).await?;
        let (line, timeline) = run.check()?;
        figures::of_joins(
            &run.record,
            &line,
            Targets { p99_millis: Some(200.0), first_places: None },
            out,
        );
        let last_placed_at = run.cloud.state().streams.sales[run.record.id.as_str()]
            .iter()
            .find(|it| it.record.sale.line.length as usize == joins)
            .map(|it| it.at);
        let all_placed = last_placed_at
            .map_or(f64::INFINITY, |at| at.since(run.record.starts_at()).as_millis() as f64);
        out.note("all have places after, ms", all_placed);
        out.at_most(
            "slowest place, ms",
            timeline.places.percentile(100.0),
            Some(allowed.as_millis() as f64),
        );

        out.at_most(
            "write units per join, in its request",
            run.units_per_join(Function::Join, Charge::WriteUnit),
            Some(1.0),
        );
        out.note(
            "read units per join, in its request",
            run.units_per_join(Function::Join, Charge::ReadUnit),
        );
        out.note(
            "write units per join, in the sequencer",
            run.units_per_join(Function::SaleSequencer, Charge::WriteUnit),
        );
        // Ticks are priced as waiting, and retries apart.
        bill.0.insert(Charge::CdnRequest, joins as f64);
        bill.0.remove(&Charge::CdnFunction);
        out.note("$ for the joins", bill.dollars());
        let retries: f64 = run.record.visits.iter().map(|it| f64::from(it.joins[0].retries)).sum();
        out.note("$ for their retries", retries * Charge::CdnRequest.price() / 1e6);
        Ok(())
    })
}

/// What ten seconds cost in which nothing happens, and the whole line follows the ticks.
pub fn waiting(trial: &Trial, out: &mut Figures) -> Result<()> {
    const WINDOW: Duration = seconds(10);
    let meter = |joins| {
        let plan =
            Plan { attention: Duration::MAX, ..only_joins(plan(trial, joins, SPAN), 2 * WINDOW) };
        in_virtual_time(async {
            let (venue, from) =
                (Arc::new(venue(trial, Deployment::for_storms())), plan.lead + seconds(9));
            let metering = async {
                pause(from).await;
                venue.cloud.state().bill = Default::default();
                pause(WINDOW).await;
                Ok(venue.cloud.state().bill.clone())
            };
            let (run, bill) = Run::beside(&venue, plan, metering).await?;
            run.check()?;
            anyhow::Ok(bill)
        })
    };
    let (few, many) = (meter(JOINS / 20)?, meter(JOINS)?);
    let [few_reads, many_reads] =
        [&few, &many].map(|it| it.0[&Charge::ReadUnit] / WINDOW.as_secs_f64());
    out.note("read units a second, 1,000 in line", few_reads);
    out.at_most("read units a second, 20,000 in line", many_reads, Some(few_reads));
    out.note("$ a minute, 20,000 in line", many.dollars() * 60.0 / WINDOW.as_secs_f64());
    Ok(())
}

/// Quiet auctions and a busy one, in the five seconds from a sale's start, with and without it.
pub fn bids_beside(trial: &Trial, out: &mut Figures) -> Result<()> {
    const QUIET_LOTS: usize = 1000;
    const BEFORE: Duration = seconds(10);
    let end = BEFORE + seconds(5);
    let rng = &mut trial.rng();
    let mut lot = |crowd, count| Lot {
        bids: scatter(count, Duration::ZERO..end, 10_000, rng).into(),
        ..Lot::new(crowd, 2 * end)
    };
    let mut lots: Vec<_> = (0..QUIET_LOTS).map(|_| lot(Crowd::Ladder, 3)).collect();
    lots.push(Lot { watchers: 100, followers: 50, ..lot(Crowd::BidNow, 15_000) });

    let alone = trial.scenario(Deployment::for_storms(), lots.clone()).run()?.histories;
    let scenario = trial.scenario(Deployment::for_storms(), lots);
    let plan = Plan {
        lead: scenario.plan.lead_time() + BEFORE,
        attention: seconds(5),
        ..plan(trial, JOINS, SPAN)
    };
    let (beside, slowest_place) = in_virtual_time(async {
        let venue = Arc::new(venue(trial, scenario.deployment));
        let bidding = auction::run(&venue.client, scenario.plan);
        let ((run, ()), histories) =
            try_join(Run::beside(&venue, plan, ready(Ok(()))), bidding).await?;
        histories.iter().try_for_each(checker::check)?;
        anyhow::Ok((histories, run.check()?.1.places.percentile(100.0)))
    })?;

    for (name, lots, target) in [
        ("200 quiet bids/s", 0..QUIET_LOTS, 240.0),
        ("1,000 bid-now bids/s", QUIET_LOTS..QUIET_LOTS + 1, 250.0),
    ] {
        let [alone, beside] = [&alone, &beside].map(|it| Tally::of(&it[lots.clone()], BEFORE));
        out.note(&format!("{name}: p50 alone, ms"), alone.verdict.percentile(50.0));
        out.note(&format!("{name}: p50, ms"), beside.verdict.percentile(50.0));
        out.note(&format!("{name}: p99 alone, ms"), alone.verdict.percentile(99.0));
        out.at_most(&format!("{name}: p99, ms"), beside.verdict.percentile(99.0), Some(target));
        out.at_most(&format!("{name}: shed"), beside.shed as f64, Some(0.0));
    }
    out.at_most("slowest place, ms", slowest_place, Some(3000.0));
    Ok(())
}
