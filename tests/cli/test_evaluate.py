import json
from xml.etree import ElementTree

import pytest

from belote_rl import evaluation
from belote_rl.cli import main
from belote_rl.env import PRESETS, Deal, read_records
from belote_rl.players import load_player


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        return main(["evaluate", *map(str, arguments)]), *capsys.readouterr()

    return command


def test_json_is_the_report_of_the_python_function(run):
    status, out, _ = run(
        *(
            "tree",
            "random:monkey",
            "--rules",
            "contree",
            "--pairs",
            20,
            "--seed",
            3,
            "--json",
            "--matches",
            2,
        ),
        *("--bidder", "tree", "--partner-a", "tree:beginner", "--partner-b", "tree:monkey"),
    )
    others = {"bidder": "tree", "partner_a": "tree:beginner", "partner_b": "tree:monkey"}
    report = evaluation.evaluate("tree", "random:monkey", "contree", pairs=20, seed=3, matches=2, **others)
    assert (status, json.loads(out)) == (0, report.to_dict())


def test_rules_can_be_listed_repeated_and_overridden(run):
    overridden = {"preset": "classique", "rounding": True}
    _, out, _ = run(
        "tree",
        "random",
        "--pairs",
        5,
        "--json",
        "--rules",
        "coinche, Contree",
        "--rules",
        json.dumps(overridden),
    )
    assert json.loads(out)["rules"] == ["coinche", "contree", overridden]


@pytest.mark.parametrize("rules", ["all", " All ", '{"preset": "all"}'])
def test_all_stands_for_every_preset(run, rules):
    _, out, _ = run("tree", "random", "--pairs", 8, "--json", "--rules", rules)
    assert json.loads(out)["rules"] == list(PRESETS)


@pytest.mark.parametrize(("min_lead", "status"), [(0, 0), (1000, 1)])
def test_the_gate_sets_the_status_and_every_file_is_written_either_way(run, tmp_path, min_lead, status):
    files = ("--out", "new/report.json", "--junit", "junit.xml", "--markdown", "summary.md")
    found, out, _ = run("tree", "random", "--pairs", 100, "--min-lead", min_lead, *files)
    sentence = "Gate not met" if status else "Gate passed"
    assert found == status
    assert sentence in out
    assert sentence in (tmp_path / "summary.md").read_text()
    assert json.loads((tmp_path / "new/report.json").read_text())["gate"]["passed"] == (status == 0)
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("failures") == str(status)


def test_an_output_can_be_standard_output_or_a_link(run, tmp_path):
    (tmp_path / "link.xml").symlink_to("real.xml")
    _, out, _ = run("tree", "random", "--pairs", 5, "--markdown", "-", "--junit", "link.xml")
    assert out.startswith("### `tree@1`")
    assert (tmp_path / "real.xml").read_text().startswith("<?xml")


@pytest.mark.parametrize("name", ["brain.onnx", "deals-1.safetensors", "notes.txt"])
@pytest.mark.parametrize("content", [None, b"", b"\x08\x01 not a network"])
def test_a_missing_or_damaged_player_exits_2(run, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    status, out, err = run("tree", name, "--min-lead", 0)
    assert (status, out) == (2, "")
    assert name in err
    assert len(err.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pairs", 0], "pairs is a whole number"),
        (["--pairs", "many"], "--pairs"),
        (["--seed", -1], "a seed is"),
        (["--min-lead", "nan"], "finite"),
        (["--sequential"], "--min-lead"),
        (["--rules", "clasique"], "did you mean 'classique'"),
        (["--rules", "{preset}"], "--rules: not valid JSON"),
        (["--bidder", "tree:master"], "unknown level 'master'"),
        (["--bidder", "x" * 5000], "no player"),
        (["--workers", 0], "workers is a whole number"),
        (["--workers", 2, "--ray-address", "local"], "not both"),
        (["--bidder", "nobody", "--ray-address", "local"], "no player"),
    ],
)
def test_bad_input_exits_2(run, arguments, message):
    status, out, err = run("tree", "random", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--junit", "."], "is a folder"),
        (["--junit", "kept/junit.xml"], "cannot be written"),
        (["--junit", "x" * 300], "cannot be written"),
        (["--junit", "same", "--markdown", "./same"], "is also the file of --junit"),
        (["--out", "kept", "--bidder", "kept:monkey"], "is also a player"),
        (["--out", "brain.onnx"], "named like a brain"),
    ],
)
def test_a_bad_output_is_refused_before_play(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setattr(evaluation, "evaluate", None)
    (tmp_path / "kept").write_text("kept")
    status, _, err = run("tree", "random", *arguments)
    assert status == 2
    assert message in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept": "kept"}


@pytest.mark.parametrize(("flag", "limit"), [("--pairs", "1,000,000,000"), ("--matches", "10,000,000")])
def test_a_count_over_its_limit_is_refused(run, flag, limit):
    status, _, err = run("tree", "random", flag, 10**12)
    assert (status, err.count("\n")) == (2, 1)
    assert flag[2:] in err
    assert limit in err


def test_saved_deals_replay_to_the_reported_lead(run, tmp_path):
    rules = '["contree", "classique", {"preset": "klaverjas-amsterdam", "trump_choice": "proposed"}]'
    _, out, _ = run("tree", "random", "--rules", rules, "--pairs", 260, "--save-deals", "d.jsonl", "--json")
    lines = [json.loads(line) for line in (tmp_path / "d.jsonl").read_text().splitlines()]
    deals = list(read_records(tmp_path / "d.jsonl"))
    assert [(line["pair"], line["team_a"]) for line in lines] == [divmod(row, 2) for row in range(520)]
    leads = [deal.marks[row % 2] - deal.marks[1 - row % 2] for row, deal in enumerate(deals)]
    assert sum(leads) / 520 == pytest.approx(json.loads(out)["lead"])
    assert run("tree", "random", "--save-deals", "-")[0] == 2


def test_a_card_player_leaves_only_the_calls_to_compare(run, tmp_path):
    status, out, _ = run("tree", "random", "--card-player", "tree", "--pairs", 5, "--save-deals", "d.jsonl")
    assert (status, "Bidding only: tree@1" in out) == (0, True)
    tree, differing = load_player("tree"), set()
    for played in read_records(tmp_path / "d.jsonl"):
        deal = Deal.from_record(played.to_record() | {"moves": []})
        for move in played.moves:
            if tree.choose(view := deal.view(deal.seat)) != move:
                differing.add("call" if view.bidding else "card")
            deal.play(move)
    assert differing == {"call"}
    assert run("tree", "random", "--card-player", "tree", "--bidder", "tree")[0] == 2
