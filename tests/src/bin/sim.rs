//! Runs the simulator: `make sim`, and the modelled part of `make bench`.

use std::{
    collections::BTreeSet,
    num::NonZero,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use outcry_tests::sim::{Side, cases, invoicing, model, settlement, specimens};
use serde_json::json;

/// A run this large must have met every fault, and must catch every planted bug.
const THOROUGH: u64 = 1000;

#[derive(Parser)]
enum Command {
    /// Check the promises under faults
    Faults {
        /// Run this many seeds
        #[arg(long, default_value_t = THOROUGH)]
        seeds: u64,
        /// The first of them
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// Start from a random seed, and print it
        #[arg(long, conflicts_with = "from")]
        random: bool,
        /// Replay one seed, and print what happened
        #[arg(long)]
        seed: Option<u64>,
        /// Run only one of each seed's six scenarios
        #[arg(long)]
        only: Option<Side>,
    },
    /// Print the modelled benchmarks, one JSON object to a line
    Bench {
        /// Run only the cases whose names hold this
        #[arg(default_value = "")]
        only: String,
        /// The first seed
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Give each figure at its worst of this many seeds
        #[arg(long, default_value_t = 1)]
        seeds: u64,
    },
    /// Print draws of the published latencies, for a stand-in that serves the real binaries
    Delays,
    /// Print an example of each shape of stored item and message, for `tests/fixtures`
    Fixtures {
        #[arg(long, default_value_t = 120)]
        seeds: u64,
    },
    /// Print the calls that some seeds make to Stripe, and the double's answers, one to a line
    StripeCalls {
        #[arg(long, default_value_t = 100)]
        seeds: u64,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Faults { seed: Some(seed), only, .. } => replay(seed, only),
        Command::Faults { seeds, from, random, only, .. } => {
            faults(if random { rand::random::<u32>().into() } else { from }, seeds, only)
        }
        Command::Bench { only, seed, seeds } => bench(&only, seed, seeds),
        Command::StripeCalls { seeds } => stripe_calls(seeds),
        Command::Delays => {
            println!("{}", model::draws());
            Ok(())
        }
        Command::Fixtures { seeds } => {
            for specimen in specimens::collect(seeds)? {
                println!("{}", serde_json::to_string(&specimen)?);
            }
            Ok(())
        }
    }
}

fn bench(only: &str, first_seed: u64, seeds: u64) -> Result<()> {
    let cases: Vec<_> = cases::all().into_iter().filter(|case| case.name.contains(only)).collect();
    let results = in_parallel(cases.len() as u64 * seeds, |index| {
        let (case, seed) = (&cases[(index / seeds) as usize], first_seed + index % seeds);
        eprintln!("Modelling: {}, seed {seed}", case.name);
        case.run(seed).with_context(|| format!("{}, seed {seed}", case.name))
    })?;
    let (mut results, mut worst) = (results.into_iter(), Vec::new());
    while let Some(mut figures) = results.next() {
        results.by_ref().take(seeds as usize - 1).for_each(|other| figures.keep_worst(other));
        worst.extend(figures.rows);
    }
    for figure in &worst {
        println!("{}", serde_json::to_string(figure)?);
    }
    Ok(())
}

fn stripe_calls(count: u64) -> Result<()> {
    let runs = in_parallel(count, settlement::seeds::run)?;
    let invoiced = in_parallel(count / 4, invoicing::seeds::run)?;
    let exchanges =
        runs.iter().map(|run| &run.exchanges).chain(invoiced.iter().map(|run| &run.exchanges));
    for (request, status, answer) in exchanges.flatten() {
        println!("{}", json!({ "request": request, "status": status, "answer": answer }));
    }
    Ok(())
}

fn replay(seed: u64, only: Option<Side>) -> Result<()> {
    tracing_subscriber::fmt().without_time().init();
    Side::chosen(only).try_for_each(|side| side.replay(seed))?;
    println!("Seed {seed} broke no promise.");
    Ok(())
}

fn faults(first: u64, count: u64, only: Option<Side>) -> Result<()> {
    println!("{count} seeds from {first}");
    let mut failed = BTreeSet::new();
    for side in Side::chosen(only) {
        println!("{side:?}");
        // A long run goes on past a failure, so that it finds the others too.
        let seeds = in_parallel(count, |index| {
            let seed = first.wrapping_add(index);
            Ok(side.run(seed).inspect_err(|error| eprintln!("{error:#}")).map_err(|_| seed))
        })?;
        failed.extend(seeds.iter().filter_map(|it| it.as_ref().err().copied()));
        for name in side.expected_counts() {
            let times: u64 = seeds.iter().flatten().filter_map(|counts| counts.get(&name)).sum();
            println!("{name:>24} {times}");
            ensure!(times > 0 || count < THOROUGH, "{count} seeds never reached: {name}");
        }
        for bug in side.bugs().iter().filter(|_| count >= THOROUGH) {
            let caught = (0..THOROUGH).find_map(|seed| Some((seed, side.breach(seed, *bug)?)));
            let (seed, breach) =
                caught.with_context(|| format!("the planted {bug:?} was not caught"))?;
            println!("Planted {bug:?}: caught at seed {seed}, by promise {}.", breach.promise);
        }
    }
    println!("seeds: {} passed, {} failed", count - failed.len() as u64, failed.len());
    ensure!(failed.is_empty(), "these seeds failed: {failed:?}");
    Ok(())
}

/// Runs `job` for each number below `count`, on every core, and stops at the first failure.
fn in_parallel<T: Send>(count: u64, job: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<T>> {
    let next = AtomicU64::new(0);
    let work = || {
        let numbers =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|it| *it < count);
        let results = numbers.map(|number| Ok((number, job(number)?)));
        results.collect::<Result<Vec<_>>>().inspect_err(|_| next.store(count, Relaxed))
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = Vec::new();
    thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap().map(|done| results.extend(done)))
    })?;
    results.sort_by_key(|(number, _)| *number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
