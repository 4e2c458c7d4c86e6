import os
from datetime import timedelta

import waitress
from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.core.wsgi import get_wsgi_application
from django.db import transaction
from django.utils import timezone
from people.models import Member

from catalogue.models import Course

FIRST_TERM = [
    ("statistics", "Everyday Statistics", "Beginner", "Averages, charts and how to read a survey."),
    ("web-design", "Web Design", "Beginner", "Build a small site from a blank page."),
    ("local-history", "Researching Local History", "Advanced", "Parish records, maps and oral sources."),
]


class Command(BaseCommand):
    help = "Prepare the database and serve the site on the loopback interface."

    def handle(self, *args, **options):
        settings.SUBMISSION_ROOT.mkdir(parents=True, exist_ok=True)
        call_command("migrate", interactive=False, verbosity=0)
        if not Course.objects.exists():
            self.add_first_term()
        waitress.serve(
            get_wsgi_application(),
            host="127.0.0.1",
            port=settings.PORT,
            url_scheme=settings.SCHEME,
            max_request_body_size=5 * 1024 * 1024,
            ident=None,
        )

    @transaction.atomic
    def add_first_term(self):
        tutor = Member.objects.create_user("tutor", password=os.environ.get("TUTORHALL_TUTOR_PASSWORD") or None)
        for slug, title, level, summary in FIRST_TERM:
            course = Course.objects.create(slug=slug, title=title, level=level, summary=summary, tutor=tutor)
            course.assignments.create(
                title="Getting started",
                brief="Tell us what you already know about the subject and what you hope to learn.",
                due=timezone.localdate() + timedelta(weeks=2),
            )
