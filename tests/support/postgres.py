"""An empty database on a real PostgreSQL server."""

import contextlib
import os
import secrets

import psycopg
import pytest


@contextlib.contextmanager
def fresh_postgres_url():
    server = os.environ.get("REPROCHECK_TEST_POSTGRES_URL")
    if not server:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No PostgreSQL: set REPROCHECK_TEST_POSTGRES_URL."
        )
    name = f"reprocheck_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextlib.contextmanager
def away(url):
    """This one database drops its connections and takes no new ones. The server goes on for other tests."""
    server, _, name = url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        try:
            yield
        finally:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def run_as_owner(url, *statements):
    with psycopg.connect(url, autocommit=True) as admin:
        return [
            cursor.fetchall() if (cursor := admin.execute(sql)).description else None for sql in statements
        ]


def set_read_only(url, is_on):
    """As a server that has become a standby: its connections are dropped, and new ones cannot write."""
    server, _, name = url.rpartition("/")
    run_as_owner(f"{server}/postgres", f"ALTER DATABASE {name} SET default_transaction_read_only = {is_on}")
    with away(url):
        pass
