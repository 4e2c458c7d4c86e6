from flask import Blueprint, flash, redirect, render_template, request, url_for

from .. import shelf
from ..store import inventory
from ..web import coordinators_only, number_field, text_field

bp = Blueprint("stock", __name__, url_prefix="/stock")


@bp.get("")
def shelves():
    chosen = request.args.getlist("category")
    low_only = "low" in request.args
    items = inventory.search(chosen, low_only)
    return render_template(
        "stock.html", items=items, categories=inventory.categories(), chosen=chosen, low_only=low_only
    )


@bp.post("")
@coordinators_only
def add_item():
    inventory.add_item(text_field("name", 80), text_field("category", 40), 0, number_field("reorder_level", 0, 1000))
    return redirect(url_for(".shelves"))


@bp.post("/<int:item_id>/count")
@coordinators_only
def recount(item_id):
    inventory.set_quantity(item_id, number_field("quantity", 0, 100_000))
    return redirect(url_for(".shelves"))


@bp.post("/snapshot")
@coordinators_only
def snapshot():
    shelf.write_snapshot(inventory.all_items())
    flash("Today's stock levels are now on the Documents page.")
    return redirect(url_for(".shelves"))
