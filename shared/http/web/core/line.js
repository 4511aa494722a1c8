/**
 * Following a sale and the user's ticket in it. Waiting reads nothing but the ticks, which a cache
 * answers. The ticket is read only when they show that it has changed.
 */

/** @import { Sale, SaleFrame, Ticket } from "./types.js" */
import { ApiError, ServerClock, sleep, spread, Ticks } from "../live.js";
import { pathOf, ROOT } from "./api.js";
import { isSoldOut, optionsIn } from "./basket.js";
import { isCalled } from "./place.js";

/** A join has its position about a second later. */
const PLACING_MS = 3_000;
/** A draw or the end reaches the whole line in one tick, so reads are spread over this. */
const CROWD_MS = 3_000;
/** Anyone's payment changes `sold`, so a holder asks only this often whether it was theirs. */
const HOLDER_PAUSE_MS = 10_000;
const RETRY_MS = 4_000;

/** A sale that is sold out says so after its end too. @param {LiveSale} live */
export const isOver = ({ sale }) => sale.status === "ENDED" || sale.serverTime >= sale.endsAt;

/** One that is sold out keeps its place, in case stock is added. @param {Ticket} [ticket] */
export const isInLine = (ticket) => ticket?.status === "WAITING" || ticket?.status === "SOLD_OUT";

/** @param {Sale} sale @param {Ticket} ticket */
export const isInDraw = (sale, ticket) =>
  sale.order === "lottery" && ticket.joinedAt < sale.startsAt;

export class LiveSale {
  clock = new ServerClock();
  /** @type {"ticks" | "offline"} */
  source = "ticks";
  /** @type {Ticket | undefined} */
  ticket;

  #session;
  #path;
  #onChange;
  /** The sale as it was when the ticket was last learnt, and when that was. */
  #known;
  /** Rises with each answer to a change, which a read that began before it must not undo. */
  #answers = 0;
  #isReading = false;
  /** The ticket could not be read, or a join that got no answer may have been stored. */
  #isInDoubt;
  #ticks = new Ticks(this.clock, (frame) => this.#onTick(frame));

  /**
   * @param {import("./session.js").Session} session
   * @param {Sale} sale
   * @param {Ticket | undefined | "unknown"} ticket Read after the sale.
   * @param {() => void} onChange
   */
  constructor(session, sale, ticket, onChange) {
    this.#session = session;
    this.#path = pathOf("sales", sale.saleId);
    this.#onChange = onChange;
    this.sale = sale;
    this.#known = { sale, at: 0 };
    this.clock.observe(sale.serverTime);
    this.#isInDoubt = ticket === "unknown";
    this.#take(ticket === "unknown" ? undefined : ticket, sale);
    this.#ticks.follow(`${new URL(this.#path, ROOT)}/ticks/{slot}`, sale.slotMs);
  }

  /** Whether the user waits for something that has sold out, while something else has not. */
  get isChoosingAgain() {
    const { sale, ticket } = this;
    if (!ticket || !isInLine(ticket) || sale.status !== "OPEN") return false;
    return optionsIn(sale, ticket).some(isSoldOut);
  }

  /** @param {{ items: { optionId: string, quantity: number }[], captcha?: string }} request */
  join(request) {
    // The ticket that is being given up may have its turn first, and then stands.
    this.#isInDoubt ||= this.isChoosingAgain;
    return this.#change("line", request, () => {
      this.#isInDoubt = true;
    });
  }

  claim() {
    return this.#change("hold");
  }

  leave() {
    return this.#change("leave");
  }

  /** @param {string} route @param {object} [body] @param {() => void} [onRetry] */
  async #change(route, body, onRetry) {
    const { sale } = this;
    try {
      const ticket = await this.#session.change(`${this.#path}/${route}`, body, { onRetry });
      this.#answers++;
      this.#take(ticket, sale);
      this.#onChange();
    } catch (error) {
      // A refusal means that the ticket is not what it seemed.
      if (error instanceof ApiError && route !== "line") this.#read(0);
      throw error;
    } finally {
      if (this.#isInDoubt) this.#read(spread(PLACING_MS));
    }
  }

  /** @param {SaleFrame} [frame] */
  #onTick(frame) {
    this.source = frame ? "ticks" : "offline";
    if (frame) this.clock.observe(frame.serverTime);
    if (frame && frame.seq >= this.sale.seq) this.sale = { ...this.sale, ...frame };
    const delayMs = this.#readDelay();
    if (delayMs !== undefined) this.#read(delayMs);
    if (isOver(this) && this.sale.held === 0 && delayMs === undefined) this.#ticks.stop();
    this.#onChange();
  }

  /** How soon to read the ticket, if there is reason to. */
  #readDelay() {
    const { sale, ticket } = this;
    const before = this.#known.sale;
    if (this.#isInDoubt) return spread(PLACING_MS);
    if (!ticket) return undefined;
    if (ticket.expiresAt) {
      const isGone = this.clock.now() > Date.parse(ticket.expiresAt) || sale.held === 0;
      const isRested = this.clock.now() > this.#known.at + HOLDER_PAUSE_MS;
      const mayBePaid = ticket.status === "HOLDING" && sale.sold > before.sold && isRested;
      return (isGone && sale.seq > before.seq) || mayBePaid ? 0 : undefined;
    }
    if (!isInLine(ticket)) return undefined;
    if (isCalled(sale, ticket, before) && sale.seq > before.seq) return 0;
    const isDrawn = sale.drawn && !before.drawn && isInDraw(sale, ticket);
    const hasEnded = sale.status === "ENDED" && before.status !== "ENDED";
    return isDrawn || hasEnded ? Math.random() * CROWD_MS : undefined;
  }

  /** @param {number} delayMs */
  async #read(delayMs) {
    if (this.#isReading) return;
    this.#isReading = true;
    await sleep(delayMs);
    const [sale, answers] = [this.sale, this.#answers];
    try {
      const ticket = await this.#session.find(`${this.#path}/ticket`);
      if (answers === this.#answers) {
        this.#isInDoubt = false;
        this.#take(ticket, sale);
      }
    } catch {
      // The reason to read still stands at a later tick.
      await sleep(spread(RETRY_MS));
    }
    this.#isReading = false;
    this.#onChange();
  }

  /** @param {Ticket | undefined} ticket @param {Sale} sale As it was before asking. */
  #take(ticket, sale) {
    this.ticket = ticket;
    this.#known = { sale, at: this.clock.now() };
  }
}
