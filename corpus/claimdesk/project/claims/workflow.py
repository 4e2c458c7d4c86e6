"""The life of a claim: draft, submitted, then approved or returned for changes."""

from accounts.roles import is_approver
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils import timezone

from .models import OPEN_STATES, Claim, Expense, Status


class WorkflowError(Exception):
    pass


def open_claim(owner, title, project):
    return Claim.objects.create(owner=owner, title=title, project=project)


def recent_expenses(user):
    return Expense.objects.filter(claim__owner=user).order_by("-pk")[:15]


def repeat_expense(claim, expense_id):
    """Add a copy of an earlier expense, dated today. Handy for season tickets and subscriptions."""
    earlier = get_object_or_404(Expense, pk=expense_id)
    return claim.expenses.create(
        spent_on=timezone.localdate(),
        category=earlier.category,
        description=earlier.description,
        pence=earlier.pence,
    )


def submit(claim):
    if not claim.expenses.exists():
        raise WorkflowError("Add at least one expense first.")
    Claim.objects.filter(pk=claim.pk, status__in=OPEN_STATES).update(status=Status.SUBMITTED, decided_by=None)


def decide(claim, user, approve):
    if not is_approver(user) or claim.owner_id == user.pk:
        raise PermissionDenied
    outcome = Status.APPROVED if approve else Status.RETURNED
    # The filter settles a race between two approvers.
    if not Claim.objects.filter(pk=claim.pk, status=Status.SUBMITTED).update(status=outcome, decided_by=user):
        raise WorkflowError("This claim is not waiting for a decision.")
