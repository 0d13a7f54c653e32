from index_svc.service import serve
from xunlu.serving.process import run

if __name__ == "__main__":
    run("index", serve)
