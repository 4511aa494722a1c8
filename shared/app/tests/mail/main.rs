//! Every kind of mail, as its receiver reads it. After a change of wording, run this with
//! `INSTA_UPDATE=always`, and read what has changed in `snapshots/`.

mod samples;

use insta::assert_snapshot;
use outcry_app::{
    account::house::House,
    notify::{
        mail::letter::Letter,
        notification::{Case, Kind, Line, Notification},
        wording::Wording,
    },
    platform::ports::Mail,
};
use serde_json::{from_value, json};
use strum::VariantArray;

use self::samples::{CATALOGUE, Sample};

fn house() -> House {
    let details = json!({
        "name": "Quayside Auctions",
        "logo": "v1/pictures/0123456789abcdef0123456789abcdef",
        "colour": "#14532d",
        "contact": "office@example.com, 01632 960123",
        "address": { "line1": "1 Quay Lane", "city": "Hull", "country": "GB" },
        "time_zone": "Europe/London",
        "terms": "first",
        "payment_instructions": "By transfer to 00-00-00, account 12345678.\nQuote your invoice number.",
    });
    from_value(details).unwrap()
}

fn mail(notifications: &[Notification], house: &House) -> Mail {
    let catalogue = notifications[0].catalogue().map(|_| CATALOGUE);
    Letter::new(notifications, catalogue, house, "https://example.com", false)
        .addressed_to("ana@example.com", "token")
}

/// Without the foot, which they all share.
fn texts(samples: Vec<Sample>) -> String {
    let text = |(name, notifications): Sample| {
        let Mail { subject, text, .. } = mail(&notifications, &house());
        assert!(text.starts_with(&subject), "{subject}");
        format!("======== {name}\n{}\n", text.split_once("-- \n").unwrap().0)
    };
    samples.into_iter().map(text).collect()
}

#[test]
fn every_kind_and_every_case_has_a_mail_of_its_own_among_the_samples() {
    let all = [samples::auctions(), samples::orders(), samples::sales(), samples::registrations()];
    let alone: Vec<_> = all.concat().into_iter().flat_map(|(_, it)| it).collect();
    for kind in Kind::VARIANTS {
        assert!(alone.iter().any(|it| it.kind == *kind), "no sample is of {kind:?}");
    }
    for case in Case::VARIANTS {
        assert!(alone.iter().any(|it| it.case == Some(*case)), "no sample is of {case:?}");
    }
}

#[test]
fn each_mail_reads_as_it_did() {
    assert_snapshot!("auctions", texts(samples::auctions()));
    assert_snapshot!("orders", texts(samples::orders()));
    assert_snapshot!("sales", texts(samples::sales()));
    assert_snapshot!("registrations", texts(samples::registrations()));
    assert_snapshot!("gathered", texts(samples::gathered()));
}

#[test]
fn a_whole_mail_has_the_houses_face() {
    let Mail { sender_name, text, html, .. } = mail(&samples::gathered()[0].1, &house());
    assert_eq!(sender_name, "Quayside Auctions");
    assert_snapshot!("whole_text", text);
    assert_snapshot!("whole_html", html);
}

#[test]
fn a_house_that_has_set_nothing_gives_times_in_utc_and_no_empty_parts() {
    assert_snapshot!("bare_house", mail(&samples::orders()[0].1, &House::default()).text);
}

#[test]
fn a_buttons_words_can_be_read_on_a_pale_colour() {
    let house = House { colour: Some("#ffd400".to_owned()), ..house() };
    assert!(mail(&samples::orders()[0].1, &house).html.contains("color:#000000"));
}

#[test]
fn beside_a_card_a_transfer_is_offered_for_a_lot_and_not_for_a_hold() {
    let offers = |samples: Vec<Sample>, uses_stripe| {
        samples.iter().any(|(_, notifications)| {
            let mail =
                Letter::new(notifications, None, &house(), "", uses_stripe).addressed_to("", "");
            mail.text.contains("By transfer")
        })
    };
    assert!(offers(samples::orders(), true) && offers(samples::sales(), false));
    assert!(!offers(samples::sales(), true));
}

#[test]
fn what_people_wrote_stays_text() {
    const WRITTEN: &str = "<i>\"&\r\nBcc: x\u{202e}";
    let written = || Some(WRITTEN.to_owned());
    let house = House {
        name: written(),
        logo: Some(format!("https://example.com/{WRITTEN}")),
        contact: written(),
        payment_instructions: written(),
        ..house()
    };
    let all = [samples::auctions(), samples::orders(), samples::sales(), samples::gathered()];
    for (name, mut notifications) in all.concat() {
        for it in &mut notifications {
            (it.title, it.notice) = (WRITTEN.repeat(14), written());
            it.lines = vec![Line::new(WRITTEN, 1)];
        }
        let letter =
            Letter::new(&notifications, Some(WRITTEN), &house, "https://example.com", false);
        let Mail { sender_name, subject, html, .. } = letter.addressed_to("a@example.com", "token");
        assert!(!html.contains("<i>") && !html.contains("\"&\r"), "{name}: {html}");
        for header in [sender_name, subject] {
            assert!(!header.contains(['\r', '\n', '\u{202e}']), "{name}: {header:?}");
            assert!(header.chars().count() < 200, "{name}: {header:?}");
        }
    }
}

#[test]
fn a_catalogue_of_ten_thousand_lots_makes_a_mail_that_is_not_cut_off() {
    let kinds = [Kind::Sold, Kind::Unsold, Kind::Paid];
    let result = |number: u32| samples::to_seller(samples::lot(kinds[number as usize % 3], number));
    let Mail { subject, text, html, .. } =
        mail(&Vec::from_iter((1..=10_000).map(result)), &house());
    assert!(subject.starts_with("3333 of 6667 lots"), "{subject}");
    assert!(text.contains("And 3233 more"));
    assert!(html.len() < 100_000, "{} bytes", html.len());
}

/// Those have no case, lot number or deadline.
#[test]
fn what_the_first_releases_stored_reads_well() {
    let fixtures = include_str!("../../../../tests/fixtures/second-version.jsonl").lines();
    let stored = fixtures.filter(|line| line.contains(r#""pk":"notifications#"#));
    let text = |line| {
        let body = serde_json::from_str::<serde_json::Value>(line).unwrap()["body"].take();
        Wording::of(&from_value(body).unwrap(), &house()).text() + "\n"
    };
    assert_snapshot!("released", String::from_iter(stored.map(text)));
}
