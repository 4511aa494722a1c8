/** One flash sale: its stock, and the waiting room. */

/** @import { Sale, Site } from "../core/types.js" */
import { fetchJson, linkTo, pathOf } from "../core/api.js";
import { isOver, LiveSale } from "../core/line.js";
import { Money } from "../core/money.js";
import { feesFor, totalInWords } from "../core/owed.js";
import { formatLength } from "../core/time.js";
import { formatCount } from "../core/wording.js";
import { h, link, setText } from "../ui/dom.js";
import { countdown, listingLayout, sourceLight } from "../ui/listing.js";
import { lottery } from "./sale/lottery.js";
import { waitingRoom } from "./sale/room.js";

const URGENT_MS = 60_000;

/** @param {Site} site @param {string} saleId */
export async function page(site, saleId) {
  const { session } = site;
  const path = pathOf("sales", saleId);
  /** @type {Sale} */
  const sale = await fetchJson(path);
  // In a crowd this read may be shed. Joining need not wait for it, since joining twice does no harm.
  const ticket = await session.find(`${path}/ticket`).catch((error) => {
    if (error.status !== 429) throw error;
    return "unknown";
  });
  const live = new LiveSale(session, sale, ticket, draw);

  const panel = [stock(site, live), waitingRoom(site, live)];
  const below = [rules(live), ...(sale.lottery ? [lottery(live)] : [])];
  const layout = listingLayout(() => live.sale, {
    kind: sale.lottery ? "Flash sale, by lottery" : "Flash sale",
    tools: [session.has("staff") && link(linkTo("sale-report", saleId), "Staff tools", "button")],
    panel: panel.map((part) => part.element),
    below: below.map((part) => part.element),
  });

  function draw() {
    for (const part of [layout, ...panel, ...below]) part.draw();
  }
  draw();
  return layout.element;
}

/** @param {Site} site @param {LiveSale} live */
function stock({ session }, live) {
  const source = sourceLight(() => !isOver(live) && live.source);
  const timer = countdown(() => live.sale, live.clock, URGENT_MS);
  const money = new Money(live.sale);
  const label = h("span", { class: "label" });
  const price = h("p", { class: "price", id: "price" });
  const total = h("p", { class: "quiet" });
  const bar = h("progress", { class: "stock", "aria-label": "Sold" });
  const counts = h("p", { class: "quiet" });

  function draw() {
    const { quantity, sold, held, waiting, options } = live.sale;
    const lowest = Math.min(...options.map((it) => it.price));
    setText(label, options.some((it) => it.price > lowest) ? "From" : "Price");
    setText(price, money.format(lowest));
    setText(total, totalInWords(lowest, feesFor(live.sale, session.user), money) || "");
    [bar.max, bar.value] = [quantity, sold];
    const parts = [
      `${formatCount(sold)} of ${formatCount(quantity)} sold`,
      held && `${formatCount(held)} set aside`,
      waiting && `${formatCount(waiting)} in line`,
    ];
    setText(counts, parts.filter(Boolean).join(" · "));
    source.draw();
    timer.draw();
  }
  const heading = h("p", { class: "row" }, label, source.element);
  return { element: h("div", {}, heading, price, total, timer.element, bar, counts), draw };
}

/** @param {LiveSale} live */
function rules(live) {
  const words = h("p", { class: "description" });
  function draw() {
    const { perCustomerLimit, claimSeconds, holdSeconds, options } = live.sale;
    const whole = "A basket is offered whole, without any part that has sold out. ";
    setText(
      words,
      `Each customer has one place, and may buy ${perCustomerLimit > 1 ? "up to " : ""}${formatCount(perCustomerLimit)}. ` +
        (options.length > 1 && perCustomerLimit > 1 ? whole : "") +
        `At your turn you have ${formatLength(claimSeconds)} to claim, and then ` +
        `${formatLength(holdSeconds)} to pay. What is not paid for goes to the next in line.`,
    );
  }
  const heading = h("h2", {}, "How the line works");
  return { element: h("section", { class: "stack" }, heading, words), draw };
}
