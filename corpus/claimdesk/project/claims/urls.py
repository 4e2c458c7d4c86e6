from django.urls import path

from .views import actions, pages

urlpatterns = [
    path("", pages.ClaimListView.as_view(), name="claim-list"),
    path("queue/", pages.QueueView.as_view(), name="queue"),
    path("listing/", pages.ListingView.as_view(), name="listing"),
    path("new/", pages.NewClaimView.as_view(), name="claim-new"),
    path("<int:pk>/", pages.ClaimDetailView.as_view(), name="claim-detail"),
    path("<int:pk>/expenses/", actions.AddExpenseView.as_view(), name="expense-add"),
    path("<int:pk>/expenses/repeat/", actions.RepeatExpenseView.as_view(), name="expense-repeat"),
    path("<int:pk>/expenses/<int:expense_id>/remove/", actions.RemoveExpenseView.as_view(), name="expense-remove"),
    path("<int:pk>/receipts/upload/", actions.UploadReceiptView.as_view(), name="receipt-upload"),
    path("<int:pk>/receipts/collect/", actions.CollectReceiptView.as_view(), name="receipt-collect"),
    path("<int:pk>/receipts/download/", actions.DownloadReceiptView.as_view(), name="receipt-download"),
    path("<int:pk>/comments/", actions.CommentView.as_view(), name="comment-add"),
    path("<int:pk>/submit/", actions.SubmitView.as_view(), name="claim-submit"),
    path("<int:pk>/decision/", actions.DecisionView.as_view(), name="claim-decide"),
]
