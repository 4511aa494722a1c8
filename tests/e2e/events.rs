//! Events for the operator's systems. The simulator tests the delivery of webhooks: one that is
//! registered here takes no events, so that nothing leaves this machine.

use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn an_auction_reaches_the_bus_with_names_and_without_secrets() {
    let (sam, ana) = tokio::join!(User::seller(), User::buyer());
    let mut bus = Subscription::to(json!({ "sellerId": [sam.id] })).await;
    let maximum = 482_915_370_624;
    let auction = sam.list_briefly(json!({}), &[(&ana, maximum)]).await;
    let last = auction.closed().await;
    // An extension for a stall is an event too, and may come before the bid.
    let seq = auction.history().await[0].number("seq");

    let expected = [
        ("auction.listed", json!({ "seq": 0 })),
        ("bid.accepted", json!({ "seq": seq, "bidderId": ana.id, "price": 5_000, "leads": true })),
        ("auction.closed", json!({ "seq": last["seq"], "status": "SOLD", "winnerId": ana.id })),
        ("order.awaiting_payment", json!({ "buyerId": ana.id, "amount": 5_000 })),
    ];
    for (kind, data) in expected {
        let event = bus.event(&auction, kind).await;
        event.assert_has(json!({ "type": kind, "version": 1 }));
        event["data"].assert_has(data);
    }
    assert_hides(&format!("{:?}", bus.seen), &[&maximum.to_string()]);
}

#[tokio::test]
async fn a_webhook_shows_its_secret_once_and_can_be_removed() {
    let stu = User::staff().await;
    let form =
        json!({ "url": "https://hooks.example.invalid/", "events": [], "reason": "The shop" });
    let plain =
        stu.post("/v1/webhooks", form.with(json!({ "url": "http://hooks.example.invalid/" })));
    plain.send().await.assert_problem(422, "invalid_field", "https");

    let registration = stu.post("/v1/webhooks", form);
    let webhook = registration.send().await.expect(201);
    assert!(webhook.text("secret").starts_with("whsec_"));
    assert_eq!(registration.send().await.expect(201), webhook);
    assert!(stu.items("/v1/webhooks").await.contains(&webhook.with(json!({ "secret": null }))));

    let path = |rest| format!("/v1/webhooks/{}/{rest}", webhook.text("webhookId"));
    assert!(stu.items(&path("deliveries")).await.is_empty());
    stu.post(&path("remove"), because("The shop has moved")).send().await.expect(204);
    stu.get(&path("deliveries")).send().await.assert_problem(404, "not_found", "webhook");
}
