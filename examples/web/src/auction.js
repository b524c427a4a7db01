// Choosing trumps: which calls are legal, and what each does.

import {
  BID,
  BID_STEP,
  CAPOT_LEVEL,
  COINCHE,
  DENOMINATIONS,
  LOWEST_BID,
  MOVES,
  NONE,
  PASS,
  SEATS,
  SUITS,
  SURCOINCHE,
  TAKE,
  TEAMS,
  range,
} from "./notation.js";

export class Auction {
  /** @type {"open" | "won" | "void"} */
  state = "open";
  /** @type {{seat: number, call: number}[]} */
  calls = [];
  /** The seat of the contract or standing bid. */
  taker = NONE;
  /** Its denomination. */
  trump = NONE;
  /** 0 for a bid of 80, and one more for each step up to capot. */
  level = NONE;
  /** 1 after a coinche, 2 after a surcoinche. */
  doubled = 0;
  #passes = 0;

  /**
   * @param {import("./rules.js").Rules} rules
   * @param {number} dealer
   * @param {number} offered the turned or proposed suit
   */
  constructor(rules, dealer, offered) {
    this.rules = rules;
    this.first = (dealer + 1) % SEATS;
    this.offered = offered;
  }

  /** The seat that calls next. */
  get seat() {
    return (this.first + this.calls.length) % SEATS;
  }

  legal() {
    return range(MOVES.length).filter((move) => this.allows(move));
  }

  /** @param {number} move */
  allows(move) {
    const choice = this.rules.trump_choice;
    const ours = this.taker % TEAMS === this.seat % TEAMS;
    if (move >= BID) return choice === "auction" && this.#allowsBid(move - BID);
    if (move >= TAKE) return choice !== "auction" && this.#allowsTake(move - TAKE);
    if (move === COINCHE) return this.level !== NONE && this.doubled === 0 && !ours;
    if (move === SURCOINCHE) return this.doubled === 1 && ours;
    return move === PASS && choice !== "forced" && !(choice === "proposed" && this.calls.length === SEATS);
  }

  /** @param {number} bid */
  #allowsBid(bid) {
    const level = Math.floor(bid / DENOMINATIONS);
    const inRange = level === CAPOT_LEVEL || LOWEST_BID + BID_STEP * level <= (this.rules.max_bid ?? 0);
    return (
      this.doubled === 0 && level > this.level && inRange && (this.rules.sa_ta || bid % DENOMINATIONS < SUITS)
    );
  }

  /** @param {number} suit */
  #allowsTake(suit) {
    if (this.rules.trump_choice === "forced") return true;
    if (this.calls.length < SEATS) return suit === this.offered;
    return suit !== this.offered || this.rules.round2_allows_turned_suit;
  }

  /** @param {number} call a legal one */
  make(call) {
    const seat = this.seat;
    this.calls.push({ seat, call });
    this.#passes = call === PASS ? this.#passes + 1 : 0;
    if (call >= BID) {
      this.taker = seat;
      this.level = Math.floor((call - BID) / DENOMINATIONS);
      this.trump = (call - BID) % DENOMINATIONS;
    } else if (call >= TAKE) {
      this.taker = seat;
      this.trump = call - TAKE;
      this.state = "won";
    } else if (call === PASS) {
      this.#endIfAllPassed();
    } else {
      this.doubled += 1;
      if (call === SURCOINCHE) this.state = "won";
    }
  }

  #endIfAllPassed() {
    const choice = this.rules.trump_choice;
    if (this.taker !== NONE) {
      if (this.#passes === SEATS - 1) this.state = "won";
    } else if (choice !== "proposed" && this.#passes === (choice === "turned-card" ? 2 * SEATS : SEATS)) {
      this.state = "void";
    }
  }
}
