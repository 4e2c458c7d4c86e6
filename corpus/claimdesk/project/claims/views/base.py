from django.contrib import messages
from django.shortcuts import get_object_or_404, redirect
from django.views import View

from ..models import Claim
from ..receipts import ReceiptError
from ..workflow import WorkflowError


class ClaimAction(View):
    """Acts on the claim named in the URL, and shows any complaint on that claim's page."""

    def get_queryset(self):
        return Claim.objects.editable_by(self.request.user)

    def dispatch(self, request, pk, **kwargs):
        self.claim = get_object_or_404(self.get_queryset(), pk=pk)
        try:
            return super().dispatch(request, **kwargs)
        except (ReceiptError, WorkflowError) as error:
            messages.error(request, str(error))
            return self.done()

    def require(self, form):
        if not form.is_valid():
            raise WorkflowError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        return form.cleaned_data

    def done(self):
        return redirect("claim-detail", pk=self.claim.pk)


class ReaderAction(ClaimAction):
    """An action open to everyone who can see the claim, whatever its state."""

    def get_queryset(self):
        return Claim.objects.visible_to(self.request.user)
