"""The demo's two catalogues: one to bid in, and one that is sold and invoiced."""

from typing import Any

from .. import api
from .seller import Seller, ahead

# Only staff may give these.
FEES = {
    "premium": {"basisPoints": 1_500},
    "commission": {"basisPoints": 1_200},
    "tax": {"name": "Sales tax", "basisPoints": 800, "on": "all"},
}

# Title, category and start price.
POTS = [
    ("Celadon bottle vase", "Vases", 9_000),
    ("Cobalt moon jar", "Jars", 16_000),
    ("Tenmoku bowl", "Tableware", 4_000),
    ("Ochre storage jar", "Jars", 7_500),
    ("Copper-red bud vase", "Vases", 3_500),
    ("Ash-glazed beaker", "Tableware", 2_500),
]
# Title, picture and the price to buy it now.
CLEARANCE = [
    ("Sunset Sessions, first pressing", "record-red", 6_500),
    ("Rangefinder camera, for repair", "camera-blue", 9_000),
]


def pottery(seller: Seller, staff: str) -> tuple[str, str]:
    title = "Studio pottery"
    lots = [
        {
            "title": name,
            "category": category,
            "description": "Wheel-thrown stoneware, with the potter's seal at the foot.",
            "condition": "No chips, cracks or restoration.",
            "consignor": "Mill Lane Pottery",
            "startPrice": price,
            "lowEstimate": price * 2,
            "highEstimate": price * 3,
            "pictures": [seller.upload(f"pot-{number}")],
        }
        for number, (name, category, price) in enumerate(POTS, 1)
    ]
    terms = {
        "title": title,
        "description": "Six pieces from one workshop, all fired with wood.",
        "firstEndsAt": ahead(days=1),
        "delivery": {"first": 1_500, "further": 500, "collection": True},
    }
    return title, f"catalogue={publish(seller, staff, terms, lots)}"


def clearance(seller: Seller, staff: str, buyer: str) -> tuple[str, str]:
    """The buyer takes each lot outright, so that nobody has to wait for an invoice."""
    title = "Attic clearance"
    lots = [
        {
            "title": name,
            "consignor": "Hill Farm",
            "startPrice": price // 2,
            "buyNowPrice": price,
            "pictures": [seller.upload(picture)],
        }
        for name, picture, price in CLEARANCE
    ]
    terms = {"title": title, "firstEndsAt": ahead(minutes=2), "staggerSeconds": 0}
    catalogue = publish(seller, staff, terms, lots)
    for lot in api.call(seller.stack, f"/v1/catalogues/{catalogue}/lots")["items"]:
        bid = {"maxAmount": lot["buyNowPrice"], "buyNow": True}
        api.call(seller.stack, f"/v1/auctions/{lot['auctionId']}/bids", buyer, bid)
    return f"{title}: the books, for sam or olga", f"books={catalogue}"


def draft(seller: Seller, staff: str, terms: dict[str, Any], lots: list[dict[str, Any]]) -> str:
    stack, token = seller.stack, seller.token
    made = api.call(stack, "/v1/catalogues", token, terms | {"invoicing": "per-buyer"})
    catalogue = str(made["catalogueId"])
    path = f"/v1/catalogues/{catalogue}"
    api.call(stack, path, staff, FEES, "PATCH")
    numbered = [lot | {"lotNumber": str(number)} for number, lot in enumerate(lots, 1)]
    api.call(stack, f"{path}/lots", token, {"lots": numbered})
    api.await_idle(stack, token, catalogue)
    return catalogue


def publish(seller: Seller, staff: str, terms: dict[str, Any], lots: list[dict[str, Any]]) -> str:
    catalogue = draft(seller, staff, terms, lots)
    api.call(seller.stack, f"/v1/catalogues/{catalogue}/publish", seller.token, {})
    api.await_idle(seller.stack, seller.token, catalogue)
    return catalogue
