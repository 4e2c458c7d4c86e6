from django.contrib.auth.models import Group, User

APPROVERS = "approvers"


def is_approver(user):
    return user.is_authenticated and user.groups.filter(name=APPROVERS).exists()


def role_context(request):
    return {"is_approver": is_approver(request.user)}


def ensure_first_approver(password):
    """Create the finance account on a new installation."""
    group, _ = Group.objects.get_or_create(name=APPROVERS)
    if password and not User.objects.filter(username="finance").exists():
        User.objects.create_user("finance", password=password).groups.add(group)
