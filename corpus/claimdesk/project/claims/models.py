from accounts.roles import is_approver
from django.conf import settings
from django.db import models
from django.urls import reverse


class Status(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    RETURNED = "returned"
    APPROVED = "approved"


class Category(models.TextChoices):
    TRAVEL = "travel"
    LODGING = "lodging"
    MEALS = "meals"
    EQUIPMENT = "equipment"
    OTHER = "other"


OPEN_STATES = (Status.DRAFT, Status.RETURNED)


class ClaimQuerySet(models.QuerySet):
    def visible_to(self, user):
        """People see their own claims. Approvers also see everything that has been handed in."""
        condition = models.Q(owner=user)
        if is_approver(user):
            condition |= ~models.Q(status=Status.DRAFT)
        return self.filter(condition)

    def editable_by(self, user):
        return self.filter(owner=user, status__in=OPEN_STATES)

    def with_totals(self):
        return self.annotate(total=models.Sum("expenses__pence", default=0))


class Claim(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="claims")
    title = models.CharField(max_length=120)
    project = models.CharField(max_length=100)
    status = models.CharField(max_length=12, choices=Status, default=Status.DRAFT)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    objects = ClaimQuerySet.as_manager()

    def __str__(self):
        return self.title

    def get_absolute_url(self):
        return reverse("claim-detail", args=[self.pk])


class Expense(models.Model):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="expenses")
    spent_on = models.DateField()
    category = models.CharField(max_length=12, choices=Category)
    description = models.CharField(max_length=200)
    pence = models.PositiveIntegerField()

    class Meta:
        ordering = ["spent_on", "pk"]


class Comment(models.Model):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created"]
