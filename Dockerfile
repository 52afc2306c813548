FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 PREDPREY_DATA_DIR=/data XDG_CACHE_HOME=/data/cache

# The dependencies first, so that a change to the code does not install them again.
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home predprey \
    && install -d -o predprey -m 700 /data

USER predprey
WORKDIR /home/predprey
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["predprey"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
