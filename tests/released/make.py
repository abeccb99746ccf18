"""Saves what this version stores, for every later version to open: python -m tests.released.make NAME

All of it is invented. A sample is made once, when a stored format changes, and is never made again.
"""

import contextlib
import datetime as dt
import json
import sqlite3
import sys
import tempfile
import zipfile
from pathlib import Path

from reprocheck.actions import aftermath, scoring
from reprocheck.actions.publishing import publish_untested
from reprocheck.actions.recording import evidence_of
from reprocheck.store.checks import Person
from reprocheck_bot.conversation.flow import Conversation
from tests.support import clinic
from tests.support.engine import OWNER, locked
from tests.support.model_server import ModelServer
from tests.support.office import CLAIM, Office, items_csv, knows
from tests.support.vendor import jsonl, run_pack


def fill(office, model):
    """Gives the id of a check of each kind."""

    def run(items=None, *options, **keys):
        return office.json("run", office.check_file(items, **keys), *options)["id"]

    tagged = items_csv(tags=lambda n: "english" if n < 20 else "french", origin=lambda n: "private")
    ids = {
        "compared": run(tagged, compare=["today"], repeats=2, vendor_setting={"best_of": 2}),
        "confidential": run(items_csv(5), "--confidential"),
        "erased": run(items_csv(6).replace("code?", "old code?"), "--set", "Old"),
        "judged": run(
            clinic.MESSAGES, endpoint="nurse", rubric=clinic.RUBRIC, judges=["judge"], pass_mark=70
        ),
        "scored": run(clinic.MESSAGES, endpoint="nurse", rubric=clinic.RUBRIC, pass_mark=70),
        "refused": run(items_csv(4), endpoint=None),
        "sent": run(items_csv(20), endpoint=None),
    }
    ids["rerun"] = office.json("rerun", ids["compared"])["id"]
    office.run("watch", ids["compared"], "--every", "month", "--max-spend", "5")
    office.run("sets", "erase", "Old", "--yes")
    office.run("pack", "refuse", ids["refused"], "--reason", "Not under our terms")
    office.run("pack", "export", ids["sent"], "--out", "pack.zip")
    lines = run_pack((office.folder / "pack.zip").read_bytes(), office.folder / "pack", model)
    (office.folder / "part.jsonl").write_bytes(jsonl(lines[:5]))
    office.run("pack", "import", ids["sent"], "part.jsonl")
    with office.space() as space:
        score(space, space.checks.named(ids["scored"]).number)
        compared = space.checks.named(ids["compared"]).number
        aftermath.decide(space, compared, OWNER, "pilot", "Worth a try", "Two wards", dt.date(2099, 1, 1))
        aftermath.correct(space, compared, OWNER, "The deck was a draft", withdraws=False)
        talk = Conversation(space)
        ids["untested"] = publish_untested(space, talk.start(CLAIM, OWNER).number, OWNER).id
        ids["draft"] = talk.start("Birch 3 gets 71% on MMLU, 5-shot.", OWNER).id
        ids["locked"] = locked(space, office.check_file(items_csv(25))).id
    office.run("export", ids["compared"], "--out", "packet.zip")
    office.run("export", ids["scored"], "--full", "--out", "full-packet.zip")
    office.run("backup", "backup.zip")
    return ids


def score(space, number):
    for who in (Person("U1", "First scorer"), Person("U2", "Second scorer")):
        while queue := evidence_of(space, space.checks.get(number)).readings.queue(who.id, who.name):
            scoring.score(space, number, queue[0].key, "pass" if "call us" in queue[0].text else "fail", who)


def main(name):
    with contextlib.ExitStack() as stack:
        office = Office(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        office.env["LOGNAME"] = OWNER.name
        answers = (knows(25), knows(12), clinic.replies, clinic.fair_judge)
        acme, today, nurse, judge = (stack.enter_context(ModelServer(answer)) for answer in answers)
        office.configure(
            {
                "acme": acme.table(model="acme-large-2", input_price=1, output_price=2),
                "today": today.table(model="birch-1", input_price=1, output_price=2),
                "nurse": nurse.table(model="acme-large-2", family="acme"),
                "judge": judge.table(model="cedar-1", family="cedar"),
            }
        )
        ids = fill(office, acme)
        records = [{**record, "page": None} for record in office.json("list")]
        with contextlib.closing(sqlite3.connect(office.home / "reprocheck.sqlite")) as database:
            database.execute("VACUUM INTO ?", [str(office.folder / "reprocheck.sqlite")])
        with zipfile.ZipFile(Path(__file__).with_name(f"{name}.zip"), "x", zipfile.ZIP_LZMA) as sample:
            sample.writestr("expected.json", json.dumps({"ids": ids, "records": records}))
            for file in ("reprocheck.sqlite", "backup.zip", "pack.zip", "packet.zip", "full-packet.zip"):
                sample.write(office.folder / file, file)


if __name__ == "__main__":
    main(sys.argv[1])
