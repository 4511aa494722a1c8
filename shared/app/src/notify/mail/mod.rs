//! Mailing notifications. What is urgent goes at once, and the rest is [gathered](gathering), so
//! that one occasion makes one mail.

pub mod gathering;
pub mod letter;
pub mod store;
mod truth;

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use outcry_rules::UserId;

use self::{gathering::Occasion, letter::Letter};
use super::{messages::Delivery, notification::Notification};
use crate::{
    Context,
    account::{
        house,
        profiles::{self, unsubscribe_token},
    },
    platform::{
        format::encode,
        limits::{CONCURRENT_CALLS, MAIL_LEASE},
        ports::Fault,
        queue::{delay_seconds, send_delayed},
        retry::wait_for_quota,
    },
};

/// Queuing the same notification again makes no second mail.
pub(super) async fn queue(
    context: &Context,
    user: UserId,
    notification: Notification,
) -> Result<(), Fault> {
    if let Some(occasion) = Occasion::of(&notification) {
        return gathering::add(context, user, occasion, &notification).await;
    }
    if store::claim_slot(context, &user, &notification).await? {
        let delivery = Delivery::Mail { user, notification: notification.into() };
        queue_after(context, Duration::ZERO, &delivery).await?;
    }
    Ok(())
}

async fn queue_after(context: &Context, delay: Duration, delivery: &Delivery) -> Result<(), Fault> {
    send_delayed(&*context.queues.mails, vec![(encode(delivery), delay_seconds(delay))]).await
}

pub(super) async fn send_alone(
    context: &Context,
    user: UserId,
    notification: Box<Notification>,
) -> Result<(), Fault> {
    let Some(reader) = Reader::of(context, &user).await? else { return Ok(()) };
    if !store::claim_slot(context, &user, &notification).await? {
        return Ok(());
    }
    let Some(current) = truth::as_it_stands(context, &user, (*notification).clone()).await? else {
        return store::free_slot(context, &user, &notification).await;
    };
    if !store::take_lease(context, &user, &notification.id).await? {
        return queue_after(context, MAIL_LEASE, &Delivery::Mail { user, notification }).await;
    }
    reader.mail(context, &[current], None).await?;
    store::fill_slot(context, &user, &notification).await
}

/// Mails those of `notifications` that are still true, if any are.
async fn send_together(
    context: &Context,
    user: &UserId,
    notifications: Vec<Notification>,
    catalogue: Option<&str>,
) -> Result<(), Fault> {
    let Some(reader) = Reader::of(context, user).await? else { return Ok(()) };
    let checks = notifications.into_iter().map(|it| truth::as_it_stands(context, user, it));
    let current: Vec<_> =
        stream::iter(Vec::from_iter(checks)).buffered(CONCURRENT_CALLS).try_collect().await?;
    match &Vec::from_iter(current.into_iter().flatten())[..] {
        [] => Ok(()),
        current => reader.mail(context, current, catalogue).await,
    }
}

/// Someone who can be mailed, and wants to be.
struct Reader {
    address: String,
    unsubscribe_token: String,
}

impl Reader {
    async fn of(context: &Context, user: &UserId) -> Result<Option<Self>, Fault> {
        let profile = profiles::get(context, user).await?;
        // SES takes no other address.
        let mailbox = profile.mailbox.filter(|it| it.address.is_ascii() && !profile.refuses_mail);
        Ok(mailbox.map(|mailbox| Self {
            unsubscribe_token: unsubscribe_token(user, &mailbox),
            address: mailbox.address,
        }))
    }

    async fn mail(
        &self,
        context: &Context,
        notifications: &[Notification],
        catalogue: Option<&str>,
    ) -> Result<(), Fault> {
        let (house, site) = (house::recent(context).await?, &context.settings.public_url);
        let uses_stripe = context.settings.policy.uses_stripe;
        let letter = Letter::new(notifications, catalogue, &house, site, uses_stripe);
        let mail = letter.addressed_to(&self.address, &self.unsubscribe_token);
        wait_for_quota(&self.unsubscribe_token, || context.mailer.send(&mail)).await
    }
}
