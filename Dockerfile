FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/chase && /opt/chase/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
# So that a name in any script can be printed.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/chase /opt/chase
ENV PATH=/opt/chase/bin:$PATH CHASE_DATA_DIR=/data CHASE_STATIC_ROOT=/opt/chase/static
RUN chase-the-ace collectstatic --noinput --ignore rest_framework \
    && useradd --system --uid 10001 chase \
    && install -d -o chase -m 700 /data
USER chase
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["chase-the-ace"]
CMD ["serve", "web", "--host", "0.0.0.0"]
