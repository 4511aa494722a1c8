//! Sales as anyone may see them.

mod forms;
pub mod line;
mod packing;
mod selling;

use axum::{Json, extract::State};
use outcry_app::{
    Context,
    platform::ids::SaleId,
    sale::{
        self,
        frame::SaleFrame,
        lottery::{self, Draw, DrawEntry},
        managing,
        store::SaleRecord,
    },
};
use outcry_rules::{Amount, Currency, Tax, Time};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Details, List,
    finding::{ListingFilter, Wanted},
    list,
};
use crate::{
    Problem, Shared,
    extract::{Paging, Path, Query, Visitor},
};

/// All but joining, which has a function of its own.
pub fn all() -> OpenApiRouter<Shared> {
    OpenApiRouter::new()
        .routes(routes!(list_sales, selling::create_sale))
        .routes(routes!(get_sale, selling::correct_sale))
        .routes(routes!(list_draw))
        .routes(routes!(line::get_ticket))
        .routes(routes!(line::claim_offer))
        .routes(routes!(line::leave_line))
        .routes(routes!(line::list_my_entries))
        .routes(routes!(selling::add_stock))
        .routes(routes!(selling::pause_sale))
        .routes(routes!(selling::resume_sale))
        .routes(routes!(selling::end_sale))
        .routes(routes!(selling::get_sale_report))
        .routes(routes!(selling::list_my_sales))
        .routes(routes!(packing::export_sale_orders))
}

/// The public state of a sale, with its terms.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sale {
    #[serde(flatten)]
    frame: SaleFrame,
    item_id: String,
    /// The first of its pictures: an https address, or one under the API's base.
    picture: Option<String>,
    /// Of one unit, unless its option has a price.
    price: Amount,
    tax: Option<Tax>,
    currency: Currency,
    /// How many decimal places the currency's minor unit is.
    currency_decimals: u16,
    /// Null unless the order is by lottery.
    lottery: Option<Draw>,
}

impl Sale {
    fn new(record: &SaleRecord, now: Time) -> Self {
        let terms = &record.sale.terms;
        Self {
            frame: SaleFrame::new(record, now),
            item_id: terms.item_id.clone(),
            picture: terms.cover.clone(),
            price: terms.price,
            tax: terms.tax.clone(),
            currency: terms.currency,
            currency_decimals: terms.currency.decimals(),
            lottery: record.draw(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SaleDetail {
    #[serde(flatten)]
    sale: Sale,
    #[serde(flatten)]
    details: Details,
}

impl SaleDetail {
    async fn read(context: &Context, id: &SaleId) -> Result<Self, Problem> {
        let (record, details) = managing::with_details(context, id).await?;
        Ok(Self { sale: Sale::new(&record, context.now()), details: details.into() })
    }
}

/// The sales that have not ended, ending soonest first.
#[utoipa::path(get, path = "/v1/sales", tag = "sales", params(ListingFilter, Paging), security((), ("token" = [])),
    responses((status = OK, description = "A page", body = List<Sale>)))]
pub async fn list_sales(
    State(context): State<Shared>,
    visitor: Result<Visitor, Problem>,
    Query(filter): Query<ListingFilter>,
    Paging { cursor }: Paging,
) -> Result<Json<List<Sale>>, Problem> {
    let page = match filter.wanted(visitor)? {
        Wanted::Live => sale::store::live_sales(&context, cursor).await?,
        Wanted::SoldBy(seller) => sale::store::sales_by(&context, &seller, cursor).await?,
        Wanted::Item(item_id, seller) => {
            let mut page = sale::store::of_item(&context, &item_id, cursor).await?;
            page.items.retain(|it| seller.as_ref().is_none_or(|by| *by == it.sale.terms.seller));
            page
        }
    };
    let now = context.now();
    Ok(list(page, |record| Sale::new(&record, now)))
}

/// One sale.
#[utoipa::path(get, path = "/v1/sales/{id}", tag = "sales", params(("id" = String, Path)),
    responses((status = OK, description = "The sale", body = SaleDetail)))]
pub async fn get_sale(
    State(context): State<Shared>,
    Path(id): Path<String>,
) -> Result<Json<SaleDetail>, Problem> {
    Ok(Json(SaleDetail::read(&context, &id.parse()?).await?))
}

/// A lottery's entries in the order drawn, which is that of the SHA-256 of `seed:ticketId`.
#[utoipa::path(get, path = "/v1/sales/{id}/draw", tag = "sales", params(("id" = String, Path), Paging),
    responses((status = OK, description = "A page, which is empty until the draw", body = List<DrawEntry>)))]
pub async fn list_draw(
    State(context): State<Shared>,
    Path(id): Path<String>,
    paging: Paging,
) -> Result<Json<List<DrawEntry>>, Problem> {
    Ok(list(lottery::drawn(&context, &id.parse()?, paging.number()).await?, |entry| entry))
}
