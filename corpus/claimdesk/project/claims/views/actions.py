from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import get_valid_filename

from .. import receipts, workflow
from ..forms import CommentForm, ExpenseForm, RepeatForm
from ..models import Claim
from .base import ClaimAction, ReaderAction


class AddExpenseView(ClaimAction):
    def post(self, request):
        data = self.require(ExpenseForm(request.POST))
        self.claim.expenses.create(
            spent_on=data["spent_on"],
            category=data["category"],
            description=data["description"],
            pence=data["amount"],
        )
        return self.done()


class RepeatExpenseView(ClaimAction):
    def post(self, request):
        data = self.require(RepeatForm(request.POST))
        workflow.repeat_expense(self.claim, data["expense"])
        return self.done()


class RemoveExpenseView(ClaimAction):
    def post(self, request, expense_id):
        get_object_or_404(self.claim.expenses, pk=expense_id).delete()
        return self.done()


class UploadReceiptView(ClaimAction):
    def post(self, request):
        upload = request.FILES.get("receipt")
        if upload is None:
            raise receipts.ReceiptError("Choose a file first.")
        receipts.ReceiptFolder(self.claim).add(upload.name, upload.content_type, upload.read())
        return self.done()


class CollectReceiptView(ClaimAction):
    def post(self, request):
        link = request.POST.get("link", "").strip()
        content_type, content = receipts.collect(link)
        receipts.ReceiptFolder(self.claim).add("e-receipt", content_type, content)
        return self.done()


class DownloadReceiptView(ReaderAction):
    def get(self, request):
        name = request.GET.get("name", "")
        try:
            content = receipts.ReceiptFolder(self.claim).read(name)
        except (OSError, ValueError) as error:
            raise Http404 from error
        disposition = content_disposition_header(True, get_valid_filename(f"claim-{self.claim.pk}-{name}"))
        return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})


class CommentView(ReaderAction):
    def post(self, request):
        data = self.require(CommentForm(request.POST))
        self.claim.comments.create(author=request.user, text=data["text"])
        return self.done()


class SubmitView(ClaimAction):
    def post(self, request):
        workflow.submit(self.claim)
        messages.success(request, "Your claim is with the approvers.")
        return self.done()


class DecisionView(ClaimAction):
    def get_queryset(self):
        return Claim.objects.all()

    def post(self, request):
        workflow.decide(self.claim, request.user, approve=request.POST.get("decision") == "approve")
        messages.success(request, "Your decision is recorded.")
        return self.done()
