from datetime import date

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for

from ..store import shifts
from ..web import coordinators_only, number_field, text_field

bp = Blueprint("rota", __name__, url_prefix="/rota")


@bp.get("")
def calendar():
    return render_template("rota.html", shifts=shifts.upcoming(g.volunteer["id"]))


@bp.post("")
@coordinators_only
def add_shift():
    day = request.form.get("day", type=date.fromisoformat) or abort(400, "Please choose a day.")
    shifts.create(day, text_field("task", 60), number_field("places", 1, 50))
    return redirect(url_for(".calendar"))


@bp.get("/<int:shift_id>/roster")
@coordinators_only
def roster(shift_id):
    return render_template("bookings.html", bookings=shifts.roster(shift_id))


@bp.post("/<int:shift_id>/book")
def book(shift_id):
    contact = text_field("emergency_contact", 120)
    notes = text_field("health_notes", 500, required=False)
    booking_id = shifts.book(shift_id, g.volunteer["id"], contact, notes)
    if booking_id is None:
        flash("That shift is no longer available.")
        return redirect(url_for(".calendar"))
    return redirect(url_for(".confirmation", booking_id=booking_id))


@bp.get("/bookings/<int:booking_id>")
def confirmation(booking_id):
    booking = shifts.booking(booking_id)
    if booking is None:
        abort(404)
    return render_template("bookings.html", bookings=[booking])


@bp.post("/bookings/<int:booking_id>/cancel")
def cancel(booking_id):
    if not shifts.cancel(booking_id, g.volunteer["id"]):
        abort(404)
    flash("Your place has been released.")
    return redirect(url_for(".calendar"))
