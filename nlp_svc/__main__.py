"""`python -m nlp_svc` runs the service."""

from nlp_svc.service import serve
from xunlu.serving.process import run

if __name__ == "__main__":
    run("nlp", serve)
