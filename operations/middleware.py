from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from operations.health import health

Handler = Callable[[HttpRequest], HttpResponse]

# blob: and data: pictures are previews of a chosen photo, and barcodes.
POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def health_endpoint(get_response: Handler) -> Handler:
    """Answer before the checks of host, scheme and login, none of which a load balancer would pass."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.rstrip("/") != "/health":
            return get_response(request)
        parts = health()
        return JsonResponse(parts, status=200 if parts["database"] else 503, headers={"Cache-Control": "no-store"})

    return middleware
