//! Stripe's API and its webhook signatures.
//!
//! Stripe forgets an idempotency key after a day and replays a key's errors, so keys cannot be what
//! prevents a second charge. Each call is safe to repeat instead. Only a part refund needs a key.

use aws_lc_rs::hmac;
use data_encoding::HEXLOWER;
use outcry_rules::Time;
use serde::{Deserialize, de::DeserializeOwned};
use url::form_urlencoded;

use crate::{
    Context,
    platform::{
        format::from_json,
        limits::{SIGNATURE_TOLERANCE, STRIPE_TIMEOUT},
        ports::{Fault, HttpRequest, Method},
        retry::wait_for_quota,
        secrets::Secrets,
    },
};

/// Pinned, so that an account's own default version changes nothing.
const API_VERSION: &str = "2024-06-20";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Keys {
    api_key: String,
    webhook_secret: String,
}

/// Stripe understood the request and will not do it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Declined {
    #[serde(rename = "type")]
    pub kind: String,
    pub code: Option<String>,
    pub decline_code: Option<String>,
    pub advice_code: Option<String>,
    pub message: String,
    pub payment_method: Option<Object>,
}

/// Anything of Stripe's, where only its id matters.
#[derive(Deserialize)]
pub(super) struct Object {
    pub id: String,
}

pub(super) struct Page<T> {
    pub objects: Vec<Listed<T>>,
    /// The last one's id, if more follow.
    pub next: Option<String>,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<Listed<T>>,
    has_more: bool,
}

#[derive(Deserialize)]
pub(super) struct Listed<T> {
    pub id: String,
    #[serde(flatten)]
    pub object: T,
}

#[derive(Deserialize)]
struct Failure {
    error: Declined,
}

impl Declined {
    /// It names something that has been deleted, or that belongs to another account or mode.
    pub fn is_missing(&self) -> bool {
        self.code.as_deref() == Some("resource_missing")
    }
}

impl From<Declined> for Fault {
    fn from(Declined { code, message, .. }: Declined) -> Self {
        Self::Failed(format!("Stripe refused ({}): {message}", code.unwrap_or_default()))
    }
}

pub(super) async fn get<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    query: &[(&str, &str)],
) -> Result<Result<T, Declined>, Fault> {
    let path = if query.is_empty() { path.to_owned() } else { format!("{path}?{}", form(query)) };
    call(context, &path, Method::Get).await
}

/// A page of a list, newest first.
pub(super) async fn page<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    filter: (&str, &str),
    after: Option<&str>,
) -> Result<Result<Page<T>, Declined>, Fault> {
    let after = after.map(|id| ("starting_after", id));
    let query = Vec::from_iter([filter, ("limit", "100")].into_iter().chain(after));
    Ok(get(context, path, &query).await?.map(|List { data, has_more }| Page {
        next: data.last().filter(|_| has_more).map(|last| last.id.clone()),
        objects: data,
    }))
}

/// Every page of it.
pub(super) async fn list<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    filter: (&str, &str),
) -> Result<Result<Vec<T>, Declined>, Fault> {
    let (mut all, mut after) = (Vec::new(), None);
    loop {
        let Page { objects, next } = match page(context, path, filter, after.as_deref()).await? {
            Ok(page) => page,
            Err(declined) => return Ok(Err(declined)),
        };
        all.extend(objects.into_iter().map(|listed| listed.object));
        after = next;
        if after.is_none() {
            return Ok(Ok(all));
        }
    }
}

pub(super) async fn post<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    fields: &[(&str, &str)],
) -> Result<Result<T, Declined>, Fault> {
    call(context, path, Method::Post(form(fields))).await
}

/// Of the calls with one `key` within a day, Stripe makes the first.
pub(super) async fn post_once<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    fields: &[(&str, &str)],
    key: String,
) -> Result<Result<T, Declined>, Fault> {
    match call_with(context, path, Method::Post(form(fields)), Some(key)).await? {
        // The first had other fields.
        Err(declined) if declined.kind == "idempotency_error" => Err(declined.into()),
        answer => Ok(answer),
    }
}

/// Some accounts sell through Managed Payments unless a session says otherwise. Our version of
/// the API does not describe that field, so it is sent only where Stripe asks for it.
pub(super) async fn open_checkout<T: DeserializeOwned>(
    context: &Context,
    fields: &[(&str, &str)],
) -> Result<Result<T, Declined>, Fault> {
    match post(context, "checkout/sessions", fields).await? {
        Err(declined) if declined.message.contains("Managed Payments") => {
            let fields = [fields, &[("managed_payments[enabled]", "false")]].concat();
            post(context, "checkout/sessions", &fields).await
        }
        answer => Ok(answer),
    }
}

pub(super) async fn call<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    method: Method,
) -> Result<Result<T, Declined>, Fault> {
    call_with(context, path, method, None).await
}

async fn call_with<T: DeserializeOwned>(
    context: &Context,
    path: &str,
    method: Method,
    idempotency_key: Option<String>,
) -> Result<Result<T, Declined>, Fault> {
    let mut headers = vec![
        ("authorization", format!("Bearer {}", keys(context).await?.api_key)),
        ("stripe-version", API_VERSION.to_owned()),
        ("content-type", "application/x-www-form-urlencoded".to_owned()),
    ];
    headers.extend(idempotency_key.map(|key| ("idempotency-key", key)));
    let (url, name) =
        (format!("{}/v1/{path}", context.settings.stripe_url), format!("{path} {method:?}"));
    let request = &HttpRequest { url, headers, method, timeout: STRIPE_TIMEOUT };
    let send = || async move {
        let response = context.web.send(request.clone()).await?;
        match response.status {
            200 => from_json(&response.body).map(Ok),
            400 | 402 | 404 => Ok(Err(from_json::<Failure>(&response.body)?.error)),
            429 => Err(Fault::Throttled),
            // A wrong key is among these. It must never read as a buyer's decline.
            status => Err(Fault::Failed(format!("Stripe answered {status}"))),
        }
    };
    wait_for_quota(&name, send).await
}

/// Whether `header`, a `Stripe-Signature`, is a recent signature of `body`.
pub(super) async fn has_signed(
    context: &Context,
    header: &str,
    body: &[u8],
    now: Time,
) -> Result<bool, Fault> {
    let values = |name| header.split(',').filter_map(move |part| part.trim().strip_prefix(name));
    let Some(seconds) = values("t=").next().and_then(|text| text.parse::<u32>().ok()) else {
        return Ok(false);
    };
    let signed_at = Time::from_millis(i64::from(seconds) * 1000);
    if now.since(signed_at).max(signed_at.since(now)) > SIGNATURE_TOLERANCE {
        return Ok(false);
    }
    let key = hmac::Key::new(hmac::HMAC_SHA256, keys(context).await?.webhook_secret.as_bytes());
    let signed = [format!("{seconds}.").as_bytes(), body].concat();
    let mut signatures = values("v1=").filter_map(|hex| HEXLOWER.decode(hex.as_bytes()).ok());
    Ok(signatures.any(|signature| hmac::verify(&key, &signed, &signature).is_ok()))
}

async fn keys(context: &Context) -> Result<Keys, Fault> {
    if !context.settings.policy.uses_stripe {
        return Err(Fault::Failed("an order needs Stripe, which is switched off".into()));
    }
    from_json(&context.memory.get::<Secrets>().read("Stripe", &**context.stripe_secret).await?)
}

fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}
