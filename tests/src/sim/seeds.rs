//! Small scenarios of bidding, full of faults, each made from one seed.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use outcry_rules::auction::{Event, Status};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::{
    Run, Scenario,
    cloud::{BEGINNING, Cloud},
    crowd,
    deployment::{Deployment, Function},
    faults::{Bug, Faults, Mishap, Service},
};
use crate::scenarios::{
    auction::{
        Crowd, Format, Lot, Plan, checker,
        history::{History, Reason},
        scatter,
    },
    report::Tally,
};

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// One seed in this many has a crowd, which costs as much as fifty others.
const SEEDS_PER_CROWD: u64 = 200;
/// Without faults, a bid is in a lane that the sequencer reads by then: after its screening, and
/// its wait for a storm lane that did not open.
const MOST_OVERTAKING: Duration = millis(1000);

pub fn scenario(seed: u64, bug: Option<Bug>) -> Scenario {
    let rng = &mut SmallRng::seed_from_u64(seed);
    // One in ten is far enough off to need Scheduler.
    let lead = millis(if rng.random_ratio(1, 10) { 140_000 } else { 0 });
    let plan = Plan {
        seed,
        lots: (0..rng.random_range(1..=2)).map(|_| in_any_format(lot(lead, rng), rng)).collect(),
        warm_up: millis(500),
        sync_interval: millis(5000),
        patience: Duration::from_secs(600),
        resend_all: true,
    };

    let deployment = Deployment {
        soft_close_seconds: rng.random_range(2..=3),
        // Sometimes so small that sockets are sent to the ticks.
        push_budget: *[5, 4000].choose(rng).unwrap(),
        ..if rng.random_ratio(1, 8) {
            Deployment::on_new_account()
        } else {
            Deployment::for_storms()
        }
    };

    // Without other faults, the checker can hold an extension to the outage that caused it.
    let chances = if rng.random_ratio(1, 6) { BTreeMap::new() } else { chances(rng) };
    let end = BEGINNING + plan.lead_time() + plan.lots[0].ends_after;
    let outage = rng.random_ratio(1, 2).then(|| {
        let service = *outages().choose(rng).unwrap();
        let since = if service == Service::Scheduler {
            BEGINNING
        } else {
            end - rng.random_range(millis(0)..millis(3000))
        };
        (service, since..end + rng.random_range(millis(500)..millis(12_000)))
    });
    let until = Some(end + rng.random_range(millis(0)..millis(15_000)));
    let faults = Faults { chances, until, outage, kill_sequencer_at: None, bug };
    let scenario = Scenario { deployment, faults, plan };
    let has_crowd = seed % SEEDS_PER_CROWD == SEEDS_PER_CROWD - 1;
    if has_crowd { crowd::instead_of(scenario, rng) } else { scenario }
}

fn outages() -> Vec<Service> {
    [Service::ALL, Service::lockouts(Function::Bid)].concat()
}

/// A few kinds of fault at a time reach further than all at once.
pub(super) fn chances(rng: &mut SmallRng) -> BTreeMap<Mishap, f64> {
    let mut chances = BTreeMap::new();
    for mishap in Mishap::BY_CHANCE {
        let highest = match mishap {
            Mishap::Crash | Mishap::Timeout | Mishap::Pause => 0.04,
            Mishap::ClockSkew | Mishap::LostTimer => 1.0,
            _ => 0.3,
        };
        if rng.random_ratio(1, 3) {
            chances.insert(mishap, highest * rng.random::<f64>());
        }
    }
    chances
}

