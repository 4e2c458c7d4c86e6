from claims.listing import Listing
from django.conf import settings


class DestinationMiddleware:
    """Remember where a visitor was going, so that signing in or registering takes them there."""

    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        destination = request.GET.get("next", "")
        if destination.startswith("/") and not request.user.is_authenticated:
            request.session["destination"] = destination
        return self.get_response(request)


class ListingMiddleware:
    """Expose this browser's list settings as `request.listing`, and save them when a view changes them."""

    cookie_name = "listing"
    max_age = 180 * 24 * 60 * 60

    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        saved = request.COOKIES.get(self.cookie_name)
        request.listing = initial = Listing.restore(saved) if saved else Listing()
        response = self.get_response(request)
        if request.listing != initial:
            response.set_cookie(
                self.cookie_name,
                request.listing.dump(),
                max_age=self.max_age,
                httponly=True,
                samesite="Lax",
                secure=settings.SESSION_COOKIE_SECURE,
            )
        return response
