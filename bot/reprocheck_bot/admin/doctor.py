"""Tries every part of an installation. Nothing is posted, mailed or published, and no item is sent."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Awaitable, Iterator
from pathlib import Path

from reprocheck.archive.site import Archive
from reprocheck.claims.register import load_register
from reprocheck.config import Config, ConfigFile
from reprocheck.documents import MEGABYTE
from reprocheck.errors import ReprocheckError
from reprocheck.home import make_data_folder, port
from reprocheck.store.database import Database
from reprocheck.store.records import Records
from reprocheck.words import listed
from reprocheck_bot.admin.diagnosis import Diagnosis
from reprocheck_bot.admin.models import examine_claude, examine_endpoints
from reprocheck_bot.admin.slack import examine_slack
from reprocheck_bot.incidents import report
from reprocheck_bot.mail import MailFailed, try_mail
from reprocheck_bot.web.access import Access

_LEAST_FREE_MEGABYTES = 200


async def examine(home: Path, url: str | None) -> list[Diagnosis]:
    config, settings = _configuration(home)
    # First and alone: the sample views need a database too, and Alembic migrates one at a time.
    data = await _whatever_happens("Data", asyncio.to_thread(list, _data(home, url, config)))
    parts: dict[str, Awaitable[list[Diagnosis]]] = {"Slack": examine_slack(config or Config())}
    if config:
        parts["Endpoints"] = examine_endpoints(config)
        parts["Claude"] = asyncio.to_thread(examine_claude, config)
        parts["Mail"] = asyncio.to_thread(list, _mail(config))
    found = await asyncio.gather(*(_whatever_happens(*part) for part in parts.items()))
    return [settings, *data, *(diagnosis for some in found for diagnosis in some)]


async def _whatever_happens(part: str, trying: Awaitable[list[Diagnosis]]) -> list[Diagnosis]:
    try:
        return await trying
    except Exception as error:
        text = f"It could not be tried, because of an unexpected {type(error).__name__}."
        return [Diagnosis(part, "fault", text, f"See reference {report(error)} on standard error.")]


def _configuration(home: Path) -> tuple[Config | None, Diagnosis]:
    part, path = "Configuration", home / "reprocheck.toml"
    try:
        config = ConfigFile(path).current()
        load_register(home / "benchmarks.toml")
    except ReprocheckError as error:
        mend = f"Correct the file in {home}. Until then, endpoints, Claude and mail cannot be tried."
        return None, Diagnosis(part, "fault", str(error), mend)
    if not path.exists():
        return config, Diagnosis(part, "warning", f"There is no {path}.", "Run `reprocheck init`.")
    return config, Diagnosis(part, "ok", f"{path} is valid.")


def _data(home: Path, url: str | None, config: Config | None) -> Iterator[Diagnosis]:
    try:
        make_data_folder(home)
        yield (folder := _folder(home))
        if folder.status == "fault":
            return
        database = Database(home, url)
    except ReprocheckError as error:
        mend = "Check that the database is running, and that this user may use it and the data folder."
        yield Diagnosis("Database", "fault", str(error), mend)
        return
    try:
        with database.writing():
            pass  # Proves that nothing holds the lock for good.
        yield Diagnosis("Database", "ok", f"{'SQLite' if database.is_sqlite else 'PostgreSQL'} is ready.")
        yield _pages(Archive(home / "archive"), Records(database))
    finally:
        database.close()
    yield _address(config or Config())


def _folder(home: Path) -> Diagnosis:
    part, free = "Data folder", shutil.disk_usage(home).free // MEGABYTE
    if not os.access(home, os.W_OK | os.X_OK):
        return Diagnosis(part, "fault", f"{home} cannot be written to.", "Run this as the folder's owner.")
    if free < _LEAST_FREE_MEGABYTES:
        return Diagnosis(part, "warning", f"Its disk has only {free} MB free.", "Make room on it.")
    if os.name == "posix" and home.stat().st_mode & 0o007:
        text = "Other users of this machine can look inside it, and it holds private items."
        return Diagnosis(part, "warning", text, f"Run: chmod 700 {home}")
    return Diagnosis(part, "ok", f"{home} has {free:,} MB free.")


def _pages(archive: Archive, records: Records) -> Diagnosis:
    part = "Archive"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            Archive(Path(scratch, "archive")).rebuild(list)
    except ReprocheckError as error:
        return Diagnosis(part, "fault", str(error), "Install Reprocheck again, with its constraints file.")
    if archive.folder.exists() and not os.access(archive.folder, os.W_OK):
        return Diagnosis(part, "fault", f"{archive.folder} cannot be written to.", "Give it to this user.")
    checks = [record.id for record in records.published() if not record.watch]  # A watch's runs share a page.
    if missing := [check for check in checks if not archive.page_path(check).exists()]:
        text = f"Pages are missing, such as {listed(missing[:3])}."
        return Diagnosis(part, "fault", text, "Run `reprocheck archive build`.")
    return Diagnosis(part, "ok", "Pages can be built, and none is missing.")


def _address(config: Config) -> Diagnosis:
    part = "Archive address"
    try:
        access, number = Access.from_environment(), port()
    except ReprocheckError as error:
        return Diagnosis(part, "fault", str(error), "Change the variable where the service is started.")
    if not config.archive_url:
        text = "Links in Slack will work on this machine only."
        return Diagnosis(part, "warning", text, "Set archive_url to where staff reach the archive.")
    guard = "a password" if access.password else "your proxy" if access.behind_proxy else "no sign-in"
    return Diagnosis(part, "ok", f"{access.host}, port {number}, with {guard}, for {config.archive_url}.")


def _mail(config: Config) -> Iterator[Diagnosis]:
    if config.smtp is None:
        yield Diagnosis("Mail", "off", "With no [smtp], people write to vendors themselves.")
        return
    try:
        try_mail(config.smtp)
    except MailFailed as error:
        mend = "Check host, port, security, sender, username and password_env under [smtp]."
        yield Diagnosis("Mail", "fault", str(error), mend)
    else:
        yield Diagnosis("Mail", "ok", f"{config.smtp.host} takes mail from our sender. None was sent.")
