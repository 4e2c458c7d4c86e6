from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from .api import accounts, alerting, devices, exports, staff, telemetry

BODY_LIMIT = 256 * 1024
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app() -> FastAPI:
    app = FastAPI(title="Gaugeline", openapi_url=None)

    @app.middleware("http")
    async def limit_body(request: Request, call_next):
        if "transfer-encoding" in request.headers:
            return JSONResponse({"detail": "Content-Length is required"}, 411)
        if int(request.headers.get("content-length", "0")) > BODY_LIMIT:
            return JSONResponse({"detail": "The request is too large"}, 413)
        return await call_next(request)

    @app.middleware("http")
    async def add_headers(request: Request, call_next):
        response = await call_next(request)
        response.headers.update(RESPONSE_HEADERS)
        return response

    @app.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    for module in (accounts, devices, telemetry, alerting, exports, staff):
        app.include_router(module.router, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "dashboard", html=True))
    return app
