import io
import json
import sys
from pathlib import Path

import pytest

from belote_rl.cli import main

DATA = Path(__file__).parents[1] / "env" / "data"
RECORDS = DATA / "records-format-1.jsonl"


def test_deals_are_shown_trick_by_trick(capsys):
    assert main(["replay", str(RECORDS)]) == 0
    assert capsys.readouterr() == ((DATA / "records-format-1.txt").read_text(), "")


def test_json_has_one_line_for_each_deal(capsys):
    assert main(["replay", str(RECORDS), "--json"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["line"] for row in rows] == [1, 2, 3, 4, 5]
    assert rows[0] == {
        "line": 1,
        "rules": "coinche",
        "contract": {"taker": 0, "trump": "D", "bid": 130, "capot": False, "doubled": 0},
        "over": True,
        "outcome": "made",
        "marks": [270, 60],
        "next_pot": 0,
        "seat": None,
        "legal": [],
    }
    assert (rows[3]["over"], rows[3]["marks"], rows[3]["seat"], rows[3]["legal"]) == (
        False,
        None,
        1,
        ["7C", "8C", "AC"],
    )
    assert (rows[4]["outcome"], rows[4]["marks"], rows[4]["contract"]) == ("void", [0, 0], None)


def test_standard_input_in_utf16(capsys, monkeypatch):
    saved = RECORDS.read_text().replace("\n", "\r\n").encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    assert main(["replay", "-"]) == 0
    assert capsys.readouterr().out == (DATA / "records-format-1.txt").read_text()


def test_a_bad_record_names_the_file_the_line_the_move_and_what_was_legal(tmp_path, capsys):
    good = RECORDS.read_text().splitlines()[0]
    bad = json.loads(good) | {"moves": ["capotH", "90S"]}
    path = tmp_path / "my deals.jsonl"
    path.write_text(f"{good}\n{json.dumps(bad)}\n{good}\n")
    assert main(["replay", str(path), "--json"]) == 2
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 1
    assert err == f"error: {path}, line 2: move 2: 90S is not legal for seat 1; legal: pass coinche\n"


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "cannot be read"),
        (b"", "holds no deal records"),
        (b"[]", "holds no deal records"),
        (b"\x89PNG\r\n\x1a\n", "not UTF-8"),
        (b"[" * 5_000_000, "nested deeper"),
        (b'{"rules": "' + b"x" * 5_000_000, "longer than the limit"),
        (b'{"rules": "\\ud800\\u001b[2J", "dealer": 0, "deck": [], "moves": []}', r"'\ud800\x1b[2J'"),
    ],
    ids=["absent", "empty", "empty array", "picture", "deep", "long", "control characters"],
)
def test_bad_input_gets_one_line_and_status_2(tmp_path, capsys, content, fault):
    path = tmp_path / "deals.jsonl"
    if content is not None:
        path.write_bytes(content)
    assert main(["replay", str(path)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert str(path) in err
    assert fault in err
