"""Each page's time in a browser, for a small house and a large one."""

import json
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

from .. import api, tools, users
from ..demo import catalogues
from ..demo.seller import Seller, ahead
from ..deploy import temporary
from ..stack import Stack
from . import figures
from .figures import Figure

# Lots in the catalogue. A fifth are bought, and a fifth are bid on.
SIZES = (5, 500)


def run(executables: dict[str, Path]) -> list[Figure]:
    python, rows = tools.install("browser") / "python", []
    for lots in SIZES:
        with temporary(executables) as running:
            issued = users.sign_in(running, "olga", ["seller", "staff"])
            visit = {
                "case": f"pages with {lots} lots",
                "port": running.port,
                "ids": stock(running, lots),
                "tokens": {"access": issued["AccessToken"], "id": issued["IdToken"]},
            }
            rows += figures.printed_by(python, "-m", "tests.browser.timing", json.dumps(visit))
    return rows


def stock(running: Stack, count: int) -> dict[str, str]:
    """Gives the id for each page that needs one. Olga sells one catalogue and buys from another."""
    olga, sam = (users.token(running, name, ["seller", "staff"]) for name in ("olga", "sam"))
    own = trade(Seller(running, olga), sam, count)
    other = trade(Seller(running, sam), olga, count)
    auction = api.list_item(running, sam, timedelta(days=1), itemId="busy", startPrice=100)
    for number in range(1, count // 5 + 1):
        api.bid(running, auction, (olga, users.token(running, "ana"))[number % 2], number * 1000)
    # Nothing is refunded here, so nothing is sent.
    webhook = {"url": "https://example.com/hook", "events": ["order.refunded"], "reason": "Timing"}

    def first(path: str, field: str) -> str:
        deadline = time.monotonic() + api.JOB_SECONDS
        while not (items := api.call(running, path, olga)["items"]) and time.monotonic() < deadline:
            time.sleep(1)
        return str(items[0][field])

    consignor = first(f"/v1/catalogues/{own}/consignors", "consignorId")
    sale = api.sell(running, olga)
    return {
        **dict.fromkeys(["auction", "staff-auction"], auction),
        **dict.fromkeys(["sale", "edit-sale", "sale-report"], sale),
        **dict.fromkeys(["manage-catalogue", "registrations", "books", "handover"], own),
        **dict.fromkeys(["person", "shills"], api.call(running, "/v1/me", sam)["userId"]),
        "catalogue": other,
        "preview": catalogues.draft(Seller(running, olga), olga, *house_sale(count)),
        "statement": f"{own}&consignor={consignor}",
        "order": first("/v1/me/orders", "orderId"),
        "invoice": first("/v1/me/invoices", "invoiceId"),
        "webhook": api.call(running, "/v1/webhooks", olga, webhook)["webhookId"],
    }


def house_sale(count: int) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    lot = {"consignor": "Hill Farm", "startPrice": 1000, "buyNowPrice": 9000}
    lots = [lot | {"title": f"Vase {number}"} for number in range(count)]
    return {"title": "House sale", "firstEndsAt": ahead(days=1)}, lots


def trade(seller: Seller, buyer: str, count: int) -> str:
    catalogue = catalogues.publish(seller, seller.token, *house_sale(count))
    path, cursor = f"/v1/catalogues/{catalogue}", ""
    listed: list[dict[str, Any]] = []
    while len(listed) < count * 2 // 5:
        page = api.call(seller.stack, f"{path}/lots{cursor}")
        listed, cursor = listed + page["items"], f"?cursor={page['next']}"
    for number, it in enumerate(listed[: count * 2 // 5]):
        bid = {"maxAmount": 2000} if number % 2 else {"maxAmount": 9000, "buyNow": True}
        api.call(seller.stack, f"/v1/auctions/{it['auctionId']}/bids", buyer, bid)
    return catalogue
