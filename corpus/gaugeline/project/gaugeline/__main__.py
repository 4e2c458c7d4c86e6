import argparse

import uvicorn
from sqlalchemy import select

from .app import create_app
from .database import SessionFactory, create_schema
from .models import Account
from .settings import settings


def promote(email: str) -> None:
    with SessionFactory.begin() as session:
        account = session.scalar(select(Account).where(Account.email == email.lower()))
        if account is None:
            raise SystemExit(f"No account for {email}")
        account.role = "staff"


def main() -> None:
    parser = argparse.ArgumentParser(prog="gaugeline")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("promote", help="give an account the staff role").add_argument("email")
    arguments = parser.parse_args()

    create_schema()
    if arguments.command == "promote":
        promote(arguments.email)
    else:
        uvicorn.run(create_app(), host="127.0.0.1", port=settings.port, server_header=False)


if __name__ == "__main__":
    main()
