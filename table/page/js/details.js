// A finished deal, trick by trick, with what the AI thinks of every move.

import { api } from "./api.js";
import { cardFace, sorted } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { h, show } from "./dom.js";
import { segments } from "./forms.js";
import { brainName, contractLabel, moveLabel, reasonNote, seatName, signed, t } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const disagrees = ({ move, choice }) => move !== choice;
const percent = (probability) =>
  t("percent", probability > 0 && probability < 0.005 ? "<1" : Math.round(100 * probability));

function ranking({ move, ranking: ranked }) {
  const row = ([option, probability]) =>
    h(
      "li",
      { class: option === move && "played" },
      moveLabel(option),
      h("span.bar", h("span", { "--share": probability })),
      h("span", percent(probability)),
      h("small", option === move && t("details.played")),
    );
  return h("ol.odds", ranked.map(row));
}

function judgement(decision, trump, { preset, brain }) {
  const { seat, hand, legal, move, choice, estimate, reason } = decision;
  const verdict =
    legal.length === 1
      ? t("details.forced")
      : disagrees(decision)
        ? [t("details.differs", brainName(brain)), " ", moveLabel(choice)]
        : t("details.agrees", brainName(brain));
  const state = (card) =>
    card === move ? "played" : decision.trick > 0 && !legal.includes(card) && "barred";
  return [
    h(
      "h3",
      seatName(seat, preset),
      " · ",
      decision.trick ? t("details.trick", decision.trick) : t("auction"),
    ),
    h(
      "div.held",
      sorted(hand, decision.trick ? trump : null).map((card) =>
        h("span", { class: state(card) }, cardFace(card)),
      ),
    ),
    h("p.verdict", { class: disagrees(decision) && "differs" }, verdict),
    legal.length > 1 && ranking(decision),
    reason && reasonNote(reason),
    estimate &&
      h("p.note", t("details.estimate", ...(seat % 2 ? [...estimate].reverse() : estimate).map(Math.round))),
  ];
}

/** The moves as rows of four: the auction, then each trick. */
function moveGrid({ decisions, winners }, current, preset, select) {
  const cell = (decision) => {
    const marks = [
      decision.seat === 0 && "own",
      disagrees(decision) && "differs",
      winners[decision.trick - 1] === decision.seat && "winner",
    ];
    const index = decisions.indexOf(decision);
    const attributes = {
      type: "button",
      "aria-pressed": `${decision === current}`,
      "data-key": `move-${index}`,
      onclick: () => select(index),
    };
    return h(
      "button",
      { class: marks.filter(Boolean).join(" "), ...attributes },
      h("small", seatName(decision.seat, preset)),
      moveLabel(decision.move),
    );
  };
  const tricks = [...new Set(decisions.map((decision) => decision.trick))];
  const row = (trick) =>
    h(
      "li",
      h("small", trick || ""),
      h("div", decisions.filter((decision) => decision.trick === trick).map(cell)),
    );
  return [h("ol.moves", tricks.map(row)), h("p.note", t("details.legend"))];
}

export async function openDetails(game, number) {
  const details = await api.details(game.id, number);
  const { setup } = game;
  const parts = { summary: h("p.note"), judgement: h("div.judgement"), moves: h("div") };
  let line, selected;

  function select(index) {
    if (!(index in line.decisions)) return;
    selected = index;
    show(parts.judgement, judgement(line.decisions[index], line.contract?.trump, setup));
    show(parts.moves, moveGrid(line, line.decisions[index], setup.preset, select));
  }

  function follow(name) {
    line = details[name];
    const { contract, marks, decisions } = line;
    const contractText = contract
      ? [contractLabel(contract), " ", seatName(contract.taker, setup.preset)]
      : t("result.void");
    show(
      parts.summary,
      contractText,
      ` · ${t("us")} ${marks[0]}, ${t("them")} ${marks[1]} · ${signed(marks[0] - marks[1])}`,
    );
    const own = decisions.filter((decision) => decision.seat === 0);
    select(decisions.indexOf(own.find(disagrees) ?? own[0] ?? decisions[0]));
  }

  follow("played");
  const lines = [
    ["played", t("details.yours")],
    ["replayed", t("details.theAis", brainName(setup.brain))],
  ];
  const dialog = openDialog(
    "details",
    setup.match ? `${t("details.title")} · ${t("sheet.deal", number)}` : t("details.title"),
    h("div.headline", segments("line", "", lines, "played", follow), parts.summary),
    h("div.panes", parts.judgement, parts.moves),
  );
  dialog.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.target.type === "radio") return;
    select(selected + STEPS[event.key]);
    dialog.querySelector('[aria-pressed="true"]').focus();
  });
}