fn lot(lead: Duration, rng: &mut SmallRng) -> Lot {
    let ends_after = lead + rng.random_range(millis(4000)..millis(6000));
    let ends_after = millis(ends_after.as_millis() as u64);
    let bidders = rng.random_range(1..=6);
    let mut bids = scatter(rng.random_range(0..12), lead..ends_after + millis(3000), bidders, rng);
    // Bursts, which open the storm lane: one anywhere, and one across the end.
    for middle in [rng.random_range(lead + millis(300)..ends_after), ends_after] {
        if rng.random_ratio(1, 3) {
            let reach = rng.random_range(millis(10)..millis(300));
            bids.extend(scatter(
                rng.random_range(6..30),
                middle - reach..middle + reach / 2,
                bidders,
                rng,
            ));
        }
    }
    bids.sort_by_key(|bid| bid.after);
    for bid in &mut bids {
        bid.copy_after =
            rng.random_ratio(1, 4).then(|| *[0, 20, 300, 2500].choose(rng).unwrap()).map(millis);
    }

    let crowd = *[Crowd::Random, Crowd::BidNow, Crowd::Ladder, Crowd::Ladder].choose(rng).unwrap();
    Lot {
        reserve: rng.random_ratio(1, 3).then(|| rng.random_range(1000..3000)),
        starts_after: rng.random_ratio(1, 4).then_some(lead + millis(1500)),
        has_standard_steps: rng.random_ratio(1, 3),
        bids: bids.into(),
        watchers: 3,
        followers: 1,
        watched_from: Some(lead),
        ..Lot::new(crowd, ends_after)
    }
}

/// Half stay as they are. Few bids can take a lot, or it would seldom live to see a burst.
fn in_any_format(lot: Lot, rng: &mut SmallRng) -> Lot {
    let (mut bids, mut reserve) = (lot.bids.to_vec(), lot.reserve);
    let can_take = |rng: &mut SmallRng| rng.random_ratio(1, 8);
    let format = match rng.random_range(0..12) {
        0 | 1 => {
            // Out of reach of some crowds, for whom the offer then outlasts the first bid.
            reserve = reserve.map(|reserve| 3 * reserve);
            let price = reserve.unwrap_or(lot.start_price) + 500;
            for bid in &mut bids {
                bid.buys_now = rng.random_ratio(1, 2);
                bid.maximum = bid.buys_now.then(|| price + 50 * u64::from(can_take(rng)) - 1);
            }
            Format::BuyNow(price)
        }
        2 | 3 => {
            let floor = lot.start_price - 3 * lot.step - 50;
            for bid in &mut bids {
                let amounts = if can_take(rng) { floor..lot.start_price + 100 } else { 1..floor };
                bid.maximum = Some(rng.random_range(amounts));
            }
            reserve = None;
            Format::Dutch { floor, drop_seconds: 1 }
        }
        4 => Format::SealedFirstPrice,
        5 => Format::SealedSecondPrice,
        _ => Format::English,
    };
    Lot { format, reserve, bids: bids.into(), ..lot }
}

/// How often each fault fired, and each part of the design was reached.
pub type Counts = BTreeMap<String, u64>;

pub fn run(seed: u64) -> Result<Counts> {
    let run = replaying("bidding", seed, || scenario(seed, None).run(), Run::fingerprint)?;
    let Faults { chances, outage, .. } = scenario(seed, None).faults;
    let mut counts = run.counts();
    // A bid whose direct turn is throttled waits for the queue, while later ones may get theirs.
    let had_room = run.venue.cloud.state().concurrency.shortages.is_empty();
    if chances.is_empty() && outage.is_none() && had_room {
        for history in &run.histories {
            checker::check_overtaking(history, MOST_OVERTAKING)
                .with_context(|| format!("bidding seed {seed}"))?;
        }
        counts.insert(WITHOUT_FAULTS.to_owned(), 1);
    }
    Ok(counts)
}

/// Runs one seed of a side. One in twenty runs twice, to show that it leaves the same `trace`.
pub(super) fn replaying<T, Trace: PartialEq>(
    side: &str,
    seed: u64,
    run: impl Fn() -> Result<T>,
    trace: impl Fn(&T) -> Trace,
) -> Result<T> {
    let first = run().with_context(|| format!("{side} seed {seed}"))?;
    if seed.is_multiple_of(20) {
        let is_same = trace(&first) == trace(&run()?);
        ensure!(is_same, "{side} seed {seed} ran differently the second time");
    }
    Ok(first)
}

/// The counts that a large run must find above zero.
pub fn expected_counts() -> impl Iterator<Item = String> {
    let mishaps = Mishap::BY_CHANCE.into_iter().chain(outages().into_iter().map(Mishap::Down));
    let reached = REACHED.into_iter().chain(crowd::REACHED).chain([WITHOUT_FAULTS]);
    let formats =
        FORMATS.into_iter().flat_map(|name| OF_EACH.map(|what| format!("{name}: {what}")));
    mishaps.map(|mishap| format!("{mishap:?}")).chain(reached.map(str::to_owned)).chain(formats)
}

