from collections.abc import Iterator

from sqlalchemy import create_engine
from sqlalchemy.orm import Session, sessionmaker

from .models import Base
from .settings import settings

engine = create_engine(f"sqlite:///{settings.home / 'gaugeline.db'}")
SessionFactory = sessionmaker(engine, expire_on_commit=False)


def create_schema() -> None:
    settings.export_dir.mkdir(parents=True, exist_ok=True)
    Base.metadata.create_all(engine)


def open_session() -> Iterator[Session]:
    with SessionFactory() as session:
        yield session
