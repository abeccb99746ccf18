"""Connections and transactions, on SQLite or PostgreSQL. All of it blocks: keep it off the event loop."""

import contextlib
import datetime as dt
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, DatabaseError
from sqlmodel import Session

from reprocheck.errors import BadInput

SCHEMA = "0001"
"""The newest migration."""
_MIGRATIONS = "reprocheck.store:migrations"


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Database:
    def __init__(self, home: Path, url: str | None = None) -> None:
        self.url = _address(home, url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # Parameters hold items, so they stay out of error messages.
        self.engine = sa.create_engine(
            self.url, hide_parameters=True, pool_pre_ping=not self.is_sqlite, max_overflow=40
        )
        # SQLite makes a waiting writer sleep and poll. Queueing our own threads here is much quicker.
        self._turn = threading.Lock() if self.is_sqlite else contextlib.nullcontext()
        if self.is_sqlite:
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        try:
            with FileLock(home / ".schema.lock"):
                self._migrate()
        except DatabaseError as error:
            raise BadInput(
                f"The database at {self.url.render_as_string()} cannot be opened: "
                f"{str(error.orig).strip().splitlines()[0]}. Check REPROCHECK_HOME and REPROCHECK_DATABASE_URL."
            ) from None

    @contextlib.contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextlib.contextmanager
    def writing(self) -> Iterator[Session]:
        with self._turn, self.reading() as session, session.begin():
            if self.is_sqlite:
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session

    def take_turn(self, session: Session, name: str) -> None:
        """Hold off other transactions that ask for this name. SQLite has only one writer anyway."""
        if not self.is_sqlite:
            session.connection().execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(name))))

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.engine.connect() as connection:
            found = None
            if sa.inspect(connection).has_table("alembic_version"):
                found = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found == SCHEMA:
            return
        if found and found > SCHEMA:
            raise BadInput("A newer Reprocheck wrote this database. Upgrade Reprocheck to open it.")
        with self.writing() as session:
            self.take_turn(session, "migrate")
            migrate(session.connection(), SCHEMA)


def migrate(connection: sa.Connection, revision: str) -> None:
    """Raises ValueError if there is no such migration."""
    from alembic import command, config, util  # slow to import, and rarely needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", _MIGRATIONS)
    try:
        command.upgrade(settings, revision)
    except util.CommandError:
        raise ValueError("no such migration") from None


def _address(home: Path, url: str | None) -> sa.URL:
    if url is None:
        return sa.URL.create("sqlite", database=str(home / "reprocheck.sqlite"))
    with contextlib.suppress(ArgumentError, ValueError):
        address = sa.make_url(url)
        if address.get_backend_name() in ("postgres", "postgresql"):
            return address.set(drivername="postgresql+psycopg")
    raise BadInput("REPROCHECK_DATABASE_URL should look like postgresql://user:password@host/database.")


def _configure_sqlite(connection: Any, _record: object) -> None:
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
