"""What the tests are written in: listings and rivals through the API, and people in browsers."""

import json
import re
import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin

from playwright.sync_api import Browser, ConsoleMessage, Locator, Page, StorageState, expect

from tests.local import api, users
from tests.local.stack import Stack

T = TypeVar("T")

# Reached only when something is broken, never because the machine is slow.
PATIENCE_MS = 60_000
SOCKETS = re.compile("^ws")
TERMS = "Lots are sold as seen."
DETAILS = {
    "phone": "01632 960000",
    "address": {"line1": "2 High St", "city": "Bath", "country": "GB"},
}


def unique(word: str) -> str:
    return f"{word}-{uuid.uuid4().hex[:8]}"


def in_seconds(seconds: float) -> str:
    return api.timestamp(datetime.now(UTC) + timedelta(seconds=seconds))


@cache
def seller_of(port: int) -> str:
    return users.token(Stack.load(port), unique("seller"), ["seller"])


@cache
def terms_of(port: int) -> str:
    """Every test on a stack sets the same text, so that none changes it under another."""
    stack = Stack.load(port)
    staff = users.token(stack, unique("staff"), ["staff"])
    return str(api.call(stack, "/v1/house", staff, {"terms": TERMS}, "PATCH")["termsId"])


@dataclass(frozen=True)
class Lot:
    house: "House"
    id: str

    @property
    def path(self) -> str:
        return f"/v1/auctions/{self.id}"

    @property
    def url(self) -> str:
        return self.house.url(f"auction={self.id}")

    def state(self) -> Any:
        return api.call(self.house.stack, self.path)

    def is_listed(self) -> bool:
        """Whether it has reached the index of live auctions, which lags."""
        query = ""
        while True:
            page = api.call(self.house.stack, f"/v1/auctions{query}")
            if any(it["auctionId"] == self.id for it in page["items"]):
                return True
            if not page["next"]:
                return False
            query = "?" + urlencode({"cursor": page["next"]})

    def rival_bids(self, maximum: int, rival: str | None = None) -> str:
        """Returns the bid's id."""
        return api.bid(self.house.stack, self.id, rival or self.house.stranger(), maximum)

    def amend(self, **changes: object) -> None:
        api.call(self.house.stack, self.path, self.house.seller, changes, "PATCH")

    def end_in(self, seconds: int) -> None:
        """Only a lot without bids can."""
        self.amend(endsAt=in_seconds(seconds))

    def enter_soft_close(self) -> None:
        """From now on it closes unless bids keep coming."""
        self.end_in(self.state()["softCloseSeconds"])


