from dataclasses import asdict

from accounts.roles import is_approver
from django.contrib.auth.mixins import UserPassesTestMixin
from django.http import HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import View
from django.views.generic import DetailView, FormView, ListView

from .. import workflow
from ..forms import ClaimForm, CommentForm, ExpenseForm, ListingForm
from ..listing import Listing
from ..models import OPEN_STATES, Claim, Status
from ..receipts import ReceiptFolder


class ClaimListView(ListView):
    template_name = "claims/list.html"
    heading = "My claims"

    def claims(self):
        return Claim.objects.filter(owner=self.request.user)

    def get_queryset(self):
        self.term = self.request.GET.get("q", "").strip()[:120]
        matching = self.claims().filter(title__icontains=self.term).select_related("owner")
        return matching.with_totals().order_by(self.request.listing.order, "pk")

    def get_paginate_by(self, queryset):
        return self.request.listing.page_size

    def get_context_data(self, **kwargs):
        listing_form = ListingForm(initial=asdict(self.request.listing))
        return super().get_context_data(heading=self.heading, term=self.term, listing_form=listing_form, **kwargs)


class QueueView(UserPassesTestMixin, ClaimListView):
    heading = "Waiting for approval"

    def test_func(self):
        return is_approver(self.request.user)

    def claims(self):
        return Claim.objects.filter(status=Status.SUBMITTED).exclude(owner=self.request.user)


class ListingView(View):
    def post(self, request):
        form = ListingForm(request.POST)
        if form.is_valid():
            request.listing = Listing(**form.cleaned_data)
        back = request.POST.get("back", "")
        if not url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            back = reverse("claim-list")
        return HttpResponseRedirect(back)


class NewClaimView(FormView):
    template_name = "claims/new.html"
    form_class = ClaimForm

    def form_valid(self, form):
        project = form.cleaned_data["project"]
        claim = workflow.open_claim(self.request.user, form.cleaned_data["title"], project)
        return redirect("claim-detail", pk=claim.pk)


class ClaimDetailView(DetailView):
    template_name = "claims/detail.html"

    def get_queryset(self):
        return Claim.objects.visible_to(self.request.user).with_totals()

    def get_context_data(self, **kwargs):
        claim, user = self.object, self.request.user
        return super().get_context_data(
            editable=claim.owner == user and claim.status in OPEN_STATES,
            decidable=claim.owner != user and claim.status == Status.SUBMITTED,
            comments=claim.comments.select_related("author"),
            receipts=ReceiptFolder(claim).names(),
            recent=workflow.recent_expenses(user),
            expense_form=ExpenseForm(),
            comment_form=CommentForm(),
            **kwargs,
        )
