import errno

import pytest
from sqlalchemy.exc import OperationalError

from reprocheck_bot.incidents import apology
from tests.support.office import SECRET


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, SECRET), "The disk is full"),
        (OperationalError(SECRET, {}, Exception(SECRET)), "The database cannot be reached"),
        (OSError(errno.EACCES, SECRET, "/data/workers"), "may not write to /data/workers"),
        (OSError(errno.EIO, SECRET), "the reference"),
        (KeyError(SECRET), "the reference"),
    ],
)
def test_an_apology_names_a_cause_that_can_be_mended_and_quotes_nothing(error, words, caplog):
    text = apology(error)
    assert words in text and SECRET not in text + caplog.text
    assert ("Unexpected" in caplog.text) == (words == "the reference")
