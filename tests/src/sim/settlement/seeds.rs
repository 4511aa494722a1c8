//! One auction from its listing to the last of its orders, full of faults, made from one seed.

use anyhow::{Context, Result};
use futures::future::try_join_all;
use outcry_app::{
    auction,
    billing::store::OrderRecord,
    notify::notification::Kind,
    platform::{ids::AuctionId, ports::Read},
};
use outcry_rules::order::Status;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use serde_json::Value;

use super::{
    bidding::{Bidding, Standing},
    books::Books,
    conduct::Conduct,
    coverage,
    house::{House, Person, SELLER},
    script::Script,
};
use crate::{
    doubles::stripe::Request,
    scenarios::auction::checker::promise,
    sim::{
        faults::Bug,
        in_virtual_time,
        seeds::{Counts, replaying},
        venue::user,
        views,
    },
};

/// A seed that ran to its end and broke no promise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub counts: Counts,
    /// Each version of each order.
    pub orders: Vec<Vec<OrderRecord>>,
    /// Each request to Stripe, with the status and body of its answer.
    pub exchanges: Vec<(Request, u16, Value)>,
}

pub fn run(seed: u64) -> Result<Run> {
    replaying("settlement", seed, || run_with(seed, None), Run::clone)
}

pub fn describe(seed: u64) -> String {
    format!("{:?}", Script::new(None, &mut SmallRng::seed_from_u64(seed)))
}

pub fn run_with(seed: u64, bug: Option<Bug>) -> Result<Run> {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let script = &Script::new(bug, rng);
    in_virtual_time(async {
        let house = &House::new(seed, script.deployment.clone(), script.faults.clone());
        let seller = Person { card: None, ..Person::ordinary(SELLER) };
        let people = || script.bidders.iter().chain([&seller]);
        let webhook = house.register_webhook().await?;
        try_join_all(people().map(|person| house.admit(person))).await?;

        let id = &house.list(&script.lot).await?;
        let bidding = Bidding::play(house, script, id, rng).await?;
        house.until("the auction ended", || house.has_ended(id)).await?;
        let deeds = &Conduct::play(house, id, rng.random()).await?;
        house.drain().await;

        let line = line(script, &bidding);
        let orders: Vec<_> = house.cloud.state().streams.orders.values().cloned().collect();
        let ledger = &house.cloud.state().stripe().ledger();
        Books { script, line: line.clone(), orders: orders.clone(), deeds, ledger }.check()?;
        check_auction(house, script, id, &bidding).await?;
        house.check_events(&webhook).await?;
        views::check_rebuild(&house.cloud, seed).await?;
        let mut names = coverage::reached(&orders, ledger);
        for person in people() {
            let told: Vec<_> = house.check_mail(person).await?.iter().map(|it| it.kind).collect();
            let expected = due_at_close(person, &line, &bidding, &orders);
            let is_told = expected
                .iter()
                .all(|(kind, due)| told.iter().filter(|it| *it == kind).count() == *due);
            promise!(10, is_told, "{person:?} was told {told:?}, and not {expected:?}");
            names.extend(told.iter().map(|kind| format!("told {kind:?}")));
        }
        house.venue.inspect_cloud().await?;
        house.cloud.check_jobs_drained().await?;
        let mut counts = house.cloud.faults_fired();
        let mut state = house.cloud.state();
        names.extend(state.outside.events.iter().map(|(kind, _)| kind.clone()));

        names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
        Ok(Run { counts, orders, exchanges: std::mem::take(&mut state.outside.stripe.exchanges) })
    })
}

/// The winner at the closing price, then all who meet the reserve at their own bids.
fn line(script: &Script, bidding: &Bidding) -> Vec<Standing> {
    let mut line = bidding.ranking();
    line.retain(|bid| !bidding.was_cancelled() && Some(bid.maximum) >= script.lot.reserve);
    if let Some(winner) = line.first_mut() {
        winner.maximum = bidding.price();
    }
    line
}

async fn check_auction(
    house: &House,
    script: &Script,
    id: &AuctionId,
    bidding: &Bidding<'_>,
) -> Result<()> {
    let replays = house.venue.insist(async |it, _| it.verify(id).await).await?;
    promise!(3, replays, "the state is not a replay of the log");
    let (context, ranking) = (house.context(), bidding.ranking());
    let record = auction::store::auction(&context, id, Read::Strong)
        .await?
        .context("the auction is gone")?;
    for bidder in script.bidders.iter().map(|person| user(person.number)) {
        let best = ranking.iter().find(|bid| bid.bidder == bidder).map(|bid| bid.maximum);
        let shown = auction::store::standing(&context, &record, &bidder)
            .await?
            .and_then(|it| Some(it.maximum?.get()));
        promise!(10, shown == best, "{bidder} is shown {shown:?}, not {best:?}");
    }
    Ok(())
}

/// How many notifications of some kinds a person must have.
fn due_at_close(
    person: &Person,
    line: &[Standing],
    bidding: &Bidding,
    orders: &[Vec<OrderRecord>],
) -> [(Kind, usize); 7] {
    let (id, is_seller) = (user(person.number), person.number == SELLER);
    let has_won = line.first().is_some_and(|winner| winner.bidder == id);
    let has_bid = bidding.ranking().iter().any(|bid| bid.bidder == id);
    let has_closed = !bidding.was_cancelled();
    let reached = |status, is_party: &dyn Fn(&OrderRecord) -> bool| {
        let is_it = |record: &OrderRecord| record.order.status == status && is_party(record);
        orders.iter().filter(|versions| versions.iter().any(is_it)).count()
    };
    [
        (Kind::Won, has_won.into()),
        (Kind::Lost, (has_closed && has_bid && !has_won).into()),
        (Kind::Withdrawn, (!has_closed && (has_bid || is_seller)).into()),
        (Kind::Sold, (is_seller && !line.is_empty()).into()),
        (Kind::Unsold, (is_seller && has_closed && line.is_empty()).into()),
        (Kind::SecondChance, reached(Status::Offered, &|it| it.order.buyer == id)),
        (Kind::Paid, reached(Status::Paid, &|it| is_seller || it.order.buyer == id)),
    ]
}

/// In this seed the write that records a mail as sent is throttled four times in a row.
#[test]
fn a_throttled_table_does_not_repeat_a_mail() -> Result<()> {
    run_with(4_195_739_383, None).map(drop)
}
