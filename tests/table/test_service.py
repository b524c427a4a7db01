import datetime
import json

import pytest

from belote_rl.env import InputError, read_records
from belote_rl.evaluation.rating import Rating
from belote_rl.players import load_player
from belote_rl.table import Brains, RefusalError, Setup, SharedGame, read_code, write_code

KLAVERJAS = "klaverjas-amsterdam"  # never void, so that South always has cards to play


def rating(table, brain="neural"):
    found = next(each["rating"] for each in table.profile()["brains"] if each["name"] == brain)
    return found["value"], found["deals"]


def board(table, name="klaverjas"):
    found = next(each for each in table.profile()["daily"]["boards"] if each["board"] == name)
    return found["state"], found["score"]


def one_move(table, report):
    return table.play(report["id"], report["turn"], report["deal"]["legal"][0])


def test_a_game_resumes_at_the_same_card(table, open_table):
    report = one_move(table, one_move(table, table.start(KLAVERJAS)))
    assert open_table().game(report["id"]) == report | {"frames": [], "remark": None}


def test_a_game_outlives_its_brain(table, open_table, finish):
    report = one_move(table, table.start(KLAVERJAS))
    without = open_table(brains=Brains({"tree": load_player("tree")}))
    assert without.game(report["id"])["brain"] == "missing"
    with pytest.raises(RefusalError, match="not loaded"):
        one_move(without, report)
    changed = open_table(brains=Brains({"neural": load_player("random")}))
    resumed = changed.game(report["id"])
    assert (resumed["brain"], resumed["deal"]) == ("changed", report["deal"])
    assert finish(changed, resumed)["over"]


def test_playing_like_the_ai_leaves_the_rating_at_5000(table, finish, like_the_ai):
    for preset in ("coinche", "classique", KLAVERJAS):
        (result,) = finish(table, table.start(preset), like_the_ai)["results"]
        assert (result["margin"], result["marks"]) == (0, result["ai_marks"])
    assert rating(table) == (5000, 3)


def test_the_rating_follows_the_margin_per_brain_and_can_be_reset(table, finish, peek):
    report = finish(table, table.start("coinche"), lambda report: report["deal"]["legal"][-1])
    margin = report["results"][0]["margin"]
    assert margin < 0
    assert rating(table) == (Rating().after(margin, peek(report).setup.rules).value, 1)
    assert rating(table, "tree") == (5000, 0)
    table.reset_rating("neural")
    assert rating(table) == (5000, 0)


def test_only_fresh_cards_at_pro_are_rated(table, finish):
    first = finish(table, table.start(KLAVERJAS))
    for start in (
        lambda: table.start(KLAVERJAS, level="beginner"),
        lambda: table.start_replay(first["id"]),
        lambda: table.start_code(first["share"]["code"]),
        lambda: table.start_daily("klaverjas"),
    ):
        assert finish(table, start())["results"][0]["rating"] is None
    assert rating(table)[1] == 1


def test_a_rated_deal_cannot_be_left_for_another_without_the_worst_result(table):
    report = one_move(table, table.start(KLAVERJAS))
    with pytest.raises(RefusalError) as refusal:
        table.start("coinche", brain="tree")
    assert refusal.value.reason == "rated_waiting"
    table.start("coinche", level="monkey")
    assert table.game(report["id"])["turn"] == report["turn"]
    announced = next(game["forfeit"] for game in table.profile()["unfinished"] if game["rated"])
    table.give_up(report["id"])
    assert rating(table) == (Rating().after_forfeit().value, 1) == (pytest.approx(5000 + announced), 1)


def test_leaving_a_match_between_deals_is_free(table, finish, like_the_ai):
    table.give_up(finish(table, table.start(KLAVERJAS, match=True), like_the_ai)["id"])
    assert (rating(table), table.profile()["unfinished"]) == ((5000, 1), [])


def test_asking_twice_for_a_game_deals_once(table):
    assert table.start("coinche")["id"] == table.start("coinche")["id"]


def test_a_match_keeps_its_sheet_and_is_shared_only_at_its_end(table, finish):
    report = finish(table, table.start("coinche", match=True), lambda report: report["deal"]["legal"][-1])
    while not report["over"]:
        assert report["share"] is None
        report = finish(
            table, table.next_deal(report["id"], report["turn"]), lambda r: r["deal"]["legal"][-1]
        )
    totals = tuple(sum(result["marks"][team] for result in report["results"]) for team in (0, 1))
    assert totals == report["scores"] == read_code(report["share"]["code"]).game.scores
    assert report["winner"] == totals.index(max(totals))
    assert rating(table)[1] == len(report["results"]) > 1


def test_the_tally_adds_up_to_the_marks(table, finish):
    (result,) = finish(table, table.start(KLAVERJAS))["results"]
    assert sum(result["tally"]["tricks"]) == 162
    assert sum(map(sum, result["tally"].values())) == sum(result["marks"])


