"""The names of Tree's rules, and the sentence with which each explains its move."""

from enum import IntEnum, auto


class Rule(IntEnum):
    ONLY_MOVE = auto()
    # Taking
    TAKE = auto()
    NAME_BEST_SUIT = auto()
    DECLINE = auto()
    # The auction
    BID_CAPOT = auto()
    SURCOINCHE = auto()
    COINCHE_CAPOT = auto()
    COINCHE = auto()
    SUPPORT = auto()
    BID_THE_HAND = auto()
    COMPETE = auto()
    LEAVE_IT_TO_PARTNER = auto()
    PASS = auto()
    # Leading
    RUN_THE_HAND = auto()
    KEEP_THE_LAST_TRICK = auto()
    DRAW_TRUMPS = auto()
    TRUMP_TO_TAKER = auto()
    FORCE_OUT_TRUMPS = auto()
    CASH_A_MASTER = auto()
    GIVE_A_RUFF = auto()
    LEAD_PARTNERS_SUIT = auto()
    SET_UP_A_MASTER = auto()
    LEAD_A_SINGLETON = auto()
    FORCE_A_RUFF = auto()
    LEAD_SAFELY = auto()
    # Following
    LOAD_POINTS = auto()
    WIN_THE_TRICK = auto()
    RUFF = auto()
    CONTEST_THE_TRICK = auto()
    DENY_ROEM = auto()
    PROTECT_A_TEN = auto()
    MAKE_A_VOID = auto()
    GIVE_LEAST = auto()


SENTENCES = {
    Rule.ONLY_MOVE: "It is the only legal move.",
    Rule.TAKE: "With this suit as trumps, the hand should win more than half the points.",
    Rule.NAME_BEST_SUIT: "Trumps must be named, and the hand is strongest with this suit.",
    Rule.DECLINE: "The hand is too weak to take in any suit on offer.",
    Rule.BID_CAPOT: "Once on lead this hand cannot lose a trick, so it bids capot.",
    Rule.SURCOINCHE: "The team expects far more points than it bid, so it doubles again.",
    Rule.COINCHE_CAPOT: "The hand holds a trick that their capot cannot avoid losing.",
    Rule.COINCHE: "Against this hand, the opponents should fall short of their bid.",
    Rule.SUPPORT: "The hand adds enough to what partner has shown to raise partner's bid.",
    Rule.BID_THE_HAND: "The hand should make this bid with a margin to spare.",
    Rule.COMPETE: "The hand is just good enough for the lowest bid left, which beats letting the deal go.",
    Rule.LEAVE_IT_TO_PARTNER: "The team holds the contract, and the hand has nothing to add.",
    Rule.PASS: "The hand is too weak to bid or to coinche.",
    Rule.RUN_THE_HAND: "Every card left is a winner, so it plays them from the top.",
    Rule.KEEP_THE_LAST_TRICK: "It keeps the master trump for the last trick and its ten points.",
    Rule.DRAW_TRUMPS: "The opponents may still hold trumps, so it draws them with a master.",
    Rule.TRUMP_TO_TAKER: "Partner chose trumps, so it leads one to help draw the opponents'.",
    Rule.FORCE_OUT_TRUMPS: "Without the master trump, it leads another to force that one out.",
    Rule.CASH_A_MASTER: "No higher card of this suit is left, so it cashes it while it can.",
    Rule.GIVE_A_RUFF: "Partner is probably out of this suit and can ruff it.",
    Rule.LEAD_PARTNERS_SUIT: "Partner bid this suit, and probably holds its master.",
    Rule.SET_UP_A_MASTER: "It drives out the one higher card, so that another of its own becomes master.",
    Rule.LEAD_A_SINGLETON: "It leads its only card of the suit, so as to ruff the next round.",
    Rule.FORCE_A_RUFF: "An opponent is probably out of this suit and must spend a trump to win it.",
    Rule.LEAD_SAFELY: "With no better plan, it leads the card that risks least.",
    Rule.LOAD_POINTS: "The trick should be partner's, so it loads points on it.",
    Rule.WIN_THE_TRICK: "This card should win the trick.",
    Rule.RUFF: "Out of the suit led, it ruffs to win the trick.",
    Rule.CONTEST_THE_TRICK: "This card may be beaten, but it makes the opponents pay for the trick.",
    Rule.DENY_ROEM: "The trick should be the opponents', so it avoids giving them roem.",
    Rule.PROTECT_A_TEN: "The trick may well be lost, so it keeps its ten out of it.",
    Rule.MAKE_A_VOID: "It throws its last card of this suit, so as to ruff the suit later.",
    Rule.GIVE_LEAST: "It plays the card that it will miss least.",
}
