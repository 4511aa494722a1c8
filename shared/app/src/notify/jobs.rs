//! What the notify and delivery functions do with each message. All of it is safe to repeat.

use futures::future::try_join_all;

use super::{
    auctions,
    event::DomainEvent,
    mail,
    messages::{Delivery, NotificationJob},
    orders, registrations, sales, telling, waiting,
    webhooks::delivery,
};
use crate::{Context, platform::ports::Fault};

pub(crate) async fn run(context: &Context, job: NotificationJob) -> Result<(), Fault> {
    match job {
        NotificationJob::Logged(pages) => {
            let events =
                try_join_all(pages.iter().map(|page| auctions::follow_log(context, page))).await?;
            telling::publish(context, events.concat()).await?;
            pages.iter().for_each(|page| page.trace("commit told", None));
            Ok(())
        }
        NotificationJob::Order(change) => {
            telling::tell(context, orders::notifications(&change)).await?;
            telling::publish(context, DomainEvent::about_order(&change).into_iter().collect()).await
        }
        NotificationJob::Invoice { told, events } => {
            telling::tell(context, told).await?;
            telling::publish(context, events).await
        }
        NotificationJob::EndingSoon { auction, at } => {
            auctions::remind(context, &auction, at).await
        }
        NotificationJob::Sale(change) => sales::follow_sale(context, &change).await,
        NotificationJob::Tickets(records) => sales::follow_tickets(context, &records).await,
        NotificationJob::Entrants(entrants) => sales::confirm_entries(context, &entrants).await,
        NotificationJob::Waiting(job) => waiting::tell(context, *job).await,
        NotificationJob::Registered(asked) => registrations::tell_seller(context, &asked).await,
        NotificationJob::Answered(answer) => registrations::tell_bidder(context, &answer).await,
        NotificationJob::Crowd { people, notification } => {
            telling::tell(
                context,
                people.into_iter().map(|user| (user, (*notification).clone())).collect(),
            )
            .await
        }
    }
}

/// A mail or a webhook may arrive twice.
pub(crate) async fn deliver(context: &Context, delivery: Delivery) -> Result<(), Fault> {
    match delivery {
        Delivery::Mail { user, notification } => {
            mail::send_alone(context, user, notification).await
        }
        Delivery::Gathered(look) => mail::gathering::look(context, look).await,
        Delivery::Webhook { not_before: Some(at), .. } if context.now() < at => {
            delivery::queue_for(context, at, &delivery).await
        }
        Delivery::Webhook { webhook, event, after, .. } => {
            delivery::post(context, &webhook, event, after).await
        }
    }
}
