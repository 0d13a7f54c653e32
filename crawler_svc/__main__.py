"""Runs the crawler service."""

from crawler_svc.service import serve
from xunlu.serving import process

if __name__ == "__main__":
    process.run("crawler", serve)
