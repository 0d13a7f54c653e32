"""Print the API reference from the protos' own comments. `make protos` runs it."""

import sys
from collections.abc import Iterator

from google.protobuf import descriptor_pb2 as pb

PACKAGE = ".xunlu.v1."
_Field = pb.FieldDescriptorProto
_File = pb.FileDescriptorProto
_Where = tuple[int, ...]
"""A declaration's path of field numbers and indexes, by which its comment is found."""

_REPEATS = {
    pb.MethodOptions.NO_SIDE_EFFECTS: "changes nothing",
    pb.MethodOptions.IDEMPOTENT: "safe to repeat",
    pb.MethodOptions.IDEMPOTENCY_UNKNOWN: "",
}
_HEADER = """\
# API reference

`make protos` generates this page from [protos/xunlu/v1](../../protos/xunlu/v1).
[API](../api.md) has what holds for every call."""


class Chapter:
    """One file's services, messages and enums, as blocks of Markdown."""

    def __init__(self, file: _File) -> None:
        self._file = file
        self._comments = {
            tuple(each.path): each.leading_comments for each in file.source_code_info.location
        }

    def __iter__(self) -> Iterator[str]:
        yield f"## {self._file.name.rpartition('/')[2]}"
        for at, service in enumerate(self._file.service):
            yield from self._service(service, (_File.SERVICE_FIELD_NUMBER, at))
        for at, message in enumerate(self._file.message_type):
            yield from self._message(message, (_File.MESSAGE_TYPE_FIELD_NUMBER, at))
        for at, enum in enumerate(self._file.enum_type):
            rows = [[f"`{value.name}`"] for value in enum.value]
            where = (_File.ENUM_TYPE_FIELD_NUMBER, at)
            yield from self._section(enum.name, where, ["Value"], rows)

    def _service(self, service: pb.ServiceDescriptorProto, where: _Where) -> Iterator[str]:
        rows = [
            [
                f"`{call.name}`",
                "stream of " * call.client_streaming + _link(call.input_type),
                "stream of " * call.server_streaming + _link(call.output_type),
                _REPEATS[call.options.idempotency_level],
            ]
            for call in service.method
        ]
        return self._section(service.name, where, ["Call", "Takes", "Gives", "Retry"], rows)

    def _message(self, message: pb.DescriptorProto, where: _Where) -> Iterator[str]:
        rows = [[f"`{field.name}`", _type(field, message)] for field in message.field]
        yield from self._section(message.name, where, ["Field", "Type"], rows)
        for at, inner in enumerate(message.nested_type):
            if not inner.options.map_entry:
                yield from self._message(inner, (*where, inner.NESTED_TYPE_FIELD_NUMBER, at))

    def _section(
        self, name: str, where: _Where, heads: list[str], rows: list[list[str]]
    ) -> Iterator[str]:
        yield f"### {name}"
        yield self._comment(where)
        # Methods, fields and values are each number 2 in their parent's descriptor.
        rows = [[*row, self._comment((*where, 2, at))] for at, row in enumerate(rows)]
        if rows:
            table = [[*heads, "Meaning"], ["---"] * (len(heads) + 1), *rows]
            yield "\n".join(f"| {' | '.join(row)} |" for row in table)

    def _comment(self, where: _Where) -> str:
        return " ".join(self._comments[where].split()).replace("|", r"\|")


def _type(field: _Field, owner: pb.DescriptorProto) -> str:
    for entry in owner.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            key, value = (_type(each, entry) for each in entry.field)
            return f"map of {key} to {value}"
    name = _link(field.type_name) or _Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.label == _Field.LABEL_REPEATED:
        return f"list of {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{owner.oneof_decl[field.oneof_index].name}`"
    return name


def _link(full_name: str) -> str:
    name = full_name.rpartition(".")[2]
    return f"[{name}](#{name.lower()})" if full_name.startswith(PACKAGE) else name


if __name__ == "__main__":
    files = pb.FileDescriptorSet.FromString(sys.stdin.buffer.read()).file
    services_first = sorted(files, key=lambda file: (not file.service, file.name))
    print(_HEADER, *(block for file in services_first for block in Chapter(file)), sep="\n\n")
