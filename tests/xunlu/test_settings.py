import pytest

from xunlu.errors import InvalidInputError
from xunlu.settings import Settings, load_settings


@pytest.fixture
def config(tmp_path):
    return tmp_path / "xunlu.toml"


def test_flags_beat_variables_and_variables_beat_the_file(config, monkeypatch):
    config.write_text('data_dir = "file"\nengine = "whoosh"\nnlp_port = 1\n')
    monkeypatch.setenv("XUNLU_DATA_DIR", "variable")
    monkeypatch.setenv("XUNLU_NLP_PORT", "2")
    settings = load_settings(str(config), data_dir="flag")
    assert (settings.data_dir, settings.nlp_port, settings.engine) == ("flag", 2, "whoosh")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(config, encoding):
    config.write_bytes('# 交通数据的目录\r\nData_Dir = "桂林数据"\r\n'.encode(encoding))
    assert load_settings(str(config)).data_dir == "桂林数据"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('engine = "lucene"', "engine must be one of tantivy, whoosh, opensearch"),
        ("nlp_port = 70000", "nlp_port"),
        ("colour = 1", "colour"),
        ("engine = whoosh", "line 1"),
        ('engine = "opensearch"', "opensearch_url"),
        ('index_address = "index"', "index_address must be HOST:PORT"),
        ('index_address = "http://index:7053"', "index_address must be HOST:PORT"),
        ('index_address = "a:1,b:70000"', "index_address must be HOST:PORT"),
        ('geo_address = ","', "geo_address must be HOST:PORT"),
        ('token = "hush hush"', "token must be"),
        ('read_token = "hush口令"', "read_token must be"),
        ('token = "hush"\nread_token = "hush"', "must differ"),
    ],
)
def test_a_bad_setting_is_named(config, content, cause):
    config.write_text(content)
    with pytest.raises(InvalidInputError, match=cause) as caught:
        load_settings(str(config))
    assert "hush" not in str(caught.value)


def test_a_file_may_list_replicas(config):
    config.write_text('index_address = ["a:1", "[::1]:2"]')
    assert load_settings(str(config)).address("index") == "a:1,[::1]:2"


def test_no_secret_is_in_the_repr():
    names = "token read_token database_url opensearch_url opensearch_password proxy tianditu_key"
    settings = Settings(engine="whoosh", **dict.fromkeys(names.split(), "hush"))
    assert "hush" not in f"{settings} {settings!r}"
    assert "whoosh" in repr(settings)


def test_a_child_process_gets_the_same_settings(tmp_path, monkeypatch):
    settings = Settings(data_dir=str(tmp_path), engine="whoosh", threshold=0.25, geo_port=0)
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert load_settings() == settings


@pytest.mark.parametrize(
    ("settings", "address"),
    [
        (Settings(), "127.0.0.1:7051"),
        (Settings(host="0.0.0.0", nlp_port=9), "127.0.0.1:9"),
        (Settings(host="::1"), "[::1]:7051"),
        (Settings(nlp_address="nlp:1", nlp_port=9), "nlp:1"),
    ],
)
def test_address(settings, address):
    assert settings.address("nlp") == address


def test_letter_case_hyphens_and_blanks_make_no_difference(config, monkeypatch):
    config.write_text('Engine = "Whoosh"\nfrontend-port = 8051\nsegmenter = ""\n')
    monkeypatch.setenv("XUNLU_LOG_LEVEL", "WARNING")
    found = load_settings(str(config))
    assert (found.engine, found.frontend_port) == ("whoosh", 8051)
    assert (found.segmenter, found.log_level) == ("rjieba", "warning")
