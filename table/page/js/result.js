// What is shown when a deal ends.

import { openDetails } from "./details.js";
import { button, h } from "./dom.js";
import { startGame } from "./session.js";
import { openShare, openSheet } from "./sheet.js";
import { brainName, contractLabel, seatName, signed, t, tone } from "./words.js";

const line = (label, ...values) =>
  h(
    "tr",
    h("th", { scope: "row" }, label),
    values.map((value) => h("td", value)),
  );

function title(game, { outcome, contract }) {
  if (game.over && game.setup.match)
    return t(`result.${["matchWon", "matchLost"][game.winner] ?? "matchDrawn"}`);
  if (outcome === "void" || outcome === "litige") return t(`result.${outcome}`);
  return t(`result.${outcome}${contract.taker % 2 ? "Them" : "Us"}`);
}

/** The bid goes to the takers if they make it, and to the defence if not. */
function bidLine({ contract, outcome }) {
  if (!contract?.bid) return null;
  const winners = (contract.taker + (outcome === "made" ? 0 : 1)) % 2;
  const label = [t("contract"), contract.doubled > 0 && `, ${t(`doubled.${contract.doubled}`)}`];
  return line(label, ...[0, 1].map((team) => (team === winners ? contract.bid : 0)));
}

function tallyTable(game, result) {
  const { tally, marks } = result;
  const parts = Object.entries(tally).filter(([, points]) => points.some(Boolean));
  return h(
    "table.tally",
    h("thead", h("tr", h("td"), h("th", t("us")), h("th", t("them")))),
    h(
      "tbody",
      parts.map(([part, points]) => line(t(`tally.${part}`), ...points)),
      bidLine(result),
    ),
    h("tfoot", line(t("tally.marks"), ...marks), game.setup.match && line(t("setup.match"), ...game.scores)),
  );
}

function comparison({ setup }, { marks, ai_marks: ai, rating }) {
  const figure = (label, value, after) => h("div", h("small", label), h("strong", value), after);
  const change = rating && Math.round(rating.after) - Math.round(rating.before);
  return h(
    "div.comparison",
    figure(t("result.yours"), signed(marks[0] - marks[1])),
    figure(t("result.theAis", brainName(setup.brain)), signed(ai[0] - ai[1])),
    rating &&
      figure(
        t("result.rating"),
        Math.round(rating.after),
        h("span", { class: tone(change) }, change ? signed(change) : "="),
      ),
  );
}

function remarks(game, { outcome, margin, rating, saved }) {
  const { challenge, score, over } = game;
  const verdict = challenge && ["code.lost", "code.tied", "code.won"][Math.sign(score - challenge.score) + 1];
  return [
    h(
      "p.note",
      outcome === "down" && [t("result.downHint"), " "],
      t("result.margin", margin),
      " ",
      rating && t("result.expected", signed(rating.expected)),
      " ",
      saved && t("result.saved"),
    ),
    over && challenge && h("p.verdict", t(verdict, signed(challenge.score))),
    game.setup.daily &&
      h("p.verdict", t(game.first_attempt ? "daily.scored" : "daily.notScored", signed(score))),
  ];
}

function onward(game, nextDeal) {
  const { preset, rounding, brain, level, match } = game.setup;
  if (!game.over) return button(".primary", t("result.nextDeal"), nextDeal);
  if (game.setup.daily || game.challenge) return h("a.button.primary", { href: "#" }, t("home"));
  const again = () => startGame({ preset, rounding, brain, level, match });
  return button(".primary", t(match ? "result.newMatch" : "result.newDeal"), again);
}

export function resultPanel(game, nextDeal) {
  const result = game.results.at(-1);
  const { contract } = result;
  return h(
    "section.paper.result",
    h(
      "div.headline",
      h("h2", title(game, result)),
      contract && h("span", contractLabel(contract), " ", seatName(contract.taker, game.setup.preset)),
    ),
    (contract || game.setup.match) && tallyTable(game, result),
    comparison(game, result),
    remarks(game, result),
    h(
      "div.actions",
      button("", t("details.title"), () => openDetails(game, game.deal_number), { "data-open": "details" }),
      !game.over && button("", t("sheet.title"), () => openSheet(game)),
      game.over && button("", t("result.share"), () => openShare(game), { "data-open": "share" }),
      game.over && button("", t("result.replay"), () => startGame({ replay: game.id })),
      onward(game, nextDeal),
    ),
  );
}
