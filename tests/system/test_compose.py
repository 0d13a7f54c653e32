"""docker-compose.yml with no Docker: its own commands, variables and checks, as processes.

Host names and ports are mapped to loopback, volumes to folders, and images to installed servers.
"""

import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest
import yaml

from benchmarks.cluster.nginx import running_nginx
from benchmarks.cluster.stack import XUNLU, Replica, machine_environment, reserved_port, started
from xunlu.settings import DEFAULT_PORTS, SERVICES

pytestmark = pytest.mark.cluster

ROOT = Path(__file__).parents[2]
COMMANDS = re.findall(r"^#   (.*)", (ROOT / "docker-compose.yml").read_text(), re.MULTILINE)
"""What the top of the file tells a user to type: the simple stack, and then the cluster."""
SIMPLE = COMMANDS[:2]


def configure(folder, commands, **variables):
    """Type the commands in a copy of the project, with Compose's `config` in place of `up`."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    shutil.copytree(ROOT / "docker", folder / "docker", dirs_exist_ok=True)
    script = [command for command in commands if not command.startswith("docker ")]
    return subprocess.run(
        ["bash", "-ec", "\n".join([*script, "docker-compose config"])],
        cwd=folder,
        env=machine_environment() | variables,
        capture_output=True,
        text=True,
    )


class Project:
    def __init__(self, folder, config, addresses):
        self.folder, self.addresses = folder, addresses
        self.services = yaml.safe_load(config.stdout)["services"]
        self.token = self.services["frontend"]["environment"]["XUNLU_TOKEN"]
        self.replicas = {name: [] for name in SERVICES}

    @contextmanager
    def up(self, scale):
        with ExitStack() as held:
            ports = {
                name: [held.enter_context(reserved_port()) for _ in range(scale)]
                for name in SERVICES
            }
            for name in SERVICES:
                found = ",".join(f"127.0.0.1:{port}" for port in ports[name])
                self.addresses[f"{name}:{DEFAULT_PORTS[name]}"] = found
            for name in SERVICES:
                for port in ports[name]:
                    own = self._environment(name, port) | {f"XUNLU_{name.upper()}_PORT": str(port)}
                    command = [XUNLU, *self.services[name]["command"]]
                    log = self.folder / f"{name}-{port}.log"
                    self.replicas[name].append(Replica(command, own, f"127.0.0.1:{port}", log))
            with started([each for replicas in self.replicas.values() for each in replicas]):
                yield

    def run(self, name, *args):
        """As `docker compose run`."""
        done = subprocess.run(
            [XUNLU, *map(str, args)], env=self._environment(name), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def is_healthy(self, name, address, environment):
        kind, *words = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        command = [re.sub(r"127\.0\.0\.1:\d+", address, word) for word in words]
        path = {"PATH": f"{Path(XUNLU).parent}:{environment['PATH']}", "NO_PROXY": "*"}
        return subprocess.run(command, env=environment | path, capture_output=True).returncode == 0

    def health(self, name):
        replicas = self.replicas[name]
        return [self.is_healthy(name, each.address, each.environment) for each in replicas]

    def _environment(self, name, container="run"):
        service = self.services[name]
        variables = {
            variable: re.sub(r"[\w-]+:\d{4}\b", lambda found: self.addresses[found[0]], value)
            for variable, value in service["environment"].items()
        }
        assert variables["XUNLU_HOST"] == "0.0.0.0"
        # Replicas share a named volume. With none, each has the image's own /data.
        (volume,) = service.get("volumes", [f"{name}-{container}:/data"])
        assert volume.split(":")[1] == "/data"
        mapped = {
            "XUNLU_HOST": "127.0.0.1",
            "XUNLU_DATA_DIR": str(self.folder / volume.split(":")[0]),
        }
        return machine_environment() | variables | mapped


def use(project, page, notices):
    """Import by the command line, find it through the page, and write only with the token."""
    project.run("crawler", "import", notices)
    assert "解放东路" in project.run("crawler", "search", "封闭")
    route = {"name": "早班", "roads": "解放东路", "city": "桂林"}
    bearer = {"Authorization": f"Bearer {project.token}"}
    with httpx.Client(base_url=f"http://{page}", trust_env=False, timeout=60) as http:
        assert "深圳地铁" in http.get("/export.csv?q=台风").text
        assert http.post("/routes", data=route).status_code == 403
        assert http.post("/routes", data=route, headers=bearer).status_code == 204


def test_there_is_no_default_secret(tmp_path):
    refused = configure(tmp_path, [])
    assert refused.returncode
    assert "put a secret in .env" in refused.stderr


@pytest.mark.parametrize(
    ("commands", "published"),
    [(SIMPLE, "127.0.0.1:8050:8050"), (COMMANDS, "127.0.0.1::8050")],
    ids=["simple", "cluster"],
)
def test_only_the_page_is_published_and_in_a_cluster_its_replicas_do_not_clash(
    tmp_path, commands, published
):
    services = yaml.safe_load(configure(tmp_path, commands).stdout)["services"]
    ports = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert ports == {"frontend": [f"{published}/tcp"], "proxy": ["127.0.0.1:8050:8050/tcp"]}
    assert {name for name, each in services.items() if "profiles" not in each} == set(SERVICES)
    assert not any("container_name" in each for each in services.values())


@pytest.mark.parametrize("left_out", ["cluster.env", "PGPASSWORD", None])
def test_the_profile_starts_nothing_without_its_variables(tmp_path, left_out):
    commands = [each for each in COMMANDS if not (left_out and left_out in each)]
    config = configure(tmp_path, commands, COMPOSE_PROFILES="cluster")
    services = yaml.safe_load(config.stdout)["services"]
    check = services.pop("needs-cluster-env")
    command = [word.replace("$$", "$") for word in check["entrypoint"]]
    done = subprocess.run(command, env=check["environment"], capture_output=True, text=True)
    assert done.returncode == ("docker/cluster.env" in done.stderr) == bool(left_out)
    for name in services.keys() - SERVICES:
        awaited = services[name]["depends_on"]["needs-cluster-env"]
        assert awaited == {"condition": "service_completed_successfully"}


def test_the_simple_stack(tmp_path, notices):
    project = Project(tmp_path, configure(tmp_path, SIMPLE), {})
    with project.up(scale=1):
        assert [project.health(name) for name in SERVICES] == [[True]] * 5
        use(project, project.replicas["frontend"][0].address, notices)


@pytest.mark.timeout(600)
def test_the_simple_stack_becomes_a_cluster_with_two_of_each(
    tmp_path, notices, postgres, opensearch
):
    backup = tmp_path / "crawler/move.backup"
    simple = Project(tmp_path, configure(tmp_path, SIMPLE), {})
    with simple.up(scale=1):
        simple.run("crawler", "import", notices)
        simple.run("crawler", "backup", backup)

    addresses = {"postgres:5432": f"127.0.0.1:{postgres.port}"}
    for number, url in enumerate(opensearch.urls, 1):
        addresses[f"opensearch-{number}:9200"] = url.removeprefix("http://")
    config = configure(tmp_path, COMMANDS[len(SIMPLE) :], PGPASSWORD=postgres.password)
    project = Project(tmp_path, config, dict(addresses))
    image = project.services["postgres"]["environment"]
    login = {"user": image["POSTGRES_USER"], "password": image["POSTGRES_PASSWORD"]}
    with psycopg.connect(postgres.url(), autocommit=True, **login) as connection:
        connection.execute(f"CREATE DATABASE {image['POSTGRES_DB']}")
    for name, address in addresses.items():
        assert project.is_healthy(name.partition(":")[0], address, machine_environment())

    with project.up(scale=2), proxy(project) as page:
        assert "解放东路" not in project.run("crawler", "export")
        project.run("crawler", "restore", backup)
        assert "解放东路" in project.run("crawler", "search", "封闭")
        assert project.run("crawler", "status").count("127.0.0.1:") >= 8
        for name in SERVICES:
            project.replicas[name][0].kill()
        assert [project.health(name) for name in SERVICES] == [[False, True]] * 5
        use(project, page, notices)
    logs = "".join(log.read_text() for log in tmp_path.rglob("*.log"))
    assert project.token not in logs
    assert postgres.password not in logs


@contextmanager
def proxy(project):
    """The profile's nginx, with a list of the replicas in place of Docker's DNS."""
    (volume,) = project.services["proxy"]["volumes"]
    server = Path(volume.split(":")[0]).read_text()
    replicas = "".join(f"server {each.address};" for each in project.replicas["frontend"])
    with reserved_port() as port:
        server = server.replace("listen 8050", f"listen 127.0.0.1:{port}")
        server = re.sub("resolver .*", "", server.replace("frontend:8050", "frontend"))
        with running_nginx(f"upstream frontend {{ {replicas} }}\n{server}", port):
            yield f"127.0.0.1:{port}"
