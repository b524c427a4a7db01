import concurrent.futures
import hashlib
import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from belote_rl.cli import main
from belote_rl.env import InputError, Rules
from belote_rl.env.rules import OPTIONS
from belote_rl.evaluation import evaluate, to_junit, to_markdown
from belote_rl.evaluation.promotion import promote, roll_back, verdict
from belote_rl.evaluation.promotion.page import strengths
from belote_rl.evaluation.reports.report import RulesLead
from belote_rl.players.feed import Feed
from belote_rl.players.feed.index import parse_index
from belote_rl.players.loading import NEURAL_BRAIN

INT8 = NEURAL_BRAIN.with_suffix(".int8.onnx")


def entries(feed):
    return json.loads((feed / "index.json").read_text())["brains"]


def contents(feed):
    return {path: path.read_bytes() for path in feed.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.slow
def test_the_index_describes_each_version(two_versions):
    first, second = entries(two_versions)
    assert (first["parent"], first["report"], second["parent"], second["interface_version"]) == (
        None,
        None,
        1,
        1,
    )
    assert (two_versions / second["file"]).read_bytes() == NEURAL_BRAIN.read_bytes()
    assert second["sha256"] == hashlib.sha256(NEURAL_BRAIN.read_bytes()).hexdigest()
    assert (second["bytes"], len(second["rules"])) == (NEURAL_BRAIN.stat().st_size, 8)
    assert (two_versions / second["belief"]["file"]).stat().st_size == second["belief"]["bytes"]
    report = json.loads((two_versions / second["report"]).read_text())["report"]
    assert report["lead"] == second["strength"]["lead"] > 30 and len(report["by_rules"]) >= 8
    page = (two_versions / "index.html").read_text()
    assert "The champion is version 2" in page and "<svg" in page and "<script" not in page


@pytest.mark.slow
def test_a_weaker_brain_is_refused_for_every_reason_and_changes_nothing(feed, vector_brain, resealed, capsys):
    weak = resealed(vector_brain, any_options=list(OPTIONS))
    before, command = contents(feed), ["promote", str(weak), "--to", str(feed), "--pairs", "40"]
    assert main([*command, "--workers", "1"]) == 1
    printed = capsys.readouterr().out
    for reason in ("Not promoted: version 2", "clearly worse in", "not shown to be above 0", "It fails"):
        assert reason in printed
    assert contents(feed) == before


def test_a_narrower_brain_is_refused_and_evaluate_warns_of_it(feed, resealed):
    narrow = resealed(NEURAL_BRAIN, rules=["classique"], any_options=[])
    refusal = promote(narrow, feed, min_lead=-10)
    assert "lacks the champion's rule sets classique-annonces, coinche," in refusal.reasons[0]
    assert (refusal.accepted, refusal.report, len(entries(feed))) == (False, None, 2)
    assert "A cannot play classique-annonces, coinche," in evaluate(narrow, "neural", pairs=1).warnings[0]
    assert len(evaluate(narrow, "neural", "classique", pairs=1).warnings) == 1


def test_a_brain_must_keep_the_champions_house_rules(tmp_path, resealed):
    wide, plain = (resealed(NEURAL_BRAIN, any_options=options) for options in (["counting"], []))
    promote(wide, tmp_path / "feed")
    assert promote(plain, tmp_path / "feed").reasons == ["It lacks the champion's house rules for counting."]


def test_a_rule_set_is_clearly_lost_only_beyond_the_luck_of_so_many():
    behind = RulesLead(Rules("coinche"), 1000, lead=-12.0, stderr=5.0, low=-21.8, high=-2.2)
    assert verdict._clearly_behind(behind, 1) and not verdict._clearly_behind(behind, 8)


def test_a_dry_run_writes_nothing(tmp_path):
    assert promote("neural", tmp_path / "feed", dry_run=True).accepted and not (tmp_path / "feed").exists()


@pytest.mark.slow
def test_a_rollback_withdraws_and_can_be_undone(feed, capsys):
    assert main(["rollback", str(feed)]) == 0 and "Version 1 is" in capsys.readouterr().out
    assert [each["withdrawn"] for each in entries(feed)] == [False, True]
    assert "(withdrawn)" in (feed / "index.html").read_text()
    with pytest.raises(InputError, match="first brain"):
        roll_back(feed)
    with pytest.raises(InputError, match="no version 7"):
        roll_back(feed, 7)
    third = promote(INT8, feed, pairs=20)
    assert (third.version, third.parent) == (3, 1)
    assert strengths(parse_index("", (feed / "index.json").read_text()))[3][0] == third.report.lead
    assert roll_back(feed, 2) == 2 and [each["withdrawn"] for each in entries(feed)] == [False, False, True]


def test_of_two_promotions_at_once_the_second_meets_the_first(tmp_path):
    with concurrent.futures.ThreadPoolExecutor() as threads:
        verdicts = list(threads.map(promote, ["neural"] * 2, [tmp_path] * 2))
    assert {each.version for each in verdicts} == {1, None} and len(entries(tmp_path)) == 1


@pytest.mark.parametrize("writes", range(4))
def test_a_death_at_any_write_leaves_a_feed_that_works(tmp_path, monkeypatch, writes):
    feed, replace, left = tmp_path / "feed", Path.replace, iter(range(writes))

    def dying(partial, path):
        if next(left, None) is None:
            shutil.copy(partial, partial.with_name(f".{path.name}.1.partial"))  # as a kill leaves it
            raise KeyboardInterrupt
        return replace(partial, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        promote("neural", feed)
    promote("neural", feed)
    follower = Feed(feed, tmp_path / "cache")
    assert follower.update() and follower.version == 1
    assert (feed / "index.html").exists() and not list(feed.rglob("*.partial"))


@pytest.mark.parametrize("name", ["index.json", "index.html"])
def test_a_folder_of_other_files_is_not_taken_for_a_feed(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not a feed's"):
        promote("neural", tmp_path)
    assert os.listdir(tmp_path) == [name]  # noqa: PTH208


@pytest.mark.parametrize("player", ["tree", "neural:60"])
def test_only_a_brain_can_be_promoted(tmp_path, player):
    assert main(["promote", player, "--to", str(tmp_path / "feed")]) == 2 and not (tmp_path / "feed").exists()


def test_a_report_says_when_and_by_what_it_was_made():
    report = evaluate("neural", "tree", "classique", pairs=2)
    data = report.to_dict()
    assert data["release"].startswith("belote-rl ") and len(data["date"]) == 10 and "seconds" not in data
    assert all(each in to_markdown(report) for each in (report.date, report.a.player.fingerprint))
    assert float(ElementTree.fromstring(to_junit(report)).find(".//testcase").get("time")) > 0
