from flask import Blueprint, abort, g, redirect, render_template, request, url_for

from ..store import inventory, noticeboard

bp = Blueprint("notices", __name__)

LONGEST_NOTICE = 1000


@bp.get("/")
def board():
    notices = noticeboard.latest()
    return render_template("board.html", notices=notices, parcels=inventory.parcels_this_month())


@bp.post("/notices")
def pin():
    body = request.form.get("body", "").strip()
    if not 0 < len(body) <= LONGEST_NOTICE:
        abort(400, f"A notice needs between 1 and {LONGEST_NOTICE} characters.")
    noticeboard.pin(g.volunteer["id"], body)
    return redirect(url_for(".board"))


@bp.post("/notices/<int:notice_id>/remove")
def remove(notice_id):
    if not noticeboard.take_down(notice_id, g.volunteer):
        abort(404)
    return redirect(url_for(".board"))
