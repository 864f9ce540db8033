"""What a browser sent: the fields of its form, its query and its path, and any upload."""

from dataclasses import dataclass

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from dantian.engine.schema.shapes import shape_of, trusting
from dantian.errors import Field, Invalid, Refused


@dataclass
class Sent:
    request: Request
    body: bytes
    form: FormData

    def __getitem__(self, key: str) -> str:
        """A field of the form, the query or the path; "" if it is absent."""
        given = self.request.path_params.get(key) or self.request.query_params.get(key, "")
        value = self.form.get(key, given)
        return value.strip() if isinstance(value, str) else ""

    def lines(self, key: str) -> list[str]:
        return [line.strip() for line in self[key].splitlines() if line.strip()]

    def number(self, key: str) -> int | None:
        try:
            return int(shape_of(int).read(self[key], trusting)) if self[key] else None
        except Refused as error:
            raise error.within(Field(key)) from None

    @property
    def has_upload(self) -> bool:
        return isinstance(file := self.form.get("file"), UploadFile) and bool(file.size)

    @property
    def upload(self) -> UploadFile:
        if not (isinstance(file := self.form.get("file"), UploadFile) and file.size):
            raise Invalid("Choose a file to upload.", field="file")
        return file

    @property
    def has_backup(self) -> bool:
        """Whether the upload is a whole campaign."""
        if not self.has_upload:
            return False
        first = self.upload.file.read(len(b"SQLite"))
        self.upload.file.seek(0)
        return first == b"SQLite"
