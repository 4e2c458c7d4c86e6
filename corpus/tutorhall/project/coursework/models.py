from catalogue.models import Course
from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Assignment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=120)
    brief = models.TextField()
    due = models.DateField()

    class Meta:
        ordering = ["due"]

    def get_absolute_url(self):
        return reverse("assignment", args=[self.course.slug, self.pk])

    def is_open_to(self, student):
        extension = self.extensions.filter(student=student, granted=True).order_by("until").last()
        return timezone.localdate() <= max(self.due, extension.until if extension else self.due)


class Submission(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="submissions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    answer = models.TextField(max_length=20_000)
    sources = models.TextField(max_length=2000, blank=True)
    handed_in = models.DateTimeField(auto_now_add=True)
    score = models.PositiveSmallIntegerField(null=True, blank=True, validators=[MaxValueValidator(100)])
    feedback = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_submission_each")]

    def get_absolute_url(self):
        return reverse("submission", args=[self.assignment.course.slug, self.pk])

    @property
    def folder(self):
        return settings.SUBMISSION_ROOT / str(self.pk)


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    until = models.DateField()
    reason = models.TextField(max_length=1000, help_text="Only you and your tutor will see this.")
    granted = models.BooleanField(null=True)

    def get_absolute_url(self):
        return self.assignment.get_absolute_url()
