// The score sheet, and the code that shares it.

import { openDetails } from "./details.js";
import { openDialog } from "./dialogs.js";
import { button, h } from "./dom.js";
import { contractLabel, gameTitle, seatName, signed, t, tone } from "./words.js";

function scoreSheet(game, results) {
  const row = ({ contract, outcome, marks, margin }, index) =>
    h(
      "tr",
      h(
        "td",
        button(".link", t("sheet.deal", index + 1), () => openDetails(game, index + 1), {
          title: t("details.title"),
        }),
      ),
      h(
        "th",
        contract ? [contractLabel(contract), " ", seatName(contract.taker, game.setup.preset), " "] : "",
        h("small", t(`sheet.${outcome}`)),
      ),
      marks.map((mark) => h("td", mark)),
      h("td", { class: tone(margin) }, signed(margin)),
    );
  const sum = (value) => results.reduce((total, result) => total + value(result), 0);
  const totals = [
    sum(({ marks }) => marks[0]),
    sum(({ marks }) => marks[1]),
    signed(sum(({ margin }) => margin)),
  ];
  return h(
    "table.sheet",
    h(
      "thead",
      h(
        "tr",
        ["", t("contract"), t("us"), t("them"), t("sheet.margin")].map((head) => h("th", head)),
      ),
    ),
    h("tbody", results.map(row)),
    h(
      "tfoot",
      h(
        "tr",
        h("td"),
        h("th", t("total")),
        totals.map((total) => h("td", total)),
      ),
    ),
  );
}

export function openSheet(game, results = game.results) {
  openDialog("question", t("sheet.title"), scoreSheet(game, results));
}

export function openShare(game) {
  const { code, qr } = game.share;
  const text = h(
    "code.share-code",
    code.split(/(?<=-)/).map((group) => h("span", group)),
  );
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(code);
      target.textContent = t("share.copied");
    } catch {
      target.textContent = t("share.copyByHand");
    }
  };
  openDialog(
    "share",
    t("share.title"),
    h(
      "div.headline",
      h("p.note", gameTitle(game.setup)),
      h("strong.figure", { class: tone(game.score) }, signed(game.score)),
    ),
    h(
      "div.ticket",
      qr && h("img", { src: qr, alt: t("share.qr"), class: game.setup.match && "dense" }),
      h(
        "div",
        text,
        h("p.note", t(game.first_attempt ? "share.dailyHint" : "share.hint")),
        button(".primary", t("share.copy"), copy),
      ),
    ),
    scoreSheet(game, game.results),
  );
}
