"""Real PostgreSQL servers, run as an ordinary user on a private socket."""
import contextlib
import os
import pathlib
import pwd
import re
import shutil
import signal
import subprocess
import tempfile
import time

import psycopg2

# PostgreSQL refuses to run as root.
USER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
AS_USER = {"cwd": "/"}
if os.geteuid() == 0:
    AS_USER.update(user=USER.pw_uid, group=USER.pw_gid, extra_groups=[])


def find_bindir(major):
    """The programs of one version: Debian's, or those under $PG_CALIBRATE_SERVERS/MAJOR."""
    servers = os.environ.get("PG_CALIBRATE_SERVERS", "/opt/pg-calibrate-servers")
    for folder in (f"/usr/lib/postgresql/{major}/bin", f"{servers}/{major}/bin"):
        if os.access(f"{folder}/postgres", os.X_OK):
            return pathlib.Path(folder)
    return None


def give_to_user(path):
    subprocess.run(["chown", "-R", f"{USER.pw_uid}:{USER.pw_gid}", path], check=True)


@contextlib.contextmanager
def user_folder(parent=None):
    folder = pathlib.Path(tempfile.mkdtemp(dir=parent, prefix="pg-calibrate-test-"))
    try:
        folder.chmod(0o755)
        give_to_user(folder)
        yield folder
    finally:
        shutil.rmtree(folder)


class Cluster:
    def __init__(self, bindir, data):
        self.bindir, self.data = pathlib.Path(bindir), pathlib.Path(data)
        self.socket = None

    def program(self, name, *arguments):
        done = subprocess.run([self.bindir / name, *map(str, arguments)], text=True,
                              capture_output=True, **AS_USER)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def initdb(self):
        self.program("initdb", "--no-sync", "--no-locale", "-U", "postgres", self.data)
        return self

    def connect(self):
        connection = psycopg2.connect(host=str(self.socket), user="postgres", dbname="postgres")
        connection.autocommit = True
        return connection

    def sql(self, *statements):
        """Runs each statement, and returns the rows of the last."""
        with contextlib.closing(self.connect()) as connection:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def from_file(self, name):
        """The settings in force that come from this configuration file."""
        return dict(self.sql("SELECT name, current_setting(name) FROM pg_settings"
                             f" WHERE sourcefile LIKE '%{name}'"))

    def pgbench(self, *arguments):
        """Transactions a second, or None after a load."""
        output = self.program("pgbench", "-h", self.socket, "-U", "postgres", *arguments,
                              "postgres")
        rates = [line.split()[2] for line in output.splitlines() if line.startswith("tps =")]
        return float(rates[-1]) if rates else None

    @contextlib.contextmanager
    def running(self, settings=()):
        """Starts the server directly: pg_ctl's polling would dominate a benchmark's restarts."""
        with user_folder() as self.socket, open(self.socket / "log", "w+") as log:
            command = [self.bindir / "postgres", "-D", self.data, "-k", self.socket, "-h", ""]
            command += [f"--{name}={value}" for name, value in dict(settings).items()]
            with subprocess.Popen(command, stderr=log, **AS_USER) as server:
                try:
                    while not self._answers():
                        assert server.poll() is None, (self.socket / "log").read_text()
                        time.sleep(0.005)
                    yield self
                finally:
                    server.send_signal(signal.SIGINT)

    def reload(self, settings):
        """Puts these settings in force in the running server, in place of the last call's."""
        before, = self.sql("SELECT pg_conf_load_time()")
        self.sql("ALTER SYSTEM RESET ALL",
                 *(f"ALTER SYSTEM SET {name} = '{value}'" for name, value in settings.items()),
                 "SELECT pg_reload_conf()")
        while self.sql(f"SELECT pg_conf_load_time() > '{before[0]}' AND count(*)"
                       " = coalesce(current_setting('io_workers', true), '0')::int"
                       " FROM pg_stat_activity WHERE backend_type = 'io worker'") != [(True,)]:
            time.sleep(0.005)

    def _answers(self):
        try:
            self.connect().close()
        except psycopg2.OperationalError:
            return False
        return True


def settings_in(fragment):
    return dict(re.findall(r"^(\w+) = (\S+)", fragment, re.MULTILINE))


def evict(path):
    """Drops one file's clean pages from the page cache."""
    descriptor = os.open(path, os.O_RDONLY)
    os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
    os.close(descriptor)
