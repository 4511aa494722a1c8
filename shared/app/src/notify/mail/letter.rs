//! A mail under the house's name, as HTML and as plain text. Its templates are in `templates/`.

use askama::Template;

use crate::{
    account::{colour, house::House, pictures},
    notify::{
        notification::Notification,
        wording::{contents::Contents, one_line},
    },
    platform::ports::Mail,
};

/// Those of the site, for a house that has set none.
const USUAL_NAME: &str = "Outcry";
const USUAL_COLOUR: &str = "#8f2a1b";

pub struct Letter<'a> {
    contents: Contents,
    house: &'a House,
    site: &'a str,
    takes_a_transfer: bool,
}

#[derive(Template)]
#[template(path = "mail.html")]
struct Html<'a> {
    letter: &'a Letter<'a>,
    unsubscribe: &'a str,
}

#[derive(Template)]
#[template(path = "mail.txt")]
struct Text<'a> {
    letter: &'a Letter<'a>,
    unsubscribe: &'a str,
}

impl<'a> Letter<'a> {
    /// `notifications` come oldest first, and there is at least one. `catalogue` is the title of
    /// the one that they are all about, if they are.
    pub fn new(
        notifications: &[Notification],
        catalogue: Option<&str>,
        house: &'a House,
        site: &'a str,
        uses_stripe: bool,
    ) -> Self {
        // A transfer would come after a hold has run out, so it is not offered beside a card.
        let takes_a_transfer =
            notifications.iter().any(|it| it.is_bill() && !(uses_stripe && it.is_of_a_sale()));
        Self {
            contents: Contents::new(notifications, catalogue, house),
            house,
            site,
            takes_a_transfer,
        }
    }

    pub fn addressed_to(&self, address: &str, unsubscribe_token: &str) -> Mail {
        const FITS: &str = "a template writes only text, into memory";
        let unsubscribe = &format!("{}/?unsubscribe={unsubscribe_token}", self.site);
        Mail {
            sender_name: self.name(),
            to: address.to_owned(),
            subject: self.contents.subject.clone(),
            text: Text { letter: self, unsubscribe }.render().expect(FITS),
            html: Html { letter: self, unsubscribe }.render().expect(FITS),
            unsubscribe_url: format!("{}/v1/unsubscribe/{unsubscribe_token}", self.site),
        }
    }

    fn name(&self) -> String {
        one_line(self.house.name.as_deref().unwrap_or(USUAL_NAME))
    }

    fn logo(&self) -> Option<String> {
        let logo = pictures::small(self.house.logo.as_ref()?);
        Some(if logo.starts_with("https://") { logo } else { format!("{}/{logo}", self.site) })
    }

    fn colour(&self) -> &str {
        self.house.colour.as_deref().unwrap_or(USUAL_COLOUR)
    }

    /// Black or white, whichever WCAG finds the greater contrast on the house's colour.
    fn ink_on_colour(&self) -> &str {
        let luminance = colour::luminance(colour::parse(self.colour()).unwrap_or_default());
        if luminance > 0.179 { "#000000" } else { "#ffffff" }
    }

    fn payment_instructions(&self) -> Option<&str> {
        self.house.payment_instructions.as_deref().filter(|_| self.takes_a_transfer)
    }

    fn terms(&self) -> Option<String> {
        self.house.terms.as_ref().map(|_| format!("{}/?terms", self.site))
    }
}
