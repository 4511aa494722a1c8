//! Whatever a seed has done, the views that a repair makes from the ledger are those that it left.

use std::sync::Arc;

use anyhow::Result;
use outcry_app::{
    Timestamp,
    platform::ports::{Item, Key, Table},
    stream::repair::Repair,
    triggers,
};
use outcry_rules::Time;

use super::{
    cloud::{Cloud, Pool},
    deployment::Function,
    faults::Faults,
    stack,
};
use crate::scenarios::auction::checker::promise;

fn views(cloud: &Cloud) -> Vec<Item> {
    let mut items = cloud.state().items.scan(Table::Working, None, usize::MAX);
    let kinds = ["bidder#", "item#", "place#"];
    items.retain(|item| kinds.iter().any(|it| item.key.partition.starts_with(it)));
    items
}

/// One seed in four, which leaves out the benchmarks.
pub async fn check_rebuild(cloud: &Arc<Cloud>, seed: u64) -> Result<()> {
    if !seed.is_multiple_of(4) {
        return Ok(());
    }
    let before = views(cloud);
    let until = cloud.state().faults.end();
    cloud.state().faults = Faults { until, ..Faults::default() };
    // As after a restore: some are lost, and others tell of what the ledger has never heard.
    for (at, view) in before.iter().enumerate() {
        let (mut state, now) = (cloud.state(), cloud.now());
        let body = view.body.replace("user-0", "user-9").replace(r#""maximum":"#, r#""maximum":9"#);
        let false_view = Item { version: view.version + 1000, body, ..view.clone() };
        let stranger = Key { partition: format!("{}9", view.key.partition), ..view.key.clone() };
        // A false row of an item finds no listing, so a repair has no need to remove one.
        match if view.key.partition.starts_with("item#") { 0 } else { at % 3 } {
            0 => state.items.delete(Table::Working, &view.key),
            1 => state.items.put(Table::Working, false_view, now),
            _ => state.items.put(Table::Working, Item { key: stranger, ..false_view }, now),
        };
    }
    let unrecorded = repair_since(cloud, cloud.now()).await?.unrecorded;
    promise!(12, unrecorded.is_empty(), "a repair finds payments unrecorded: {unrecorded:?}");
    let after = views(cloud);
    promise!(10, before == after, "the views were {before:?}, and are rebuilt as {after:?}");
    Ok(())
}

pub async fn repair_since(cloud: &Arc<Cloud>, since: Time) -> Result<Repair> {
    let mut from_then = Repair::default();
    from_then.since = Some(Timestamp(since));
    repair(cloud, from_then).await
}

pub async fn repair(cloud: &Arc<Cloud>, mut repair: Repair) -> Result<Repair> {
    let pool = Pool::new(cloud, Function::Repair, stack::context);
    while !repair.done {
        repair = pool.invoke(async |it| triggers::repair(&it, repair).await).await??;
    }
    Ok(repair)
}
