//! Lists, their order and their pages.

use outcry_app::platform::limits::{BIDS_PAGE, HISTORY_SPAN, PAGE};
use serde_json::{Value, json};

use crate::harness::*;

fn ids(items: &[Value]) -> Vec<&str> {
    items.iter().map(|item| item.text("auctionId")).collect()
}

#[tokio::test]
async fn lists_of_auctions_keep_their_order_across_pages() {
    let (sam, ana) = tokio::join!(User::seller(), User::buyer());
    // Each is newer than the one before, and ends sooner.
    let mut listed = Vec::new();
    for days in (1..=BIDS_PAGE as i64 + 2).rev() {
        let auction = sam.list(json!({ "endsAt": from_now(days * 86_400) })).await;
        ana.bid(&auction, 6_000).await;
        listed.insert(0, auction.id);
    }

    for (user, path, size) in [(&sam, "/v1/me/auctions", PAGE), (&ana, "/v1/me/bids", BIDS_PAGE)] {
        let pages = user.pages(path).await;
        let lengths = Vec::from_iter(listed.chunks(size).map(<[_]>::len));
        assert_eq!(Vec::from_iter(pages.iter().map(Vec::len)), lengths, "{path}");
        assert_eq!(ids(&pages.concat()), listed, "{path}");
    }
    let mut everyones = visitor().items("/v1/auctions").await;
    everyones.retain(|item| listed.iter().any(|id| item["auctionId"] == *id));
    assert_eq!(ids(&everyones), listed);
}

#[tokio::test]
async fn a_long_history_has_every_bid_once() {
    let ana = User::buyer().await;
    let auction = User::seller().await.list(json!({})).await;
    let count = HISTORY_SPAN + 5;
    for raise in 0..count {
        ana.bid(&auction, 6_000 + raise).await;
    }

    let pages = visitor().pages(&auction.path("/bids")).await;
    assert_eq!(pages.len(), 2);
    let seqs: Vec<_> = pages.concat().iter().map(|bid| bid.number("seq")).collect();
    assert_eq!(seqs, Vec::from_iter((1..=count).rev()));
}

#[tokio::test]
async fn my_bids_go_from_leading_and_outbid_to_won_and_lost() {
    let (sam, ana, ben) = tokio::join!(User::seller(), User::buyer(), User::buyer());
    let assert_my_bid = async |user: &User, expected: Value| {
        let bids = user.items("/v1/me/bids").await;
        assert_eq!(bids.len(), 1, "{bids:?}");
        bids[0].assert_has(expected);
    };
    let calm = calm().await;
    let auction = sam.list(json!({ "endsAt": from_now(20) })).await;
    ben.bid(&auction, 6_000).await;
    ana.bid(&auction, 8_000).await;
    ben.bid(&auction, 7_000).await;
    assert_my_bid(&ana, json!({ "status": "LEADING", "maxAmount": 8_000 })).await;
    assert_my_bid(&ben, json!({ "status": "OUTBID", "maxAmount": 7_000 })).await;
    drop(calm);

    auction.closed().await;
    assert_my_bid(&ana, json!({ "status": "WON", "auctionId": auction.id })).await;
    assert_my_bid(&ben, json!({ "status": "LOST", "auctionId": auction.id })).await;
}

#[tokio::test]
async fn a_newcomer_has_empty_lists() {
    let ana = User::buyer().await;
    for path in ["/v1/me/bids", "/v1/me/auctions"] {
        assert_eq!(ana.get(path).ok().await, json!({ "items": [], "next": null }));
    }
}
