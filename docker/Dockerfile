# Build from the project's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/swatchfinder UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra postgresql --extra s3 --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra postgresql --extra s3 --no-editable

FROM python:3.11-slim
RUN useradd --uid 1000 --create-home swatchfinder \
    && install -d -o swatchfinder -g swatchfinder /data /files /models /backups
COPY --from=build /opt/swatchfinder /opt/swatchfinder
ENV PATH=/opt/swatchfinder/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SWATCHFINDER_DATA=/data \
    SWATCHFINDER_CACHE=/models \
    HF_HOME=/models/downloads
USER swatchfinder
WORKDIR /data
EXPOSE 8000
CMD ["swatchfinder", "serve", "--host"]
