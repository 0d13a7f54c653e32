"""Settings, from flags, else XUNLU_* variables, else one TOML file, else the defaults here."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, cast, get_args

import msgspec
from msgspec import Meta

from xunlu.errors import InvalidInputError

Service = Literal["nlp", "geo", "index", "crawler", "frontend"]
SERVICES: tuple[Service, ...] = get_args(Service)
GRPC_SERVICES: tuple[Service, ...] = ("nlp", "geo", "index", "crawler")
DEFAULT_PORTS: dict[Service, int] = {
    "nlp": 7051,
    "geo": 7052,
    "index": 7053,
    "crawler": 7054,
    "frontend": 8050,
}
DEFAULT_DATA_DIR = "~/.local/share/xunlu"

_File = Literal[
    "dictionary_file",
    "topic_file",
    "tls_cert_file",
    "tls_key_file",
    "tls_ca_file",
    "opensearch_ca_file",
]
_Port = Annotated[int, Meta(ge=0, le=65535)]
_Weight = Annotated[float, Meta(ge=0, le=1)]


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every setting. docs/settings.md describes each."""

    data_dir: str = DEFAULT_DATA_DIR
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["json", "text"] = "json"

    # Where this machine's servers listen. Port 0 is any free port.
    host: str = "127.0.0.1"
    nlp_port: _Port | None = None
    geo_port: _Port | None = None
    index_port: _Port | None = None
    crawler_port: _Port | None = None
    frontend_port: _Port | None = None
    metrics_port: _Port | None = None

    # Where services that run elsewhere are found.
    nlp_address: str = ""
    geo_address: str = ""
    index_address: str = ""
    crawler_address: str = ""

    # Who may call, and how calls are kept private.
    token: str = ""
    read_token: str = ""
    tls_cert_file: str = ""
    tls_key_file: str = ""
    tls_ca_file: str = ""
    page_url: str = ""

    # The cluster's back ends. With no database, each store is a file in the data directory.
    database_url: str = ""
    opensearch_url: str = ""
    opensearch_user: str = ""
    opensearch_password: str = ""
    opensearch_ca_file: str = ""
    opensearch_index: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]{0,99}\Z")] = "xunlu"
    opensearch_shards: Annotated[int, Meta(ge=1, le=1024)] = 1
    opensearch_replicas: Annotated[int, Meta(ge=0)] = 1

    engine: Literal["tantivy", "whoosh", "opensearch"] = "tantivy"
    segmenter: Literal["rjieba", "jieba"] = "rjieba"
    dictionary_file: str = ""
    topic_file: str = ""

    # Eq. 1. With no threshold, the topic vector's own is used.
    text_weight: _Weight = 0.9
    link_weight: _Weight = 0.1
    threshold: Annotated[float, Meta(ge=-1, le=1)] | None = None

    # The crawl. With no proxy, the usual variables (HTTPS_PROXY, NO_PROXY) apply.
    proxy: str = ""
    contact: str = ""

    overpass_url: str = "https://overpass-api.de/api/interpreter"

    # The tiles on offer, parted by spaces: providers' names or URL templates, or "none".
    street_tiles: str = "osm tianditu amap"
    satellite_tiles: str = "esri tianditu amap"
    tianditu_key: str = ""

    @property
    def directory(self) -> Path:
        """The data directory, as an absolute path."""
        return Path(self.data_dir).expanduser().resolve()

    @property
    def sample_marker(self) -> Path:
        """The file whose presence says that the data directory holds the demo's samples."""
        return self.directory / "samples"

    def path(self, name: _File) -> Path | None:
        """The absolute path of the file that a setting names, if it names one."""
        return Path(value).expanduser().resolve() if (value := getattr(self, name)) else None

    def chosen_port(self, service: Service) -> int | None:
        return cast(int | None, getattr(self, f"{service}_port"))

    def port(self, service: Service) -> int:
        chosen = self.chosen_port(service)
        return DEFAULT_PORTS[service] if chosen is None else chosen

    def remote_address(self, service: Service) -> str:
        """Where the service was said to run; empty if it is this machine's to start."""
        return cast(str, getattr(self, f"{service}_address", ""))

    def address(self, service: Service) -> str:
        """Where a client finds the service."""
        return self.remote_address(service) or self.local_address(self.port(service))

    def local_address(self, port: int) -> str:
        """Where a client on this machine finds a server that listens on `host`."""
        return join_address({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), port)

    def environment(self) -> dict[str, str]:
        """The variables that give a child process these very settings."""
        inherited = {name: value for name, value in os.environ.items() if name != "XUNLU_CONFIG"}
        values = msgspec.structs.asdict(self) | {"data_dir": self.directory}
        values |= {name: self.path(name) or "" for name in get_args(_File)}
        return inherited | {
            _variable(name): str(value) for name, value in values.items() if value is not None
        }


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def load_settings(config: str | None = None, **flags: Any) -> Settings:
    """Read the settings. `config` names the TOML file, and flags that are None were not given."""
    variables = {name: os.environ.get(_variable(name)) for name in Settings.__struct_fields__}
    config = config or os.environ.get("XUNLU_CONFIG")
    values = _read_toml(Path(config)) if config else {}
    for layer in (variables, flags):
        values |= {name: value for name, value in layer.items() if value not in (None, "")}
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInputError(f"Bad setting: {error}. See docs/settings.md.") from error


def _variable(name: str) -> str:
    return f"XUNLU_{name.upper()}"


def _read_toml(path: Path) -> dict[str, Any]:
    from xunlu.files import open_text  # a start with no file does not pay for the import

    try:
        with open_text(path) as file:
            return {name.lower(): value for name, value in tomllib.loads(file.read()).items()}
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read the settings in {path}: {error}") from error
