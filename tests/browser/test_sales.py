"""Flash sales. Only `house` has Turnstile, so the others run on `stripe_house`."""

import re
from pathlib import Path

from playwright.sync_api import Page, Route, expect

from tests.local import api

from .house import House, expect_text, fill_in, follow, in_seconds, pay_by_card, press

TIMES = "\N{MULTIPLICATION SIGN}"

# Stands in for Cloudflare's script, which the tests never reach.
TURNSTILE = """let count = 0;
window.turnstile = {
  render: (_, { sitekey, callback }) => setTimeout(() => callback(`${sitekey}/${++count}`)),
  remove() {},
};"""


def list_sale(house: House, **changes: object) -> str:
    """One unit at $30.00, but for `changes`."""
    times = {"startsAt": in_seconds(0), "endsAt": in_seconds(3600)}
    terms = {"itemId": "Record", "price": 3000, "quantity": 1, "claimSeconds": 600} | times
    return str(api.call(house.stack, "/v1/sales", house.seller, terms | changes)["saleId"])


def list_sizes(house: House, **changes: object) -> str:
    """One small at $30.00, and one large at $35.00."""
    options = [
        {"optionId": "s", "title": "Small", "quantity": 1},
        {"optionId": "l", "title": "Large", "quantity": 1, "price": 3500},
    ]
    return list_sale(house, quantity=None, options=options, **changes)


def join(house: House, sale: str, *sizes: str) -> str:
    """Returns the token of the stranger who joined."""
    token = house.stranger()
    items = [{"optionId": size, "quantity": 1} for size in sizes]
    api.call(house.stack, f"/v1/sales/{sale}/line", token, {"items": items or None})
    return token


def ticket_reads(page: Page) -> list[str]:
    reads: list[str] = []
    page.on("request", lambda it: reads.append(it.url) if it.url.endswith("/ticket") else None)
    return reads


def test_a_buyer_goes_from_line_to_hold_to_order_without_polling(stripe_house: House) -> None:
    sale = list_sale(stripe_house)
    first, second = join(stripe_house, sale), join(stripe_house, sale)
    page = stripe_house.signed_in(stripe_house.url(f"sale={sale}"))
    expect_text(page, "1 set aside · 1 in line")
    reads = ticket_reads(page)
    press(page, "Join the line")
    expect_text(page, "2 in line")
    expect_text(page, "1 ahead of you")
    expect(page.get_by_label("How far the line has come")).to_be_visible()

    api.call(stripe_house.stack, f"/v1/sales/{sale}/leave", first, {})
    expect_text(page, "You are next")
    assert reads == []
    api.call(stripe_house.stack, f"/v1/sales/{sale}/leave", second, {})
    expect_text(page, "Claim within")
    assert len(reads) == 1

    press(page, "Claim")
    expect_text(page, "Pay within 9m")
    page.reload()
    follow(page, "Go to payment")
    pay_by_card(page)
    follow(page, "See the sale")
    expect_text(page, "It is paid for, and yours")


def test_two_customers_choose_sizes_and_one_leaves(stripe_house: House) -> None:
    sale = list_sizes(stripe_house, perCustomerLimit=2)
    holder = join(stripe_house, sale, "s")
    ana, ben = (stripe_house.signed_in(stripe_house.url(f"sale={sale}")) for _ in range(2))
    expect_text(ana, "All set aside")
    ana.get_by_label("Small").fill("1")
    press(ana, "Join the line")
    expect_text(ana, "1 in line")
    expect_text(ana, "You are next")

    reads = ticket_reads(ben)
    ben.get_by_label("Small").fill("2")
    ben.get_by_label("Large").fill("1")
    press(ben, "Join the line")
    expect_text(ben, "That is 3, and you may have 2")
    ben.get_by_label("Small").fill("1")
    press(ben, "Join the line")
    expect_text(ben, "2 in line")
    expect(ben.locator(".place")).to_have_text("1 ahead of you")

    press(ana, "Leave the line")
    press(ana, "Yes, leave")
    expect(ben.locator(".place")).to_have_text("You are next")
    expect(ben.get_by_role("main")).not_to_contain_text("may sell out")
    assert reads == []

    api.call(stripe_house.stack, f"/v1/sales/{sale}/leave", holder, {})
    expect_text(ben, f"1 {TIMES} Small, 1 {TIMES} Large, $")
    press(ben, "Claim")
    follow(ben, "Go to payment")
    expect_text(ben, f"1 {TIMES} Large at $35.00")
    pay_by_card(ben)
    follow(ben, "See the invoice")
    expect_text(ben, f"1 {TIMES} Small at $30.00")


