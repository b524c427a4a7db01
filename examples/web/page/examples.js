/** @type {Record<string, import("../src/belote.js").Position>} */
export const EXAMPLES = {
  "Partner's trick": {
    rules: "contree",
    dealer: 3,
    hand: ["TS", "8S", "7S", "9H", "7H", "KD", "8D", "QC"],
    moves: ["pass", "80H", "pass", "90H", "pass", "pass", "pass", "KS", "AS", "9S"],
  },
  "Answer a bid": {
    rules: "coinche",
    dealer: 3,
    hand: ["JH", "9H", "AH", "7H", "AS", "TS", "8D", "KC"],
    moves: ["80S", "pass"],
  },
  "Take or pass": {
    rules: "classique",
    dealer: 0,
    hand: ["9D", "AD", "AS", "8C", "7H"],
    turned: "KD",
    moves: ["pass"],
  },
  "After a belote": {
    rules: "classique",
    dealer: 3,
    hand: ["AS", "TS", "8S", "AD", "9D", "KC", "7C"],
    turned: "JH",
    moves: ["takeH", "JH", "7H", "KH", "8H", "7S"],
    belotes: [[2, "H"]],
  },
  "Name trumps": {
    rules: "klaverjas-amsterdam",
    dealer: 1,
    hand: ["JC", "9C", "8C", "AH", "TH", "KS", "QS", "7D"],
    moves: [],
  },
};
