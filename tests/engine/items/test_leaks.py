import pytest

from reprocheck.items.leaks import repeats

ENGLISH = "Please refund order 4471, it arrived broken on Monday."
CHINESE = "我的订单上周一送到的时候已经坏了请尽快退款"


@pytest.mark.parametrize(
    ("text", "private", "repeated"),
    [
        ("It failed on 'refund order 4471, it arrived broken'.", ENGLISH, True),
        ("It failed on 'refund order 4471, it arrived'.", ENGLISH, False),
        ("The answer was card not received.", "Card not received", True),
        ("The answer was not received.", "Not received", False),
        ("模型答错了订单上周一送到的时候已经坏了这一题", CHINESE, True),
        ("模型答错了关于退款的问题", CHINESE, False),
        ("答案是银行卡未收到吗", "银行卡未收到", True),
    ],
)
def test_six_words_in_a_row_or_a_whole_short_text_is_a_repeat(text, private, repeated):
    assert repeats(text, [None, private]) is repeated
