//! Doing a catalogue's job, a step at a time. A step may be repeated, whole or in part.

use futures::{StreamExt, TryStreamExt, stream};
use outcry_rules::{
    UserId,
    auction::{Action, Command, Status},
};
use serde::{Deserialize, Serialize};

use super::store::{self, Catalogue, Decision, LotChange, LotRecord, Skipped, Step, Work};
use crate::{
    Context, Error,
    auction::{
        self,
        intake::{self, Outcome},
        listing::{self, Origin},
        reading, relisting,
        store::{AuctionRecord, LotRef, Verdict},
    },
    platform::{
        ids::CatalogueId,
        limits::{CONCURRENT_CALLS, LOTS_PER_STEP, SKIPPED_LOTS},
        ports::{Fault, Read},
        store::Page,
        waiting::{await_decision, await_shown},
    },
};

/// The step that follows one version of a catalogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatalogueJob {
    pub catalogue: CatalogueId,
    pub version: u64,
}

impl CatalogueJob {
    pub fn next_for(Catalogue { id, version, job, .. }: &Catalogue) -> Option<Self> {
        job.as_ref().map(|_| Self { catalogue: id.clone(), version: *version })
    }
}

pub(crate) async fn run(context: &Context, step: CatalogueJob) -> Result<(), Fault> {
    let read = || store::catalogue(context, &step.catalogue);
    let old = await_shown(read, |it| it.version >= step.version).await?;
    if old.version > step.version {
        return Ok(());
    }
    let (Some(job), Some(mut progress)) = (&old.job, old.progress.clone()) else {
        return Ok(());
    };
    let mut new = Catalogue { version: old.version + 1, ..old.clone() };
    let skips = match job {
        Work::Import { by, staged_as, part, parts } => {
            let changes = store::staged(context, staged_as, *part).await?;
            let (staged_as, part) = (staged_as.clone(), part + 1);
            new.job = (part < *parts).then(|| Work::Import {
                by: by.clone(),
                staged_as,
                part,
                parts: *parts,
            });
            concurrently(changes.iter().map(|change| apply(context, &old, by, change))).await?
        }
        Work::Publish { from } => {
            let Page { items, next } =
                store::lots(context, &old.id, from.clone(), LOTS_PER_STEP).await?;
            new.job = next.map(|next| Work::Publish { from: Some(next) });
            new.published_at = new.job.is_none().then(|| context.now());
            concurrently(
                items.iter().zip(progress.done..).map(|(it, place)| list(context, &old, it, place)),
            )
            .await?
        }
        Work::Relist { source, from } => {
            let Page { items, next } =
                store::lots(context, source, from.clone(), LOTS_PER_STEP).await?;
            new.job = next.map(|next| Work::Relist { source: source.clone(), from: Some(next) });
            for copy in concurrently(items.iter().map(|it| copy_if_unsold(context, &old, it)))
                .await?
                .iter()
                .flatten()
            {
                (new.lot_count, new.bytes) = (new.lot_count + 1, new.bytes + copy.bytes());
            }
            vec![None; items.len()]
        }
        Work::Intervene { what, by, reason, from } => {
            let Page { items, next } =
                store::lots(context, &old.id, from.clone(), LOTS_PER_STEP).await?;
            new.job = next.map(|next| Work::Intervene {
                what: *what,
                by: by.clone(),
                reason: reason.clone(),
                from: Some(next),
            });
            intervene(context, &old, &items, *what, (by, reason)).await?
        }
    };

    progress.done += skips.len() as u32;
    progress.skipped_count += skips.iter().flatten().count() as u32;
    progress.skipped.extend(skips.into_iter().flatten());
    progress.skipped.truncate(SKIPPED_LOTS);
    store::commit_catalogue(context, &Catalogue { progress: Some(progress), ..new }, None)
        .await
        .map(drop)
}

/// The part of a change that its auction refuses is not stored, so the next import offers that
/// part again, and no other. A lot that cannot be listed is stored, since it has been counted.
async fn apply(
    context: &Context,
    catalogue: &Catalogue,
    by: &UserId,
    LotChange { record, steps }: &LotChange,
) -> Result<Option<Skipped>, Fault> {
    let (mut new, mut skip) = (record.clone(), None);
    for step in steps {
        let refused = take_step(context, catalogue, by, record, step).await?;
        if refused.is_some() {
            match (step, store::lot(context, &catalogue.id, &record.number).await?) {
                (Step::Amend(_), Some(old)) => new.lot = old.lot,
                (Step::Notice(_), Some(old)) => new.notice = old.notice,
                _ => {}
            }
        }
        skip = skip.or(refused);
    }
    let kept = Some(&new).filter(|_| !steps.contains(&Step::Remove));
    store::put_lot(context, (&catalogue.id, catalogue.version), &record.number, kept).await?;
    Ok(skip)
}

async fn take_step(
    context: &Context,
    catalogue: &Catalogue,
    by: &UserId,
    record: &LotRecord,
    step: &Step,
) -> Result<Option<Skipped>, Fault> {
    match step {
        Step::List { place } => list(context, catalogue, record, *place).await,
        Step::Amend(amendment) => {
            let command = Command::Amend(amendment.clone());
            ask(context, catalogue, record, &catalogue.terms.seller, command).await
        }
        Step::Notice(text) => {
            let (action, reason) = (Action::Notice { text: text.clone() }, "Imported".to_owned());
            ask(context, catalogue, record, by, Command::Staff { action, reason }).await
        }
        Step::Remove => Ok(None),
    }
}

