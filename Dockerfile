FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[postgres]' \
    && rm -r /src \
    && useradd --create-home xunlu \
    && install --directory --owner xunlu /data

USER xunlu
ENV XUNLU_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["xunlu"]
CMD ["--help"]
