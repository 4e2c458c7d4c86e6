from flask import abort


def one_or_404(query):
    record = query.first()
    if record is None:
        abort(404)
    return record