/// Lots that have ended stay as they are, and so do any that were relisted elsewhere first.
async fn intervene(
    context: &Context,
    catalogue: &Catalogue,
    lots: &[LotRecord],
    what: Decision,
    (by, reason): (&UserId, &str),
) -> Result<Vec<Option<Skipped>>, Fault> {
    let action = match what {
        Decision::Move(how) => Action::Move(how),
        Decision::Withdraw => Action::Cancel,
    };
    let command = &Command::Staff { action, reason: reason.to_owned() };
    let ids: Vec<_> = lots.iter().map(|it| it.auction.clone()).collect();
    let mut live = auction::store::auctions(context, &ids).await?;
    live.retain(|it| it.is_lot_of(&catalogue.id) && !it.auction.status.is_final());
    concurrently(lots.iter().map(async |lot| match live.iter().any(|it| it.id == lot.auction) {
        true => ask(context, catalogue, lot, by, command.clone()).await,
        false => Ok(None),
    }))
    .await
}

async fn list(
    context: &Context,
    catalogue: &Catalogue,
    record: &LotRecord,
    place: u32,
) -> Result<Option<Skipped>, Fault> {
    let Catalogue { id, terms, .. } = catalogue;
    let (number, requires_approval) = (record.number.clone(), terms.requires_approval);
    let lot =
        LotRef { catalogue: id.clone(), number, requires_approval, invoicing: terms.invoicing };
    let listing = terms.listing(&record.lot, place);
    let mut origin = Origin { lot: Some(lot), ..Origin::default() };
    if let Some(unsold) = &record.relists
        && let Some(unsold) = auction::store::auction(context, unsold, Read::Strong).await?
    {
        origin.notices = relisting::notices_to_keep(context, &unsold).await?;
    }
    match listing::list_as(context, record.auction.clone(), listing, origin).await {
        Ok(_) => Ok(None),
        Err(Error::Fault(fault)) => Err(fault),
        Err(Error::KeyReused) => Ok(skipped(record, "it has been relisted elsewhere")),
        Err(error) => Ok(skipped(record, error)),
    }
}

async fn ask(
    context: &Context,
    catalogue: &Catalogue,
    record: &LotRecord,
    caller: &UserId,
    command: Command,
) -> Result<Option<Skipped>, Fault> {
    // A caller's key cannot hold a line break, so this one cannot clash with their own.
    let key = format!("import\n{} {}", catalogue.version, command.is_by_staff());
    match intake::submit_unlimited(context, &record.auction, caller, &key, command).await {
        Ok(Outcome::Decided(receipt)) => match receipt.verdict {
            // The job must not be seen to end before its lot shows the change.
            Verdict::Accepted { .. } => reading::after(context, &receipt).await.map(|_| None),
            Verdict::Refused(refusal) => Ok(skipped(record, refusal)),
        },
        Ok(Outcome::Pending(_)) => Err(Fault::Throttled),
        Err(Error::Fault(fault)) => Err(fault),
        Err(error) => Ok(skipped(record, error)),
    }
}

/// A step that runs twice must copy the same lots, or the count would be wrong. So each lot is
/// judged as it was when the relisting was asked for, and one that was closing then is waited for.
/// A relisting of the lot alone may have been on its way then, so the first run's answer stands.
async fn copy_if_unsold(
    context: &Context,
    catalogue: &Catalogue,
    record: &LotRecord,
) -> Result<Option<LotRecord>, Fault> {
    let LotRecord { number, auction, lot, .. } = record;
    let read_settled = async || {
        let listed = auction::store::auction(context, auction, Read::Strong).await?;
        let is_closing =
            listed.as_ref().is_some_and(|it| it.auction.is_overdue(catalogue.created_at));
        Ok((!is_closing).then_some(listed))
    };
    let listed = match read_settled().await? {
        Some(listed) => listed,
        None => await_decision(read_settled).await.ok_or(Fault::Throttled)?,
    };
    let was_unsold = |it: &AuctionRecord| {
        it.auction.status == Status::Unsold && it.auction.ends_at <= catalogue.created_at
    };
    let Some(listed) = listed.filter(was_unsold) else { return Ok(None) };
    let auction = auction.relisted();
    let again = auction::store::auction(context, &auction, Read::Strong).await?;
    let mut copy = None;
    if again.is_none_or(|it| it.created_at > catalogue.created_at) {
        let lot = lot.again(relisting::current_listing(context, &listed).await?);
        copy = Some(LotRecord { auction, lot, relists: Some(listed.id), ..record.clone() });
    }
    match store::put_lot(context, (&catalogue.id, catalogue.version), number, copy.as_ref()).await?
    {
        true => Ok(copy),
        false => store::lot(context, &catalogue.id, number).await,
    }
}

fn skipped(record: &LotRecord, reason: impl ToString) -> Option<Skipped> {
    Some(Skipped { lot_number: record.number.clone(), reason: reason.to_string() })
}

async fn concurrently<T>(
    calls: impl Iterator<Item = impl Future<Output = Result<T, Fault>>>,
) -> Result<Vec<T>, Fault> {
    stream::iter(Vec::from_iter(calls)).buffered(CONCURRENT_CALLS).try_collect().await
}
