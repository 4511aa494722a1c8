/** Where the user stands in each auction that they have bid in, live. */

/** @import { List } from "../../core/types.js" */
/** @import { MyBid } from "./bid-row.js" */
import { withCursor } from "../../core/api.js";
import { isOver } from "../../live.js";
import { h } from "../../ui/dom.js";
import { liveLots } from "../../ui/live-lots.js";
import { pagedList } from "../../ui/paged.js";
import { emptyNote } from "../../ui/states.js";
import { tabbedPage } from "../../ui/workspace.js";
import { bidRow } from "./bid-row.js";

const PATH = "v1/me/bids";
const PAGES_AT_ONCE = 4;

/** @type {import("../../routes.js").Page} */
export function page(site) {
  const live = liveLots(site);
  const list = h("ul", { class: "bids" });
  const bids = pagedList({
    path: PATH,
    read: (path) => readWhileOpen(site.session, path),
    view: { element: list, body: list, render: (bid) => bidRow(live, bid) },
    empty: emptyNote("You have not bid on anything yet."),
  });
  return tabbedPage("Buying", [], live.element, bids.element);
}

/**
 * An open lot must not hide behind "Show more". They come first, ending soonest, and then keep
 * their places, so that no button moves under a finger.
 * @param {import("../../core/session.js").Session} session
 * @param {string} path
 * @returns {Promise<List<MyBid>>}
 */
async function readWhileOpen(session, path) {
  const isOpen = (/** @type {MyBid} */ bid) => !isOver(bid.auction);
  /** @type {List<MyBid>} */
  let page = await session.read(path);
  const bids = [...page.items];
  for (let pages = 1; pages < PAGES_AT_ONCE && page.next && page.items.some(isOpen); pages++) {
    page = await session.read(withCursor(PATH, page.next));
    bids.push(...page.items);
  }
  bids.sort((a, b) => Date.parse(a.auction.endsAt) - Date.parse(b.auction.endsAt));
  const closed = bids.filter((bid) => !isOpen(bid)).reverse();
  return { items: [...bids.filter(isOpen), ...closed], next: page.next };
}
