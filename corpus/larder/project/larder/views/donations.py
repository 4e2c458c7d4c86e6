from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for

from .. import letters
from ..store import gifts, inventory
from ..web import number_field, text_field

bp = Blueprint("donations", __name__, url_prefix="/donations")


@bp.get("")
def log():
    term = request.args.get("donor", "")
    order = request.args.get("order", "newest")
    donations = gifts.received_by(g.volunteer["id"], term, order)
    return render_template("donations.html", donations=donations, term=term, items=inventory.all_items())


@bp.post("")
def record():
    donor = text_field("donor", 120)
    if not gifts.record(donor, number_field("item", 1, 1_000_000), number_field("quantity", 1, 500), g.volunteer["id"]):
        abort(400, "That item is not on the stock list.")
    flash("Donation recorded and added to stock.")
    return redirect(url_for(".log"))


@bp.post("/<int:donation_id>/letter")
def letter(donation_id):
    donation = gifts.find(donation_id, g.volunteer["id"]) or abort(404)
    note = request.form.get("note", "").strip()[:600]
    text = letters.thank_you(donation, g.volunteer["name"], inventory.parcels_this_month(), note)
    return Response(text, mimetype="text/plain")
