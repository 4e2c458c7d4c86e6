import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    port: int
    home: Path
    onsite_receivers: frozenset[str]

    @property
    def export_dir(self) -> Path:
        return self.home / "exports"


settings = Settings(
    port=int(os.environ.get("GAUGELINE_PORT", "8080")),
    home=Path(os.environ.get("GAUGELINE_HOME", "var")).resolve(),
    onsite_receivers=frozenset(os.environ.get("GAUGELINE_ONSITE_RECEIVERS", "").replace(",", " ").split()),
)
