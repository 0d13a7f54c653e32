import subprocess
import sys

SERVICE = """
import contextlib, signal, threading
from xunlu.serving.process import run

@contextlib.contextmanager
def serve(settings):
    threading.Timer(0.2, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGTERM)).start()
    yield "nowhere"

run("geo", serve)
"""
HOLDER = """
import signal, socket, threading
from xunlu.settings import Settings
from xunlu.stack import Lease

signal.signal(signal.SIGTERM, signal.default_int_handler)
ours, supervisors = socket.socketpair()
threading.Timer(0.2, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGTERM)).start()
Lease({}, Settings(), _connection=ours).wait()
"""


def test_a_service_stops_whichever_thread_the_signal_lands_on():
    done = subprocess.run([sys.executable, "-c", SERVICE], capture_output=True, timeout=30)
    assert done.returncode == 0
    assert b"stopping" in done.stderr


def test_a_lease_is_interrupted_whichever_thread_the_signal_lands_on():
    done = subprocess.run([sys.executable, "-c", HOLDER], capture_output=True, timeout=30)
    assert b"KeyboardInterrupt" in done.stderr
