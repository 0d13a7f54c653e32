import pytest

from index_svc import segmenter
from index_svc.segmenter import NlpSegmenter
from nlp_svc.service import serve
from xunlu.client import Client
from xunlu.errors import UnavailableError
from xunlu.settings import Settings


def terms(segmentations):
    return [[word.term for word in words] for words in segmentations]


@pytest.mark.parametrize("limit", ["REMEMBERED_SECONDS", "REMEMBERED_CHARACTERS", None])
def test_nlp_is_asked_only_for_what_is_new_or_forgotten(tmp_path, monkeypatch, limit):
    if limit:
        monkeypatch.setattr(segmenter, limit, -1)
    with serve(Settings(data_dir=str(tmp_path), nlp_port=0)) as address:
        client = Client({"nlp": address}, retries=False)
        segment = NlpSegmenter(client)
        assert terms(segment(["隧道封闭"])) == [["隧道", "封闭"]]
        assert terms(segment(["地铁", "隧道封闭"])) == [["地铁"], ["隧道", "封闭"]]
    with client:
        with pytest.raises(UnavailableError):
            segment(["地铁" if limit else "公交"])
        if not limit:
            assert terms(segment(["地铁"])) == [["地铁"]]
