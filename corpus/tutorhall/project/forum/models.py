from catalogue.models import Course
from django.conf import settings
from django.db import models
from django.urls import reverse


class Post(models.Model):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    body = models.TextField(max_length=4000, help_text="You can use **bold** and `code`.")
    posted = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Thread(Post):
    course = models.ForeignKey(Course, models.CASCADE, related_name="threads")
    title = models.CharField(max_length=120)
    topics = models.CharField(max_length=100, blank=True, help_text="A few words, such as: week2, charts")

    def get_absolute_url(self):
        return reverse("thread", args=[self.course.slug, self.pk])


class Reply(Post):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="replies")

    class Meta:
        ordering = ["posted"]