class House:
    def __init__(self, stack: Stack, browser: Browser) -> None:
        self.stack = stack
        self.browser = browser
        self.page_errors: list[str] = []

    @cached_property
    def seller(self) -> str:
        return seller_of(self.stack.port)

    def url(self, query: str) -> str:
        return f"{self.stack.web}?{query}"

    def lot(self, seconds: int = 3600, **changes: object) -> Lot:
        """Starts at $50.00 and rises in steps of $1.00, but for `changes`."""
        listing = {"itemId": "lot", "title": "Camera", "startPrice": 5000, "increment": 100}
        lasts = timedelta(seconds=seconds)
        return Lot(self, api.list_item(self.stack, self.seller, lasts, **(listing | changes)))

    def stranger(self) -> str:
        """The token of someone new."""
        return users.token(self.stack, unique("rival"))

    def visitor(
        self, locale: str = "en-US", stored: StorageState | None = None, zone: str | None = None
    ) -> Page:
        """A blank page in a browser of its own."""
        context = self.browser.new_context(locale=locale, storage_state=stored, timezone_id=zone)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda it: self.page_errors.append(it.error.message))
        context.on("console", self._note_violation)
        return context.new_page()

    def holding(self, tokens: object, locale: str = "en-US", zone: str | None = None) -> Page:
        stored = [{"name": "tokens", "value": json.dumps(tokens)}]
        origin = urljoin(self.stack.web, "/").rstrip("/")
        return self.visitor(locale, {"origins": [{"origin": origin, "localStorage": stored}]}, zone)

    def signed_in(
        self,
        url: str | None = None,
        roles: Iterable[str] = (),
        locale: str = "en-US",
        is_new: bool = False,
        zone: str | None = None,
    ) -> Page:
        """Someone whose browser holds their tokens already. That saves three page loads."""
        issued = users.sign_in(self.stack, unique("user"), roles)
        me = self.introduce(issued["IdToken"], is_new)
        tokens = {"access": issued["AccessToken"], "id": issued["IdToken"], "me": me}
        page = self.holding(tokens, locale, zone)
        if url:
            page.goto(url)
            expect(page.get_by_role("banner")).to_contain_text(me["email"])
        return page

    def signs_in(self, url: str) -> Page:
        """Someone new, who begins at `url` and signs in at the issuer's own page."""
        name = unique("user")
        self.introduce(users.token(self.stack, name))
        page = self.visitor()
        page.goto(url)
        press(page, "Sign in")
        page.locator("#username").fill(users.email(name))
        page.locator("#password").fill(users.PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("banner")).to_contain_text(users.email(name))
        return page

    def introduce(self, token: str, is_new: bool = False) -> Any:
        """Gives what the site would ask for before a first bid, unless they are to be asked."""
        details = DETAILS | {"name": unique("Name"), "acceptTerms": terms_of(self.stack.port)}
        return api.call(self.stack, "/v1/me", token, {} if is_new else details, "PATCH")

    def token_of(self, page: Page) -> str:
        return str(page.evaluate("JSON.parse(localStorage.tokens).access"))

    def mailed_link(self, page: Page, query: str) -> str:
        """Waits for a mail to whoever is signed in on the page, with a link to such a page."""
        address = page.locator("#account a").inner_text()
        pattern = rf"\S+\?{query}=\S+"
        links = eventually(
            lambda: re.findall(pattern, "\n".join(users.mail_to(self.stack, address)))
        )
        return str(links[0])

    def _note_violation(self, message: ConsoleMessage) -> None:
        if "Content Security Policy" in message.text:
            self.page_errors.append(message.text)


def eventually(read: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (value := read()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return value


def press(within: Page | Locator, label: str) -> None:
    within.get_by_role("button", name=label, exact=True).click()


def follow(within: Page | Locator, label: str) -> None:
    within.get_by_role("link", name=label, exact=True).click()


def fill_in(page: Page, values: dict[str, str]) -> None:
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def enter_maximum(page: Page, typed: str) -> None:
    page.get_by_label("Your maximum").fill(typed)
    page.keyboard.press("Enter")


def bid(page: Page, typed: str) -> None:
    enter_maximum(page, typed)
    press(page, "Place bid")


def pay_by_card(page: Page) -> None:
    """From an order's page, by way of Stripe's and back."""
    press(page, "Pay now")
    page.get_by_role("button", name="A good card").click()
    expect(page.get_by_role("main").get_by_role("status")).to_have_text("Paid")


def act_as_staff(
    page: Page, label: str, within: Locator | None = None, values: dict[str, str] | None = None
) -> None:
    press(within or page, label)
    fill_in(page, {"Reason": f"Testing {label}"} | (values or {}))
    press(page, "Confirm")
    expect(page.get_by_role("dialog", name=label)).to_be_hidden()


def row(page: Page, text: str) -> Locator:
    return page.get_by_role("row").filter(has_text=text)


def listed(page: Page, found: Locator) -> Locator:
    """Lists lag a moment behind a change, so this reloads until it is there."""

    def is_there() -> bool:
        expect(page.locator(".loading")).to_have_count(0)
        return found.count() > 0 or not page.reload()

    eventually(is_there)
    return found


def expect_text(page: Page, text: str) -> None:
    expect(page.get_by_role("main")).to_contain_text(text, use_inner_text=True)


def expect_price(page: Page, price: str) -> None:
    expect(page.locator("#price")).to_have_text(price)
