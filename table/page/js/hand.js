// South's cards.

import { cardFace, isTrump, sorted } from "./cards.js";
import { h } from "./dom.js";
import { singleClick } from "./keys.js";
import { isCard, t } from "./words.js";

export function hand(deal, legal, play) {
  const trump = deal.bidding ? null : deal.contract?.trump;
  const choosing = legal.some(isCard);
  const cards = sorted(deal.hand, trump).map((card, index, all) =>
    h(
      "button",
      {
        type: "button",
        class: `${choosing && !legal.includes(card) ? "barred" : ""} ${trump !== "AT" && isTrump(card, trump) ? "trump" : ""}`,
        disabled: !legal.includes(card),
        onclick: singleClick(() => play(card)),
        "data-move": card,
        "data-key": card,
        "--place": index - (all.length - 1) / 2,
      },
      cardFace(card),
      h("kbd", { "aria-hidden": "true" }, index + 1),
    ),
  );
  return h(
    "div.hand",
    { role: "group", "aria-label": t("yourHand"), "--gaps": Math.max(cards.length - 1, 1) },
    cards,
  );
}
