import os

from waitress import serve

from . import create_app

serve(create_app(), host="127.0.0.1", port=int(os.environ.get("PORT", "5000")), ident=None)
