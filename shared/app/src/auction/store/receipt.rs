//! The verdict on a request about an auction.

use outcry_rules::{
    Amount, Time, UserId,
    auction::{Refusal, Status},
};
use serde::{Deserialize, Serialize};

use super::AuctionRecord;
use crate::{
    Context,
    listing::commands::AuctionRequest,
    platform::{
        ids::{AuctionId, RequestId},
        limits::LONG_PAGE,
        ports::{Fault, Put},
        store::{Page, WORKING, body, receipt_put, receipts_of},
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// `leads` is whether the caller led just afterwards.
    Accepted {
        leads: bool,
    },
    Refused(Refusal),
}

impl Verdict {
    /// All that a log may say of it.
    pub(crate) fn word(&self) -> &'static str {
        if matches!(self, Self::Accepted { .. }) { "accepted" } else { "refused" }
    }
}

/// A request, its verdict, and the auction as the verdict left it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub auction: AuctionId,
    pub request: AuctionRequest,
    pub verdict: Verdict,
    pub alias: String,
    pub seq: u64,
    pub price: Amount,
    pub minimum_bid: Amount,
    pub ends_at: Time,
    #[serde(default, skip_serializing_if = "outcry_rules::is_default")]
    pub is_sealed: bool,
    #[serde(default, skip_serializing_if = "outcry_rules::is_default")]
    pub is_sold: bool,
}

impl Receipt {
    pub fn new(record: &AuctionRecord, request: AuctionRequest, verdict: Verdict) -> Self {
        Self {
            auction: record.id.clone(),
            alias: record.alias(&request.caller),
            seq: record.auction.seq,
            price: record.auction.price_at(request.stamp),
            minimum_bid: record.auction.minimum_bid(request.stamp),
            is_sealed: record.auction.terms.format.is_sealed(),
            is_sold: record.auction.status == Status::Sold,
            ends_at: record.auction.ends_at,
            request,
            verdict,
        }
    }

    pub fn is_bid(&self) -> bool {
        self.request.command.maximum().is_some()
    }

    pub(super) fn to_put(&self) -> Put {
        receipt_put(&self.request.id, self.request.stamp, self)
    }
}

/// One person's bids on one auction, refused ones too. Receipts are keyed for retries and not
/// by time, so the page is a long one, and only within it are they oldest first.
pub async fn attempts(
    context: &Context,
    auction: &AuctionId,
    bidder: &UserId,
    cursor: Option<String>,
) -> Result<Page<Receipt>, Fault> {
    let partitions = vec![receipts_of(&RequestId::owner(auction, bidder))];
    // Every cursor begins with a number.
    let from = cursor.and_then(|it| Some(it.split_once('-')?.1.to_owned()));
    let page =
        context.store.with_pages_of(LONG_PAGE).page(WORKING, partitions, false, from).await?;
    let Page { mut items, next } = page.read(body::<Receipt>)?;
    items.retain(Receipt::is_bid);
    items.sort_by_key(|it| it.request.stamp);
    Ok(Page { items, next: next.map(|next| format!("0-{next}")) })
}

/// Stores a refusal, and says whether it was the first verdict on its request.
pub async fn refuse(context: &Context, receipt: &Receipt) -> Result<bool, Fault> {
    let put = receipt.to_put();
    context.store.put(&put).await
}

/// Stores those of `receipts` that are first verdicts. No other batch of writes takes conditions,
/// so this is a transaction.
pub(crate) async fn refuse_all(context: &Context, receipts: &[Receipt]) -> Result<(), Fault> {
    let mut puts: Vec<_> = receipts.iter().map(Receipt::to_put).collect();
    while !puts.is_empty() {
        let decided = context.store.transact(&puts).await?;
        if decided.is_empty() {
            break;
        }
        decided.into_iter().rev().for_each(|at| drop(puts.remove(at)));
    }
    Ok(())
}
