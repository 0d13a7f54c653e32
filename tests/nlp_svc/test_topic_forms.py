import pytest

from nlp_svc.topic.forms import LONG_NOTICE, MENTION, NOTICE, SHORT, find_form


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("芦笛路禁止左转", NOTICE),
        ("屏风路暂时封了", NOTICE),
        ("107路取消", NOTICE),
        ("明日起暂停16路", NOTICE),
        ("货车限行", NOTICE),
        ("早高峰路况", MENTION),
        ("文昌路停电", SHORT),
        ("销售渠道关闭", SHORT),
        ("建设路菜市场关闭", SHORT),
        ("一带一路合作开通新局面", SHORT),
        ("敬请谅解。" * 30 + "芦笛路封闭。", LONG_NOTICE),
        ("敬请谅解。" * 30, None),
        ("芦笛路封闭。" * 100, None),
    ],
)
def test_form(text, form):
    assert find_form(text) == form