def test_details_give_the_ais_choice_in_souths_own_position(table, finish, peek, tree):
    report = table.start(KLAVERJAS)
    views = []
    with pytest.raises(RefusalError, match="after a deal"):
        table.details(report["id"], 1)
    report = finish(
        table, report, lambda now: views.append(peek(now).deal.view(0)) or now["deal"]["legal"][-1]
    )
    details = table.details(report["id"], 1)
    own = [decision for decision in details["played"]["decisions"] if decision["seat"] == 0]
    assert [(each["hand"], each["choice"]) for each in own] == [
        (view.hand, tree.choose(view)) for view in views
    ]
    assert [each["trick"] for each in own][-8:] == list(range(1, 9))
    assert all(each["move"] in dict(each["ranking"]) for each in own)
    assert details["replayed"]["marks"] == report["results"][0]["ai_marks"]


def test_only_the_first_daily_attempt_counts(table, open_table, finish, like_the_ai):
    started = one_move(table, table.start_daily("klaverjas"))
    assert table.start_daily("klaverjas")["turn"] == started["turn"]
    assert board(table) == ("started", None)
    first = finish(table, started)
    second = finish(table, table.start_daily("klaverjas"), like_the_ai)
    assert second["score"] != first["score"]
    assert board(table) == ("finished", first["score"])
    assert [read_code(each["share"]["code"]).first_attempt for each in (first, second)] == [True, False]
    assert board(open_table(date=datetime.date(2026, 3, 15))) == ("new", None)


def test_a_daily_attempt_that_is_given_up_is_still_the_first(table, finish):
    table.give_up(table.start_daily("klaverjas")["id"])
    assert not finish(table, table.start_daily("klaverjas"))["first_attempt"]
    assert board(table) == ("abandoned", None)


def test_a_friends_daily_code_is_not_a_free_look_at_the_board(table, open_table, finish):
    friend = open_table("friend")
    code = finish(friend, friend.start_daily("klaverjas"))["share"]["code"]
    assert table.start_code(code)["first_attempt"]
    assert board(table) == ("started", None)


def test_a_code_starts_the_same_cards_against_the_same_company(table, open_table, finish):
    opening = table.start("coinche", rounding=False, brain="tree", level="monkey")
    ending = finish(table, opening)
    friend = open_table("friend")
    shared = friend.start_code(ending["share"]["code"])
    assert (shared["setup"], shared["deal"]) == (opening["setup"], opening["deal"])
    assert shared["challenge"] == {"score": ending["score"], "same_brain": True, "verified": True}
    assert finish(friend, shared)["score"] == ending["score"]


def test_a_code_says_when_its_brain_is_not_the_installed_one(table, open_table, finish):
    code = finish(table, table.start(KLAVERJAS))["share"]["code"]
    challenge = open_table("friend", brains=Brains({"neural": load_player("random")})).start_code(code)[
        "challenge"
    ]
    assert (challenge["same_brain"], challenge["verified"]) == (False, False)


def test_a_code_finds_its_brain_under_another_name(table, open_table, finish):
    code = finish(table, table.start(KLAVERJAS, brain="random"))["share"]["code"]
    friend = open_table("friend", brains=Brains({"tree": load_player("tree"), "dice": load_player("random")}))
    assert friend.start_code(code)["setup"]["brain"] == "dice"


def test_a_code_with_obliging_opponents_is_doubted(table, played, brains):
    rigged = played(Setup(KLAVERJAS), load_player("random"))
    challenge = table.start_code(write_code(SharedGame(rigged, brains.stamp("neural"))))["challenge"]
    assert (challenge["same_brain"], challenge["verified"]) == (True, False)


def test_talk_can_be_turned_off_and_changes_nothing_else(open_table, finish):
    remarks, endings = {}, {}
    for talk in (True, False):
        table = open_table(str(talk))
        table.change_settings({"talk": talk})
        reports = [table.start_daily("coinche")]
        while reports[-1]["deal"]["legal"]:
            now = reports[-1]
            reports.append(table.play(now["id"], now["turn"], now["deal"]["legal"][-1]))
        remarks[talk], endings[talk] = [each["remark"] for each in reports if each["remark"]], reports[-1]
    assert (1 <= len(remarks[True]) <= 4, remarks[False]) == (True, [])
    assert endings[True]["results"] == endings[False]["results"]


def test_well_played_deals_are_saved_only_when_asked_and_hold_nothing_personal(
    table, finish, like_the_ai, peek
):
    finish(table, table.start(KLAVERJAS), like_the_ai)
    assert not table.well_played_file.exists()
    table.change_settings({"contribute": True})
    good = finish(table, table.start(KLAVERJAS), like_the_ai)
    finish(table, table.start_replay(good["id"]), like_the_ai)
    bad = finish(table, table.start("coinche"), lambda report: report["deal"]["legal"][-1])
    assert bad["results"][0]["margin"] < 0
    assert [deal.to_record() for deal in read_records(table.well_played_file)] == [
        peek(good).deal.to_record()
    ]
    assert set(json.loads(table.well_played_file.read_text())) == {
        "format",
        "rules",
        "dealer",
        "deck",
        "moves",
    }


def test_a_well_played_deal_waits_until_its_file_can_be_written(table, finish, like_the_ai):
    table.change_settings({"contribute": True})
    table.well_played_file.mkdir()
    assert finish(table, table.start(KLAVERJAS), like_the_ai)["over"]
    table.well_played_file.rmdir()
    table.profile()
    assert len(list(read_records(table.well_played_file))) == 1


@pytest.mark.parametrize("changes", [{"talk": "yes"}, {"language": "de"}, {"colour": "red"}])
def test_a_bad_setting_is_refused_by_name(table, changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        table.change_settings(changes)
