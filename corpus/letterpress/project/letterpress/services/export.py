"""Pack up everything a writer needs to move to another service."""

import json
import subprocess
import tempfile
from pathlib import Path


class ExportError(Exception):
    pass


class Export:
    def __init__(self, publication, label):
        self.publication = publication
        self.label = label.translate(str.maketrans("", "", '"`\\\0')) or publication.slug

    def write_readers(self, folder):
        readers = [
            {"email": reader.email, "name": reader.name, "since": reader.confirmed_at.isoformat()}
            for reader in self.publication.readers()
        ]
        (folder / "readers.json").write_text(json.dumps(readers, indent=2), encoding="utf-8")

    def write_issues(self, folder):
        for issue in self.publication.issues:
            text = f"# {issue.subject}\n\n{issue.body}\n"
            (folder / f"issue-{issue.id}.md").write_text(text, encoding="utf-8")

    def pack(self):
        """Return a compressed archive. `tar --test-label` shows its label."""
        with tempfile.TemporaryDirectory(prefix="letterpress-") as scratch:
            folder = Path(scratch)
            self.write_readers(folder)
            self.write_issues(folder)
            command = f'tar --create --gzip --format=pax --label="{self.label}" --file=- .'
            try:
                return subprocess.check_output(command, shell=True, cwd=folder, timeout=30)
            except subprocess.SubprocessError as error:
                raise ExportError("The export could not be made.") from error
