from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="claim-list")),
    path("account/", include("accounts.urls")),
    path("claims/", include("claims.urls")),
    path("reports/", include("reports.urls")),
]
