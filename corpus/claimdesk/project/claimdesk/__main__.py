"""Prepare the database and serve the site."""

import os

from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from waitress import serve


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "claimdesk.settings")
    application = get_wsgi_application()
    call_command("migrate", interactive=False, verbosity=0)

    # Models can be imported only once Django is set up.
    from accounts.roles import ensure_first_approver

    ensure_first_approver(os.environ.get("APPROVER_PASSWORD"))
    port = int(os.environ.get("PORT", "8000"))
    serve(application, host="127.0.0.1", port=port, ident=None, max_request_body_size=6 * 1024 * 1024)


if __name__ == "__main__":
    main()