def test_someone_whose_size_is_gone_chooses_another(stripe_house: House) -> None:
    sale = list_sizes(stripe_house)
    change = {"options": [{"optionId": "s", "quantity": 0}, {"optionId": "l"}]}
    api.call(stripe_house.stack, f"/v1/sales/{sale}", stripe_house.seller, change, "PATCH")
    page = stripe_house.signed_in(stripe_house.url(f"sale={sale}"))
    page.get_by_label("Small").check()
    press(page, "Join the line")
    expect_text(page, "Sold out: Small. You keep your place")
    expect_text(page, "1 in line")
    page.get_by_label("Large").check()
    press(page, "Choose this instead, at the back")
    expect_text(page, f"1 {TIMES} Large, $")


def test_a_correction_reaches_someone_who_is_choosing(stripe_house: House) -> None:
    sale, page = list_sizes(stripe_house, startsAt=in_seconds(1800)), stripe_house.visitor()
    page.goto(stripe_house.url(f"sale={sale}"))
    expect_text(page, "Small")
    for change, words in [
        ({"options": [{"optionId": "s", "title": "Medium"}, {"optionId": "l"}]}, "Medium"),
        ({"perCustomerLimit": 2}, "may buy up to 2"),
        ({"title": "A later title"}, "A later title"),
        ({"claimSeconds": 420}, "7m to claim"),
    ]:
        api.call(stripe_house.stack, f"/v1/sales/{sale}", stripe_house.seller, change, "PATCH")
        expect_text(page, words)


def test_a_seller_lists_sizes_corrects_them_and_watches(stripe_house: House) -> None:
    page = stripe_house.signed_in(stripe_house.url("new-sale"), ["seller"])
    fill_in(page, {"Title": "Tee", "Price of one": "30"})
    for title, units in [("Small", "500"), ("Extra large", "2")]:
        press(page, "Add an option")
        page.get_by_label("Option", exact=True).last.fill(title)
        page.get_by_label("Units").last.fill(units)
    page.get_by_label("Own price").last.fill("35")
    page.get_by_label("Order").select_option("lottery")
    expect_text(page, "Winners are told by mail")
    press(page, "Publish")
    follow(page, "Edit")
    page.locator(".options").get_by_label("Units").first.fill("50")
    press(page, "Save")
    expect(page.get_by_role("row", name="Small")).to_contain_text("$30.0050")
    expect(page.get_by_role("row", name="Extra large")).to_contain_text("$35.002")

    join(stripe_house, page.url.split("=")[-1], "extra-large")
    expect(page.get_by_role("main")).to_contain_text("Entered1")
    with page.expect_download() as download:
        press(page, "Export paid orders")
    assert '"Option id","Option","Quantity"' in Path(download.value.path()).read_text()


def test_a_throttled_join_is_retried_and_a_place_is_given_up(stripe_house: House) -> None:
    sale = list_sale(stripe_house)
    join(stripe_house, sale)
    page = stripe_house.signed_in(stripe_house.url(f"sale={sale}"))
    page.route("**/line", lambda route: route.fulfill(status=429, json={}), times=2)
    with page.expect_request("**/ticket"):
        press(page, "Join the line")
    expect_text(page, "You are next")

    press(page, "Leave the line")
    press(page, "Yes, leave")
    expect_text(page, "You left the line")
    expect(page.get_by_role("button", name="Join the line")).to_be_visible()


def test_a_page_whose_ticket_is_shed_lets_one_join_and_finds_the_ticket_later(
    stripe_house: House,
) -> None:
    sale = list_sale(stripe_house)
    join(stripe_house, sale)
    page = stripe_house.signed_in(stripe_house.url(f"sale={sale}"))
    expect(page.get_by_role("button", name="Join the line")).to_be_visible()
    page.route("**/ticket", lambda route: route.fulfill(status=429, json={}))
    page.reload()
    press(page, "Join the line")
    expect_text(page, "Leave the line")

    page.reload()
    expect(page.get_by_role("button", name="Join the line")).to_be_visible()
    page.unroute("**/ticket")
    expect_text(page, "You are next")