const WITHOUT_FAULTS: &str = "seeds without faults";
const REACHED: [&str; 8] = [
    "bids",
    "pending bids",
    "shed bids",
    "storms",
    "outage extensions",
    "bought outright",
    "sealed non-raises",
    "sold by standard steps",
];
const FORMATS: [&str; 5] = ["English", "Buy It Now", "first price", "second price", "Dutch"];
const OF_EACH: [&str; 3] = ["sold", "unsold", "storms"];

fn name(format: Format) -> &'static str {
    FORMATS[match format {
        Format::English => 0,
        Format::BuyNow(_) => 1,
        Format::SealedFirstPrice => 2,
        Format::SealedSecondPrice => 3,
        Format::Dutch { .. } => 4,
    }]
}

impl Cloud {
    pub(super) fn faults_fired(&self) -> Counts {
        self.state().fired.iter().map(|(mishap, count)| (format!("{mishap:?}"), *count)).collect()
    }
}

impl Run {
    /// How often an auction's storm lane opened.
    pub(super) fn storms(&self, history: &History) -> usize {
        let state = self.venue.cloud.state();
        let openings = state.streams.commits[history.id.as_str()].iter().filter(|(_, change)| {
            change.new.storm_since.is_some()
                && change.old.as_ref().is_some_and(|old| old.storm_since.is_none())
        });
        openings.count()
    }

    fn counts(&self) -> Counts {
        let mut counts = self.venue.cloud.faults_fired();
        let mut add = |name: String, count| *counts.entry(name).or_default() += count as u64;
        for (what, count) in crowd::REACHED.into_iter().zip(crowd::reached(self)) {
            add(what.to_owned(), count);
        }
        for (history, log) in self.histories.iter().zip(&self.logs) {
            let tally = Tally::of(std::slice::from_ref(history), Duration::ZERO);
            let (format, storms) = (history.lot.format, self.storms(history));
            let verdicts = || history.attempts.iter().filter_map(|it| it.verdicts().next());
            let non_raises = verdicts().filter(|it| it.reason == Some(Reason::NotARaise));
            let reached = [
                tally.total() as usize,
                tally.pending as usize,
                tally.shed as usize,
                storms,
                log.iter().filter(|entry| matches!(entry.event, Event::Outage { .. })).count(),
                verdicts().filter(|it| it.won && matches!(format, Format::BuyNow(_))).count(),
                non_raises.filter(|_| format.is_sealed()).count(),
                usize::from(
                    history.lot.has_standard_steps
                        && format == Format::English
                        && history.last.status == Status::Sold,
                ),
            ];
            REACHED.into_iter().zip(reached).for_each(|(what, count)| add(what.to_owned(), count));
            let sold = usize::from(history.last.status == Status::Sold);
            for (what, count) in OF_EACH.into_iter().zip([sold, 1 - sold, storms]) {
                add(format!("{}: {what}", name(format)), count);
            }
        }
        counts
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let attempts: Vec<_> = self.histories.iter().map(|history| &history.attempts).collect();
        format!("{attempts:?} {:?} {:?}", self.logs, self.counts()).hash(&mut hasher);
        hasher.finish()
    }
}

/// The queue stands still for 4 s, and its backlog then opens the storm lane to newer bids.
#[test]
fn sealed_bids_keep_their_order_when_the_sequencer_dies() -> Result<()> {
    for seed in 0..5 {
        let bids = scatter(80, millis(0)..millis(8000), 80, &mut SmallRng::seed_from_u64(seed));
        let lot = Lot::new(Crowd::Ladder, millis(12_000));
        let lots = vec![Lot { format: Format::SealedFirstPrice, bids: bids.into(), ..lot }];
        let plan = Plan { lots, ..scenario(seed, None).plan };
        let kill_sequencer_at = Some(BEGINNING + plan.lead_time() + millis(1000));
        let faults = Faults { kill_sequencer_at, ..Faults::default() };

        let run = Scenario { deployment: Deployment::for_storms(), faults, plan }.run()?;
        assert!(run.storms(&run.histories[0]) > 0);
        checker::check_overtaking(&run.histories[0], MOST_OVERTAKING)?;
    }
    Ok(())
}
