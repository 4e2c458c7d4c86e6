from django.contrib.auth.models import AbstractUser
from django.db import models


class Member(AbstractUser):
    """A student, or the tutor of any course that names them."""

    study_group = models.CharField(
        max_length=120, blank=True, help_text="Classmates who enter the same name can compare their progress."
    )

    def __str__(self):
        return self.get_full_name() or self.username