def test_an_offer_runs_out_on_screen(stripe_house: House) -> None:
    page = stripe_house.signed_in(
        stripe_house.url(f"sale={list_sale(stripe_house, claimSeconds=2)}")
    )
    press(page, "Join the line")
    expect_text(page, "Your turn passed before you claimed it")
    expect(page.get_by_role("button", name="Claim")).to_have_count(0)


def test_a_lottery_is_drawn_and_checked(stripe_house: House) -> None:
    distant = list_sale(stripe_house, order="lottery", startsAt=in_seconds(1800))
    page = stripe_house.signed_in(stripe_house.url(f"sale={distant}"))
    press(page, "Enter the draw")
    expect_text(page, "You are in the draw")
    page.goto(stripe_house.url("entries"))
    expect(page.get_by_role("row", name="Record")).to_contain_text("In the draw")

    # This one is entered through the API, so that no page load races its start.
    own = page.evaluate("JSON.parse(localStorage.tokens).access")
    entrants = [own, stripe_house.stranger(), stripe_house.stranger()]
    sale = list_sale(stripe_house, order="lottery", quantity=3, startsAt=in_seconds(10))
    for entrant in entrants:
        api.call(stripe_house.stack, f"/v1/sales/{sale}/line", entrant, {})
    page.goto(stripe_house.url(f"sale={sale}"))
    expect_text(page, "It is your turn")
    press(page, "Check the draw")
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"3 in all. Yours drew place \d"))

    drawn = api.call(stripe_house.stack, f"/v1/sales/{sale}/draw")
    drawn["items"].reverse()
    page.route("**/draw", lambda route: route.fulfill(json=drawn))
    press(page, "Check the draw")
    expect_text(page, "is out of order")


def test_a_seller_lists_restocks_pauses_and_ends_a_sale(stripe_house: House) -> None:
    page = stripe_house.signed_in(stripe_house.url("new-sale"), ["seller"])
    terms = {"Price of one": "30", "Units": "5", "Starts": "2020-01-01T12:00"}
    fill_in(page, {"Title": "Poster"} | terms)
    press(page, "Publish")
    figures = page.get_by_role("main")
    press(page, "Add stock")
    fill_in(page, {"Units to add": "2"})
    press(page, "Confirm")
    expect(figures).to_contain_text("Available7")
    for action, status in [("Pause", "Paused"), ("Resume", "Open"), ("End the sale", "Ended")]:
        press(page, action)
        press(page, "Confirm")
        expect(figures).to_contain_text(f"Status{status}")


def test_each_join_carries_a_new_turnstile_token(house: House) -> None:
    page, tokens = house.signed_in(), []

    def refuse(route: Route) -> None:
        tokens.append(route.request.post_data_json["captcha"])
        route.fulfill(status=403, json={"detail": f"refusal {len(tokens)}"})

    page.route("**/line", refuse)
    page.route(
        "https://challenges.cloudflare.com/**",
        lambda route: route.fulfill(body=TURNSTILE, content_type="text/javascript"),
    )
    page.goto(house.url(f"sale={list_sale(house)}"))
    for attempt in (1, 2):
        press(page, "Join the line")
        expect(page.locator(".toast")).to_contain_text(f"refusal {attempt}")
    assert tokens == ["test-key/1", "test-key/2"]


def test_the_waiting_room_renews_a_token_that_would_fall_due_at_the_start(
    stripe_house: House,
) -> None:
    sale = list_sale(stripe_house, startsAt=in_seconds(44 * 60), endsAt=in_seconds(7200))
    page = stripe_house.signs_in(stripe_house.url(f"sale={sale}"))
    page.clock.install()
    page.reload()
    expect_text(page, "How the line works")
    # Left to itself, the token would be renewed after 45 minutes.
    with page.expect_response("**/oauth2/token") as renewal:
        page.clock.fast_forward("43:00")
    assert renewal.value.ok
