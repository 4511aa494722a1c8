"""Times every page of the site for `make bench`, which stocks the stack and gives the ids."""

import json
import re
import shutil
import sys
from dataclasses import asdict
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.local import api, tools
from tests.local.bench.figures import Case
from tests.local.stack import Stack

from .conftest import ONLY_LOOPBACK
from .house import House

# A phone on a middling connection.
NETWORK = {"offline": False, "latency": 100, "downloadThroughput": 1e6, "uploadThroughput": 1e6}
SAMPLES = 3
SHOWN_AT = """async () => {
  while (document.querySelector(".loading")) await new Promise(requestAnimationFrame);
  return performance.now();
}"""
FAILURES = re.compile("There is nothing here|did not load|This page is (private|for)")


def routes() -> list[str]:
    source = (tools.ROOT / "shared/http/web/routes.js").read_text()
    return re.findall(r'(?m)^  "?([\w-]+)"?: \{', source.partition("const ROUTES")[2])


def load_millis(page: Page, url: str) -> float:
    page.goto(url, wait_until="commit")
    page.wait_for_selector("footer", state="attached")
    shown_at = page.evaluate(SHOWN_AT)
    assert not FAILURES.search(text := page.get_by_role("main").inner_text()), f"{url}: {text}"
    return shown_at


def main(visit: dict) -> None:
    stack = Stack.load(visit["port"])
    case = Case(visit["case"], "emulated")
    tokens = visit["tokens"] | {"me": api.call(stack, "/v1/me", visit["tokens"]["id"])}
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=[ONLY_LOOPBACK]
        )
        house = House(stack, browser)
        for route in routes():
            page = house.holding(tokens)
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", NETWORK)
            url = house.url(f"{route}={visit['ids'].get(route, '')}")
            first, *later = (load_millis(page, url) for _ in range(1 + SAMPLES))
            page.context.close()
            for name, millis in ("first visit", first), ("files cached", median(later)):
                print(json.dumps(asdict(case.note(f"{route}, {name}, ms", millis))))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
