//! What a seed lists, and the order in which its story goes.

use std::time::Duration;

use anyhow::{Context, Result};
use futures::future::try_join;
use outcry_app::{
    Timestamp,
    platform::ids::{AuctionId, CatalogueId},
};
use outcry_rules::{Time, auction::FormatName};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use serde_json::json;

use super::{
    Story, corrections, ending,
    reserve::{self, RESERVE, START_PRICE, STEP},
};
use crate::{
    client::SELLER,
    sim::{
        catalogues::{Line, Saleroom, csv, terms},
        deployment::Deployment,
        faults::{Bug, Faults},
        in_virtual_time,
        seeds::{Counts, chances, replaying},
    },
};

#[derive(Debug)]
struct Script {
    format: FormatName,
    /// A catalogue's lot is corrected by importing it again.
    is_lot: bool,
    has_reserve: bool,
    opens_later: bool,
    length: Duration,
    faults: Faults,
}

impl Script {
    fn new(rng: &mut SmallRng) -> Self {
        use FormatName::*;
        let format = *[English, English, English, Dutch, SealedSecondPrice].choose(rng).unwrap();
        let is_lot = rng.random_ratio(1, 4);
        let chances = if rng.random() { chances(rng) } else { Default::default() };
        Self {
            format,
            is_lot,
            has_reserve: format == English && !is_lot,
            opens_later: rng.random_ratio(2, 3),
            // One in five needs Scheduler, and lasts until a stuck timer would show.
            length: Duration::from_secs(if rng.random_ratio(1, 5) { 240 } else { 20 }),
            faults: Faults { chances, ..Faults::default() },
        }
    }

    async fn list(&self, room: &Saleroom, ends_at: Time) -> Result<AuctionId> {
        let starts_at = self.opens_later.then(|| room.cloud.now() + Duration::from_secs(2));
        let mut listing = json!({
            "itemId": "clock", "title": "A clock", "format": self.format, "startPrice": START_PRICE,
            "startsAt": starts_at.map(Timestamp), "endsAt": Timestamp(ends_at),
        });
        if self.has_reserve {
            (listing["reserve"], listing["increment"]) = (json!(RESERVE), json!(STEP));
        }
        if self.format == FormatName::Dutch {
            (listing["floorPrice"], listing["dropAmount"]) = (json!(STEP), json!(STEP));
            listing["dropSeconds"] = json!(5);
        }
        room.venue.client.list_auction(SELLER, "clock", listing).await
    }
}

async fn publish(room: &Saleroom, line: &Line, ends_at: Time) -> Result<(CatalogueId, AuctionId)> {
    let id = room.create(&terms(ends_at, 0)).await?;
    room.import(&id, &csv([(&1, line)])).await?;
    room.watch_job(&id).await?;
    room.publish(&id).await?;
    room.watch_job(&id).await?;
    let lot = AuctionId::of_lot(&id, &"1".parse().ok().context("a lot's number")?);
    Ok((id, lot))
}

pub fn describe(seed: u64) -> String {
    format!("{:?}", Script::new(&mut SmallRng::seed_from_u64(seed)))
}

pub fn run(seed: u64) -> Result<Counts> {
    replaying("selling", seed, || run_with(seed, None), Counts::clone)
}

pub fn run_with(seed: u64, bug: Option<Bug>) -> Result<Counts> {
    let mut rng = SmallRng::seed_from_u64(seed);
    let script = Script::new(&mut rng);
    in_virtual_time(async {
        let deployment = Deployment { soft_close_seconds: 2, ..Deployment::for_storms() };
        let room = &Saleroom::new(seed, deployment, Faults::default());
        let ends_at = room.cloud.now() + script.length;
        let (id, lot) = if script.is_lot {
            let line = Line::new(1, script.format);
            let (catalogue, id) = publish(room, &line, ends_at).await?;
            (id, Some((catalogue, line)))
        } else {
            (script.list(room, ends_at).await?, None)
        };

        let has_faults = !script.faults.chances.is_empty();
        let until = has_faults.then(|| room.cloud.now() + Duration::from_secs(30));
        room.cloud.state().faults = Faults { until, bug, ..script.faults.clone() };
        let mut story = Story { room, rng, has_faults, id, ends_at, counts: Counts::new() };
        let id = story.id.clone();
        let playing = async {
            story.correct(lot).await?;
            let contest = story.bid_against_reserve(script.has_reserve).await?;
            story.check_ending(&contest).await
        };
        let watching =
            async { if has_faults { Ok(()) } else { ending::watch_health(room, &id).await } };
        try_join(playing, watching).await?;
        room.venue.inspect_cloud().await?;
        Ok(story.counts)
    })
}

/// The counts that a large run must find above zero.
pub fn expected_counts() -> impl Iterator<Item = String> {
    [&corrections::REACHED[..], &reserve::REACHED, &ending::REACHED]
        .concat()
        .into_iter()
        .map(str::to_owned)
}

/// In this seed the verdict on an import's correction can be read before the lot that it changed.
#[test]
fn an_import_ends_only_once_its_lot_shows_the_correction() -> Result<()> {
    run_with(710_350_820, None).map(drop)
}
