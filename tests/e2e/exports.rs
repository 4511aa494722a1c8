//! Results and orders as a spreadsheet gets them.

use reqwest::Method;
use serde_json::json;

use crate::harness::*;

/// The lines after the headers, which must follow exactly one byte-order mark, without their quotes.
pub async fn rows(user: &User, path: &str, first_header: &str) -> Vec<String> {
    let reply = user.get(path).send().await;
    assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
    assert!(reply.text.starts_with(&format!("\u{feff}\"{first_header}\",")), "{reply:?}");
    reply.text.lines().skip(1).map(|line| line.replace('"', "")).collect()
}

#[tokio::test]
async fn exports_have_a_byte_order_mark_no_live_formula_and_only_what_is_the_callers() {
    let (sam, rival, stu, ana) =
        tokio::join!(User::seller(), User::seller(), User::staff(), User::buyer());
    let sheet =
        "Lot,Title,Item id,Start price,Buy now price\n1,=1+1,@home,50,90.50\n2,Théière,pot,50,\n";
    let catalogue = sam.publish(json!({}), sheet).await;
    let [sold, _] = catalogue.auctions().await;
    let address =
        json!({ "line1": "1 Lane", "city": "Köln", "postalCode": "50667", "country": "DE" });
    let details = json!({ "name": "=Zoë", "phone": "+49 221 1234", "address": address });
    ana.request(Method::PATCH, "/v1/me").body(details).ok().await;
    ana.buy_now(&sold, 9_050).await;
    let order = ana.order_from(&sold).await;
    stu.post(&order.path("/payments"), json!({ "status": "PAID", "reference": "+cash" }))
        .ok()
        .await;

    let mut results = rows(&sam, &catalogue.path("/results"), "Lot").await;
    let [first, second] = &results[..] else { panic!("{results:?}") };
    let expected = format!("1,'@home,'=1+1,english,SOLD,1,USD,50.00,,90.50,{},", ana.id);
    assert!(first.starts_with(&expected), "{first}");
    assert!(second.starts_with("2,pot,Théière,english,OPEN,0,USD,50.00,,,,"), "{second}");
    let mut own = rows(&sam, "/v1/exports/results", "Lot").await;
    own.sort();
    results.sort();
    assert_eq!(own, results);

    let orders = rows(&sam, "/v1/exports/orders", "Order id").await;
    let [row] = &orders[..] else { panic!("{orders:?}") };
    let cells = format!("'@home,'=1+1,1,USD,90.50,90.50,{},{},'+cash,{}", ana.id, sam.id, sold.id);
    assert!(row.starts_with(&order.id) && row.contains(&cells), "{row}");
    assert!(
        row.contains(",'=Zoë,") && row.ends_with(",'+49 221 1234,1 Lane,,Köln,,50667,DE"),
        "{row}"
    );
    assert!(
        rows(&stu, "/v1/exports/orders", "Order id")
            .await
            .iter()
            .any(|it| it.starts_with(&order.id))
    );
    assert!(rows(&rival, "/v1/exports/orders", "Order id").await.is_empty());
    assert!(rows(&rival, "/v1/exports/results", "Lot").await.is_empty());
}
