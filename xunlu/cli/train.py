"""The command that learns a topic vector."""

from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from xunlu.cli.folders import document_files
from xunlu.cli.output import tell
from xunlu.client import Client
from xunlu.errors import InvalidInputError
from xunlu.files import send_files
from xunlu.plain import plain
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.v1.crawler_pb2 import AnalyzeFilesRequest
from xunlu.v1.nlp_pb2 import TrainTopicRequest, TrainTopicResponse

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_GOOD_F1 = 0.8


@click.command()
@click.argument("on_topic", type=_FOLDER)
@click.argument("off_topic", type=_FOLDER)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="topic.tsv",
    show_default=True,
    help="Where to write the vector.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.pass_obj
def train(settings: Settings, on_topic: Path, off_topic: Path, output: Path, force: bool) -> None:
    """The folders hold files that `import` reads, with at least five examples in each."""
    if output.exists() and not force:
        raise InvalidInputError(f"{output} exists. Add --force to replace it.")
    if settings.path("topic_file") == output.resolve():  # the services must start without it
        settings = msgspec.structs.replace(settings, topic_file="")
    with connected(settings, ["nlp", "geo", "crawler"]) as client:
        examples = [
            TrainTopicRequest(text=text, on_topic=side)
            for folder, side in ((on_topic, True), (off_topic, False))
            for text in _texts(client, folder)
        ]
        trained = client.nlp.TrainTopic(iter(examples))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(trained.table, encoding="utf-8")
    except OSError as error:
        raise InvalidInputError(f"Cannot write {output}: {error.strerror}.") from error
    _report(trained)
    click.echo(plain(f"Wrote {output}. To use it, set XUNLU_TOPIC_FILE={output.resolve()}"))


def _texts(client: Client, folder: Path) -> Iterator[str]:
    """The title and text of each document in a folder. What cannot be read is reported."""
    try:
        documents = document_files([folder])
    except click.ClickException:  # training then says how many examples each side has
        return
    requests = (AnalyzeFilesRequest(chunk=chunk) for chunk in send_files(documents))
    for response in client.crawler.AnalyzeFiles(requests):
        analysis, topic = response.analysis, response.analysis.tetrad.topic
        if analysis.HasField("refusal"):
            tell(f"{response.origin}: {analysis.refusal.message}")
        elif analysis.list_page or not topic.text:
            tell(f"{response.origin}: The page has no article.")
        else:
            yield f"{topic.title}\n{topic.text}"


def _report(trained: TrainTopicResponse) -> None:
    on, off = trained.on_topic, trained.off_topic
    f1 = 2 * on.right / (on.right + on.examples + off.examples - off.right)
    if trained.contradictions:
        tell(f"Texts left out for being in both folders: {trained.contradictions:,}.")
    click.echo(
        f"On held-out examples, it kept {on.right:,} of {on.examples:,} on topic and dropped "
        f"{off.right:,} of {off.examples:,} off topic (F1 {f1:.2f})."
    )
    if f1 < _GOOD_F1:
        tell("That is a poor separation. Add examples, and check that each is in the right folder.")
