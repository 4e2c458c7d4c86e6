from flask import Blueprint, current_app, flash, g, redirect, render_template, request, url_for

from .. import picklist
from ..store import inventory
from ..web import number_field

bp = Blueprint("parcels", __name__, url_prefix="/parcel")


@bp.before_request
def load_picks():
    g.picks = picklist.decode(request.cookies.get(picklist.COOKIE))


def back_to_bench(picks):
    response = redirect(url_for(".bench"))
    response.set_cookie(
        picklist.COOKIE,
        picklist.encode(picklist.tidy(picks)),
        max_age=24 * 60 * 60,
        path=bp.url_prefix,
        httponly=True,
        samesite="Lax",
        secure=current_app.config["SESSION_COOKIE_SECURE"],
    )
    return response


@bp.get("")
def bench():
    return render_template("parcel.html", items=inventory.all_items(), picks=g.picks)


@bp.post("/items/<int:item_id>")
def pick(item_id):
    g.picks[item_id] = number_field("count", 0, picklist.MOST_OF_ONE_ITEM)
    return back_to_bench(g.picks)


@bp.post("/finish")
def finish():
    picks = {item["id"]: g.picks[item["id"]] for item in inventory.all_items() if item["id"] in g.picks}
    if not picks:
        flash("The parcel is empty.")
        return back_to_bench({})
    try:
        inventory.pack_parcel(picks, number_field("household_size", 1, 15), g.volunteer["id"])
    except inventory.NotEnoughStock:
        flash("There is not enough on the shelves for this parcel.")
        return back_to_bench(picks)
    flash("Parcel packed. Thank you!")
    return back_to_bench({})
