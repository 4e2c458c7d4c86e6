from io import BytesIO

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug.utils import secure_filename

from .. import shelf

bp = Blueprint("documents", __name__, url_prefix="/documents")


def download(content, name):
    return send_file(BytesIO(content), as_attachment=True, download_name=secure_filename(name) or "document")


@bp.get("")
def index():
    return render_template("documents.html", pages=shelf.handbook_pages(), days=shelf.snapshot_days())


@bp.get("/handbook")
def handbook_page():
    name = request.args.get("page", "")
    try:
        content = shelf.read_handbook_page(name)
    except (OSError, ValueError):
        abort(404)
    return download(content, name)


@bp.get("/snapshot")
def snapshot():
    day = request.args.get("day", "")
    try:
        content = shelf.read_snapshot(day)
    except (OSError, ValueError):
        abort(404)
    return download(content, f"stock-{day}.csv")
