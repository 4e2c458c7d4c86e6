from django.conf import settings
from django.db import models
from django.urls import reverse


class Course(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=120)
    level = models.CharField(max_length=20)
    summary = models.TextField()
    tutor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="courses_taught")
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="courses_taken")

    class Meta:
        ordering = ["title"]

    def __str__(self):
        return self.title

    def get_absolute_url(self):
        return reverse("course", args=[self.slug])

    def admits(self, member):
        return member.pk == self.tutor_id or self.students.filter(pk=member.pk).exists()
