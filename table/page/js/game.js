// Runs one game: sends South's moves, and shows what the others did one move at a time.

import { api } from "./api.js";
import { biddingBox } from "./bidding.js";
import { explain, toast } from "./dialogs.js";
import { h, show } from "./dom.js";
import { felt, lastMove } from "./felt.js";
import { hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { resultPanel } from "./result.js";
import { scoreboard } from "./scoreboard.js";
import { session } from "./session.js";
import { moveName, seatName, t } from "./words.js";

const MOVE_MS = { slow: 1100, normal: 650, fast: 200 };
const TRICK_PAUSE = 1.6; // in moves: how long a full trick stays on the table
const SWEEP_PAUSE = 0.5;
const REMARK_MS = 4000;

const pause = (moves) =>
  new Promise((resolve) => setTimeout(resolve, moves * MOVE_MS[session.profile.settings.pace]));

class Sitting {
  constructor(screen, signal) {
    this.signal = signal;
    this.busy = false;
    this.parts = {
      board: h("div.scoreboard"),
      felt: h("div.felt"),
      front: h("div.front"),
      hand: h("div.hand-area"),
      talk: h("div.talk"),
    };
    const { board, felt, front, hand, talk } = this.parts;
    this.root = h("div.game", board, h("div.cloth", felt, talk, front), hand);
    show(screen, this.root);
    listenToKeys(this.root, signal);
  }

  /** `phase` is "moved" just after a move, "swept" while a trick leaves, and "rest" when South may act. */
  draw(deal, phase) {
    if (this.signal.aborted) return;
    const { game, parts } = this;
    const resting = phase === "rest";
    const over = resting && deal.to_move === null;
    const legal = resting ? deal.legal : [];
    const play = (move) => this.send(() => api.move(game.id, game.turn, move));
    const nextDeal = () => this.send(() => api.nextDeal(game.id, game.turn));
    Object.assign(this.root.dataset, {
      turn: game.turn,
      state: over ? "over" : legal.length ? "yours" : "waiting",
    });
    show(parts.board, scoreboard(game, deal, over));
    show(parts.felt, felt(deal, game.setup.preset, phase));
    show(parts.hand, hand(deal, legal, play));
    show(
      parts.front,
      over ? resultPanel(game, nextDeal) : deal.bidding && legal.length > 0 && biddingBox(deal, play),
    );
    if (over && !document.querySelector("dialog"))
      parts.front.querySelector(".primary").focus({ preventScroll: true });
  }

  async present(game) {
    this.game = game;
    for (const [index, frame] of game.frames.entries()) {
      if (this.signal.aborted) return;
      this.draw(frame, "moved");
      this.narrate(frame);
      if (index === 0 && game.remark) this.remark(game.remark);
      if (frame.tricks.at(-1)?.winner != null) {
        await pause(TRICK_PAUSE);
        this.draw(frame, "swept");
        await pause(SWEEP_PAUSE);
      } else {
        await pause(frame.to_move === 0 ? SWEEP_PAUSE : 1);
      }
    }
    this.draw(game.deal, "rest");
  }

  async send(request) {
    if (this.busy) return;
    this.busy = true;
    try {
      await this.present(await request());
    } catch (error) {
      // Another tab has moved, or an answer was lost on the way: the server's position is the true one.
      if (error.reason === "stale") await this.present(await api.game(this.game.id));
      else toast(explain(error));
    } finally {
      this.busy = false;
    }
  }

  narrate(frame) {
    const last = lastMove(frame);
    if (!last) return;
    document.getElementById("narrator").textContent =
      `${seatName(last.seat, this.game.setup.preset)}, ${moveName(last.move)}`;
  }

  remark({ kind, line }) {
    const bubble = h("p.remark", { role: "status" }, t(`talk.${kind}`)[line]);
    show(this.parts.talk, bubble);
    setTimeout(() => bubble.remove(), REMARK_MS);
  }
}

export async function gameScreen(screen, signal, id) {
  const game = session.justStarted?.id === id ? session.justStarted : await api.game(id);
  session.justStarted = null;
  if (!signal.aborted) await new Sitting(screen, signal).present(game);
}
