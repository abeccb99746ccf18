import datetime as dt
import html
import io
import zipfile

from reprocheck.actions import aftermath, watching
from reprocheck.actions.publishing import build_page
from reprocheck.store.database import now
from reprocheck.store.lifecycle import State
from tests.support.engine import OWNER, finished
from tests.support.office import SECRET, items_csv, knows


def opened(name, data):
    yield name, data
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            for member in zipped.namelist():
                yield from opened(f"{name}/{member}", zipped.read(member))


def test_no_item_or_reply_is_in_any_built_file(office, space, acme, checked):
    acme(knows(12))
    first = checked(repeats=2, vendor_setting={"best_of": 2})
    second = checked(items_csv(20, tags=lambda n: "odd" if n % 2 else "even"))
    build_page(space, space.checks.named(second.id))
    out = office.folder / "public"
    assert "2 checks" in office.run("archive", "build", "--out", out).stdout
    for folder in (space.archive.folder, out):
        paths = [path for path in folder.rglob("*") if path.is_file()]
        files = dict(
            f for path in paths for f in opened(path.relative_to(folder).as_posix(), path.read_bytes())
        )
        for record in (first, second):
            assert f"checks/{record.id}/index.html" in files
            assert files[f"checks/{record.id}/evidence.zip"] == space.records.packet(record.id)
            assert any(name.startswith(f"checks/{record.id}/evidence.zip/") for name in files)
        # Pages write punctuation as character references, which a plain search would miss.
        texts = {name: html.unescape(name + data.decode(errors="ignore")) for name, data in files.items()}
        assert [name for name, text in texts.items() if SECRET in text.lower()] == []


def test_a_check_that_becomes_confidential_takes_its_watchs_runs_along(space, acme, checked):
    acme(knows(28), endpoint={"input_price": 1, "output_price": 1})
    watched = space.checks.named(checked(deployment={"max_tokens": 10}).id)
    watching.start_watch(space, watched.number, OWNER, "week", 10, 52)
    with space.checks.editing(watched.number) as edit:
        watch = space.watches.of(watched.number)
        space.watches.save(edit.session, watch.but(next_at=now() - dt.timedelta(hours=1)))
    watching.step(space, watched.number)
    (run,) = (finished(space, check) for check in space.checks.all(State.RUNNING))
    later = build_page(space, space.checks.named(checked().id))

    def page():
        return html.unescape(space.archive.page_path(later.id).read_text())

    assert f"{run.id}\n" in page()
    build_page(space, aftermath.set_confidential(space, watched.number, OWNER, confidential=True))
    assert f"{run.id}\n" not in page()
    assert page().count("<strong>Confidential.</strong>") == 2
