from typing import Annotated
from uuid import UUID, uuid4

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse, PlainTextResponse
from sqlalchemy import select

from ..models import Device, Export, Reading
from ..schemas import ExportView, NewExport
from ..services import archives
from .dependencies import Caller, Db, owned

router = APIRouter(prefix="/exports")

ROW_LIMIT = 50_000


@router.post("", status_code=201, response_model=ExportView)
def create_export(body: NewExport, caller: Caller, db: Db):
    device = owned(db, Device, body.device_id, caller)
    newest = select(Reading).where(Reading.device_id == device.id).order_by(Reading.taken_at.desc()).limit(ROW_LIMIT)
    readings = db.scalars(newest).all()
    export = Export(id=uuid4(), owner_id=caller.id, rows=len(readings))
    try:
        archives.build(export.id, body.label, readings)
    except archives.ArchiveError:
        raise HTTPException(500, "The archive could not be written") from None
    db.add(export)
    db.commit()
    return export


@router.get("/{export_id}")
def download_export(export_id: UUID, caller: Caller, db: Db):
    export = owned(db, Export, export_id, caller)
    return FileResponse(archives.location(export.id), media_type="application/gzip", filename="readings.tar.gz")


@router.get("/{export_id}/preview")
def preview_export(
    export_id: UUID,
    caller: Caller,
    db: Db,
    lines: Annotated[int, Query(ge=1, le=200)] = 10,
):
    export = owned(db, Export, export_id, caller)
    return PlainTextResponse(archives.first_lines(export.id, lines))
