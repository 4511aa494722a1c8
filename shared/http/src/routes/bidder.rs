//! Where the caller stands, on one auction and on all.

use axum::{Json, extract::State};
use outcry_app::{
    Context, Error, Timestamp,
    account::watchlist,
    auction::{
        reading,
        store::{self, AuctionRecord},
    },
    platform::limits::BIDS_PAGE,
};
use outcry_rules::{Amount, Time, UserId, auction::Status};
use serde::Serialize;
use utoipa::ToSchema;

use super::{List, auctions::Auction, list};
use crate::{
    Problem, Shared,
    extract::{Paging, Path, SignedIn},
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Position {
    Leading,
    Outbid,
    /// The bid is sealed.
    Received,
    Won,
    Lost,
    Voided,
}

impl Position {
    fn of(bidder: &UserId, record: &AuctionRecord) -> Self {
        match (record.auction.status, record.auction.is_led_by(bidder)) {
            _ if record.auction.is_under_seal() => Self::Received,
            (Status::Scheduled | Status::Open | Status::Paused, true) => Self::Leading,
            (Status::Scheduled | Status::Open | Status::Paused, false) => Self::Outbid,
            (Status::Sold, true) => Self::Won,
            _ => Self::Lost,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// The caller's alias on this auction.
    you: String,
    /// The caller's highest accepted maximum. Null, like `status`, if they have none.
    #[schema(required)]
    max_amount: Option<Amount>,
    #[schema(required)]
    status: Option<Position>,
    leading: bool,
    seq: u64,
}

impl Standing {
    fn new(bidder: &UserId, record: &AuctionRecord, best: Option<&store::Standing>) -> Self {
        let max_amount = best.and_then(|standing| standing.maximum);
        Self {
            you: record.alias(bidder),
            status: max_amount.is_some().then(|| Position::of(bidder, record)),
            max_amount,
            leading: record.auction.is_led_by(bidder),
            seq: record.auction.seq,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct StandingDetail {
    #[serde(flatten)]
    standing: Standing,
    /// Whether it is on the caller's watchlist.
    watching: bool,
    /// Whether the caller is its seller, who cannot bid.
    selling: bool,
}

#[derive(Serialize, ToSchema)]
pub struct AuctionWithStanding {
    #[serde(flatten)]
    auction: Auction,
    /// The caller's. Null without a token.
    #[schema(required)]
    standing: Option<Standing>,
}

pub async fn with_standings(
    context: &Context,
    viewer: Option<&UserId>,
    records: &[AuctionRecord],
) -> Result<Vec<AuctionWithStanding>, Error> {
    let now = context.now();
    let standings = match viewer {
        Some(viewer) => store::standings_on(context, records, viewer).await?,
        None => Vec::new(),
    };
    let with_standing = |record: &AuctionRecord| {
        let best = standings.iter().find(|standing| standing.auction == record.id);
        let standing = viewer.map(|viewer| Standing::new(viewer, record, best));
        AuctionWithStanding { auction: Auction::new(record, now), standing }
    };
    Ok(records.iter().map(with_standing).collect())
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MyBid {
    auction_id: String,
    status: Position,
    /// Null if all their bids have been voided, and to staff while it is sealed.
    #[schema(required)]
    max_amount: Option<Amount>,
    placed_at: Timestamp,
    you: String,
    auction: Auction,
}

impl MyBid {
    pub fn new(bidder: &UserId, record: &AuctionRecord, best: &store::Standing, now: Time) -> Self {
        Self {
            auction_id: record.id.to_string(),
            status: best.maximum.map_or(Position::Voided, |_| Position::of(bidder, record)),
            max_amount: best.maximum,
            placed_at: Timestamp(best.placed_at),
            you: record.alias(bidder),
            auction: Auction::new(record, now),
        }
    }

    pub fn without_amount(self) -> Self {
        Self { max_amount: None, ..self }
    }
}

/// The caller's alias, maximum and position on one auction.
#[utoipa::path(get, path = "/v1/auctions/{id}/me", tag = "bids", params(("id" = String, Path)),
    security(("token" = [])),
    responses((status = OK, description = "The standing", body = StandingDetail)))]
pub async fn get_standing(
    State(context): State<Shared>,
    SignedIn(caller): SignedIn,
    Path(id): Path<String>,
) -> Result<Json<StandingDetail>, Problem> {
    let (record, standing) = reading::standing(&context, &id.parse()?, &caller.id).await?;
    let listed = (&record.id, record.created_at);
    Ok(Json(StandingDetail {
        standing: Standing::new(&caller.id, &record, standing.as_ref()),
        watching: watchlist::is_watching(&context, &caller.id, listed).await?,
        selling: record.auction.terms.seller == caller.id,
    }))
}

/// The caller's highest bid on each auction, newest auction first.
#[utoipa::path(get, path = "/v1/me/bids", tag = "bids", params(Paging), security(("token" = [])),
    responses((status = OK, description = "A page", body = List<MyBid>)))]
pub async fn list_my_bids(
    State(context): State<Shared>,
    SignedIn(caller): SignedIn,
    paging: Paging,
) -> Result<Json<List<MyBid>>, Problem> {
    let context = context.with_pages_of(BIDS_PAGE);
    let page = reading::standings(&context, &caller.id, paging.cursor).await?;
    let now = context.now();
    Ok(list(page, |(record, standing)| MyBid::new(&caller.id, &record, &standing, now)))
}
