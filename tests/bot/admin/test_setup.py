import json
import re
import secrets
import tomllib
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from slack_sdk.web.async_client import AsyncWebClient

from reprocheck.config import Config, Smtp
from reprocheck_bot.admin.doctor import examine
from reprocheck_bot.admin.slack import examine_slack, validate_views
from reprocheck_bot.admin.storage import examine_storage
from reprocheck_bot.slack.app import misshapen
from reprocheck_bot.slack.modals import notice
from tests.support.bot import Bot
from tests.support.mailbox import Mailbox
from tests.support.model_server import Failure, ModelServer
from tests.support.postgres import run_as_owner
from tests.support.slack.fake import MANIFEST, FakeSlack

KEY = "sk-not-for-anyone-to-see"


def test_init_links_to_our_manifest_shows_every_key_and_overwrites_nothing(office):
    link = urlsplit(re.search(r"https://\S+", office.run("init").stdout)[0])
    query = parse_qs(link.query)
    assert (link.netloc, link.path, query["new_app"]) == ("api.slack.com", "/apps", ["1"])
    assert json.loads(query["manifest_json"][0]) == yaml.safe_load(MANIFEST.read_text())

    path = office.home / "reprocheck.toml"
    assert tomllib.loads(path.read_text()) == {}
    config = Config.model_validate(tomllib.loads(re.sub(r"(?m)^#(?=\S)", "", path.read_text())))
    assert config.model_fields_set == set(Config.model_fields)
    assert config.smtp.model_fields_set == set(Smtp.model_fields)

    path.write_text("mine")
    assert "left as it is" in office.run("init").stdout
    assert path.read_text() == "mine"


def test_doctor_passes_a_sound_installation_and_leaves_no_trace(office, space):
    with FakeSlack() as slack, Mailbox() as mailbox, ModelServer('{"word": "OK"}', key=KEY) as server:
        office.env.update(slack.env, ACME_KEY=KEY)
        office.home.chmod(0o700)
        office.configure(
            {api: server.table(api, api_key_env="ACME_KEY") for api in ("openai", "anthropic", "http")},
            {"smtp": mailbox.table, "claude": server.table("anthropic", api_key_env="ACME_KEY")},
            admins=[slack.person("Admin").id],
            archive_url="https://checks.example.com",
        )
        found = office.json("doctor")
        assert found["ok"] and [part for part in found["parts"] if part["status"] != "ok"] == []
        assert len(server.calls) == 4
        assert {key for call in slack.calls_to("blocks.validate") for key in call} == {"message", "view"}
        assert {"modal", "home"} == {
            c["view"]["type"] for c in slack.calls_to("blocks.validate") if "view" in c
        }
        assert not (slack.messages or mailbox.messages or space.checks.all())


def test_doctor_names_every_fault_with_its_mend_and_no_key(office):
    with FakeSlack() as slack, Mailbox() as mailbox, ModelServer(Failure(401, f"Bad key {KEY}")) as server:
        slack.scopes.remove("files:read")
        office.env.update(slack.env, SLACK_APP_TOKEN="xapp-wrong", ACME_KEY=KEY, REPROCHECK_PORT="many")
        office.configure(
            {
                "refused": server.table(api_key_env="ACME_KEY"),
                "unset": server.table(api_key_env="NO_SUCH_KEY"),
            },
            {"smtp": {**mailbox.table, "security": "starttls"}},
        )
        done = office.run("doctor", status=1)
    faults = dict(re.findall(r"FAULT +(.+?): (.+\n +To mend it: .+)", done.stdout))
    wanted = {
        "Slack app token": "connections:write",
        "Slack scopes": "files:read",
        "Endpoint refused": "Copy the key again",
        "Endpoint unset": "NO_SUCH_KEY",
        "Mail": "encryption",
        "Archive address": "REPROCHECK_PORT",
    }
    assert faults.keys() == wanted.keys(), done.stdout + done.stderr
    assert all(words in faults[part] for part, words in wanted.items())
    assert KEY not in done.stdout + done.stderr


async def test_doctor_goes_on_past_a_broken_configuration_and_database(office, monkeypatch):
    (office.home / "reprocheck.toml").write_text("admins = 7")
    (office.home / "reprocheck.sqlite").write_text("not a database, " * 100)
    with FakeSlack() as slack:
        for name, value in {**slack.env, "SLACK_BOT_TOKEN": "xoxb-wrong"}.items():
            monkeypatch.setenv(name, value)
        found = await examine(office.home, None)
    assert [d.part for d in found if d.status == "fault"] == ["Configuration", "Database", "Slack bot token"]


@pytest.mark.parametrize("method", ["auth.test", "apps.connections.open", "users.info"])
async def test_doctor_does_not_blame_a_token_or_a_person_for_an_outage(method, monkeypatch):
    with FakeSlack() as slack:
        for name, value in slack.env.items():
            monkeypatch.setenv(name, value)
        slack.lose_answer(method)
        [found] = await examine_slack(Config(admins=[slack.person("Admin").id]))
    assert (found.status, found.text) == ("fault", "Slack is not answering (http_504).")


async def test_a_view_that_slack_refuses_is_a_fault_and_an_outage_is_not():
    with FakeSlack() as slack:
        client = AsyncWebClient(slack.env["SLACK_BOT_TOKEN"], slack.env["SLACK_API_URL"])
        found = await validate_views(client, [("view", {**notice("Hello"), "title": "bare"})])
        assert found.status == "fault" and "view.title" in found.text
        slack.fail("blocks.validate")
        assert (await validate_views(client, [("view", notice("Hello"))])).status == "warning"


def test_doctor_tells_our_own_service_from_another_program_on_its_port(office):
    with FakeSlack() as slack, Bot(office, slack) as bot:
        for url, status in ((bot.archive_url, "warning"), (slack.env["SLACK_API_URL"], "fault")):
            office.env["REPROCHECK_PORT"] = str(urlsplit(url).port)
            parts = office.json("doctor", status=int(status == "fault"))["parts"]
            assert [part["status"] for part in parts if part["part"] == "Archive address"] == [status]


@pytest.mark.parametrize("office", ["postgres"], indirect=True)
def test_doctor_finds_a_copy_left_behind_and_a_user_who_could_not_start_a_worker(office):
    url, user = office.env["REPROCHECK_DATABASE_URL"], f"user_{secrets.token_hex(4)}"
    run_as_owner(url, f"CREATE ROLE {user} LOGIN", f"GRANT CREATE ON SCHEMA public TO {user}")
    try:
        found = examine_storage(office.home, url.replace("postgres@", f"{user}@"))
        assert "grant it CREATE" in {each.part: each for each in found}["Database"].mend
        (office.home / "reprocheck.sqlite").touch()
        found = examine_storage(office.home, url)
        assert "does not reach that copy" in {each.part: each for each in found}["Database"].text
    finally:
        run_as_owner(url, f"DROP OWNED BY {user}", f"DROP ROLE {user}")


def test_common_slips_in_the_environment_are_named(office):
    office.env["REPROCHECK_DATABASE_URL"] = "postgresql://user:p@ssword@127.0.0.1:1/checks"
    said = office.run("list", status=2).stderr
    assert "%40" in said and "ssword@" not in said
    assert "swapped" in misshapen("SLACK_BOT_TOKEN", "xapp-1") and not misshapen("SLACK_APP_TOKEN", "xapp-1")
    assert "quotation marks" in misshapen("SLACK_BOT_TOKEN", '"xoxb-1"')
