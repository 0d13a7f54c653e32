"""Settings, from flags, else XUNLU_* variables, else one TOML file, else the defaults here."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, cast, get_args

import msgspec
from msgspec import Meta

from xunlu.addresses import Endpoint, endpoints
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
_SECRETS = re.compile(r".*(token|password|_key|_url)|proxy")
"""The names of the settings that are secret, or may hold a password."""
_LOGIN = re.compile(r"^\w+://([^/]*@)?")
_TOKEN = re.compile(r"[!-~]{0,1024}")
_Port = Annotated[int, Meta(ge=0, le=65535)]
_Weight = Annotated[float, Meta(ge=0, le=1)]


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every setting. docs/reference/settings.md describes each."""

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
    tls_server_name: str = ""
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

    def __repr__(self) -> str:
        shown = {
            name: "***" if value and _SECRETS.fullmatch(name) else value
            for name, value in msgspec.structs.asdict(self).items()
        }
        return f"Settings({shown})"

    @property
    def directory(self) -> Path:
        """The data directory, as an absolute path."""
        return Path(self.data_dir).expanduser().resolve()

    @property
    def sample_marker(self) -> Path:
        """The file whose presence says that the data directory holds the demo's samples."""
        return self.directory / "samples"

    @property
    def database(self) -> str:
        """Which database `database_url` means, without who logs in or how.

        >>> Settings(database_url="postgres://me:p?ss@db:5432/xunlu?sslmode=require").database
        'postgresql://db/xunlu'
        >>> Settings(database_url="postgresql:///xunlu?password=p@ss&host=db").database
        'postgresql:///xunlu?host=db'
        """
        if not self.database_url:
            return ""
        place, _, query = _LOGIN.sub("", self.database_url).partition("?")
        kept = [pair for pair in query.split("&") if pair.startswith(("host=", "port=", "dbname="))]
        return f"postgresql://{place.replace(':5432/', '/')}?{'&'.join(sorted(kept))}".rstrip("?")

    @property
    def uses_tls(self) -> bool:
        return bool(self.tls_cert_file or self.tls_key_file or self.tls_ca_file)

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
    return str(Endpoint(host, port))


def load_settings(config: str | None = None, **flags: Any) -> Settings:
    """Read the settings. `config` names the TOML file, and flags that are None were not given."""
    variables = {name: os.environ.get(_variable(name)) for name in Settings.__struct_fields__}
    config = config or os.environ.get("XUNLU_CONFIG")
    values: dict[str, Any] = {}
    for layer in (_read_toml(Path(config)) if config else {}, variables, flags):
        values |= {name: value for name, value in layer.items() if value not in (None, "")}
    try:
        settings = msgspec.convert(values | _choices(values), Settings, strict=False)
        _check(settings)
    except (msgspec.ValidationError, ValueError) as error:
        raise InvalidInputError(f"Bad setting: {error}. See docs/reference/settings.md.") from error
    return settings


def _choices(values: dict[str, Any]) -> dict[str, str]:
    """The settings that are one of a few words, whatever their letter case."""
    chosen = {}
    for name in values.keys() & {"log_level", "log_format", "engine", "segmenter"}:
        chosen[name] = str(values[name]).strip().lower()
        if chosen[name] not in (words := get_args(Settings.__annotations__[name])):
            raise ValueError(f"{name} must be one of {', '.join(words)}")
    return chosen


def _check(settings: Settings) -> None:
    """What types cannot say. No message repeats a value, which may be secret."""
    for service in GRPC_SERVICES:
        try:
            if address := settings.remote_address(service):
                endpoints(address)
        except ValueError as error:
            raise ValueError(f"{service}_address {error}") from None
    for name in ("token", "read_token"):
        if not _TOKEN.fullmatch(getattr(settings, name)):
            raise ValueError(f"{name} must be up to 1,024 ASCII characters, with no space")
    if settings.token and settings.token == settings.read_token:
        raise ValueError("read_token must differ from token, or its holders could write")
    if settings.engine == "opensearch" and not settings.opensearch_url:
        raise ValueError("the engine opensearch needs opensearch_url (XUNLU_OPENSEARCH_URL)")


def _variable(name: str) -> str:
    return f"XUNLU_{name.upper()}"


def _read_toml(path: Path) -> dict[str, Any]:
    from xunlu.files import open_text  # a start with no file does not pay for the import

    try:
        with open_text(path) as file:
            written = tomllib.loads(file.read())
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read the settings in {path}: {error}") from error
    values = {name.lower().replace("-", "_"): value for name, value in written.items()}
    for name in ("opensearch_url", *(f"{service}_address" for service in GRPC_SERVICES)):
        if isinstance(values.get(name), list):
            values[name] = ",".join(map(str, values[name]))
    return values
